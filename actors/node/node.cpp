#include "actors/node/node.hpp"

#include <mutex>

#include "actors/cluster/membership.hpp"
#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/cluster/state_keeper.hpp"
#include "actors/cluster/stores/lost_copies.hpp"
#include "actors/net/peers.hpp"
#include "actors/runtime/background_tasks.hpp"
#include "actors/services/indices/index_creation.hpp"
#include "actors/services/search/remote_sessions.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {

struct Node::Parts {
  Parts(Node& node, Runtime& runtime, FileSystem& files, Options given)
      : runtime(runtime),
        files(files),
        options(std::move(given)),
        folder(files, options.data_path),
        etcd(options.settings.find("cluster.etcd") == nullptr ? nullptr
                                                              : std::make_unique<EtcdStore>(options.settings)),
        file(etcd ? nullptr : folder.open_metadata()),
        background_tasks(runtime, tasks),
        host(runtime, files, request_memory, folder),
        keeper(node, folder, etcd ? *etcd : *file, host) {}

  Runtime& runtime;
  FileSystem& files;
  Options options;
  DataFolder folder;
  /// One of the two holds the metadata.
  std::unique_ptr<EtcdStore> etcd;
  std::unique_ptr<MetadataStore> file;
  MemoryBudget request_memory{0};
  TaskList tasks;
  BackgroundTasks background_tasks;
  ShardHost host;
  StateKeeper keeper;
  std::optional<SearchService> searches;
  std::unique_ptr<Peers> peers;
  std::optional<Membership> membership;
  const std::int64_t start_millis = now_millis();
  bool stopped = false;

  std::mutex hooks_mutex;
  std::vector<std::function<void()>> stop_hooks;
};

Node::Node(Runtime& runtime, FileSystem& files, Options options) {
  check_node_settings(options.settings);
  parts_ = std::make_unique<Parts>(*this, runtime, files, std::move(options));
  Parts& parts = *parts_;
  parts.searches.emplace(*this);
  if (!parts.etcd) {
    parts.keeper.restore();
    return;
  }
  find_or_found_cluster(*parts.etcd, parts.folder);
  give_up_lost_copies(*parts.etcd, parts.folder);
  parts.peers = std::make_unique<Peers>(*this);
  parts.host.join(*this);
  serve_remote_sessions(*this);
  try {
    parts.membership.emplace(*this, *parts.etcd, parts.keeper);
  } catch (const Error&) {
    stop();
    throw;
  }
}

Node::~Node() {
  stop();
  parts_->searches->stop();  // A request that outlasted `stop` may have opened a scroll.
}

void Node::stop() {
  Parts& parts = *parts_;
  if (std::exchange(parts.stopped, true)) return;
  for (const auto& hook : parts.stop_hooks) hook();
  parts.background_tasks.cancel_all();
  for (const TaskInfo& task : parts.tasks.list()) parts.tasks.cancel(task.id, "the node is shutting down");
  parts.searches->stop();
  if (parts.peers) parts.host.leave();
  parts.membership.reset();
  run_job(parts.runtime, [&] { parts.keeper.stop(); });
  if (parts.peers) parts.peers->stop();
  parts.background_tasks.wait();
}

Runtime& Node::runtime() const { return parts_->runtime; }
FileSystem& Node::files() const { return parts_->files; }
const std::string& Node::id() const { return parts_->folder.node_id(); }
const std::string& Node::name() const { return parts_->options.name; }
const Node::Options& Node::options() const { return parts_->options; }
std::int64_t Node::start_millis() const { return parts_->start_millis; }
MemoryBudget& Node::request_memory() const { return parts_->request_memory; }
TaskList& Node::tasks() const { return parts_->tasks; }
BackgroundTasks& Node::background_tasks() const { return parts_->background_tasks; }
SearchService& Node::searches() const { return *parts_->searches; }
Peers* Node::peers() const { return parts_->peers.get(); }
std::string Node::folder_of(const IndexMetadata& index) const { return parts_->folder.index_path(index.uuid); }

ClusterStatePtr Node::state() const { return parts_->keeper.current(); }

bool Node::leads() const {
  const ClusterStatePtr current = state();
  return !parts_->etcd || (!current->members.empty() && current->members.begin()->first == id());
}

void Node::at_stop(std::function<void()> hook) {
  const std::lock_guard lock(parts_->hooks_mutex);
  parts_->stop_hooks.push_back(std::move(hook));
}

ClusterStatePtr Node::update_quietly(const std::function<void(ClusterState&)>& change) {
  return parts_->keeper.update(change);
}

ClusterStatePtr Node::update(const std::function<void(ClusterState&)>& change) {
  const this_job::Cancellable not_now(false);
  ClusterStatePtr after = update_quietly(change);
  if (parts_->peers) spread_state(*this);
  return after;
}

ClusterStatePtr Node::catch_up(std::uint64_t version) {
  return parts_->peers ? parts_->keeper.refresh(version) : state();
}

DocumentTarget Node::resolve_for_write(std::string_view name, std::string_view routing, bool create) {
  const std::string resolved = resolve_date_math_name(name, now_millis());
  const auto is_missing = [&](const ClusterState& in) {
    return !in.indices.contains(resolved) && !in.aliases.contains(resolved);
  };
  ClusterStatePtr current = state();
  if (create && is_missing(*current)) {
    current = update([&](ClusterState& next) {
      if (!is_missing(next)) return;
      check_auto_create(next, resolved);
      add_index(*this, next, resolved, {});
    });
  }
  return troupe::resolve_for_write(*current, resolved, routing);
}

IndexEntry Node::put_mapping(std::string_view index, const Json& update) {
  const ClusterStatePtr after = this->update([&](ClusterState& next) {
    const auto found = next.indices.find(index);
    if (found == next.indices.end()) throw index_not_found(index);
    const MappingPtr held = found->second.metadata->mapping;
    MappingPtr merged = held->merge(update);
    if (merged != held && merged->to_json().dump() != held->to_json().dump())
      next.edit(index).mapping = std::move(merged);
  });
  return after->indices.find(index)->second;
}

IndexEntry Node::create_index(std::string_view name, const Json& body) {
  const IndexDefinition definition = IndexDefinition::from_json(body);
  std::string created;
  const ClusterStatePtr after =
      update([&](ClusterState& next) { created = add_index(*this, next, name, definition).name; });
  return after->indices.at(created);
}

}  // namespace troupe
