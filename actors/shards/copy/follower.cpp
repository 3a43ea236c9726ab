#include "actors/shards/copy/follower.hpp"

#include <algorithm>
#include <utility>

namespace troupe {

std::optional<std::int64_t> Follower::needs_after() const {
  if (stream_) return seq_no_;
  return recovery_ && recovery_->holds_writes() ? std::optional(recovery_->seq_no()) : std::nullopt;
}

bool Follower::is_unavailable() const {
  return copy.state == ShardCopy::State::absent || (failures() > 0 && !needs_after());
}

void Follower::advance(const Backlog& backlog) {
  if (copy.state == ShardCopy::State::absent) {
    breaks_ += stream_ ? 1 : 0;
    stream_.reset();
    return recovery_.reset();
  }
  // It can only lead as long as it is sound and in sync.
  if (is_ahead() && !copy.can_lead()) recovery_.reset();
  if (recovery_ && recovery_->outcome()) {
    if (const Result<Done> outcome = *recovery_->outcome(); outcome.ok()) {
      seq_no_ = recovery_->seq_no();
      recovery_.reset();
      stream_.emplace();
      backoff_.note_success();
    } else {
      note_failure(*outcome.error);
    }
  }
  if (stream_) return send(backlog);
  if (!recovery_ && backoff_.is_over(seams_.clock))
    recovery_.emplace(seams_, term_, copy.node, may_be_in_sync(), copy.can_lead());
}

void Follower::send(const Backlog& backlog) {
  constexpr std::size_t most_bytes = 4 << 20;
  if (stream_->sending) return;
  Excerpt due{.last_seq_no = seq_no_};
  std::size_t bytes = 0;
  for (const Excerpt& batch : backlog.writes) {
    if (batch.last_seq_no <= seq_no_) continue;
    if (!due.records.empty() && (bytes > most_bytes || batch.schema != due.schema)) break;
    for (const auto& record : batch.records) bytes += due.records.emplace_back(record)->size();
    due.schema = batch.schema;
    due.last_seq_no = batch.last_seq_no;
  }
  if (due.records.empty() && round_ == backlog.round) return;
  stream_->sending = true;
  const AppendOrder order{term_, seq_no_, due.last_seq_no};
  const auto sent = [this, last = due.last_seq_no, round = backlog.round](const Result<Done>& result) {
    if (!result.ok()) return note_failure(*result.error);
    stream_->sending = false;
    seq_no_ = last;
    round_ = round;
  };
  seams_.network.append(copy.node, order, std::move(due), stream_->lifetime.guard(sent));
}

void Follower::show(std::int64_t seq_no, Visibility visibility, std::function<void()> shown) {
  Showing& showing = stream_->showings[visibility];
  showing.seq_no = std::max(showing.seq_no, seq_no);
  showing.waiting.push_back(std::move(shown));
  if (!showing.asked) ask_to_show(visibility);
}

void Follower::ask_to_show(Visibility visibility) {
  Showing& showing = stream_->showings[visibility];
  showing.asked = !showing.waiting.empty();
  if (!showing.asked) return;
  const auto answered = [this, visibility, served = std::exchange(showing.waiting, {})](const Result<Done>& result) {
    if (!result.ok()) return note_failure(*result.error);
    for (const auto& shown : served) shown();
    ask_to_show(visibility);
  };
  seams_.network.append(copy.node, {term_, showing.seq_no, showing.seq_no, visibility}, {},
                        stream_->lifetime.guard(answered));
}

void Follower::note_failure(const Error& error) {
  last_failure_ = fmt::format("{}: {}", error.type, error.reason);
  backoff_.note_failure(seams_.clock.now());
  ++breaks_;
  stream_.reset();
  recovery_.reset();
}

}  // namespace troupe
