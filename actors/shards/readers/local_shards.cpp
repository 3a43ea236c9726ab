#include "actors/shards/readers/local_shards.hpp"

#include <algorithm>
#include <caf/send.hpp>
#include <utility>

#include "actors/runtime/job_actor.hpp"

namespace troupe {

LocalShards::LocalShards(caf::local_actor& owner, SearchBrief brief, const SharedLimits& limits,
                         MemoryAccountPtr account)
    : owner_(owner),
      brief_(std::move(brief)),
      limits_(limits),
      account_(std::move(account)),
      shards_(brief_.role.shard_count) {}

// A reader lives long, and would keep a monitor for as long.
LocalShards::~LocalShards() {
  for (Shard& shard : shards_) forget_reader(shard);
}

CoordinatorActor LocalShards::owner() const { return caf::actor_cast<CoordinatorActor>(owner_.ctrl()); }

void LocalShards::enlist(Attempt attempt, Result<ReaderActor> reader, ReaderSourcePtr source) {
  shards_.at(attempt.shard) = {
      .attempt = attempt.number, .reader = std::move(reader.value), .source = std::move(source)};
  ++enlisted_;
  if (!reader.ok()) caf::anon_send(owner(), ShardReply{attempt, std::move(*reader.error)});
}

void LocalShards::note_survey(std::uint32_t place, std::optional<SortValue> best) {
  shards_[place].surveyed = true;
  shards_[place].best = std::move(best);
}

void LocalShards::assign(Attempt attempt, ShardTask::Step step, const Proceed& proceed) {
  if (!is_current(attempt)) return;
  Shard& shard = shards_[attempt.shard];
  if (std::holds_alternative<ShardTask::Release>(step)) {
    if (shard.actor) caf::anon_send(shard.actor, CancelAtom::value);
    return dismiss(attempt.shard);
  }
  ++shard.owed;
  ++owed_;
  // Its failure is on the way.
  if (!shard.reader && !shard.actor) return;
  if (const auto* scope = std::get_if<SurveyScope>(&step)) return start(attempt.shard, std::nullopt, *scope);
  if (auto* question = std::get_if<AskPart>(&step)) return caf::anon_send(shard.actor, std::move(*question));
  if (auto* hits = std::get_if<FetchHits>(&step))
    return caf::anon_send(std::exchange(shard.actor, nullptr), std::move(*hits));
  proceed_ = {.statistics = proceed.statistics,
              .share_bounds = proceed.share_bounds,
              .fetch = proceed.fetch,
              .cacheable = proceed.cacheable};
  if (brief_.request->profile) shard.asked = Clock::now();
  waiting_.push_back(attempt);
}

void LocalShards::start(std::uint32_t place, std::optional<Proceed> proceed, SurveyScope scope) {
  Shard& shard = shards_[place];
  ShardRole role = brief_.role;
  role.place = place;
  StartQuery start{brief_.request, {place, *shard.attempt}, std::move(role), std::move(proceed), scope, account_};
  if (shard.source) {
    shard.actor = spawn_query_actor(owner_.home_system(), std::move(shard.source), owner(), std::move(start));
    return forget_reader(shard);
  }
  owner_.monitor(shard.reader);
  shard.reader_asked = true;
  caf::anon_send(shard.reader, owner(), std::move(start));
}

void LocalShards::advance() {
  for (const std::uint32_t place : running_) update(shards_[place]);
  while (running_.size() < brief_.concurrency && next_ != waiting_.size()) {
    const Attempt attempt = waiting_[next_++];
    if (!is_current(attempt)) continue;
    Shard& shard = shards_[attempt.shard];
    if (answered_ && shard.surveyed && limits_.spares({.best = shard.best})) {
      if (shard.actor) caf::anon_send(std::exchange(shard.actor, nullptr), CancelAtom::value);
      caf::anon_send(owner(), ShardReply{attempt, Spared()});
    } else {
      run_query(attempt.shard);
    }
  }
}

void LocalShards::run_query(std::uint32_t place) {
  Shard& shard = shards_[place];
  running_.push_back(place);
  shard.version = limits_.version();
  if (brief_.request->profile) shard.started = Clock::now();
  Proceed proceed = proceed_;
  proceed.limits = limits_.limits();
  proceed.interrupted = interrupted_;
  shard.actor ? caf::anon_send(shard.actor, std::move(proceed)) : start(place, std::move(proceed), {});
}

void LocalShards::update(Shard& shard) {
  if (!shard.actor || !proceed_.share_bounds || shard.version == limits_.version()) return;
  shard.version = limits_.version();
  caf::anon_send(shard.actor, limits_.limits());
}

void LocalShards::interrupt() {
  if (std::exchange(interrupted_, true)) return;
  for (const std::uint32_t place : running_) {
    if (shards_[place].actor) caf::anon_send(shards_[place].actor, InterruptAtom::value);
  }
}

bool LocalShards::is_current(Attempt attempt) const {
  return attempt.shard < shards_.size() && shards_[attempt.shard].attempt == attempt.number;
}

void LocalShards::on_started(Attempt attempt, QueryActor actor) {
  if (!is_current(attempt)) return caf::anon_send(actor, CancelAtom::value);
  Shard& shard = shards_[attempt.shard];
  forget_reader(shard);
  shard.actor = std::move(actor);
  if (std::ranges::find(running_, attempt.shard) == running_.end()) return;
  update(shard);
  if (interrupted_) caf::anon_send(shard.actor, InterruptAtom::value);
}

bool LocalShards::on_reply(ShardReply& reply) {
  if (!is_current(reply.attempt)) return false;
  Shard& shard = shards_[reply.attempt.shard];
  if (const auto* surveyed = std::get_if<Surveyed>(&reply.content); surveyed != nullptr && surveyed->survey) {
    note_survey(reply.attempt.shard, surveyed->survey->best);
  } else if (auto* queried = std::get_if<Queried>(&reply.content)) {
    answered_ = true;
    std::erase(running_, reply.attempt.shard);
    if (brief_.request->profile) {
      queried->waited = shard.started - shard.asked;
      queried->ran = Clock::now() - shard.started;
    }
  }
  if (reply.is_last()) {
    // The error may be that its reader went just before it introduced itself.
    if (shard.actor && std::holds_alternative<Error>(reply.content)) caf::anon_send(shard.actor, CancelAtom::value);
    dismiss(reply.attempt.shard);
  } else {
    --shard.owed;
    --owed_;
  }
  return true;
}

void LocalShards::on_down(const caf::down_msg& down) {
  for (std::uint32_t place = 0; place < shards_.size(); ++place) {
    const Shard& shard = shards_[place];
    if (shard.reader_asked && shard.reader.address() == down.source)
      caf::anon_send(owner(), ShardReply{{place, *shard.attempt}, actor_gone(down.reason)});
  }
}

void LocalShards::forget_reader(Shard& shard) {
  if (std::exchange(shard.reader_asked, false)) owner_.demonitor(shard.reader.address());
  shard.reader = nullptr;
}

void LocalShards::dismiss(std::uint32_t place) {
  Shard& shard = shards_[place];
  forget_reader(shard);
  std::erase(running_, place);
  owed_ -= shard.owed;
  --enlisted_;
  shard = {};
}

}  // namespace troupe
