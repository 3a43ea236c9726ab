#include "actors/services/lifecycle/policy_step.hpp"

#include <algorithm>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "base/units.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {

std::string rollover_target(const IndexMetadata& index) {
  if (!index.data_stream.empty()) return index.data_stream;
  const auto older = index.settings.text("index.opendistro.index_state_management.rollover_alias");
  return index.settings.text("index.plugins.index_state_management.rollover_alias").value_or(older.value_or(""));
}

PolicyStep::PolicyStep(const LifecycleTools& tools, ClusterStatePtr state, ManagedIndex record)
    : tools(tools),
      state(std::move(state)),
      record(std::move(record)),
      index(this->state->require_index(this->record.index, this->record.uuid)),
      now(now_millis()) {}

bool PolicyStep::is_superseded() const {
  const IndexEntry* written = write_index_of(*state, rollover_target(metadata()));
  if (written == nullptr || written->metadata->uuid == record.uuid) return false;
  return !metadata().data_stream.empty() ||
         written->metadata->settings.integer("index.creation_date", 0) > created_millis();
}

const std::vector<ShardFigures::Volume>& PolicyStep::shard_volumes() {
  if (volumes_) return *volumes_;
  const CopyReports reports = tools.stats.copies(indices(), {.sections = {"docs", "store"}});
  std::vector<ShardFigures::Volume>& volumes = volumes_.emplace();
  for (const CopyReport& copy : reports.of(index)) {
    if (copy.primary) volumes.push_back(copy.figures.stored);
  }
  return volumes;
}

ShardFigures::Volume PolicyStep::volume() {
  ShardFigures::Volume sum;
  for (const auto& [docs, bytes] : shard_volumes()) {
    sum.docs += docs;
    sum.bytes += bytes;
  }
  return sum;
}

// At most a hundred polls a second, up to some thousands of indices.
std::int64_t PolicyStep::next_poll() const {
  const auto managed = static_cast<std::int64_t>(state->definitions(ManagedIndex::kind).size());
  return now + std::clamp<std::int64_t>(managed * 10, 1000, 60'000);
}

std::int64_t PolicyStep::job_interval_millis() const {
  return state->settings.integer("plugins.index_state_management.job_interval", 5) * 60'000;
}

void PolicyStep::save(const StateChange& change) {
  ManagedIndex saved;
  tools.cluster.update([&](ClusterState& next) {
    const auto stored = ManagedIndex::find(next, record.uuid);
    if (!stored || stored->revision != record.revision || next.same_index(metadata()) == nullptr)
      throw version_conflict("[{}] or its policy has changed", record.index);
    saved = record;
    saved.store(next);
    if (change) change(next);
    if (next.same_index(metadata()) == nullptr) next.custom[ManagedIndex::kind].erase(record.uuid);
  });
  record = std::move(saved);
}

}  // namespace troupe
