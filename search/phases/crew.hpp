#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace troupe {

/// The cores that would be idle while a shard is searched. Only for the fiber that searches it.
class SpareCores {
 public:
  virtual ~SpareCores() = default;

  /// Whether to start a helper for work that has run for `spent`, and would have `rest` to go once the helper is ready.
  virtual bool worth_asking(std::chrono::nanoseconds spent, std::chrono::nanoseconds rest) const = 0;
  /// Runs `work` on a fiber of its own, which may read the shard's segments and is interrupted when the caller's is.
  /// It may outlast the caller, so it owns all that it uses. Returns the helper's number.
  virtual std::size_t start(std::function<void()> work) = 0;
  /// Suspends the caller until that work has ended, and throws its error.
  virtual void await(std::size_t helper) = 0;
  /// Stops that work, and does not wait.
  virtual void dismiss(std::size_t helper) = 0;
};

/// Shares numbered pieces of work between the fiber that leads it and helpers on spare cores.
///
/// Each member goes through all of the work as if it were alone, and does the pieces that it is the first to come to.
/// The leader starts alone, and calls for helpers once its pace shows that they would pay. It only ever waits for those
/// that have taken a piece, so a helper that comes late costs it nothing.
class Crew {
  struct Pieces;

 public:
  /// What one fiber knows of the crew.
  class Member {
   public:
    /// Whether nobody else has the piece.
    bool may_take(std::size_t piece) const;
    /// Whether the piece was free. It is this member's then.
    bool take(std::size_t piece);
    /// Whether the crew has helpers.
    bool has_company() const { return crew_ == nullptr || !crew_->helpers_.empty(); }
    /// 0 for the leader; helpers count from 1.
    std::uint32_t number() const { return number_; }

   private:
    friend Crew;
    Member(std::shared_ptr<Pieces> pieces, std::uint8_t number, Crew* crew)
        : pieces_(std::move(pieces)), number_(number), crew_(crew) {}

    std::shared_ptr<Pieces> pieces_;
    std::uint8_t number_;
    /// Null for a helper.
    Crew* crew_;
  };

  /// Makes a helper's work.
  using Errand = std::function<std::function<void()>(Member)>;

  static constexpr std::uint32_t most_members = 16;

  /// A helper needs as long to get ready as `setup`, and the time from now until the leader takes its first piece.
  Crew(SpareCores& cores, std::size_t pieces, std::uint32_t members, std::chrono::nanoseconds setup, Errand errand);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  Member leader() { return {pieces_, 0, this}; }
  /// Once the leader has been through the work: no more pieces are taken, and helpers without one are dismissed.
  void close();
  /// After `close`: waits for the other helpers, and returns their numbers.
  std::vector<std::uint32_t> await();

 private:
  using Clock = std::chrono::steady_clock;

  void note_own_piece();

  SpareCores& cores_;
  std::shared_ptr<Pieces> pieces_;
  std::uint32_t members_;
  std::chrono::nanoseconds setup_;
  Errand errand_;
  Clock::time_point start_ = Clock::now();
  std::size_t own_pieces_ = 0;
  /// As `cores_` numbers them.
  std::vector<std::size_t> helpers_;
  std::vector<std::uint32_t> awaited_;
};

}  // namespace troupe
