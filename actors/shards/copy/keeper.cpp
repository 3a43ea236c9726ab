#include "actors/shards/copy/keeper.hpp"

#include <algorithm>
#include <utility>

#include "base/file_system.hpp"

namespace troupe {

void Keeper::advance() {
  if (phase_ == Phase::open && seams_.disk.damage()) fail(*seams_.disk.damage());
  if (phase_ != Phase::opening) open_if_due();
  if (phase_ != Phase::opening) report();
}

OpenOrder::Source Keeper::own_source() const {
  if (!own().in_sync || placement_.blank) return OpenOrder::Source::own_files_if_any;
  // Only an open primary brings other copies in sync, so where there are two, neither is new.
  const bool alone = std::ranges::count(placement_.copies, true, &ShardCopy::in_sync) == 1;
  return alone ? OpenOrder::Source::own_files_if_ever : OpenOrder::Source::own_files;
}

void Keeper::open_if_due() {
  constexpr std::chrono::seconds reopen_pause{5};
  const ShardCopy& copy = own();
  const bool flagged = !copy.failure.empty();
  const bool reassigned = copy.allocation != opened_in_;
  const auto has_paused = [&] { return seams_.clock.is_due(failed_at_ + reopen_pause); };

  if (copy.state == ShardCopy::State::emptying) {
    if (emptied_in_ != copy.allocation && (reassigned || phase_ != Phase::failed || has_paused()))
      open({OpenOrder::Source::nothing});
  } else if (phase_ == Phase::closed) {
    // Opening commits the log. A copy that will follow a primary waits for it, so that it can still roll writes back.
    if (copy.is_active() || placement_.primary == node_ || (copy.in_sync && flagged)) open({own_source(), flagged});
  } else if (phase_ == Phase::failed) {
    failure_listed_ = failure_listed_ || flagged;
    if (!failure_listed_ || !copy.in_sync) return;
    // Damage stays, but a full disk may not. Only an operator takes the flag off a copy that is still failed.
    if (reassigned || (flagged && !failure_.is(corrupt_index) && has_paused())) open({own_source(), flagged});
  }
}

void Keeper::open(OpenOrder order) {
  phase_ = Phase::opening;
  ++openings_;
  opened_in_ = own().allocation;
  const bool empties = order.source == OpenOrder::Source::nothing;
  seams_.disk.open(std::move(order), [this, empties](Result<Done> result) {
    if (!result.ok()) return fail(std::move(*result.error));
    phase_ = Phase::open;
    if (empties) emptied_in_ = opened_in_;
  });
}

void Keeper::fail(Error why) {
  if (phase_ == Phase::open) opened_in_ = own().allocation;
  mendable_ = phase_ == Phase::open && why.is(sync_failed);
  phase_ = Phase::failed;
  failure_ = std::move(why);
  failed_at_ = seams_.clock.now();
  failure_listed_ = false;
}

void Keeper::report() {
  const ShardCopy& copy = own();
  if (reporting_ || copy.state == ShardCopy::State::absent) return;
  ShardChange change;
  if (phase_ == Phase::failed && copy.failure.empty()) {
    change = {.kind = ShardChange::Kind::fail, .reason = fmt::format("{}: {}", failure_.type, failure_.reason)};
  } else if (phase_ == Phase::open && copy.state == ShardCopy::State::emptying) {
    change.kind = ShardChange::Kind::emptied;
  } else if (phase_ == Phase::open && !copy.failure.empty()) {
    change.kind = ShardChange::Kind::mend;
  } else {
    return;
  }
  if (!reports_.is_over(seams_.clock)) return;
  change.node = node_;
  change.allocation = copy.allocation;
  reporting_ = true;
  seams_.store.change({std::move(change)}, [this](const Result<Done>& result) {
    reporting_ = false;
    result.ok() ? reports_.note_success() : reports_.note_failure(seams_.clock.now());
  });
}

}  // namespace troupe
