#include "actors/node/node.hpp"

#include <utility>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/leader_jobs.hpp"
#include "actors/cluster/placement_job.hpp"
#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/cluster/stores/open_store.hpp"
#include "actors/net/peers.hpp"
#include "actors/net/transport_settings.hpp"
#include "actors/runtime/background_tasks.hpp"
#include "actors/services/allocation/allocation_service.hpp"
#include "actors/services/allocation/disk_survey.hpp"
#include "actors/services/allocation/flood_watch.hpp"
#include "actors/services/documents/document_service.hpp"
#include "actors/services/documents/primary_writes.hpp"
#include "actors/services/indices/alias_service.hpp"
#include "actors/services/indices/data_stream_service.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/services/indices/maintenance_service.hpp"
#include "actors/services/indices/rollover_service.hpp"
#include "actors/services/indices/template_service.hpp"
#include "actors/services/ingest/ingest_service.hpp"
#include "actors/services/inspection/inspection_service.hpp"
#include "actors/services/lifecycle/index_policy_service.hpp"
#include "actors/services/lifecycle/snapshot_policy_service.hpp"
#include "actors/services/migration/definition_trials.hpp"
#include "actors/services/rewrites/rewrite_service.hpp"
#include "actors/services/scripts/script_service.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/services/settings/settings_service.hpp"
#include "actors/services/snapshots/snapshot_service.hpp"
#include "actors/services/stats/health_service.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "actors/services/tasks/task_service.hpp"
#include "actors/services/transforms/transform_service.hpp"
#include "actors/shards/reader_port.hpp"
#include "actors/shards/readers/wire.hpp"
#include "actors/shards/replica_server.hpp"
#include "actors/shards/shard_host.hpp"
#include "actors/shards/shard_orders.hpp"
#include "actors/shards/shard_reads.hpp"
#include "base/units.hpp"
#include "index/segment/vocabulary.hpp"

namespace troupe {
namespace {

class RequestMemory final : public StateFollower {
 public:
  explicit RequestMemory(Runtime& runtime) : budget_(runtime.request_memory()) {}

  void prepare(const ClusterState& before, const ClusterState& next) override {
    if (before.settings == next.settings && before.version != 0) return;
    budget_.set_limit(memory_setting(next.settings, "indices.breaker.request.limit"));
    // The request that makes a vocabulary holds three times as much for a while.
    Vocabulary::set_memory_limit(budget_.limit() / 5);
  }

 private:
  MemoryBudget& budget_;
};

}  // namespace

/// From the lowest layer up: each part is given only what stands before it. Making them starts no work.
struct Node::Parts {
  Parts(FileSystem& files, std::string data_path, Settings given)
      : runtime({.loops = static_cast<std::size_t>(given.integer("node.processors", 0)),
                 .extension = transport_extension(given, add_reader_messages)}),
        data(files, data_path),
        self{data.node_id(), given.text("node.name").value_or("node-1"), std::move(data_path), std::move(given),
             now_millis()} {}

  Runtime runtime;
  DataFolder data;
  LocalNode self;
  RequestMemory memory{runtime};
  HttpStats http;
  TaskList running_tasks;
  BackgroundTasks background_tasks{runtime, running_tasks};

  Peers peers{runtime, self};

  std::unique_ptr<MetadataStore> store = open_store(self.settings, data);
  Cluster cluster{runtime, self, data, *store, peers};
  LeaderJobs leader_jobs{runtime, cluster, peers, running_tasks};

  ShardHost host{runtime, data, cluster, peers};
  ReplicaServer replicas{host, peers};
  ReaderPort reader_port{runtime, host, peers};
  ShardOrders orders{host, peers};
  ShardReads reads{cluster, host, peers};

  SearchService searches{runtime, cluster, peers, reads, orders};
  IngestService ingest{cluster};
  StatsService stats{runtime, http, cluster, peers, host, searches, [this] { return ingest.stats(); }};
  HealthService health{cluster, peers, host};
  AllocationService allocation{data, cluster, peers, host, health};
  DiskSurvey disks{data, cluster, peers, leader_jobs};
  FloodWatch floods{runtime, data, cluster};
  TaskService tasks{cluster, peers, running_tasks, background_tasks};
  InspectionService inspection{cluster, peers, host, reads, searches};
  SettingsService settings{cluster};
  ScriptService scripts{data.files(), cluster, searches};
  IndexService indices{cluster, orders, searches};
  AliasService aliases{cluster, searches};
  RolloverService rollovers{cluster, searches, stats, indices};
  DataStreamService data_streams{cluster, searches, stats, indices};
  TemplateService templates{cluster, searches};
  MaintenanceService maintenance{cluster, orders, searches};
  PrimaryWrites primaries{cluster, peers, host, indices, ingest};
  DocumentService documents{cluster, reads, indices, ingest, primaries};
  RewriteService rewrites{cluster, orders, searches, documents};
  SnapshotService snapshots{data, cluster, peers, host, orders};
  CheckpointReader checkpoints{cluster, peers, host};
  TransformService transforms{cluster, leader_jobs, {cluster, orders, searches, indices, documents, checkpoints}};
  IndexPolicyService index_policies{leader_jobs, {cluster, orders, stats, rollovers, snapshots, checkpoints}};
  SnapshotPolicyService snapshot_policies{cluster, leader_jobs, snapshots};
  DefinitionTrials trials{cluster, searches};

  Services services{cluster,      running_tasks,  background_tasks,  http,      searches, stats,     health,
                    allocation,   tasks,          inspection,        settings,  scripts,  indices,   aliases,
                    rollovers,    templates,      maintenance,       documents, rewrites, snapshots, transforms,
                    data_streams, index_policies, snapshot_policies, ingest,    trials};
  bool stopped = false;
};

Node::Node(FileSystem& files, std::string data_path, Settings settings) {
  check_node_settings(settings);
  parts_ = std::make_unique<Parts>(files, std::move(data_path), std::move(settings));
  Parts& parts = *parts_;
  parts.leader_jobs.add(placement_job(parts.cluster));
  try {
    parts.cluster.join({&parts.memory, &parts.floods, &parts.host, &parts.searches, &parts.ingest, &parts.leader_jobs});
    parts.floods.start();
  } catch (const Error&) {
    stop();
    throw;
  }
}

Node::~Node() {
  stop();
  // The actors of a cancelled search quit a moment after its request, and hold memory of the budget.
  parts_->runtime.await_actors();
}

Runtime& Node::runtime() const { return parts_->runtime; }

const Services& Node::services() const { return parts_->services; }

// All work is told to end first. It is waited for last, when nothing is left that it could wait for.
void Node::stop() {
  Parts& parts = *parts_;
  if (std::exchange(parts.stopped, true)) return;
  parts.leader_jobs.close();
  parts.background_tasks.close();
  for (const TaskInfo& task : parts.running_tasks.list()) parts.running_tasks.cancel(task.id, shutting_down);
  parts.searches.stop();
  parts.host.leave();
  parts.floods.stop();
  parts.cluster.leave();
  parts.host.stop();
  parts.peers.stop();
  parts.reader_port.stop();
  parts.leader_jobs.stop();
  parts.background_tasks.stop();
}

}  // namespace troupe
