#include "http/api/stats/figures.hpp"

#include <array>
#include <charconv>

#include "base/glob.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// By section, the members that clients require, and that count what Troupe never does. docs/clients.md says why.
constexpr std::pair<std::string_view, std::string_view> never_counted[] = {
    {"store", "reserved_in_bytes"},
    {"merges", "total_stopped_time_in_millis,total_throttled_time_in_millis,total_auto_throttle_in_bytes"},
    {"warmer", "current,total,total_time_in_millis"},
    {"query_cache", "memory_size_in_bytes,total_count,hit_count,miss_count,cache_size,cache_count,evictions"},
    {"recovery", "throttle_time_in_millis"},
    {"fielddata", "evictions"},
    {"segments",
     "memory_in_bytes,terms_memory_in_bytes,stored_fields_memory_in_bytes,term_vectors_memory_in_bytes,"
     "norms_memory_in_bytes,points_memory_in_bytes,doc_values_memory_in_bytes,version_map_memory_in_bytes,"
     "fixed_bit_set_memory_in_bytes"},
};

std::int64_t whole_millis(std::chrono::nanoseconds time) { return time / std::chrono::milliseconds(1); }

void add_activity(const std::string& name, const ShardFigures::Timed& activity, Json& out) {
  out[name + "_total"] = activity.total;
  out[name + "_time_in_millis"] = whole_millis(activity.time);
  out[name + "_current"] = activity.current;
}

void add_phases(const ShardFigures::Phases& phases, Json& out) {
  add_activity("query", phases.query, out);
  add_activity("fetch", phases.fetch, out);
  add_activity("suggest", phases.suggest, out);
}

Json search_json(const ShardFigures& figures) {
  Json json = Json::object(
      {{"open_contexts", figures.searches.query.current + figures.scrolls.current + figures.points_in_time.current}});
  add_phases(figures.searches, json);
  json["query_failed"] = figures.failed_queries;
  add_activity("scroll", figures.scrolls, json);
  add_activity("point_in_time", figures.points_in_time, json);
  for (const auto& [name, group] : figures.search_groups) {
    add_phases(group, json["groups"][name]);
    add_activity("scroll", {}, json["groups"][name]);
  }
  return json;
}

Json field_bytes_json(const ShardFigures::FieldBytes& bytes, const std::string& key) {
  Json json = Json::object({{key, bytes.total}});
  for (const auto& [name, own] : bytes.by_field) json["fields"][name][key] = own;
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

FigureChoice read_figure_choice(const Request& request, std::string_view metric_param) {
  FigureChoice choice{
      .sections = request.list(metric_param),
      .fielddata_fields = request.list(request.param("fielddata_fields") ? "fielddata_fields" : "fields"),
      .completion_fields = request.list(request.param("completion_fields") ? "completion_fields" : "fields"),
      .search_groups = request.list("groups"),
      .file_sizes = request.flag("include_segment_file_sizes", false)};
  const Json known = figures_json({});
  for (std::string& section : choice.sections) {
    if (section == "merge") section = "merges";
    if (section == "suggest") section = "search";
    if (section != "_all" && known.find(section) == nullptr) {
      throw illegal_argument("request contains unrecognized metric: [{}]", section);
    }
  }
  return choice;
}

Json figures_json(const ShardFigures& figures, const FigureChoice& choice) {
  Json json = Json::object();
  const auto section = [&](std::string_view name, std::initializer_list<JsonMember> members) {
    if (choice.wants(name)) json[name] = Json::object(members);
  };
  section("docs", {{"count", figures.stored.docs}, {"deleted", figures.deleted_docs}});
  section("store", {{"size_in_bytes", figures.stored.bytes}});
  const ShardFigures::Writes& writes = figures.writes;
  section("indexing", {{"index_total", writes.indexed},
                       {"index_time_in_millis", whole_millis(writes.time)},
                       {"index_current", writes.indexing},
                       {"index_failed", writes.failed},
                       {"delete_total", writes.deleted},
                       {"delete_time_in_millis", whole_millis(writes.delete_time)},
                       {"delete_current", writes.deleting},
                       {"noop_update_total", writes.noop_updates},
                       {"is_throttled", writes.throttled},
                       {"throttle_time_in_millis", whole_millis(writes.throttle_time)}});
  const ShardFigures::Timed& found = figures.gets_found;
  const ShardFigures::Timed& missing = figures.gets_missing;
  section("get", {{"total", found.total + missing.total},
                  {"time_in_millis", whole_millis(found.time) + whole_millis(missing.time)},
                  {"exists_total", found.total},
                  {"exists_time_in_millis", whole_millis(found.time)},
                  {"missing_total", missing.total},
                  {"missing_time_in_millis", whole_millis(missing.time)},
                  {"current", found.current}});
  if (choice.wants("search")) json["search"] = search_json(figures);
  section("merges", {{"current", figures.merges.current},
                     {"current_docs", figures.merging.docs},
                     {"current_size_in_bytes", figures.merging.bytes},
                     {"total", figures.merges.total},
                     {"total_time_in_millis", whole_millis(figures.merges.time)},
                     {"total_docs", figures.merged.docs},
                     {"total_size_in_bytes", figures.merged.bytes}});
  section("refresh", {{"total", figures.refreshes.total},
                      {"total_time_in_millis", whole_millis(figures.refreshes.time)},
                      {"external_total", figures.refreshes.total},
                      {"external_total_time_in_millis", whole_millis(figures.refreshes.time)},
                      {"listeners", figures.refresh_listeners}});
  section("flush", {{"total", figures.flushes.total},
                    {"periodic", figures.periodic_flushes},
                    {"total_time_in_millis", whole_millis(figures.flushes.time)}});
  for (const char* name : {"warmer", "query_cache"}) section(name, {});
  section("recovery",
          {{"current_as_source", figures.recoveries_served}, {"current_as_target", figures.recoveries_received}});
  if (choice.wants("fielddata")) json["fielddata"] = field_bytes_json(figures.fielddata, "memory_size_in_bytes");
  if (choice.wants("completion")) json["completion"] = field_bytes_json(figures.completion, "size_in_bytes");
  section("segments", {{"count", figures.segments},
                       {"index_writer_memory_in_bytes", figures.buffer_bytes},
                       {"max_unsafe_auto_id_timestamp", -1},
                       {"file_sizes", Json::object()}});
  if (choice.wants("segments") && choice.file_sizes)
    json["segments"]["file_sizes"]["segment"] =
        Json::object({{"size_in_bytes", figures.stored.bytes}, {"description", "Segments"}});
  section("translog", {{"operations", figures.logged.docs},
                       {"size_in_bytes", figures.logged.bytes},
                       {"uncommitted_operations", figures.logged.docs},
                       {"uncommitted_size_in_bytes", figures.logged.bytes},
                       {"earliest_last_modified_age", whole_millis(figures.log_age)}});
  const ShardFigures::Cache& cache = figures.request_cache;
  section("request_cache", {{"memory_size_in_bytes", cache.bytes},
                            {"evictions", cache.evictions},
                            {"hit_count", cache.hits},
                            {"miss_count", cache.misses}});
  for (const auto& [name, members] : never_counted) {
    Json* const counts = json.find(name);
    for (const std::string& member : split_list(counts != nullptr ? members : "")) (*counts)[member] = 0;
  }
  return json;
}

Json space_figures(std::uint64_t total, std::uint64_t free) {
  return Json::object({{"total_in_bytes", total}, {"free_in_bytes", free}, {"used_in_bytes", total - free}});
}

Json memory_figures(const MachineStats& machine) {
  Json json = space_figures(machine.memory_bytes, machine.free_memory_bytes);
  const std::uint64_t free_percent = percent_of(machine.free_memory_bytes, machine.memory_bytes);
  json["free_percent"] = free_percent;
  json["used_percent"] = 100 - free_percent;
  return json;
}

Json disk_figures(const MachineStats& machine) {
  return Json::object({{"total_in_bytes", machine.disk_bytes},
                       {"free_in_bytes", machine.free_disk_bytes},
                       {"available_in_bytes", machine.available_disk_bytes}});
}

Response figures_response(const Request& request, Json json) {
  if (request.flag("human", false)) add_readable_figures("", json);
  return Response::json(json);
}

std::string segment_name(const SegmentStats& segment) {
  std::array<char, 16> name{'_'};
  return {name.begin(), std::to_chars(name.begin() + 1, name.end(), segment.number, 36).ptr};
}

}  // namespace troupe
