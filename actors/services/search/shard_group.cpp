#include "actors/services/search/shard_group.hpp"

#include "actors/runtime/job_actor.hpp"
#include "base/fiber.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {

ShardGroup::ShardGroup(CoordinatorActor::base& self, const SearchPlan& plan, std::function<void()> wake)
    : self_(self), plan_(plan), wake_(std::move(wake)), shards_(plan.shards.size()), limits_(*plan.request) {}

void ShardGroup::start(std::uint32_t place, std::optional<Proceed> proceed, SurveyScope scope) {
  Shard& shard = shards_[place];
  const ShardTarget& target = plan_.shards[place];
  const Attempt attempt{place, shard.attempt};
  if (target.copies.empty()) {
    return replies_.push_back(
        {attempt, no_shard_available("no copy of shard [{}][{}] is available", target.index->name, target.shard)});
  }
  const ReaderActor& reader = target.copies[shard.copy].reader;
  // A request to an actor that has quit fails, but one to a node that has died never does.
  const bool remote = reader.node() != self_.node();
  if (remote) self_.monitor(shard.watched = reader.address());
  const ShardRole role{place, static_cast<std::uint32_t>(shards_.size()), plan_.scroll, plan_.after};
  self_
      .request(reader, caf::infinite, CoordinatorActor(&self_),
               StartQuery{plan_.request, attempt, role, std::move(proceed), scope,
                          remote ? target.address() : ShardAddress()})
      .then([] {}, [this, attempt](caf::error& cause) { lose(attempt, actor_gone(cause)); });
}

void ShardGroup::survey(std::uint32_t place, SurveyScope scope) { start(place, std::nullopt, scope); }

void ShardGroup::query(std::uint32_t place, Proceed proceed) {
  Shard& shard = shards_[place];
  shard.querying = true;
  shard.sharing = proceed.share_bounds;
  shard.version = version_;
  querying_.push_back(place);
  proceed.limits = limits_.limits();
  proceed.interrupted = interrupted_;
  shard.actor ? self_.send(shard.actor, std::move(proceed)) : start(place, std::move(proceed), {});
}

void ShardGroup::ask(std::uint32_t place, AggregationQuestion question) {
  self_.send(shards_[place].actor, std::move(question));
}

void ShardGroup::fetch(std::uint32_t place, std::vector<Hit> hits) {
  self_.send(std::exchange(shards_[place].actor, nullptr), FetchHits{std::move(hits)});
}

void ShardGroup::release(std::uint32_t place) {
  Shard& shard = shards_[place];
  if (shard.actor) self_.send(shard.actor, CancelAtom::value);
  if (shard.watched) self_.demonitor(shard.watched);
  if (shard.querying) std::erase(querying_, place);
  shard = {.attempt = shard.attempt + 1, .copy = shard.copy};
}

ShardReply ShardGroup::next_reply() {
  for (;;) {
    while (replies_.empty()) Fiber::wait();
    ShardReply reply = std::move(replies_.front());
    replies_.pop_front();
    if (is_current(reply.attempt)) return reply;
  }
}

bool ShardGroup::use_next_copy(std::uint32_t place) {
  if (shards_[place].copy + 1 >= plan_.shards[place].copies.size()) return false;
  ++shards_[place].copy;
  return true;
}

std::string ShardGroup::node_of(std::uint32_t place) const {
  const auto& copies = plan_.shards[place].copies;
  return copies.empty() ? std::string() : copies[shards_[place].copy].node;
}

void ShardGroup::restart() {
  for (std::uint32_t place = 0; place < shards_.size(); ++place) release(place);
  limits_ = SharedLimits(*plan_.request);
  version_ = 0;
}

void ShardGroup::interrupt() {
  if (std::exchange(interrupted_, true)) return;
  for (const std::uint32_t place : querying_) {
    if (shards_[place].actor) self_.send(shards_[place].actor, InterruptAtom::value);
  }
}

void ShardGroup::on_started(Attempt attempt, QueryActor actor) {
  if (!is_current(attempt)) return self_.send(actor, CancelAtom::value);
  Shard& shard = shards_[attempt.shard];
  shard.actor = std::move(actor);
  update(shard);
  if (interrupted_ && shard.querying) self_.send(shard.actor, InterruptAtom::value);
}

void ShardGroup::on_progress(QueryProgress& progress) {
  if (!is_current(progress.attempt)) return;
  shards_[progress.attempt.shard].contributed = true;
  share(std::move(progress.findings));
}

void ShardGroup::on_reply(ShardReply& reply) {
  if (!is_current(reply.attempt)) return;
  Shard& shard = shards_[reply.attempt.shard];
  if (std::exchange(shard.querying, false)) std::erase(querying_, reply.attempt.shard);
  auto* const queried = std::get_if<Queried>(&reply.content);
  if (queried != nullptr) {
    shard.contributed = true;
    if (!queried->stays) shard.actor = nullptr;
    share(std::move(queried->findings));
  }
  // A shard that has said all that it has to may die with its node.
  if (shard.watched && ((queried != nullptr && !queried->stays) || std::holds_alternative<Fetched>(reply.content))) {
    self_.demonitor(std::exchange(shard.watched, nullptr));
  }
  replies_.push_back(std::move(reply));
  wake_();
}

void ShardGroup::on_down(const caf::down_msg& down) {
  for (std::uint32_t place = 0; place < shards_.size(); ++place) {
    if (shards_[place].watched == down.source) lose({place, shards_[place].attempt}, actor_gone(down.reason));
  }
}

void ShardGroup::lose(Attempt attempt, Error error) {
  ShardReply reply{attempt, std::move(error)};
  on_reply(reply);
}

void ShardGroup::share(Findings findings) {
  try {
    if (!limits_.add(std::move(findings))) return;
  } catch (const Error&) {
    return;  // The shards' values cannot be compared, which merging their hits will report.
  }
  ++version_;
  for (const std::uint32_t place : querying_) update(shards_[place]);
}

void ShardGroup::update(Shard& shard) {
  if (!shard.actor || !shard.querying || !shard.sharing || shard.version == version_) return;
  shard.version = version_;
  self_.send(shard.actor, limits_.limits());
}

}  // namespace troupe
