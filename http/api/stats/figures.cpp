#include "http/api/stats/figures.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

std::int64_t whole_millis(std::chrono::nanoseconds time) { return time / std::chrono::milliseconds(1); }
std::int64_t whole_millis(const std::atomic<std::int64_t>& nanos) { return nanos / 1'000'000; }

bool any_matches(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& one) { return one == "_all" || glob_match(one, name); });
}

void add_activity(const std::string& name, const ActivityCounter& counter, Json& out) {
  out[name + "_total"] = counter.total.load();
  out[name + "_time_in_millis"] = whole_millis(counter.nanos);
  out[name + "_current"] = counter.current.load();
}

void add_search_group(const SearchCounters::Group& group, Json& out) {
  add_activity("query", group.query, out);
  add_activity("fetch", group.fetch, out);
  add_activity("suggest", group.suggest, out);
}

Json search_figures(SearchCounters& counters, const FigureChoice& choice) {
  Json json = Json::object(
      {{"open_contexts", counters.all.query.current + counters.scroll.current + counters.point_in_time.current}});
  add_search_group(counters.all, json);
  add_activity("scroll", counters.scroll, json);
  add_activity("point_in_time", counters.point_in_time, json);
  const std::lock_guard lock(counters.groups_mutex);
  for (const auto& [name, group] : counters.groups) {
    if (any_matches(choice.search_groups, name)) add_search_group(group, json["groups"][name]);
  }
  return json;
}

/// The sum of `bytes_of` over the mapped fields, with those that fit `patterns` listed by name.
Json field_figures(const ShardReader& reader, const std::string& key, const std::vector<std::string>& patterns,
                   std::uint64_t (*bytes_of)(const ShardReader&, const FieldType&, const std::string&)) {
  Json json = Json::object({{key, 0}});
  if (!reader.snapshot) return json;
  for (const std::string& name : reader.index->mapping->field_names("*")) {
    const std::uint64_t bytes = bytes_of(reader, *reader.index->mapping->field(name), name);
    json[key] = json[key].as_unsigned() + bytes;
    if (bytes > 0 && any_matches(patterns, name)) json["fields"][name][key] = bytes;
  }
  return json;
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

Json shard_figures(const ShardStats& stats, const FigureChoice& choice) {
  const StorageStats& storage = stats.storage;
  const DocumentCounters& documents = *stats.documents;
  const ActivityCounter& found = documents.gets_found;
  const ActivityCounter& missing = documents.gets_missing;
  SearchCounters& searches = *stats.searches;
  const auto wants = [&](std::string_view name) {
    return choice.sections.empty() || any_matches(choice.sections, name);
  };
  Json json = Json::object();
  const auto section = [&](std::string_view name, std::initializer_list<JsonMember> members) {
    if (wants(name)) json[name] = Json::object(members);
  };

  section("docs", {{"count", storage.docs}, {"deleted", storage.deleted_docs}});
  section("store", {{"size_in_bytes", storage.store_bytes}});
  section("indexing", {{"index_total", storage.indexed},
                       {"index_time_in_millis", whole_millis(documents.write_nanos)},
                       {"index_failed", documents.writes_failed.load()},
                       {"delete_total", storage.deleted},
                       {"noop_update_total", documents.noop_updates.load()},
                       {"is_throttled", storage.throttled},
                       {"throttle_time_in_millis", whole_millis(storage.throttle_time)}});
  section("get", {{"total", found.total + missing.total},
                  {"time_in_millis", whole_millis(found.nanos) + whole_millis(missing.nanos)},
                  {"exists_total", found.total.load()},
                  {"exists_time_in_millis", whole_millis(found.nanos)},
                  {"missing_total", missing.total.load()},
                  {"missing_time_in_millis", whole_millis(missing.nanos)}});
  if (wants("search")) json["search"] = search_figures(searches, choice);
  section("merges", {{"current", storage.merges.current},
                     {"current_docs", storage.merging_docs},
                     {"current_size_in_bytes", storage.merging_bytes},
                     {"total", storage.merges.total},
                     {"total_time_in_millis", whole_millis(storage.merges.time)},
                     {"total_docs", storage.merged_docs},
                     {"total_size_in_bytes", storage.merged_bytes}});
  section("refresh", {{"total", storage.refreshes.total},
                      {"total_time_in_millis", whole_millis(storage.refreshes.time)},
                      {"listeners", storage.refresh_listeners}});
  section("flush", {{"total", storage.flushes.total}, {"total_time_in_millis", whole_millis(storage.flushes.time)}});
  // Troupe has no warmers, no cache of filters and no copies to recover from, so these have nothing to count.
  for (const char* name : {"warmer", "query_cache", "recovery"}) section(name, {});
  if (wants("fielddata")) {
    json["fielddata"] = field_figures(stats.reader, "memory_size_in_bytes", choice.fielddata_fields, fielddata_bytes);
  }
  if (wants("completion")) {
    json["completion"] = field_figures(stats.reader, "size_in_bytes", choice.completion_fields, completion_bytes);
  }
  section("segments", {{"count", storage.segments.size()}, {"index_writer_memory_in_bytes", storage.buffer_bytes}});
  if (wants("segments") && choice.file_sizes)
    json["segments"]["file_sizes"]["segment"]["size_in_bytes"] = storage.store_bytes;
  section("translog", {{"operations", storage.log_operations},
                       {"size_in_bytes", storage.log_bytes},
                       {"uncommitted_operations", storage.log_operations},
                       {"uncommitted_size_in_bytes", storage.log_bytes}});
  section("request_cache", {{"memory_size_in_bytes", searches.cache_bytes.load()},
                            {"evictions", searches.cache_evictions.load()},
                            {"hit_count", searches.cache_hits.load()},
                            {"miss_count", searches.cache_misses.load()}});
  return json;
}

void add_readable_figures(std::string_view name, Json& json) {
  if (json.is_array()) {
    for (Json& item : json.items()) add_readable_figures(name, item);
  }
  if (!json.is_object()) return;
  Json::Object members;
  for (auto& [key, value] : json.members()) {
    add_readable_figures(key, value);
    const std::string stem = key.substr(0, key.rfind("_in_"));
    if (value.is_number() && key.ends_with("_in_bytes")) members.push_back({stem, byte_size_text(value.as_unsigned())});
    if (value.is_number() && key.ends_with("_in_millis")) {
      const std::string text = duration_text(std::chrono::milliseconds(value.as_long()));
      if (name == "get" && stem == "time") members.push_back({"getTime", text});  // Its older name.
      members.push_back({stem, text});
    }
    members.push_back({std::move(key), std::move(value)});
  }
  json = std::move(members);
}

}  // namespace

FigureChoice FigureChoice::of(const Request& request, std::string_view metric_param) {
  FigureChoice choice{
      .sections = request.list(metric_param),
      .fielddata_fields = request.list(request.param("fielddata_fields") ? "fielddata_fields" : "fields"),
      .completion_fields = request.list(request.param("completion_fields") ? "completion_fields" : "fields"),
      .search_groups = request.list("groups"),
      .file_sizes = request.flag("include_segment_file_sizes", false)};
  const Json known = sum_figures({});
  for (std::string& section : choice.sections) {
    if (section == "merge") section = "merges";
    if (section == "suggest") section = "search";
    if (section != "_all" && known.find(section) == nullptr) {
      throw illegal_argument("request contains unrecognized metric: [{}]", section);
    }
  }
  return choice;
}

void add_figures(Json& total, const Json& part) {
  if (part.is_object()) {
    if (total.is_null()) total = Json::object();
    for (const auto& [key, value] : part.members()) add_figures(total[key], value);
  } else if (total.is_null()) {
    total = part;
  } else {
    total = part.is_bool() ? Json(total.as_bool() || part.as_bool()) : Json(total.as_long() + part.as_long());
  }
}

Json sum_figures(std::span<const ShardCensus::Shard> shards, const FigureChoice& choice) {
  Json total = shard_figures(
      {.searches = std::make_shared<SearchCounters>(), .documents = std::make_shared<DocumentCounters>()}, choice);
  for (const ShardCensus::Shard& shard : shards) {
    checkpoint();
    if (shard.stats) add_figures(total, shard_figures(*shard.stats, choice));
  }
  return total;
}

Response figures_response(const Request& request, Json json) {
  if (request.flag("human", false)) add_readable_figures("", json);
  return Response::json(json);
}

}  // namespace troupe
