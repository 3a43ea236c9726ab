#include "actors/shards/copy/primary.hpp"

#include <algorithm>
#include <utility>

namespace troupe {

Primary::Primary(const CopySeams& seams, const ShardPlacement& placement)
    : seams_(seams), placement_(placement), term_(placement.primary_term), node_(placement.primary) {
  follow_placement();
}

void Primary::follow_placement() {
  std::erase_if(followers_, [&](const auto& follower) {
    const ShardCopy* copy = placement_.copy_on(follower.first);
    if (copy != nullptr && copy->allocation == follower.second.copy.allocation) return false;
    for (Waiter& waiter : waiters_) waiter.asked.erase(follower.first);
    return true;
  });
  for (const ShardCopy& copy : placement_.copies) {
    if (copy.node == node_) continue;
    Follower& follower = followers_.try_emplace(copy.node, seams_, term_, copy).first->second;
    follower.copy = copy;
    if (copy.state != ShardCopy::State::leaving) follower.announced = Follower::Announced::no;
  }
}

void Primary::advance() {
  for (auto& [node, follower] : followers_) follower.advance(backlog_);
  trim_backlog();
  waiters_.remove_if([this](Waiter& waiter) { return answer(waiter); });
  change_placement();
  if (held_bulks_.empty() || holds_bulks()) return;
  for (auto& [bulk, reply] : std::exchange(held_bulks_, {})) admit(bulk, std::move(reply));
  // Their first writes have yet to be sent.
  advance();
}

bool Primary::holds_bulks() {
  const auto may_be_ahead = [](const auto& follower) { return follower.second.may_be_ahead(); };
  return draining_since_ || leader_ahead() != nullptr ||
         (std::ranges::any_of(followers_, may_be_ahead) && !seams_.clock.is_due(began_ + recovery_patience));
}

void Primary::retire(const Error& why) {
  for (const Waiter& waiter : waiters_) waiter.reply(why);
  for (const auto& [bulk, reply] : held_bulks_) reply(why);
  for (const Barrier& barrier : barriers_) barrier.reply(why);
}

void Primary::admit(std::uint64_t bulk, Reply<Done> reply) {
  if (!has_admitted(bulk) && holds_bulks()) {
    held_bulks_.emplace_back(bulk, std::move(reply));
    return;
  }
  open_bulks_.insert(bulk);
  reply(Done());
}

bool Primary::sends_writes() const {
  return std::ranges::any_of(followers_,
                             [](const auto& follower) { return follower.second.needs_after().has_value(); });
}

void Primary::trim_backlog() {
  std::int64_t everywhere = INT64_MAX;
  for (const auto& [node, follower] : followers_)
    everywhere = std::min(everywhere, follower.needs_after().value_or(INT64_MAX));
  while (!backlog_.writes.empty() && backlog_.writes.front().last_seq_no <= everywhere) backlog_.writes.pop_front();
}

void Primary::acknowledge(const AckRequest& request, Reply<Acknowledged> reply) {
  Waiter& waiter = waiters_.emplace_back();
  waiter.request = request;
  waiter.reply = std::move(reply);
  waiter.logged = request.vouches ? seams_.disk.history().max_seq_no : request.seq_no;
  // A bulk's own writes were sent after it came, so they prove the term themselves.
  waiter.round = request.vouches ? ++backlog_.round : 0;
  waiter.since = seams_.clock.now();
  if (draining_since_ && request.visibility == Visibility::wait_for) waiter.request.visibility = Visibility::immediate;
  seams_.disk.await(waiter.logged, Visibility::later, waiter.lifetime.guard([&waiter](Result<Acknowledged> result) {
    waiter.is_logged = result.ok();
    if (!result.ok()) waiter.failure = std::move(result.error);
  }));
  await_own(waiter);
}

void Primary::await_own(Waiter& waiter) {
  if (waiter.request.visibility == Visibility::later) {
    waiter.own.emplace();
    return;
  }
  seams_.disk.await(waiter.request.seq_no, waiter.request.visibility,
                    waiter.lifetime.guard([&waiter](Result<Acknowledged> result) {
                      result.ok() ? void(waiter.own = result.value) : void(waiter.failure = std::move(result.error));
                    }));
}

bool Primary::has_logged(const Follower& follower, const Waiter& waiter) const {
  return follower.seq_no() >= waiter.logged && std::max(follower.round(), confirmed_round_) >= waiter.round;
}

bool Primary::has_served(const Follower& follower, const Waiter& waiter) const {
  return has_logged(follower, waiter) &&
         (waiter.request.visibility == Visibility::later || waiter.shown.contains(follower.copy.node));
}

bool Primary::answer(Waiter& waiter) {
  bool logged = waiter.is_logged;
  bool served = logged && waiter.own && !placement_.blank;
  std::uint32_t replicas = 0;
  for (auto& [node, follower] : followers_) {
    if (!follower.counts()) continue;
    if (has_served(follower, waiter)) {
      replicas += follower.copy.state == ShardCopy::State::absent ? 0 : 1;
      continue;
    }
    served = false;
    logged = logged && has_logged(follower, waiter);
    if (!has_logged(follower, waiter) || !follower.streams()) continue;
    const auto [asked, first] = waiter.asked.try_emplace(node, follower.breaks());
    if (!first && std::exchange(asked->second, follower.breaks()) == follower.breaks()) continue;
    const auto shown = waiter.lifetime.guard([&waiter](const std::string& name) { waiter.shown.insert(name); });
    follower.show(waiter.request.seq_no, waiter.request.visibility, std::bind_front(shown, node));
  }
  if (logged || waiter.failure) end_bulk(waiter.request.bulk);
  if (!served && !waiter.failure) return false;
  if (served) waiter.own->copies = std::min(1 + replicas, placement_.wanted);
  waiter.reply(served ? Result(*waiter.own) : std::move(*waiter.failure));
  return true;
}

void Primary::await_bulks(Reply<Done> reply) {
  if (open_bulks_.empty()) return reply(Done());
  barriers_.push_back({open_bulks_, std::move(reply)});
}

void Primary::end_bulk(std::uint64_t bulk) {
  if (open_bulks_.erase(bulk) == 0) return;
  for (Barrier& barrier : barriers_) barrier.bulks.erase(bulk);
  std::erase_if(barriers_, [](const Barrier& barrier) {
    if (barrier.bulks.empty()) barrier.reply(Done());
    return barrier.bulks.empty();
  });
}

}  // namespace troupe
