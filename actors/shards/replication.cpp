#include "actors/shards/replication.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "actors/shards/in_sync_set.hpp"

namespace troupe {

void Replication::keep_trying(std::string purpose, std::function<void()> attempt) {
  using namespace std::chrono_literals;
  jobs_.start([purpose = std::move(purpose), attempt = std::move(attempt)] {
    const this_job::Cancellable when_the_node_leaves;
    for (std::chrono::milliseconds pause = 20ms;; pause = std::min<std::chrono::milliseconds>(2 * pause, 5s)) {
      try {
        return attempt();
      } catch (const Error& error) {
        if (pause > 500ms) spdlog::warn("could not {} yet: {}", purpose, error.reason);
      }
      this_job::sleep_for(pause);
    }
  });
}

void Replication::give_up_own_copy(const IndexMetadataPtr& index, std::uint32_t shard, std::int64_t term) {
  keep_trying(fmt::format("give up a copy of [{}][{}]", index->name, shard), [this, index, shard, term] {
    const ClusterStatePtr state = cluster.state();
    const IndexEntry* entry = state->same_index(*index);
    if (entry != nullptr && (*entry->placement)[shard].primary_term > term) return;
    try {
      mark_copy_stale(cluster, *index, shard, term, cluster.self().id);
    } catch (const Error& error) {
      if (!error.is(missing_index)) throw;
    }
  });
}

}  // namespace troupe
