#include "index/shard/recovery.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "index/shard/log_file.hpp"
#include "index/shard/shard_writer.hpp"

namespace troupe {
namespace {

/// Analyses logged writes again, and makes segments of them, in bounded memory.
class LogReplay {
 public:
  LogReplay(const ShardFolder& folder, const Commit& commit, ShardWriter::TimePoint now)
      : folder_(folder), writer_(commit), now_(now) {}

  void add(const LoggedWrite& write, const Mapping& mapping, std::uint64_t generation) {
    const auto expected = writer_.max_seq_no() + 1 + static_cast<std::int64_t>(stamps_.size());
    if (write.stamp.seq_no < expected) return;
    if (write.stamp.seq_no > expected) {
      throw corrupt_index("the writes {} to {} are missing before [{}]", expected, write.stamp.seq_no - 1,
                          folder_.log_path(generation));
    }
    if (stamps_.empty()) sort_ = mapping.index_sort();
    add_logged_write(write, mapping, document_, *batch_);
    stamps_.push_back(write.stamp);
    if (batch_->content_bytes() >= segment_input_bytes) seal();
  }

  /// Returns what the shard has come to.
  const ShardWriter& finish() {
    if (!stamps_.empty()) seal();
    return writer_;
  }

 private:
  static constexpr std::size_t segment_input_bytes = 7 << 20;

  void seal() {
    writer_.apply(std::exchange(batch_, std::make_shared<WriteBatch>(nullptr)), std::exchange(stamps_, {}));
    writer_.begin_seal(folder_, sort_)()(now_);
  }

  const ShardFolder& folder_;
  ShardWriter writer_;
  ShardWriter::TimePoint now_;
  std::shared_ptr<WriteBatch> batch_ = std::make_shared<WriteBatch>(nullptr);
  std::vector<Stamp> stamps_;
  IndexSort sort_;
  Document document_;
};

Commit create_shard(const ShardFolder& folder) {
  folder.files().create_directories(folder.path());
  if (!folder.segment_numbers().empty() || !folder.log_generations().empty()) {
    throw corrupt_index("[{}] is missing", folder.manifest_path());
  }
  Commit commit;
  write_commit(folder, commit, {});
  return commit;
}

}  // namespace

RecoveredShard recover_shard(const ShardFolder& folder, std::chrono::steady_clock::time_point now,
                             const WriteHistory* primary) {
  if (!folder.files().exists(folder.manifest_path())) return {create_shard(folder), 0, true};
  // A process that was killed may have swapped the manifest without syncing the swap.
  folder.files().sync(folder.path());
  const Commit stored = read_commit(folder, now);
  for (const std::uint64_t number : folder.segment_numbers()) {
    if (stored.segments->segment(number) == nullptr) folder.files().remove(folder.segment_path(number));
  }
  const std::vector<std::uint64_t> generations = folder.log_generations();
  if (generations.empty()) return {stored};

  LogReplay replay(folder, stored, now);
  bool rolls_back = false;
  for (const std::uint64_t generation : generations) {
    if (generation < stored.log_generation) continue;
    read_log_file(folder, generation, generation == generations.back(),
                  [&](const LoggedWrite& write, const Mapping& mapping) {
                    if (primary == nullptr || primary->has(write.stamp.seq_no, write.stamp.primary_term))
                      return replay.add(write, mapping, generation);
                    rolls_back = true;
                  });
  }
  const ShardWriter& writer = replay.finish();
  RecoveredShard recovered{
      writer.commit(stored.generation + 1, std::max(stored.log_generation, generations.back() + 1)),
      static_cast<std::uint64_t>(writer.max_seq_no() - stored.segments->max_seq_no)};
  try {
    if (writer.segments()->held_bytes() > 0)
      throw disk_full("the disk is full: it has no room to commit the log in [{}]", folder.path());
    write_commit(folder, recovered.commit, *stored.segments);
    folder.remove_logs_before(recovered.commit.log_generation);
  } catch (const Error& error) {
    // Writes that are rolled back must not return with the next start.
    if (!error.is(disk_full) || rolls_back) throw;
    recovered.unstored = {stored, error};
  }
  return recovered;
}

}  // namespace troupe
