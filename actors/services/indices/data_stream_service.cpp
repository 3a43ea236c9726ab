#include "actors/services/indices/data_stream_service.hpp"

#include <map>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/data_streams.hpp"
#include "actors/cluster/state/rights.hpp"
#include "actors/services/indices/index_creation.hpp"
#include "actors/services/indices/templates.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

/// Returns its generation.
std::uint64_t check_joining(const ClusterState& state, const std::string& stream, const std::string& name) {
  require_right_behind(state, Right::admin, name);
  const auto generation = generation_of(stream, name);
  if (!generation) {
    throw illegal_argument("[{}] cannot back the data stream [{}]: its name must be like [{}]", name, stream,
                           backing_index_name(stream, 1));
  }
  const auto index = state.indices.find(name);
  if (index == state.indices.end()) throw index_not_found(name);
  index->second.metadata->check_access(Access::write_metadata);
  check_backing_mapping(*index->second.metadata->mapping);
  return *generation;
}

}  // namespace

DataStream DataStream::of(const ClusterState& state, const std::string& name) {
  DataStream stream{name};
  for (const std::string& index : paced(state.data_streams.at(name))) stream.indices.push_back(state.indices.at(index));
  const IndexMetadata& written = *stream.indices.back().metadata;
  stream.timestamp_field = written.mapping->timestamp_field();
  stream.generation = *generation_of(name, written.name);
  return stream;
}

void DataStreamService::create(const std::string& name) {
  const ClusterStatePtr state = cluster_.update([&](ClusterState& next) {
    check_new_data_stream(next, name);
    add_backing_index(searches_, WordListFolder(cluster_.self()), next, name);
  });
  indices_.await_active({write_index_of(*state, name), 1}, {});
}

void DataStreamService::assemble(const std::string& name, std::span<const std::string> indices) {
  cluster_.update([&](ClusterState& next) {
    check_new_data_stream(next, name);
    std::map<std::uint64_t, std::string> by_generation;
    for (const std::string& index : paced(indices, 16)) by_generation[check_joining(next, name, index)] = index;
    IndexMetadata* older = nullptr;
    for (const auto& [generation, member] : by_generation) {
      IndexMetadata& index = next.edit(member);
      index.data_stream = name;
      index.settings.values["index.hidden"] = "true";
      index.rolled_over_millis = 0;
      if (older != nullptr) older->rolled_over_millis = index.settings.integer("index.creation_date", 0);
      older = &index;
    }
    if (older != nullptr && older->closed) throw index_closed(*older);
  });
}

void DataStreamService::remove(std::string_view expression) {
  cluster_.update([&](ClusterState& next) {
    check_destructive(next, expression);
    for (const std::string& name : resolve_data_streams(next, expression, Right::admin, true))
      erase_data_stream(next, name);
  });
}

DataStreamStats DataStreamService::stats(std::string_view expression) const {
  const ClusterStatePtr state = cluster_.state();
  std::vector<DataStream> streams;
  std::vector<IndexEntry> open;
  for (const std::string& name : resolve_data_streams(*state, expression, Right::read)) {
    for (const IndexEntry& index : streams.emplace_back(DataStream::of(*state, name)).indices) {
      if (!index.metadata->closed) open.push_back(index);
    }
  }
  const CopyReports reports = stats_.copies(open, {.sections = {"store"}});
  DataStreamStats stats{reports.summary};
  for (const DataStream& stream : streams) {
    std::uint64_t bytes = 0;
    for (const IndexEntry& index : stream.indices)
      bytes += index.metadata->closed ? 0 : reports.sum(index, false).stored.bytes;
    stats.streams.push_back({stream.name, stream.indices.size(), bytes, maximum_timestamp(stream)});
  }
  return stats;
}

std::int64_t DataStreamService::maximum_timestamp(const DataStream& stream) const {
  Search search{.shards = {stream.name, {.ignore_unavailable = true, .access = Access::unchecked}},
                .body = Json::object({{"size", 0}, {"track_total_hits", false}}),
                .options = {.allow_partial_results = true}};
  search.body["aggs"]["newest"]["max"]["field"] = stream.timestamp_field;
  try {
    const std::string found = searches_.search(std::move(search)).aggregations;
    const Json value = found.empty() ? Json() : Json::parse(found)["newest"]["value"];
    return value.is_null() ? 0 : value.as_long();
  } catch (const Error& error) {
    // No shard answers, which the summary shows.
    if (error.status != 503) throw;
    return 0;
  }
}

}  // namespace troupe
