#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <list>

#include "actors/shards/readers/shard_worker.hpp"

namespace troupe {
namespace {

ShardVersion version_of(const ReaderSource& source) {
  return {fmt::format("{}/{}/{}", source.node_id, source.reader.snapshot->id(), source.reader.index->version),
          source.counters};
}

/// Does what it is asked in steps, one after another, each on a fiber. Between slices it trades findings for limits.
class Querier final : public ShardWorker<QueryActor> {
 public:
  Querier(caf::actor_config& config, std::shared_ptr<ShardWork> work, StartQuery start)
      : ShardWorker(config, std::move(work)), start_(std::move(start)) {}

  behavior_type make_behavior() override {
    follow_coordinator();
    send(work_->coordinator, QueryStarted{work_->attempt});
    if (start_.proceed) limits_ = std::move(start_.proceed->limits);
    add_step([this] { begin(); });
    return {
        [this](SliceAtom) { on_slice(); },
        [this](Proceed& proceed) {
          limits_ = std::move(proceed.limits);
          add_step([this, proceed = std::move(proceed)] { query(proceed); });
        },
        [this](Limits& limits) {
          sharing_ ? work_->search->phase().receive(std::move(limits)) : void(limits_ = std::move(limits));
        },
        [this](InterruptAtom) { interrupt_fiber(); },
        [this](AggregationQuestion& question) {
          add_step([this, question = std::move(question)] { answer(question); });
        },
        [this](FetchHits& fetch) {
          start_fetch(system(), std::move(work_), std::move(fetch.hits));
          quit();
        },
        [this](CancelAtom) { quit(); },
    };
  }

 private:
  void begin() {
    const ReaderSource& source = work_->source;
    work_->search = std::make_unique<ShardSearch>(start_.request, start_.role, source.reader, source.node_id);
    if (start_.proceed) return query(*start_.proceed);
    ShardSurvey survey;
    work_->read([&] { survey = work_->search->survey(start_.survey); });
    reply(Surveyed{version_of(source), std::move(survey)});
  }

  void answer(const AggregationQuestion& question) {
    AggregationPart found;
    work_->read([&] { found = work_->search->answer(question); });
    reply(std::move(found));
  }

  void query(const Proceed& proceed) {
    ShardSearch& search = *work_->search;
    const SearchRequest& request = search.request();
    if (proceed.interrupted) interrupt_fiber();
    Queried queried;
    {
      const auto phase = request.suggest_only ? &SearchCounters::Group::suggest : &SearchCounters::Group::query;
      const Activity running(work_->source.counters, phase, request.stats_groups);
      work_->read([&] {
        search.prepare(proceed.statistics);
        sharing_ = proceed.share_bounds;
        if (!limits_.bottom.empty() || limits_.enough_hits) search.phase().receive(std::move(limits_));
        search.run();
        if (std::exchange(sharing_, false)) queried.findings = search.phase().take_findings();
        queried.result = search.finish();
      });
    }
    const std::span<const Hit> hits = queried.result.hits;
    if (proceed.fetch) queried.fetched = work_->fetch(hits.subspan(std::min<std::size_t>(request.from, hits.size())));
    needed_ = queried.stays = search.expects_questions() || (!proceed.fetch && !hits.empty());
    if (proceed.cacheable) queried.version = version_of(work_->source);
    queried.slices = slices_ + 1;
    queried.fetches_cheaply = !search.expects_questions() && !hits.empty() && search.fetches_cheaply();
    reply(std::move(queried));
  }

  /// The first slice is queued, not run: limits that are on their way are then heard before any work is done.
  void add_step(std::function<void()> step) {
    steps_.push_back(std::move(step));
    if (steps_.size() == 1) start_step();
  }

  void start_step() {
    make_step([this] { steps_.front()(); });
    queue_slice();
  }

  void suspended() override {
    ++slices_;
    if (!sharing_) return;
    Findings findings = work_->search->phase().take_findings();
    // A shard that finds nothing speaks now and then too: a deputy asks for limits once its shards have run long.
    constexpr std::uint32_t most_quiet_slices = 16;
    const std::uint32_t untold = slices_ - told_slices_;
    if (findings.matches == 0 && findings.best.empty() && untold < most_quiet_slices) return;
    told_slices_ = slices_;
    send(work_->coordinator, QueryProgress{work_->attempt, std::move(findings), untold});
  }

  void finished(std::optional<Error> error) override {
    steps_.pop_front();
    if (error) return fail(std::move(*error));
    if (!steps_.empty()) return start_step();
    if (!needed_) quit();
  }

  StartQuery start_;
  /// The first is running.
  std::list<std::function<void()>> steps_;
  /// The newest, until the query phase runs.
  Limits limits_;
  bool sharing_ = false;
  bool needed_ = true;
  /// Those that have ended, and those of them that a `QueryProgress` has told of.
  std::uint32_t slices_ = 0;
  std::uint32_t told_slices_ = 0;
};

}  // namespace

void start_query(caf::actor_system& system, Result<ReaderSource> source, const CoordinatorActor& coordinator,
                 StartQuery& start) {
  if (!source.ok()) return caf::anon_send(coordinator, ShardReply{start.attempt, std::move(*source.error)});
  if (!start.proceed && start.survey.is_empty())
    return caf::anon_send(coordinator, ShardReply{start.attempt, Surveyed{version_of(source.value)}});
  auto work = std::make_shared<ShardWork>(
      ShardWork{coordinator, start.attempt, std::move(source.value), std::move(start.account)});
  system.spawn<Querier>(std::move(work), std::move(start));
}

}  // namespace troupe
