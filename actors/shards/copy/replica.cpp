#include "actors/shards/copy/replica.hpp"

#include <algorithm>
#include <utility>

#include "index/shard/copy_role.hpp"

namespace troupe {

std::optional<Error> Replica::refusal(std::int64_t term) const {
  const ShardCopy& own = keeper_.own();
  if (term == placement_.primary_term && placement_.primary != own.node && own.state != ShardCopy::State::emptying)
    return std::nullopt;
  return stale_primary("the order is of term [{}], and this copy follows no such primary", term);
}

void Replica::follow(FollowOrder order, Reply<FollowAnswer> reply) {
  // The order may be older than writes that its primary has sent since.
  order.history = order.history.continued_in(order.term);
  orders_.push_back({std::move(order), std::move(reply)});
}

void Replica::advance() {
  while (!orders_.empty() && orders_.front().stage != Following::Stage::fetching &&
         keeper_.phase() != Keeper::Phase::opening) {
    auto answer = proceed(orders_.front());
    if (!answer) return;
    const Reply<FollowAnswer> reply = std::move(orders_.front().reply);
    orders_.pop_front();
    reply(std::move(*answer));
  }
}

bool Replica::is_behind(const FollowOrder& order) const {
  return keeper_.phase() == Keeper::Phase::open && order.history.starts_with(seams_.disk.history());
}

// Opening again makes anew what has gone from under it. A copy that is in sync can at least be read as it is.
bool Replica::is_stuck() const {
  return keeper_.phase() == Keeper::Phase::open && !keeper_.own().in_sync && seams_.disk.is_unwritable();
}

// Another copy may be deleted once this one has started.
bool Replica::must_verify() const {
  const ShardCopy& own = keeper_.own();
  return !own.in_sync && placement_.copies.size() > placement_.wanted && verified_in_ != own.allocation;
}

std::optional<Result<FollowAnswer>> Replica::proceed(Following& following) {
  using Stage = Following::Stage;
  const FollowOrder& order = following.order;
  if (auto error = following.failure ? following.failure : refusal(order.term)) return std::move(*error);
  if (order.files && following.stage != Stage::reopened) {
    if (order.files->max_seq_no < promised())
      return copy_not_ready("the files on offer lack writes that this copy has had");
    if (following.stage == Stage::queued) {
      following.stage = Stage::fetching;
      seams_.disk.fetch(*order.files, [this](Result<Done> result) {
        if (orders_.empty()) return;
        orders_.front().stage = Stage::fetched;
        orders_.front().failure = std::move(result.error);
      });
      return std::nullopt;
    }
    following.stage = Stage::reopened;
    verified_in_ = keeper_.own().allocation;
    keeper_.open({OpenOrder::Source::fetched_files});
    return std::nullopt;
  }
  const bool is_open = keeper_.phase() == Keeper::Phase::open;
  if (following.stage == Stage::queued &&
      (!(order.may_lead ? is_open : is_behind(order)) || must_verify() || is_stuck())) {
    const bool verify = must_verify() || keeper_.phase() == Keeper::Phase::failed || !keeper_.own().failure.empty();
    following.stage = Stage::reopened;
    if (verify) verified_in_ = keeper_.own().allocation;
    keeper_.open({keeper_.own_source(), verify, order.may_lead ? std::nullopt : std::optional(order.history)});
    return std::nullopt;
  }
  if (!is_behind(order)) return is_open ? FollowAnswer(seams_.disk.history()) : FollowAnswer();
  promised_ = std::max(promised(), seams_.disk.history().max_seq_no);
  matched_term_ = order.term;
  matched_opening_ = keeper_.openings();
  return FollowAnswer(seams_.disk.history());
}

void Replica::append(const AppendOrder& order, const Apply& apply, Reply<Done> reply) {
  if (auto error = refusal(order.term)) return reply(std::move(*error));
  if (keeper_.phase() == Keeper::Phase::failed) return reply(keeper_.failure());
  if (matched_term_ != order.term || matched_opening_ != keeper_.openings())
    return reply(copy_not_ready("this copy has yet to recover from its primary"));
  const std::int64_t held = seams_.disk.history().max_seq_no;
  if (held < order.last_seq_no && held != order.after_seq_no)
    return reply(copy_not_ready("write [{}] does not follow write [{}]", order.after_seq_no + 1, held));

  promised_ = std::max(promised_, order.last_seq_no);
  const auto await = [this, order, opening = matched_opening_, reply = std::move(reply)](Result<Done> applied) {
    if (!applied.ok()) return reply(std::move(applied));
    if (opening != keeper_.openings()) return reply(copy_not_ready("this copy recovers again"));
    seams_.disk.await(order.last_seq_no, order.visibility, [reply](Result<Acknowledged> done) {
      reply(done.ok() ? Result(Done()) : std::move(*done.error));
    });
  };
  held < order.last_seq_no ? apply(await) : await(Done());
}

void Replica::stop(const Error& why) {
  for (const Following& following : std::exchange(orders_, {})) following.reply(why);
}

}  // namespace troupe
