#include "actors/shards/shard_documents.hpp"

#include <absl/cleanup/cleanup.h>

#include "actors/runtime/job_actor.hpp"
#include "actors/shards/local_copy.hpp"
#include "actors/shards/published_copy.hpp"

namespace troupe {

bool ShardDocuments::is_primary() const { return copy_->leading_term != 0; }

bool ShardDocuments::recovers() const { return copy_->status->state == ShardStatus::State::recovering; }

std::optional<StoredDocument> ShardDocuments::get(std::string_view id, bool realtime) const {
  return copy_->minding_damage([&] {
    if (const auto shown = copy_->status->shown(); shown && (!realtime || shown->is_all_sealed))
      return (realtime ? shown->sealed : shown->searched)->read(id);
    auto found = ask<Whereabouts>(copy_->actor, FindDocument{std::string(id), realtime});
    return found.segments ? found.segments->read(id) : std::move(found.document);
  });
}

std::vector<WriteOutcome> ShardDocuments::apply(std::shared_ptr<WriteBatch> batch) const {
  const auto writes = static_cast<std::int64_t>(batch->size());
  std::int64_t deletes = 0;
  for (std::size_t write = 0; write < batch->size(); ++write) deletes += batch->is_delete(write) ? 1 : 0;
  const auto count_as_waiting = [&, &counts = counters()](std::int64_t step) {
    counts.waiting_batches += step;
    counts.waiting_documents += step * (writes - deletes);
    counts.waiting_deletes += step * deletes;
  };
  count_as_waiting(1);
  const absl::Cleanup applied = [&, start = std::chrono::steady_clock::now()] {
    count_as_waiting(-1);
    if (deletes > 0) counters().delete_nanos += (std::chrono::steady_clock::now() - start).count() / writes * deletes;
  };
  copy_->minding_damage([&] {
    const auto shown = copy_->status->shown();
    batch->locate(*(shown ? shown->sealed : ask<Whereabouts>(copy_->actor, FindDocument{{}, true}).segments));
  });
  return ask<WriteOutcomes>(copy_->actor, ApplyWrites{copy_->leading_term, bulk(), std::move(batch)});
}

std::size_t ShardDocuments::ask_to_acknowledge(std::int64_t seq_no, Visibility visibility, bool vouches,
                                               Replies<Acknowledged>& replies) const {
  return replies.ask(copy_->actor, AwaitWrites{copy_->leading_term, {bulk(), seq_no, visibility, vouches}});
}

void ShardDocuments::refresh() const { ask<Done>(copy_->actor, Refresh()); }

DocumentCounters& ShardDocuments::counters() const { return copy_->status->documents; }

}  // namespace troupe
