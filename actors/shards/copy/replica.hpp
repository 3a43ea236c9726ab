#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "actors/shards/copy/keeper.hpp"

namespace troupe {

/// A copy as it obeys its primary. Once it has told a primary that it has a write, it never gives that up in that term.
class Replica {
 public:
  /// Hands an order's writes to the disk, and replies once they have been applied.
  using Apply = std::function<void(Reply<Done>)>;

  Replica(const CopySeams& seams, const ShardPlacement& placement, Keeper& keeper)
      : seams_(seams), placement_(placement), keeper_(keeper) {}

  void follow(FollowOrder order, Reply<FollowAnswer> reply);
  void append(const AppendOrder& order, const Apply& apply, Reply<Done> reply);
  void advance();
  /// Fails the orders that wait. Nothing may advance it afterwards.
  void stop(const Error& why);

 private:
  /// Orders to follow are carried out one at a time.
  struct Following {
    enum class Stage { queued, fetching, fetched, reopened };

    FollowOrder order;
    Reply<FollowAnswer> reply;
    Stage stage = Stage::queued;
    std::optional<Error> failure;
  };

  std::optional<Error> refusal(std::int64_t term) const;
  /// Takes the next step, or returns the answer.
  std::optional<Result<FollowAnswer>> proceed(Following& following);
  bool is_behind(const FollowOrder& order) const;
  bool is_stuck() const;
  bool must_verify() const;
  std::int64_t promised() const { return matched_term_ == placement_.primary_term ? promised_ : no_seq_no; }

  const CopySeams& seams_;
  const ShardPlacement& placement_;
  Keeper& keeper_;

  std::deque<Following> orders_;
  /// The copy's writes are a beginning of those of this term's primary, as long as it stays in this opening.
  std::int64_t matched_term_ = 0;
  std::uint64_t matched_opening_ = 0;
  /// That primary may count on the writes up to here.
  std::int64_t promised_ = no_seq_no;
  /// The allocation in which all checksums were last verified.
  std::string verified_in_;
};

}  // namespace troupe
