#include "actors/services/stats/stats_service.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/net/peers.hpp"
#include "actors/runtime/program_build.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/shards/shard_host.hpp"
#include "base/fiber.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "index/shard/commit.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

NodeStats::Budget budget_figures(const MemoryBudget& budget) {
  return {budget.limit(), budget.used(), budget.tripped()};
}

/// Calls `visit` with each shard of the indices, and what this node's copy says or why it says nothing.
void visit_own_copies(const ShardHost& host, std::span<const IndexEntry> indices,
                      const std::function<void(const IndexEntry&, std::uint32_t, Result<ShardStats>&)>& visit) {
  std::vector<Result<ShardStats>> results = host.stats(indices);
  auto result = results.begin();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      visit(index, shard, *result++);
      checkpoint();
    }
  }
}

void count_recoveries(const ShardPlacement& placement, const std::string& node, ShardFigures& figures) {
  for (const ShardCopy& copy : placement.copies) {
    if (!placement.is_led() || copy.is_active() || copy.state == ShardCopy::State::absent || !copy.trouble.empty())
      continue;
    if (placement.primary == node && copy.node != node) ++figures.recoveries_served;
    if (placement.primary != node && copy.node == node) ++figures.recoveries_received;
  }
}

std::vector<SegmentStats> segments_held_by(const std::vector<std::string>& ids, const ShardStats& stats) {
  std::vector<SegmentStats> segments;
  if (ids.empty()) return segments;
  {
    SearchCounters& counters = *stats.searches;
    const Lock lock(counters.held_mutex);
    for (const auto& [id, held] : counters.held) {
      if (ids.front() == "_all" || std::ranges::binary_search(ids, id))
        segments.insert(segments.end(), held.begin(), held.end());
    }
  }
  for (SegmentStats& segment : paced(segments)) {
    const auto live = std::ranges::find(stats.storage.segments, segment.number, &SegmentStats::number);
    segment.committed = live != stats.storage.segments.end() && live->committed;
  }
  return segments;
}

Result<CopyReport> report_of_closed(const ShardFolder& folder) {
  CopyReport report{.path = folder.path()};
  try {
    this_job::run_blocking(Runtime::Pool::disk,
                           [&] { report.figures.segments = read_commit(folder, {}).segments->searchable().size(); });
  } catch (const Error& error) {
    return error;
  }
  return report;
}

}  // namespace

StatsService::StatsService(Runtime& runtime, const HttpStats& http, const ClusterView& cluster, Peers& peers,
                           const ShardHost& host, const SearchService& searches, std::function<Json()> ingest_figures)
    : runtime_(runtime),
      http_(http),
      cluster_(cluster),
      peers_(peers),
      host_(host),
      searches_(searches),
      ingest_figures_(std::move(ingest_figures)) {
  peers.serve(procedures::node_info, [this](Done /*request*/) { return own_info(); });
  peers.serve(procedures::pending_changes, [this](Done /*request*/) { return cluster_.pending_changes().list(); });
  peers.serve(procedures::node_stats, std::bind_front(&StatsService::own_stats, this));
  peers.serve(procedures::report_copies, std::bind_front(&StatsService::own_copies, this));
}

std::vector<NodeReply<NodeInfo>> StatsService::node_infos(std::string_view filter) const {
  return peers_.call_each(procedures::node_info, cluster_.select_nodes(filter), {});
}

std::vector<NodeReply<NodeStats>> StatsService::node_stats(std::string_view filter,
                                                           const NodeStatsChoice& choice) const {
  return peers_.call_each(procedures::node_stats, cluster_.select_nodes(filter), choice);
}

std::vector<NodeReply<std::vector<TaskInfo>>> StatsService::pending_changes(std::string_view filter) const {
  return peers_.call_each(procedures::pending_changes, cluster_.select_nodes(filter), {});
}

std::map<std::string, WorkFigures> StatsService::own_pools() const {
  WorkFigures search = searches_.queue_figures();
  WorkFigures write = http_.writes.figures();
  search.threads = write.threads = static_cast<std::int64_t>(runtime_.loop_count());
  search.rejected = http_.rejected_searches;
  write.rejected = http_.rejected_writes;
  write.queue = host_.waiting_batches();
  return {{"disk", runtime_.figures(Runtime::Pool::disk)},
          {"merge", runtime_.figures(Runtime::Pool::merge)},
          {"refresh", runtime_.figures(Runtime::Pool::refresh)},
          {"search", search},
          {"write", write}};
}

NodeInfo StatsService::own_info() const {
  const LocalNode& self = cluster_.self();
  Settings settings = self.settings;
  settings.values.insert({{"cluster.name", cluster_.state()->cluster_name()}, {"node.name", self.name}});
  utsname system{};
  uname(&system);
  return {settings,
          system.sysname,
          system.machine,
          system.release,
          usable_cores(),
          runtime_.loop_count(),
          getpid(),
          self.data_path,
          http_.address(),
          memory_setting(settings, "http.max_content_length"),
          ProgramBuild::own().hash,
          own_pools()};
}

NodeStats StatsService::own_stats(const NodeStatsChoice& choice) const {
  NodeStats stats{.info = own_info(),
                  .timestamp_millis = now_millis(),
                  .uptime_millis = now_millis() - cluster_.self().start_millis,
                  .leads = cluster_.leads(),
                  .machine = MachineStats::read(cluster_.self().data_path),
                  .disk = host_.disk_space().status(),
                  .http = {http_.open_connections, http_.total_connections, http_.running_requests, http_.rejected},
                  .request_memory = budget_figures(runtime_.request_memory()),
                  .body_memory = budget_figures(http_.body_memory),
                  .actors = runtime_.actor_count(),
                  .ingest = ingest_figures_()};
  if (!choice.figures) return stats;
  visit_own_copies(host_, cluster_.state()->all_indices(),
                   [&](const IndexEntry& index, std::uint32_t shard, Result<ShardStats>& own) {
                     auto* const listed = choice.by_shard ? &stats.by_shard[index.metadata->name] : nullptr;
                     ShardFigures figures = own.ok() ? ShardFigures::of(own.value, *choice.figures) : ShardFigures();
                     count_recoveries((*index.placement)[shard], cluster_.self().id, figures);
                     stats.figures += figures;
                     if (own.ok() && listed != nullptr) listed->emplace(shard, std::move(figures));
                   });
  return stats;
}

OwnCopyReports StatsService::own_copies(const CopiesCall& call) const {
  std::vector<IndexEntry> indices = cluster_.state()->all_indices();
  std::erase_if(indices, [&](const IndexEntry& index) { return !call.uuids.contains(index.metadata->uuid); });
  OwnCopyReports reports;
  visit_own_copies(host_, indices, [&](const IndexEntry& index, std::uint32_t shard, Result<ShardStats>& own) {
    if ((*index.placement)[shard].copy_on(cluster_.self().id) == nullptr) return;
    Result<CopyReport>& report = reports[index.metadata->uuid][shard];
    const ShardFolder folder = host_.folder_of(ShardAddress::of(*index.metadata, shard));
    if (index.metadata->closed) {
      report = report_of_closed(folder);
      return;
    }
    if (!own.ok()) {
      report.error = std::move(own.error);
      return;
    }
    report.value.figures = ShardFigures::of(own.value, call.choice);
    count_recoveries((*index.placement)[shard], cluster_.self().id, report.value.figures);
    report.value.path = folder.path();
    report.value.held_segments = segments_held_by(call.choice.points_in_time, own.value);
    report.value.storage = std::move(own.value.storage);
  });
  return reports;
}

CopyReports StatsService::copies(std::span<const IndexEntry> indices, const FigureChoice& choice) const {
  CopiesCall call{.choice = choice};
  sort_paced(call.choice.points_in_time);
  const auto is_asked = [&](const IndexEntry& index) { return !index.metadata->closed || choice.unloaded_segments; };
  for (const IndexEntry& index : indices) {
    if (is_asked(index)) call.uuids.insert(index.metadata->uuid);
  }
  std::map<std::string, OwnCopyReports> by_node;
  for (auto& [node, reply] : peers_.call_each(procedures::report_copies, cluster_.select_nodes(), call))
    by_node[node] = std::move(reply.value);

  CopyReports reports{ShardSummary(indices)};
  for (const IndexEntry& index : indices) {
    std::vector<CopyReport>& copies = reports.by_index[index.metadata->name];
    for (std::uint32_t shard = 0; is_asked(index) && shard < index.metadata->shard_count; ++shard) {
      const ShardPlacement& placement = (*index.placement)[shard];
      for (const std::string& node : placement.in_sync_nodes()) {
        if (node != placement.primary && placement.copy_on(node)->state != ShardCopy::State::started) continue;
        auto reported = by_node[node][index.metadata->uuid].extract(shard);
        Result<CopyReport> report =
            reported ? std::move(reported.mapped()) : no_shard_available("node [{}] did not report its copy", node);
        if (!report.ok()) {
          reports.summary.fail(*index.metadata, shard, std::move(*report.error));
          continue;
        }
        CopyReport& copy = copies.emplace_back(std::move(report.value));
        copy.shard = shard;
        copy.node = node;
        copy.primary = node == placement.primary;
      }
    }
  }
  return reports;
}

}  // namespace troupe
