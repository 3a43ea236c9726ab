#include "cli/folders/verified_shard.hpp"

#include "index/shard/commit.hpp"
#include "index/shard/log_file.hpp"

namespace troupe {
namespace {

CopyPosition last_write_of(const ShardFolder& folder, const Commit& commit) {
  CopyPosition last{commit.history.term_of(commit.segments->max_seq_no), commit.segments->max_seq_no};
  const std::vector<std::uint64_t> generations = folder.log_generations();
  for (const std::uint64_t generation : generations) {
    if (generation < commit.log_generation) continue;
    read_log_file(folder, generation, generation == generations.back(), [&](const LoggedWrite& write, const Mapping&) {
      if (write.stamp.seq_no > last.seq_no + 1) {
        throw corrupt_index("the writes {} to {} are missing before [{}]", last.seq_no + 1, write.stamp.seq_no - 1,
                            folder.log_path(generation));
      }
      if (write.stamp.seq_no > last.seq_no) last = {write.stamp.primary_term, write.stamp.seq_no};
    });
  }
  return last;
}

}  // namespace

VerifiedShard verify_shard(const ShardFolder& folder) {
  const Commit commit = read_commit(folder, std::chrono::steady_clock::now());
  verify_commit(commit);
  VerifiedShard shard{.segments = commit.segments->segments.size()};
  for (const ShardSegment& segment : commit.segments->segments) {
    if (segment.kind == SegmentKind::documents) shard.documents += segment.view.live_count;
  }
  shard.last_write = last_write_of(folder, commit);
  shard.logged_writes = shard.last_write.seq_no - commit.segments->max_seq_no;
  return shard;
}

}  // namespace troupe
