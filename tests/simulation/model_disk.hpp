#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "actors/shards/copy/seams.hpp"
#include "tests/simulation/machine.hpp"

namespace troupe::simulation {

class HostedCopy;
class World;

/// A `Shard` and its folder, reduced to a list of writes. It takes its time, and may be full, hung or damaged.
class ModelDisk final : public CopyDisk {
 public:
  explicit ModelDisk(HostedCopy& owner) : owner_(owner) {}

  void open(OpenOrder order, Reply<Done> reply) override;
  void fetch(FileOffer offer, Reply<Done> reply) override;
  const WriteHistory& history() const override { return history_; }
  const std::optional<Error>& damage() const override { return damage_; }
  bool is_unwritable() const override { return unwritable_; }
  void await(std::int64_t seq_no, Visibility visibility, Reply<Acknowledged> reply) override;
  LogReader read_log() override;
  void offer(Reply<Offer> reply) override;

  void apply(std::span<const Write> writes);
  void close(bool commit_first);
  /// A read, which may meet the damage that there is. Returns whether it has not.
  bool read();

  Files& files() const;
  std::size_t visible() const { return visible_; }
  Excerpt excerpt(std::size_t first, std::size_t count) const;
  static std::vector<Write> writes_of(const Excerpt& excerpt);

 private:
  struct Waiter {
    std::size_t count;
    Visibility visibility;
    Reply<Acknowledged> reply;
  };

  World& world() const;
  bool is_full() const;
  bool verifies() const;
  /// After the time that the disk takes.
  void later(Step step);
  /// The same, unless the copy has been closed by then.
  void while_open(Step step);
  std::optional<Error> recover(const OpenOrder& order);
  void sync();
  void commit();
  void refresh_when_due();
  void answer_waiters();
  std::size_t count_through(std::int64_t seq_no) const;

  HostedCopy& owner_;
  std::uint64_t opening_ = 0;
  bool open_ = false;
  WriteHistory history_;
  std::optional<Error> damage_;
  std::size_t visible_ = 0;
  bool syncing_ = false;
  bool unwritable_ = false;
  bool refresh_due_ = false;
  std::vector<Waiter> waiters_;
  std::optional<Files> incoming_;
  std::map<std::uint64_t, std::weak_ptr<const Files>> offers_;
};

/// Each write stands for `stride` sequence numbers.
WriteHistory history_of(std::span<const Write> writes, std::int64_t stride, WriteHistory before = {});

}  // namespace troupe::simulation
