#include "actors/services/stats/shard_figures.hpp"

#include <algorithm>
#include <tuple>
#include <type_traits>

#include "base/glob.hpp"

namespace troupe {
namespace {

bool any_matches(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& one) { return one == "_all" || glob_match(one, name); });
}

template <class T>
void add_figure(T& sum, const T& part) {
  if constexpr (HasFields<T>) {
    std::apply(
        [&](auto&... sums) {
          std::apply([&](const auto&... parts) { (add_figure(sums, parts), ...); }, part.fields());
        },
        sum.fields());
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (const auto& [name, value] : part) add_figure(sum[name], value);
  } else if constexpr (std::is_same_v<T, bool>) {
    sum = sum || part;
  } else {
    sum += part;
  }
}

ShardFigures::Timed timed(const ActivityCounter& counter) {
  return {counter.total, counter.current, std::chrono::nanoseconds(counter.nanos)};
}

ShardFigures::Timed timed(const ShardActivity& activity) {
  return {static_cast<std::int64_t>(activity.total), static_cast<std::int64_t>(activity.current), activity.time};
}

ShardFigures::Phases phases_of(const SearchCounters::Group& group) {
  return {timed(group.query), timed(group.fetch), timed(group.suggest)};
}

ShardFigures::FieldBytes field_bytes(const ShardReader& reader, const std::vector<std::string>& patterns,
                                     std::uint64_t (*bytes_of)(const ShardReader&, const FieldType&,
                                                               const std::string&)) {
  ShardFigures::FieldBytes sum;
  for (const std::string& name : reader.index->mapping->field_names("*")) {
    const std::uint64_t bytes = bytes_of(reader, *reader.index->mapping->field(name), name);
    sum.total += bytes;
    if (bytes > 0 && any_matches(patterns, name)) sum.by_field[name] = bytes;
  }
  return sum;
}

/// As in OpenSearch, the map of a field's ordinals across segments counts too.
std::uint64_t fielddata_bytes(const ShardReader& reader, const FieldType& type, const std::string& name) {
  std::uint64_t bytes = reader.snapshot->ordinal_map_bytes(name);
  if (type.type_name() != "text") return bytes;
  for (const SegmentView& view : reader.snapshot->segments()) {
    if (const SegmentField* field = view.segment->field(name)) bytes += field->fielddata_bytes();
  }
  return bytes;
}

std::uint64_t completion_bytes(const ShardReader& reader, const FieldType& type, const std::string& name) {
  std::uint64_t bytes = 0;
  if (type.type_name() != "completion") return bytes;
  for (const SegmentView& view : reader.snapshot->segments()) {
    if (const SegmentField* field = view.segment->field(name)) bytes += field->size_bytes();
  }
  return bytes;
}

}  // namespace

bool FigureChoice::wants(std::string_view section) const { return sections.empty() || any_matches(sections, section); }

ShardFigures ShardFigures::of(const ShardStats& stats, const FigureChoice& choice) {
  const StorageStats& storage = stats.storage;
  const DocumentCounters& documents = *stats.documents;
  SearchCounters& counters = *stats.searches;
  ShardFigures figures{
      .copies = 1,
      .stored = {storage.docs, storage.store_bytes},
      .deleted_docs = storage.deleted_docs,
      .segments = storage.segments.size(),
      .buffer_bytes = storage.buffer_bytes,
      .logged = {storage.log_operations, storage.log_bytes},
      .log_age = storage.log_age,
      .writes = {storage.indexed, storage.deleted, documents.writes_failed, documents.noop_updates,
                 std::chrono::nanoseconds(documents.write_nanos), storage.throttled, storage.throttle_time,
                 documents.waiting_documents, documents.waiting_deletes,
                 std::chrono::nanoseconds(documents.delete_nanos)},
      .gets_found = timed(documents.gets_found),
      .gets_missing = timed(documents.gets_missing),
      .searches = phases_of(counters.all),
      .failed_queries = counters.failed_queries,
      .scrolls = timed(counters.scroll),
      .points_in_time = timed(counters.point_in_time),
      .merges = timed(storage.merges),
      .merged = {storage.merged_docs, storage.merged_bytes},
      .merging = {storage.merging_docs, storage.merging_bytes},
      .refreshes = timed(storage.refreshes),
      .refresh_listeners = storage.refresh_listeners,
      .flushes = timed(storage.flushes),
      .periodic_flushes = storage.periodic_flushes,
      .request_cache = {counters.cache_bytes, counters.cache_evictions, counters.cache_hits, counters.cache_misses}};
  if (choice.wants("fielddata"))
    figures.fielddata = field_bytes(stats.reader, choice.fielddata_fields, fielddata_bytes);
  if (choice.wants("completion"))
    figures.completion = field_bytes(stats.reader, choice.completion_fields, completion_bytes);
  const Lock lock(counters.groups_mutex);
  for (const auto& [name, group] : counters.groups) {
    if (any_matches(choice.search_groups, name)) figures.search_groups[name] = phases_of(group);
  }
  return figures;
}

ShardFigures& ShardFigures::operator+=(const ShardFigures& other) {
  const std::chrono::nanoseconds oldest = std::max(log_age, other.log_age);
  add_figure(*this, other);
  log_age = oldest;
  return *this;
}

}  // namespace troupe
