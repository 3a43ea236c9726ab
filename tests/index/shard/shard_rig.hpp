#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/shard/shard.hpp"
#include "tests/support/memory_file_system.hpp"
#include "tests/support/random.hpp"

namespace troupe::test {

/// A write as a test gives it; without a source it is a delete.
struct TestWrite {
  std::string id;
  std::string source;
  WriteCondition condition;
};

/// Where a reply is left.
template <class T>
struct Awaited {
  Reply<T> reply() const {
    return [result = result](Result<T> given) {
      EXPECT_FALSE(result->has_value()) << "a second reply";
      *result = std::move(given);
    };
  }
  bool came() const { return result->has_value(); }
  bool succeeded() const { return came() && (*result)->ok(); }

  std::shared_ptr<std::optional<Result<T>>> result = std::make_shared<std::optional<Result<T>>>();
};

/// A shard on a file system in memory, whose background work and clock move only when the test says so.
class ShardRig {
 public:
  explicit ShardRig(std::uint64_t seed, const Json& settings = Json::object(), std::size_t buffer_bytes = 64 << 20);
  ~ShardRig();

  /// Starts a process: recovers the shard.
  void open();
  /// Ends the process at once.
  void kill();
  void use_mapping(const Json& definition);

  /// Analyses the writes, and looks them up in the segments that there are now.
  std::shared_ptr<const WriteBatch> batch_of(const std::vector<TestWrite>& writes) const;
  /// Applies the writes, and takes steps until they are acknowledged or have failed.
  Result<Shard::Outcomes> write(const std::vector<TestWrite>& writes, Visibility visibility = Visibility::later);
  std::optional<StoredDocument> get(const std::string& id) const;
  /// What searches see, in order.
  std::vector<std::pair<std::string, StoredDocument>> searched() const;

  /// Runs one random piece of background work, or its second half; false if there is none.
  bool step();
  void settle();
  /// Moves the clock, waking the shard at the times that it asked for. With `settling`, background work keeps up.
  void pass(std::chrono::nanoseconds time, bool settling = true);
  bool has_timer() const;

  Random random;
  MemoryFileSystem files;
  DiskSpace space{files, "/index"};
  const ShardFolder folder{files, "/index/0"};
  std::optional<Shard> shard;

 private:
  class Scheduler;

  IndexMetadataPtr index_;
  BufferPool buffers_;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace troupe::test
