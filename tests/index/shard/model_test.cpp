// Drives a shard with random requests, orders of background work and faults, beside a plain list of its writes.

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/index/shard/shard_rig.hpp"

namespace troupe::test {
namespace {

using namespace std::chrono_literals;
using ConditionKind = WriteCondition::Kind;

/// A delete has no source. A write's sequence number is its place.
using History = std::vector<std::pair<std::string, StoredDocument>>;

const StoredDocument* last_write_of(const History& history, const std::string& id) {
  const auto last =
      std::find_if(history.rbegin(), history.rend(), [&](const auto& write) { return write.first == id; });
  return last == history.rend() ? nullptr : &last->second;
}

History documents_at(History history, std::int64_t seq_no) {
  history.resize(seq_no + 1);
  History live;
  for (const auto& [id, write] : history) {
    if (!write.source.empty() && last_write_of(history, id) == &write) live.emplace_back(id, write);
  }
  return live;
}

/// The first write of the id since its last delete.
std::int64_t first_seq_no_of(const History& history, const std::string& id) {
  std::int64_t first = -1;
  for (const auto& [written, write] : history) {
    if (written == id && (first < 0 || write.source.empty())) first = write.source.empty() ? -1 : write.stamp.seq_no;
  }
  return first;
}

std::optional<std::int64_t> version_after(const StoredDocument* last, const WriteCondition& condition) {
  const bool exists = last != nullptr && !last->source.empty();
  const std::int64_t version = last != nullptr ? last->stamp.version : 0;
  if (condition.kind == ConditionKind::external || condition.kind == ConditionKind::external_gte) {
    const std::int64_t least = last == nullptr ? 0 : version + (condition.kind == ConditionKind::external ? 1 : 0);
    return condition.number >= least ? std::optional(condition.number) : std::nullopt;
  }
  if (condition.kind == ConditionKind::absent && exists) return std::nullopt;
  if (condition.kind == ConditionKind::unchanged && !(exists && last->stamp.seq_no == condition.number))
    return std::nullopt;
  return version + 1;
}

class ModelRun {
 public:
  static constexpr int id_count = 24;

  ModelRun(std::uint64_t seed, bool sync_requests)
      : rig(seed,
            Json::object({{"index.gc_deletes", "1000d"},
                          {"index.translog.flush_threshold_size", "3kb"},
                          {"index.translog.durability", sync_requests ? "request" : "async"}}),
            24 << 10) {}

  void act() {
    reopen_if_refusing();
    Random& random = rig.random;
    const std::uint32_t choice = random.below(100);
    if (choice < 15) {
      prepare_writes();
    } else if (choice < 30) {
      if (!prepared_.empty()) send_writes();
    } else if (choice < 36) {
      const std::int64_t written = rig.shard->writer().max_seq_no();
      rig.shard->refresh(counted<Done>([this, written](Done) { EXPECT_GE(searched_seq_no(), written); }));
    } else if (choice < 38) {
      const std::int64_t written = rig.shard->writer().max_seq_no();
      rig.shard->flush(random.chance(0.5),
                       counted<Done>([this, written](Done) { flushed_ = std::max(flushed_, written); }));
    } else if (choice < 40) {
      rig.shard->force_merge({random.between(1, 3), random.chance(0.2)}, counted<Done>([](Done) {}));
    } else if (choice < 44) {
      rig.pass(random.pick<std::chrono::milliseconds>({300ms, 1100ms, 2500ms, 40s}), false);
    } else {
      rig.step();
    }
  }

  void check() {
    ASSERT_EQ(rig.shard->writer().max_seq_no() + 1, history_.size());
    ASSERT_EQ(rig.searched(), documents_at(history_, searched_seq_no()));
    for (int n = 0; n < id_count; ++n) {
      const StoredDocument* last = last_write_of(history_, std::to_string(n));
      ASSERT_EQ(rig.get(std::to_string(n)),
                last != nullptr && !last->source.empty() ? std::optional(*last) : std::nullopt);
    }
  }

  /// What the shard comes back with must be a beginning of its history that has all that was promised.
  void restart(bool power_loss, bool acknowledged_survive = true) {
    rig.kill();
    power_loss ? rig.files.lose_power(rig.random) : rig.files.heal();
    rig.open();
    const std::int64_t recovered = rig.shard->writer().max_seq_no();
    ASSERT_GE(recovered, std::max(flushed_, acknowledged_survive ? acknowledged_ : -1));
    ASSERT_LT(recovered, static_cast<std::int64_t>(history_.size()));
    history_.resize(recovered + 1);
    // On a full disk it also shows writes that only a commit will make durable.
    if (!rig.shard->write_failure()) acknowledged_ = flushed_ = recovered;
    prepared_.clear();
    unanswered_ = 0;
    ASSERT_EQ(searched_seq_no(), recovered);
    check();
  }

  /// As the shard's owner does after a failed sync. It first lets the shard try to commit, which must do no harm.
  bool reopen_if_refusing() {
    if (!rig.shard->refusal()) return false;
    EXPECT_TRUE(rig.shard->refusal()->is(sync_failed));
    const Awaited<Done> closed;
    rig.shard->close(true, closed.reply());
    rig.pass(5s);
    EXPECT_TRUE(closed.came());
    ++reopenings;
    restart(rig.random.chance(0.3));
    return true;
  }

  /// Left alone, a shard answers everything, keeps only the files that it uses, and sets no timer but for tombstones.
  void come_to_rest() {
    rig.pass(5min);
    if (reopen_if_refusing()) rig.pass(5min);
    EXPECT_EQ(unanswered_, 0);
    EXPECT_EQ(searched_seq_no() + 1, history_.size());
    EXPECT_EQ(rig.shard->stats().log_operations, 0);
    check();
  }

  void expect_no_stray_file() {
    std::vector<std::uint64_t> in_use;
    for (const ShardSegment& segment : rig.shard->writer().segments()->segments) in_use.push_back(segment.number);
    std::sort(in_use.begin(), in_use.end());
    EXPECT_EQ(rig.folder.segment_numbers(), in_use);
    EXPECT_EQ(rig.folder.log_generations(), std::vector<std::uint64_t>());
  }

  void write_once() {
    const int failures_before = failures;
    prepared_.clear();
    prepare_writes();
    send_writes();
    come_to_rest();
    EXPECT_EQ(failures, failures_before);
  }

  ShardRig rig;
  int failures = 0;
  int reopenings = 0;

 private:
  std::int64_t searched_seq_no() const { return rig.shard->searched_segments()->max_seq_no; }

  template <class T>
  Reply<T> counted(std::function<void(const T&)> on_success) {
    ++unanswered_;
    return [this, on_success](const Result<T>& result) {
      --unanswered_;
      result.ok() ? on_success(result.value) : void(++failures);
    };
  }

  /// The segments may change a lot before the batch is sent.
  void prepare_writes() {
    Random& random = rig.random;
    std::vector<TestWrite> writes(random.between(1, 6));
    for (auto& [id, source, condition] : writes) {
      id = std::to_string(random.below(id_count));
      if (random.chance(0.75)) {
        source = fmt::format(R"({{"text":"{}"{}}})", random.word(1, 30, "ab "),
                             random.chance(0.2) ? R"(,"parts":[{"n":1},{"n":2}])" : "");
      }
      const StoredDocument* last = last_write_of(history_, id);
      const Stamp seen = last != nullptr ? last->stamp : Stamp();
      condition = random.pick<WriteCondition>({{},
                                               {},
                                               {},
                                               {ConditionKind::absent},
                                               {ConditionKind::unchanged, seen.seq_no, 1},
                                               {ConditionKind::external, seen.version + random.between(0, 2)},
                                               {ConditionKind::external_gte, seen.version + random.between(0, 1)}});
    }
    prepared_.emplace_back(writes, rig.batch_of(writes));
  }

  void send_writes() {
    const auto chosen = prepared_.begin() + rig.random.below(prepared_.size());
    const auto [writes, batch] = *chosen;
    prepared_.erase(chosen);
    const auto seq_no = std::make_shared<std::int64_t>(-1);
    rig.shard->write(batch, counted<Shard::Outcomes>([this, writes = writes, seq_no](const Shard::Outcomes& outcomes) {
                       for (std::size_t i = 0; i < writes.size(); ++i) record(writes[i], outcomes[i]);
                       *seq_no = history_.size() - 1;
                     }));
    if (*seq_no < 0) return;
    const auto visibility =
        rig.random.pick<Visibility>({Visibility::later, Visibility::wait_for, Visibility::immediate});
    rig.shard->await(*seq_no, visibility, counted<Acknowledged>([this, seq_no, visibility](Acknowledged) {
      acknowledged_ = std::max(acknowledged_, *seq_no);
      EXPECT_TRUE(visibility == Visibility::later || searched_seq_no() >= *seq_no);
    }));
  }

  void record(const TestWrite& write, const WriteOutcome& outcome) {
    const StoredDocument* last = last_write_of(history_, write.id);
    ASSERT_EQ(outcome.previous.has_value(), last != nullptr);
    EXPECT_TRUE(last == nullptr ||
                (outcome.previous->stamp == last->stamp && outcome.previous->deleted == last->source.empty()));
    EXPECT_TRUE(last == nullptr || last->source.empty() ||
                outcome.previous->first_seq_no == first_seq_no_of(history_, write.id));
    const auto version = version_after(last, write.condition);
    ASSERT_EQ(outcome.stamp.has_value(), version.has_value());
    if (!version) return;
    EXPECT_EQ(*outcome.stamp, (Stamp{*version, static_cast<std::int64_t>(history_.size()), 1}));
    history_.push_back({write.id, {*outcome.stamp, "", write.source}});
  }

  History history_;
  std::vector<std::pair<std::vector<TestWrite>, std::shared_ptr<const WriteBatch>>> prepared_;
  std::int64_t acknowledged_ = -1;
  std::int64_t flushed_ = -1;
  int unanswered_ = 0;
};

TEST(ShardModel, AgreesWithAListOfWritesInAnyOrderOfBackgroundWork) {
  for (std::uint64_t seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const bool sync_requests = seed % 3 != 0;
    ModelRun run(seed, sync_requests);
    run.rig.open();
    for (int step = 1; step <= 600 && !HasFailure(); ++step) {
      run.act();
      if (step % 10 == 0) run.check();
      if (!run.rig.random.chance(0.005)) continue;
      const bool power_loss = run.rig.random.chance(0.5);
      run.restart(power_loss, sync_requests || !power_loss);
    }
    run.come_to_rest();
    run.expect_no_stray_file();
    EXPECT_EQ(run.failures, 0);
  }
}

/// Runs one script again and again, with the fault at each of its calls to the disk in turn.
void at_every_call(std::uint64_t seed, std::size_t failures, const std::function<void(ModelRun&)>& afterwards) {
  std::size_t call = 0;
  for (; !testing::Test::HasFailure(); ++call) {
    SCOPED_TRACE(fmt::format("seed {}, call {}", seed, call));
    ModelRun run(seed, true);
    run.rig.open();
    run.rig.files.fail_after(call, failures);
    int step = 0;
    for (; step < 200 && !run.rig.files.has_failed(); ++step) run.act();
    if (!run.rig.files.has_failed()) break;
    run.rig.random = Random(call);
    afterwards(run);
  }
  EXPECT_GT(call, 40);
  testing::Test::RecordProperty(fmt::format("calls_of_seed_{}", seed), static_cast<int>(call));
}

TEST(ShardModel, KeepsAcknowledgedWritesWhenPowerFailsAtAnyCall) {
  for (const std::uint64_t seed : {1, 2}) at_every_call(seed, SIZE_MAX, [](ModelRun& run) { run.restart(true); });
}

TEST(ShardModel, SurvivesAKillAndThenAPowerLossDuringRecovery) {
  at_every_call(3, SIZE_MAX, [](ModelRun& run) {
    run.rig.kill();
    run.rig.files.fail_after(run.rig.random.below(14));
    try {
      run.rig.open();
    } catch (const Error& error) {
      EXPECT_TRUE(error.is(io_error) || error.is(sync_failed));
    }
    run.restart(true);
  });
}

TEST(ShardModel, HealsItselfAfterTheDiskFailsAtAnyCall) {
  at_every_call(4, 3, [](ModelRun& run) {
    for (int step = 0; step < 40; ++step) run.act();
    run.check();
    if (run.rig.random.chance(0.5)) return run.restart(true);
    run.rig.files.heal();
    run.come_to_rest();
    run.write_once();
    run.restart(true);
  });
}

TEST(ShardModel, TrustsNoFileWhoseSyncHasFailed) {
  int reopenings = 0;
  for (std::size_t sync = 0; sync < 80 && !HasFailure(); ++sync) {
    SCOPED_TRACE(sync);
    ModelRun run(5 + sync % 2, true);
    run.rig.open();
    run.rig.files.fail_sync_after(sync / 2);
    while (!run.rig.files.has_failed()) run.act();
    for (int step = 0; step < 40; ++step) run.act();
    run.come_to_rest();
    run.restart(true);
    reopenings += run.reopenings;
  }
  EXPECT_GT(reopenings, 5);
}

TEST(ShardModel, OpensAndServesAllItsWritesWhileTheDiskFillsAndEmpties) {
  for (std::uint64_t seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    ModelRun run(seed, true);
    if (seed % 2 == 0) run.rig.space.set_flood_stage(Watermark{.free_bytes = 2000});
    run.rig.open();
    for (int step = 1; step <= 400 && !HasFailure(); ++step) {
      Random& random = run.rig.random;
      if (step % 25 == 0) run.rig.files.leave_room(random.pick<std::int64_t>({0, 300, 3000, 1 << 20}));
      run.act();
      if (step % 10 == 0) run.check();
      if (random.chance(0.01)) run.restart(random.chance(0.5));
    }
    EXPECT_GT(run.failures, 0);
    run.rig.files.leave_room(1 << 20);
    run.come_to_rest();
    run.write_once();
    run.expect_no_stray_file();
    EXPECT_FALSE(run.rig.space.status().flooded);
    run.restart(true);
  }
}

}  // namespace
}  // namespace troupe::test
