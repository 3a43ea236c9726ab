#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "actors/shards/copy/lifetime.hpp"
#include "actors/shards/copy/seams.hpp"

namespace troupe {

/// One attempt of a primary to bring another copy up to date, while writes go on. It matches the copy's history with
/// its own, sends files if the log will not do, and then sends the log in rounds. Writes wait only for the last round.
class Recovery {
 public:
  /// Starts at once. A copy that is `in_sync` is never sent files that may lack an acknowledged write.
  Recovery(const CopySeams& seams, std::int64_t term, std::string node, bool in_sync, bool can_lead);

  /// Whether the last round has begun. It does not send later writes, so the primary must keep them.
  bool holds_writes() const { return holds_writes_; }
  /// The copy has the writes up to here; durably and visibly once the attempt has succeeded.
  std::int64_t seq_no() const { return seq_no_; }
  /// Whether the copy has yet to say which writes it has, and may turn out to be ahead.
  bool may_be_ahead() const { return may_be_ahead_; }
  /// It is in sync, has all of the primary's writes and more, and the primary has written nothing in its term. Those
  /// may be acknowledged writes that the primary's disk has lost, so they are not rolled back. The attempt goes no
  /// further.
  bool is_ahead() const { return is_ahead_; }
  /// None until it has ended.
  const std::optional<Result<Done>>& outcome() const { return outcome_; }

 private:
  /// A reply that goes on with `next`, or ends the attempt with its error.
  template <class T, class Next>
  Reply<T> then(Next next);

  void match(std::optional<FileOffer> files);
  bool has_written() const;
  void offer_files();
  void begin_round();
  void send_log();

  const CopySeams& seams_;
  std::int64_t term_;
  std::string node_;
  bool in_sync_;

  bool may_be_ahead_;
  bool is_ahead_ = false;
  bool offered_ = false;
  std::shared_ptr<const void> pin_;
  CopyDisk::LogReader log_;
  int rounds_ = 0;
  std::int64_t seq_no_ = no_seq_no;
  /// Where this round ends.
  std::int64_t goal_ = no_seq_no;
  bool holds_writes_ = false;
  std::optional<Result<Done>> outcome_;
  Lifetime lifetime_;
};

}  // namespace troupe
