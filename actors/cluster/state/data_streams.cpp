#include "actors/cluster/state/data_streams.hpp"

#include <algorithm>
#include <utility>

#include "base/number_text.hpp"
#include "index/metadata/names.hpp"

namespace troupe {

std::string backing_index_name(std::string_view stream, std::uint64_t generation) {
  return fmt::format(".ds-{}-{:06}", stream, generation);
}

std::optional<std::uint64_t> generation_of(std::string_view stream, std::string_view index) {
  const auto generation = parse_number<std::uint64_t>(index.substr(index.rfind('-') + 1));
  return generation && backing_index_name(stream, *generation) == index ? generation : std::nullopt;
}

void check_data_stream_name(std::string_view name) {
  if (name.starts_with('.')) throw illegal_argument("data_stream [{}] must not start with '.'", name);
  check_index_name(name);
}

bool is_stream_write_index(const ClusterState& state, const IndexMetadata& index) {
  const auto stream = state.data_streams.find(index.data_stream);
  return stream != state.data_streams.end() && stream->second.back() == index.name;
}

void erase_data_stream(ClusterState& state, const std::string& name) {
  for (const std::string& index : paced(state.data_streams.at(name), 8)) {
    state.indices.at(index).metadata->check_access(Access::delete_index);
    state.indices.erase(index);
  }
  state.data_streams.erase(name);
}

void check_write_indices(const ClusterState& before, const ClusterState& next) {
  for_each_changed_index(before, next, [&](const IndexEntry* was, const IndexEntry* is) {
    if (was == nullptr || !is_stream_write_index(next, *was->metadata)) return;
    const IndexMetadata& index = *was->metadata;
    if (is == nullptr) {
      throw illegal_argument("index [{}] is the write index for data stream [{}] and cannot be deleted", index.name,
                             index.data_stream);
    }
    if (is->metadata->closed)
      throw illegal_argument("cannot close the following data stream write indices [{}]", index.name);
  });
}

void list_backing_index(ClusterState& state, const IndexMetadata& index) {
  std::vector<std::string>& members = state.data_streams[index.data_stream];
  // The names differ only in their numbers.
  const auto is_older = [](std::string_view a, std::string_view b) {
    return std::pair(a.size(), a) < std::pair(b.size(), b);
  };
  const auto place = std::lower_bound(members.begin(), members.end(), index.name, is_older);
  if (place == members.end() || *place != index.name) members.insert(place, index.name);
}

void unlist_backing_index(ClusterState& state, const IndexMetadata& index) {
  const auto stream = state.data_streams.find(index.data_stream);
  if (stream == state.data_streams.end()) return;
  std::erase(stream->second, index.name);
  if (stream->second.empty()) state.data_streams.erase(stream);
}

}  // namespace troupe
