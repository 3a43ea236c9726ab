#include "actors/services/allocation/disk_survey.hpp"

#include <algorithm>
#include <filesystem>

#include "actors/net/peers.hpp"
#include "actors/services/allocation/procedures.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {
namespace {

/// The log is left out: it grows and empties all the time, and copies would move with it.
std::int64_t segment_bytes(const ShardFolder& folder) {
  std::int64_t bytes = 0;
  for (const std::uint64_t number : folder.segment_numbers()) {
    std::error_code merged_away;
    const std::uintmax_t size = std::filesystem::file_size(folder.segment_path(number), merged_away);
    if (!merged_away) bytes += static_cast<std::int64_t>(size);
  }
  return bytes;
}

}  // namespace

DiskSurvey::DiskSurvey(const DataFolder& data, Cluster& cluster, Peers& peers, LeaderJobs& leader_jobs)
    : data_(data), cluster_(cluster), peers_(peers) {
  peers.serve(procedures::measure_disk, [this](Done /*request*/) { return measure(); });
  leader_jobs.add(
      {.name = "disks",
       .takes_over = false,
       .wanted =
           [](const ClusterState& state) {
             // A node that is alone has nowhere to put a copy but on its own disk.
             return state.members.size() > 1 ? LeaderJobKind::Wanted{{"survey", ""}} : LeaderJobKind::Wanted();
           },
       .run = [this](const std::string& /*id*/) { keep_surveying(); }});
}

DiskReport DiskSurvey::measure() const {
  const ClusterStatePtr state = cluster_.state();
  DiskReport report;
  this_job::run_blocking(Runtime::Pool::disk, [&] {
    for (const auto& [name, index] : state->indices) {
      for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
        if ((*index.placement)[shard].copy_on(data_.node_id()) == nullptr) continue;
        const ShardFolder folder(data_.files(), data_.index_path(index.metadata->uuid), shard);
        if (data_.files().exists(folder.path())) report.copy_bytes[index.metadata->uuid][shard] = segment_bytes(folder);
      }
    }
    const Capacity disk = data_.files().capacity(data_.path());
    report.total_bytes = disk.total_bytes;
    report.available_bytes = disk.available_bytes;
  });
  return report;
}

bool DiskSurvey::survey() {
  const std::vector<std::string> nodes = cluster_.state()->member_ids();
  std::map<std::string, DiskReport> reports;
  for (auto& [node, reply] : peers_.call_each(procedures::measure_disk, nodes, {})) {
    if (reply.ok()) reports[node] = std::move(reply.value);
  }
  if (ClusterState trial = *cluster_.state(); record_disk_usage(trial, reports))
    cluster_.update_quietly([&](ClusterState& next) { record_disk_usage(next, reports); });
  return reports.size() == nodes.size();
}

void DiskSurvey::keep_surveying() {
  for (;;) {
    const ClusterStatePtr state = cluster_.state();
    auto interval = state->settings.duration("cluster.info.update.interval", std::chrono::seconds(30));
    // One that has just joined may not be connected yet.
    if (!survey()) interval = std::min<std::chrono::nanoseconds>(interval, std::chrono::seconds(2));
    cluster_.changes().wait_until(
        [&] {
          const ClusterStatePtr now = cluster_.state();
          return now->members != state->members || now->settings != state->settings ||
                 flooded_members(*now) != flooded_members(*state);
        },
        this_job::deadline_after(interval));
  }
}

}  // namespace troupe
