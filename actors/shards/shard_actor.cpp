#include "actors/shards/shard_actor.hpp"

#include <algorithm>
#include <caf/send.hpp>
#include <utility>

#include "actors/cluster/state/disk_usage.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/runtime/runtime.hpp"
#include "actors/shards/published_copy.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

Error flood_block(const IndexMetadata& index, std::string_view cause) {
  return disk_full(
      "index [{}] blocked by: [TOO_MANY_REQUESTS/12/disk usage exceeded flood-stage watermark, index has "
      "read-only-allow-delete block]; {}",
      index.name, cause);
}

}  // namespace

template <class T>
Reply<T> ShardActorImpl::blocking_when_full(Reply<T> reply) const {
  return [this, reply = std::move(reply)](Result<T> result) {
    if (!result.ok() && result.error->is(disk_full))
      result.error = flood_block(*stored_->index(), result.error->reason);
    reply(std::move(result));
  };
}

template <class T>
caf::typed_response_promise<Result<T>> ShardActorImpl::answer(const std::function<void(Reply<T>)>& request) {
  hide_copy();
  auto promise = make_response_promise<Result<T>>();
  Reply<T> reply = [promise](Result<T> result) mutable { promise.deliver(std::move(result)); };
  life_ == Life::running ? request(std::move(reply)) : reply(not_ready("is closed"));
  settle();
  return promise;
}

template <class T>
caf::typed_response_promise<Result<T>> ShardActorImpl::serve(std::function<void(Reply<T>)> request) {
  return answer<T>([&](Reply<T> reply) {
    when_opened([this, request = std::move(request), reply = std::move(reply)]() mutable {
      std::optional<Error> error = refusal();
      error ? reply(std::move(*error)) : request(std::move(reply));
    });
  });
}

ShardActorImpl::behavior_type ShardActorImpl::make_behavior() {
  start();
  return {
      [this](CoordinatorActor& coordinator, StartQuery& start) {
        if (!is_opening()) return start_query(system(), source(), coordinator, start);
        when_opened([this, coordinator, start]() mutable { start_query(system(), source(), coordinator, start); });
      },
      [this](caf::actor_addr& owner, OpenContext& open) {
        auto promise = make_response_promise<caf::strong_actor_ptr>();
        when_opened(
            [this, promise, owner, open]() mutable { promise.deliver(open_context(system(), source(), owner, open)); });
        return promise;
      },
      [this](UsePlace& place) { use_place(place); },
      [this](ReplicateWrites& writes) {
        return answer<Done>([&](Reply<Done> reply) { replicate(writes, std::move(reply)); });
      },
      [this](FollowOrder& order) {
        return answer<FollowAnswer>(
            [&](Reply<FollowAnswer> reply) { copy_->replica().follow(std::move(order), std::move(reply)); });
      },
      [this](FoundDamage& found) {
        hide_copy();
        stored_->note_damage(found.opening, found.error);
        settle();
      },
      [this](StopShard& request) {
        auto promise = on_stopped_.emplace_back(make_response_promise<Result<Done>>());
        if (life_ == Life::running) stop(request.mode);
        return promise;
      },
      [this](AwaitOpen&) { return serve<Done>([](const Reply<Done>& reply) { reply(Done()); }); },
      [this](Refresh&) { return serve<Done>([this](Reply<Done> reply) { shard().refresh(std::move(reply)); }); },
      [this](Flush& flush) {
        return serve<Done>([this, flush](Reply<Done> reply) { shard().flush(flush.force, std::move(reply)); });
      },
      [this](ForceMerge& merge) {
        return serve<Done>([this, merge](Reply<Done> reply) { shard().force_merge(merge.goal, std::move(reply)); });
      },
      [this](AskStats&) {
        return serve<ShardStats>([this](const Reply<ShardStats>& reply) {
          const std::shared_ptr<ShardStatus>& status = setup_.stored.status;
          reply(ShardStats{shard().stats(), reader(), searches_, {status, &status->documents}});
        });
      },
      [this](AskReader&) { return serve<ShardReader>([this](const Reply<ShardReader>& reply) { reply(reader()); }); },
      [this](FindDocument& find) {
        return serve<Whereabouts>(
            [this, find = std::move(find)](const Reply<Whereabouts>& reply) { reply(whereabouts(find)); });
      },
      [this](ApplyWrites& writes) {
        return serve<WriteOutcomes>([this, writes](Reply<WriteOutcomes> reply) { apply(writes, std::move(reply)); });
      },
      [this](AwaitWrites& wait) {
        return answer<Acknowledged>([&](Reply<Acknowledged> reply) {
          Primary* primary = copy_->primary_in(wait.term);
          primary != nullptr ? primary->acknowledge(wait.request, blocking_when_full(std::move(reply)))
                             : reply(not_ready("is no longer the primary"));
        });
      },
      [this](AwaitBulks&) {
        return answer<Done>([&](Reply<Done> reply) {
          Primary* primary = copy_->primary_in(copy_->placement().primary_term);
          primary != nullptr ? primary->await_bulks(std::move(reply)) : reply(Done());
        });
      },
      [this](Continuation& continuation) {
        hide_copy();
        continuation.run();
        advance();
      },
      [this](WakeAtom) { advance(); },
  };
}

void ShardActorImpl::start() {
  const StoredCopy::Setup& own = setup_.stored;
  links_.emplace(
      *setup_.replication, ShardAddress::of(*own.index, own.number),
      [self = ShardActor(this)](std::function<void()> then) { caf::anon_send(self, Continuation{std::move(then)}); });
  ShardScheduler& scheduler = *this;
  stored_.emplace(own, scheduler, *links_);
  stored_->on_applied = [this](const AppliedWrites& applied) {
    Primary* primary = copy_->primary_in(applied.writes.back().stamp.primary_term);
    if (primary != nullptr && primary->sends_writes()) primary->send(stored_->excerpt_of(applied));
  };
  const UsePlace first = std::exchange(setup_.place, {});
  copy_.emplace(CopySeams{*stored_, *links_, *links_, scheduler}, own.data->node_id(),
                (*first.index.placement)[own.number]);
  setup_.stored.index.reset();
  use_place(first);
}

void ShardActorImpl::on_exit() {
  hide_copy();
  published_.reset();
  // Others keep this actor's handle, and with it the object, for a while.
  copy_.reset();
  stored_.reset();
  links_.reset();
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

void ShardActorImpl::use_place(const UsePlace& place) {
  hide_copy();
  const ShardPlacement& placement = (*place.index.placement)[setup_.stored.number];
  links_->use_version(place.version);
  stored_->use_placement(placement);
  copy_->place(placement);
  stored_->use_metadata(place.index.metadata);
  settle();
}

void ShardActorImpl::advance() {
  hide_copy();
  if (Shard* open = stored_->shard()) open->advance();
  settle();
}

void ShardActorImpl::settle() {
  for (bool again = true; again;) {
    stored_->deliver_deferred();
    copy_->advance();
    again = !is_opening() && !after_opening_.empty();
    if (again) {
      for (auto& action : std::exchange(after_opening_, {})) action();
    }
    continue_stopping();
    again |= stored_->deliver_deferred();
  }
  show_copy();
  if (life_ == Life::running) return show_status();
  if (life_ == Life::closed && !links_->busy()) quit();
}

void ShardActorImpl::hide_copy() {
  ShardStatus& status = *setup_.stored.status;
  const Lock lock(status.mutex);
  status.published_copy.reset();
}

void ShardActorImpl::show_copy() {
  if (life_ != Life::running || copy_->keeper().phase() != Keeper::Phase::open || !copy_->serves_reads())
    return published_.reset();
  const SegmentSetPtr& sealed = shard().writer().segments();
  const bool is_all_sealed = sealed->max_seq_no == shard().writer().max_seq_no();
  if (!published_ || published_->sealed != sealed || published_->is_all_sealed != is_all_sealed ||
      published_->searched != shard().searched_segments() || published_->source.reader.index != stored_->index()) {
    published_ = std::make_shared<const PublishedCopy>(
        PublishedCopy{source().value, shard().searched_segments(), sealed, is_all_sealed});
  }
  ShardStatus& status = *setup_.stored.status;
  const Lock lock(status.mutex);
  status.published_copy = published_;
}

void ShardActorImpl::show_status() {
  ShardStatus& status = *setup_.stored.status;
  const Keeper::Phase phase = copy_->keeper().phase();
  const ShardCopy& own = copy_->keeper().own();
  if (const bool recovers = phase != Keeper::Phase::open || !own.is_active(); recovers || recovers_) {
    const std::string& primary = copy_->placement().primary;
    const bool from_peer = !own.is_active() && primary != own.node;
    const Lock lock(status.mutex);
    RecoveryProgress& progress = status.recovery;
    if (recovers && (!recovers_ || (from_peer && progress.source != primary))) {
      progress = {.shard = ShardAddress::of(*stored_->index(), setup_.stored.number),
                  .type = from_peer ? RecoveryProgress::Type::peer : RecoveryProgress::Type::existing_store,
                  .source = from_peer ? primary : "",
                  .start_millis = now_millis()};
    }
    if (phase == Keeper::Phase::open && progress.files_recovered == progress.files)
      progress.stage = RecoveryProgress::Stage::translog;
    if (!recovers)
      std::tie(progress.stage, progress.stop_millis) = std::pair(RecoveryProgress::Stage::done, now_millis());
    recovers_ = recovers;
  }
  const auto state = phase == Keeper::Phase::open     ? ShardStatus::State::open
                     : phase == Keeper::Phase::failed ? ShardStatus::State::failed
                                                      : ShardStatus::State::recovering;
  if (status.state.exchange(state) != state) setup_.replication->cluster.changes().notify();
}

void ShardActorImpl::when_opened(std::function<void()> action) {
  if (!is_opening()) return action();
  after_opening_.push_back(std::move(action));
}

Error ShardActorImpl::not_ready(std::string_view what) const {
  return copy_not_ready("this copy of [{}][{}] {}", stored_->index()->name, setup_.stored.number, what);
}

std::optional<Error> ShardActorImpl::refusal() const {
  const Keeper& keeper = copy_->keeper();
  if (life_ != Life::running) return not_ready("is closed");
  if (keeper.phase() == Keeper::Phase::open) return std::nullopt;
  if (keeper.phase() != Keeper::Phase::failed || keeper.reopens_at_once()) return not_ready("is recovering");
  const auto stands_in = [&](const ShardCopy& other) { return &other != &keeper.own() && other.can_lead(); };
  return std::ranges::any_of(copy_->placement().copies, stands_in) ? not_ready("has failed").caused_by(keeper.failure())
                                                                   : keeper.failure();
}

void ShardActorImpl::check_other_disks() const {
  const ShardPlacement& placement = copy_->placement();
  if (placement.copies.size() == 1) return;
  const ClusterStatePtr state = setup_.replication->cluster.state();
  for (const std::string& node : flooded_members(*state)) {
    if (node == placement.primary || placement.copy_on(node) == nullptr ||
        !setup_.stored.data->space().has_flood_stage())
      continue;
    throw flood_block(*stored_->index(),
                      fmt::format("the disk of node [{}], which has a replica, is full", state->members.at(node).name));
  }
}

void ShardActorImpl::apply(const ApplyWrites& writes, Reply<WriteOutcomes> reply) {
  Primary* primary = copy_->primary_in(writes.term);
  if (primary == nullptr) return reply(not_ready("is not the primary"));
  try {
    // The request was checked against an earlier state. A bulk that has begun may end, and a new block waits for it.
    const IndexMetadata& index = *stored_->index();
    if (index.closed) throw index_closed(index);
    if (!primary->has_admitted(writes.bulk)) index.check_access(Access::write);
    check_other_disks();
  } catch (const Error& error) {
    return reply(error);
  }
  primary->admit(writes.bulk, [this, batch = writes.batch, reply = std::move(reply)](Result<Done> admitted) mutable {
    admitted.ok() ? shard().write(std::move(batch), blocking_when_full(std::move(reply)))
                  : reply(std::move(*admitted.error));
  });
}

void ShardActorImpl::replicate(const ReplicateWrites& writes, Reply<Done> reply) {
  ShardStatus& status = *setup_.stored.status;
  if (writes.opening != status.openings) return reply(not_ready("is recovering"));
  const auto hand_to_shard = [&](const Reply<Done>& applied) {
    // The first failure is that of the later batches too.
    for (const ReplicateWrites::Batch& batch : writes.batches) {
      Reply<WriteOutcomes> then = [](const Result<WriteOutcomes>&) {};
      if (&batch == &writes.batches.back()) {
        then = stored_->deferred<WriteOutcomes>([applied](Result<WriteOutcomes> result) {
          applied(result.ok() ? Result(Done()) : std::move(*result.error));
        });
      }
      shard().replicate(batch.writes, batch.stamps, std::move(then));
    }
    if (!recovers_) return;
    const Lock lock(status.mutex);
    status.recovery.operations += writes.order.last_seq_no - writes.order.after_seq_no;
  };
  copy_->replica().append(writes.order, hand_to_shard, std::move(reply));
}

Result<ReaderSource> ShardActorImpl::source() {
  if (auto error = refusal()) return std::move(*error);
  if (!copy_->serves_reads()) return not_ready("is recovering");
  const auto report = [self = ShardActor(this), opening = setup_.stored.status->openings.load()](const Error& error) {
    caf::anon_send(self, FoundDamage{opening, error});
  };
  return ReaderSource{reader(), searches_, setup_.stored.data->node_id(), report};
}

Result<Whereabouts> ShardActorImpl::whereabouts(const FindDocument& find) {
  if (!find.id.empty() && !copy_->serves_reads()) return not_ready("is recovering");
  if (!find.realtime) return Whereabouts{shard().searched_segments(), std::nullopt};
  if (auto buffered = shard().writer().buffered(find.id)) return Whereabouts{nullptr, std::move(*buffered)};
  return Whereabouts{shard().writer().segments(), std::nullopt};
}

void ShardActorImpl::stop(StopMode mode) {
  hide_copy();
  life_ = Life::stopping;
  stop_mode_ = mode;
  copy_->stop(not_ready("is closed"));
  links_->cancel();
  settle();
}

void ShardActorImpl::continue_stopping() {
  if (life_ != Life::stopping || is_opening()) return;
  life_ = Life::closing;
  stored_->close(stop_mode_ == StopMode::commit, [this] { life_ = Life::closed; });
}

}  // namespace troupe
