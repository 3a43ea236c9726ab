#include "actors/shards/shard_actor.hpp"

#include <absl/strings/match.h>
#include <algorithm>
#include <caf/send.hpp>
#include <utility>

#include "actors/runtime/runtime.hpp"

namespace troupe {
namespace {

Error copy_recovers(const IndexMetadata& index, std::uint32_t shard) {
  return copy_not_ready("this copy of [{}][{}] is recovering", index.name, shard);
}

}  // namespace

template <class T>
caf::typed_response_promise<Result<T>> ShardActorImpl::serve(std::function<void(Reply<T>)> request) {
  auto promise = make_response_promise<Result<T>>();
  when_recovered([this, promise, request = std::move(request)] {
    Reply<T> reply = [promise = promise](Result<T> result) mutable { promise.deliver(std::move(result)); };
    if (refusal()) return reply(*refusal());
    request(std::move(reply));
  });
  return promise;
}

ShardActorImpl::behavior_type ShardActorImpl::make_behavior() {
  if (has_role(CopyRole::Kind::recovering)) {
    open_failure_ = copy_recovers(*setup_.index, setup_.number);
    phase_ = Phase::settled;
  } else {
    recover();
  }
  return {
      [this](CoordinatorActor& coordinator, StartQuery& start) {
        if (recovered()) return start_query(system(), source(), coordinator, start);
        when_recovered([this, coordinator, start]() mutable { start_query(system(), source(), coordinator, start); });
      },
      [this](caf::actor_addr& owner, OpenContext& open) {
        auto promise = make_response_promise<caf::strong_actor_ptr>();
        when_recovered(
            [this, promise, owner, open]() mutable { promise.deliver(open_context(system(), source(), owner, open)); });
        return promise;
      },
      [this](UseMetadata& use) -> Result<Done> {
        setup_.index = std::move(use.index);
        if (shard_ && phase_ != Phase::opening) shard_->use_settings(ShardSettings(*setup_.index));
        return Done();
      },
      [this](UseRole& use) -> Result<Done> {
        use_role(std::move(use));
        return Done();
      },
      [this](ReplicateWrites& order) {
        return serve<WriteOutcomes>([this, order = std::move(order)](Reply<WriteOutcomes> reply) {
          if (!obeys(order.mandate)) return reply(stale_order());
          shard_->replicate(order.batch, order.stamps, std::move(reply));
        });
      },
      [this](AskHistory&) {
        return serve<WriteHistory>([this](const Reply<WriteHistory>& reply) { reply(shard_->writer().history()); });
      },
      [this](FollowPrimary& order) {
        auto promise = make_response_promise<Result<WriteHistory>>();
        when_recovered([this, promise, order] {
          follow(order,
                 [promise = promise](Result<WriteHistory> result) mutable { promise.deliver(std::move(result)); });
        });
        return promise;
      },
      [this](StopShard& request) {
        auto promise = make_response_promise<Result<Done>>();
        on_stopped_.push_back(promise);
        if (on_stopped_.size() == 1) when_recovered([this, mode = request.mode] { stop(mode); });
        return promise;
      },
      [this](AwaitOpen&) { return serve<Done>([](const Reply<Done>& reply) { reply(Done()); }); },
      [this](Refresh&) { return serve<Done>([this](Reply<Done> reply) { shard_->refresh(std::move(reply)); }); },
      [this](Flush& flush) {
        return serve<Done>([this, flush](Reply<Done> reply) { shard_->flush(flush.force, std::move(reply)); });
      },
      [this](ForceMerge& merge) {
        return serve<Done>([this, merge](Reply<Done> reply) { shard_->force_merge(merge.goal, std::move(reply)); });
      },
      [this](AskStats&) {
        return serve<ShardStats>([this](const Reply<ShardStats>& reply) {
          reply(ShardStats{shard_->stats(), reader(), searches_, {setup_.status, &setup_.status->documents}});
        });
      },
      [this](AskReader&) { return serve<ShardReader>([this](const Reply<ShardReader>& reply) { reply(reader()); }); },
      [this](FindDocument& find) {
        return serve<Whereabouts>(
            [this, find = std::move(find)](const Reply<Whereabouts>& reply) { reply(whereabouts(find)); });
      },
      [this](ApplyWrites& apply) {
        return serve<WriteOutcomes>([this, apply](Reply<WriteOutcomes> reply) {
          if (!has_role(CopyRole::Kind::primary) || setup_.role.role.term != apply.term) return reply(stale_order());
          shard_->write(apply.batch, std::move(reply));
        });
      },
      [this](AwaitWrites& wait) {
        return serve<Acknowledged>(
            [this, wait](Reply<Acknowledged> reply) { shard_->await(wait.seq_no, wait.visibility, std::move(reply)); });
      },
      [this](Continuation& continuation) {
        continuation.run();
        advance();
      },
      [this](WakeAtom) { advance(); },
  };
}

void ShardActorImpl::on_exit() {
  // Others keep this actor's handle, and with it the object, for a while.
  shard_.reset();
  for (auto& promise : on_stopped_) promise.deliver(Result<Done>(Done()));
  on_stopped_.clear();
}

void ShardActorImpl::run(Work kind, std::function<void()> work, Then then) {
  const auto pool = kind == Work::disk   ? Runtime::Pool::disk
                    : kind == Work::seal ? Runtime::Pool::refresh
                                         : Runtime::Pool::merge;
  Runtime::of(system()).run_on(
      pool, [self = ShardActor(this), work = std::move(work), then = std::move(then)]() mutable {
        std::optional<Error> error;
        try {
          std::exchange(work, nullptr)();
        } catch (const std::exception&) {
          error = Error::current();
        }
        caf::anon_send(self, Continuation{[then = std::move(then), error = std::move(error)] { then(error); }});
      });
}

void ShardActorImpl::wake_at(TimePoint time) {
  delayed_send(ShardActor(this), std::max(time - now(), TimePoint::duration::zero()), WakeAtom::value);
}

void ShardActorImpl::recover(std::optional<FollowPrimary> order) {
  phase_ = Phase::opening;
  show(ShardStatus::State::recovering);
  const auto recovered = std::make_shared<RecoveredShard>();
  auto work = [recovered, order = std::move(order), folder = setup_.folder, &data = *setup_.data,
               uuid = setup_.index->uuid, number = setup_.number, start = now(),
               check = !absl::EqualsIgnoreCase(
                   setup_.index->settings.text("index.shard.check_on_startup").value_or("false"), "false")] {
    // A copy that follows its primary is sent whatever it lacks.
    if (auto loss = order ? std::nullopt : data.loss_of(uuid, number)) throw std::move(*loss);
    if (order && !order->replacement.empty()) folder.replace_with(order->replacement);
    *recovered = recover_shard(folder, start, order ? &order->history : nullptr);
    for (const ShardSegment& entry : recovered->commit.segments->segments) {
      if (check) entry.view.segment->verify();
    }
    data.note_opened(uuid, number);
  };
  run(Work::disk, std::move(work),
      [this, recovered](std::optional<Error> error) { finish_recovery(*recovered, std::move(error)); });
}

void ShardActorImpl::finish_recovery(const RecoveredShard& recovered, std::optional<Error> error) {
  phase_ = Phase::settled;
  shard_.reset();
  open_failure_ = std::move(error);
  if (open_failure_) {
    setup_.folder.warn("open", *open_failure_);
  } else {
    ShardScheduler& scheduler = *this;
    shard_.emplace(scheduler, setup_.folder, recovered, ShardSettings(*setup_.index), *setup_.buffers);
    shard_->begin_term(setup_.role.role.term, stale_order());
    apply_role();
  }
  show(shard_ ? ShardStatus::State::open : ShardStatus::State::failed);
  for (auto& action : std::exchange(after_recovery_, {})) when_recovered(std::move(action));
}

void ShardActorImpl::use_role(UseRole role) {
  const CopyRole last = std::exchange(setup_.role, std::move(role)).role;
  const CopyRole& next = setup_.role.role;
  if (next.term != last.term || next.allocation != last.allocation) {
    failure_reported_ = false;
    if (shard_) shard_->begin_term(next.term, stale_order());
  }
  apply_role();
  advance();
}

void ShardActorImpl::apply_role() {
  if (!shard_) return;
  shard_->keep_log(setup_.role.keep_log);
  shard_->on_applied = setup_.role.on_applied;
}

bool ShardActorImpl::obeys(const Mandate& mandate) const {
  return !has_role(CopyRole::Kind::primary) && setup_.role.role.term == mandate.term &&
         setup_.role.role.allocation == mandate.allocation;
}

Error ShardActorImpl::stale_order() const {
  return stale_primary("this copy of [{}][{}] has another role now", setup_.index->name, setup_.number);
}

void ShardActorImpl::follow(const FollowPrimary& order, const Reply<WriteHistory>& reply) {
  if (!obeys(order.mandate) || !has_role(CopyRole::Kind::recovering) || !on_stopped_.empty())
    return reply(stale_order());
  if (!refusal() && order.replacement.empty() && order.history.starts_with(shard_->writer().history())) {
    // Writes of an earlier recovery must not come after the answer.
    shard_->begin_term(order.mandate.term, stale_order());
    return reply(shard_->writer().history());
  }
  phase_ = Phase::closing_to_reopen;
  when_recovered([this, reply] { reply(refusal() ? Result<WriteHistory>(*refusal()) : shard_->writer().history()); });
  if (!shard_) return recover(order);
  shard_->close(false, [this, order](const Result<Done>&) { recover(order); });
}

void ShardActorImpl::advance() {
  if (shard_ && phase_ != Phase::opening) shard_->advance();
  if (!recovered() || !refusal() || !on_stopped_.empty() || has_role(CopyRole::Kind::recovering)) return;
  show(ShardStatus::State::failed);
  if (!std::exchange(failure_reported_, true)) setup_.role.on_failure();
}

void ShardActorImpl::show(ShardStatus::State state) {
  if (setup_.status->state.exchange(state) != state) setup_.status_changed->notify();
}

void ShardActorImpl::when_recovered(std::function<void()> action) {
  if (recovered()) return action();
  after_recovery_.push_back(std::move(action));
}

Result<ReaderSource> ShardActorImpl::source() const {
  if (refusal()) return *refusal();
  if (has_role(CopyRole::Kind::recovering)) return copy_recovers(*setup_.index, setup_.number);
  return ReaderSource{reader(), searches_, setup_.request_memory, setup_.node_id};
}

Result<Whereabouts> ShardActorImpl::whereabouts(const FindDocument& find) const {
  if (!find.id.empty() && has_role(CopyRole::Kind::recovering)) return copy_recovers(*setup_.index, setup_.number);
  if (!find.realtime) return Whereabouts{shard_->searched_segments(), std::nullopt};
  if (auto buffered = shard_->writer().buffered(find.id)) return Whereabouts{nullptr, std::move(*buffered)};
  return Whereabouts{shard_->writer().segments(), std::nullopt};
}

void ShardActorImpl::stop(StopMode mode) {
  if (!shard_) return quit();
  shard_->close(mode == StopMode::commit, [this](const Result<Done>&) { quit(); });
}

}  // namespace troupe
