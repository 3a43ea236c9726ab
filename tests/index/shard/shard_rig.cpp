#include "tests/index/shard/shard_rig.hpp"

#include <spdlog/spdlog.h>

#include <set>

namespace troupe::test {

class ShardRig::Scheduler final : public ShardScheduler {
 public:
  struct Task {
    /// Null once it has run.
    std::function<void()> work;
    Then then;
    std::optional<Error> error;
  };

  void run(Work /*kind*/, std::function<void()> work, Then then) override { tasks.push_back({work, then, {}}); }
  TimePoint now() const override { return clock; }
  void wake_at(TimePoint time) override { timers.insert(time); }

  std::vector<Task> tasks;
  TimePoint clock = TimePoint() + std::chrono::hours(1);
  std::set<TimePoint> timers;
};

ShardRig::ShardRig(std::uint64_t seed, const Json& settings, std::size_t buffer_bytes)
    : random(seed), buffers_(buffer_bytes) {
  spdlog::set_level(spdlog::level::off);
  index_ = std::make_shared<IndexMetadata>(IndexMetadata{.settings = Settings::from_json(settings)});
  use_mapping(Json::parse(R"({"properties": {"n": {"type": "long"}, "text": {"type": "text"},
                              "parts": {"type": "nested", "properties": {"n": {"type": "long"}}}}})"));
}

ShardRig::~ShardRig() { kill(); }

void ShardRig::open() {
  kill();
  scheduler_ = std::make_unique<Scheduler>();
  shard.emplace(*scheduler_, folder, recover_shard(folder, scheduler_->now()), ShardSettings(*index_), buffers_, space);
  shard->advance();
}

void ShardRig::kill() {
  scheduler_.reset();
  shard.reset();
}

void ShardRig::use_mapping(const Json& definition) {
  auto next = std::make_shared<IndexMetadata>(*index_);
  next->mapping = Mapping::parse(definition, next->settings);
  index_ = next;
}

std::shared_ptr<const WriteBatch> ShardRig::batch_of(const std::vector<TestWrite>& writes) const {
  auto batch = std::make_shared<WriteBatch>(index_);
  for (const auto& [id, source, condition] : writes) {
    Document document{.id = id, .source = source};
    if (source.empty()) {
      batch->add_delete(id, condition);
    } else {
      EXPECT_FALSE(index_->mapping->parse_document(document));
      batch->add_document(document, condition);
    }
  }
  batch->locate(*shard->writer().segments());
  return batch;
}

Result<Shard::Outcomes> ShardRig::write(const std::vector<TestWrite>& writes, Visibility visibility) {
  const Awaited<Shard::Outcomes> applied;
  shard->write(batch_of(writes), applied.reply());
  while (!applied.came() && step()) continue;
  if (!applied.succeeded()) return applied.result->value();
  const Awaited<Acknowledged> acknowledged;
  shard->await(shard->writer().max_seq_no(), visibility, acknowledged.reply());
  while (!acknowledged.came() && step()) continue;
  return acknowledged.succeeded() ? **applied.result : *acknowledged.result->value().error;
}

std::optional<StoredDocument> ShardRig::get(const std::string& id) const {
  const auto buffered = shard->writer().buffered(id);
  return buffered ? *buffered : shard->writer().segments()->read(id);
}

std::vector<std::pair<std::string, StoredDocument>> ShardRig::searched() const {
  std::vector<std::pair<std::string, StoredDocument>> documents;
  std::size_t live_count = 0;
  for (const SegmentView& view : shard->snapshot()->segments()) {
    live_count += view.live_count;
    const Segment& segment = *view.segment;
    for (DocId doc = 0; doc < segment.doc_count(); ++doc) {
      if (view.is_live(doc))
        documents.push_back({segment.id(doc), {segment.stamp(doc), segment.routing(doc), segment.source(doc)}});
    }
  }
  EXPECT_EQ(live_count, documents.size());
  return documents;
}

bool ShardRig::step() {
  auto& tasks = scheduler_->tasks;
  if (tasks.empty()) return false;
  const auto task = tasks.begin() + random.below(tasks.size());
  if (task->work) {
    try {
      std::exchange(task->work, nullptr)();
    } catch (const Error& error) {
      task->error = error;
    }
  } else {
    const Scheduler::Task done = std::move(*task);
    tasks.erase(task);
    done.then(done.error);
    shard->advance();
  }
  return true;
}

void ShardRig::settle() {
  while (step()) continue;
}

void ShardRig::pass(std::chrono::nanoseconds time, bool settling) {
  const auto end = scheduler_->clock + time;
  auto& timers = scheduler_->timers;
  while (true) {
    if (settling) settle();
    if (timers.empty() || *timers.begin() > end) break;
    scheduler_->clock = timers.extract(timers.begin()).value();
    shard->advance();
  }
  scheduler_->clock = end;
}

bool ShardRig::has_timer() const { return !scheduler_->timers.empty(); }

}  // namespace troupe::test
