// `/_prometheus/metrics`, in Prometheus's text format.

#include "http/api/routes.hpp"

#include <algorithm>

#include "actors/runtime/stall_watch.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/services/stats/stats_service.hpp"

namespace troupe {
namespace {

class MetricsText {
 public:
  /// Starts a metric. One whose name ends in `_total` is a counter.
  MetricsText& metric(std::string_view name, std::string_view help, std::string_view type = {}) {
    name_ = fmt::format("troupe_{}", name);
    if (type.empty()) type = name.ends_with("_total") ? "counter" : "gauge";
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
    return *this;
  }

  /// `series` is what follows the metric's name, such as its labels.
  void sample(double value, std::string_view series = {}) { text_ += fmt::format("{}{} {}\n", name_, series, value); }
  std::string take() { return std::move(text_); }

 private:
  std::string name_;
  std::string text_;
};

double seconds_of(std::int64_t nanos) { return static_cast<double>(nanos) / 1e9; }

void add_http_metrics(const HttpStats& http, MetricsText& out) {
  out.metric("http_connections", "Open connections.").sample(http.open_connections);
  out.metric("http_connections_total", "Connections accepted.").sample(http.total_connections);
  out.metric("http_running_requests", "Requests that are running.").sample(http.running_requests);
  out.metric("http_rejected_total", "Requests and connections refused for overload.").sample(http.rejected);
  out.metric("http_body_bytes", "Memory held by request bodies.").sample(http.body_memory.used());
  out.metric("http_responses_total", "Responses, by status.");
  for (std::size_t status = 0; status < http.responses.size(); ++status) {
    if (const std::uint64_t count = http.responses[status]) out.sample(count, fmt::format("{{status=\"{}\"}}", status));
  }
  out.metric("http_request_seconds", "From a whole request to its response.", "histogram");
  std::uint64_t so_far = 0;
  for (std::size_t bucket = 0; bucket < http.by_duration.size(); ++bucket) {
    const bool bounded = bucket < HttpStats::duration_bounds.size();
    so_far += http.by_duration[bucket];
    out.sample(so_far, fmt::format("_bucket{{le=\"{}\"}}",
                                   bounded ? fmt::format("{}", HttpStats::duration_bounds[bucket]) : "+Inf"));
  }
  out.sample(seconds_of(http.request_nanos), "_sum");
  out.sample(so_far, "_count");
}

void add_node_metrics(const NodeStats& node, const SearchService::Statistics& searches, MetricsText& out) {
  const MachineStats& machine = node.machine;
  out.metric("build_info", "The version that runs.").sample(1, "{version=\"" TROUPE_VERSION "\"}");
  out.metric("cpu_seconds_total", "CPU time of the process.")
      .sample(static_cast<double>(machine.process_cpu_millis) / 1e3);
  out.metric("resident_bytes", "Resident memory, mapped files included.").sample(machine.resident_bytes);
  out.metric("heap_bytes", "Resident memory that is not a mapped file.").sample(machine.heap_bytes);
  out.metric("open_files", "Open file descriptors.").sample(machine.open_files);
  out.metric("disk_bytes", "Size of the file system that holds the data.").sample(machine.disk_bytes);
  out.metric("disk_available_bytes", "Space left on it.").sample(machine.available_disk_bytes);
  out.metric("disk_headroom_bytes", "What the flood-stage watermark keeps free.").sample(node.disk.headroom_bytes);
  out.metric("disk_flood_stage", "1 while writes are refused for want of space.").sample(node.disk.flooded ? 1 : 0);
  out.metric("disk_refused_total", "Batches of writes refused by the watermark.").sample(node.disk.refusals);
  out.metric("actors", "Actors that are alive.").sample(node.actors);
  out.metric("loop_stalls_total", "Turns that held an event loop for too long.").sample(StallWatch::stall_count());
  out.metric("request_memory_bytes", "Memory held by searches.").sample(node.request_memory.used);
  out.metric("request_memory_limit_bytes", "The limit on it.").sample(node.request_memory.limit);
  out.metric("request_memory_refused_total", "Times that the limit was met.").sample(node.request_memory.tripped);
  out.metric("open_scrolls", "Scrolls that this node holds.").sample(searches.open_scrolls);
  out.metric("open_points_in_time", "Points in time that this node holds.").sample(searches.open_points_in_time);
  out.metric("request_cache_bytes", "Size of the request cache.").sample(searches.cache_bytes);
}

struct ShardMetric {
  std::string_view name;
  std::string_view help;
  double (*read)(const ShardFigures&);
};

using Shard = const ShardFigures&;

constexpr ShardMetric shard_metrics[] = {
    {"index_shards", "Shard copies that are open on this node.", [](Shard s) -> double { return s.copies; }},
    {"index_documents", "Documents, nested ones included.", [](Shard s) -> double { return s.stored.docs; }},
    {"index_deleted_documents", "Documents that a merge will drop.", [](Shard s) -> double { return s.deleted_docs; }},
    {"index_segments", "Segments.", [](Shard s) -> double { return s.segments; }},
    {"index_store_bytes", "Size of the segments.", [](Shard s) -> double { return s.stored.bytes; }},
    {"index_log_bytes", "Size of the write-ahead log.", [](Shard s) -> double { return s.logged.bytes; }},
    {"index_buffer_bytes", "Writes that are in no segment yet.", [](Shard s) -> double { return s.buffer_bytes; }},
    {"index_writes_total", "Documents indexed.", [](Shard s) -> double { return s.writes.indexed; }},
    {"index_failed_writes_total", "Writes that failed.", [](Shard s) -> double { return s.writes.failed; }},
    {"index_throttled_seconds_total", "Time that writes waited for merges.",
     [](Shard s) { return seconds_of(s.writes.throttle_time.count()); }},
    {"index_refreshes_total", "Refreshes.", [](Shard s) -> double { return s.refreshes.total; }},
    {"index_merges_total", "Merges.", [](Shard s) -> double { return s.merges.total; }},
    {"index_queries_total", "Query phases run on shards.", [](Shard s) -> double { return s.searches.query.total; }},
    {"index_query_seconds_total", "Time spent in them.",
     [](Shard s) { return seconds_of(s.searches.query.time.count()); }},
};

void add_index_metrics(const NodeStats& node, const ClusterState& state, MetricsText& out) {
  for (const ShardMetric& metric : shard_metrics) {
    out.metric(metric.name, metric.help);
    for (const auto& [index, shards] : node.by_shard) {
      if (state.open_index(index) == nullptr) continue;
      double sum = 0;
      for (const auto& [shard, figures] : shards) sum += metric.read(figures);
      // An index's name holds no quote and no backslash.
      std::string name = index;
      std::ranges::replace(name, '\n', ' ');
      out.sample(sum, fmt::format("{{index=\"{}\"}}", name));
    }
  }
}

Response prometheus_metrics(Request& request) {
  const Services& services = request.services();
  const NodeStats node = services.stats.own_stats({.figures = FigureChoice{.sections = {"docs"}}, .by_shard = true});
  MetricsText out;
  add_node_metrics(node, services.searches.statistics(), out);
  add_http_metrics(services.http, out);
  add_index_metrics(node, *request.state(), out);
  return {.body = out.take(), .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace

void add_metrics_routes(Routes& routes) { routes.push_back({"GET", {"/_prometheus/metrics"}, "", prometheus_metrics}); }

}  // namespace troupe
