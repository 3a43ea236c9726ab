#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <list>

#include "actors/runtime/request_scope.hpp"
#include "actors/runtime/sliced_actor.hpp"
#include "actors/shards/readers/activity.hpp"
#include "actors/shards/readers/helpers.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "search/phases/shard_search.hpp"

namespace troupe {
namespace {

/// What a query actor lets go of when it quits.
struct ShardWork {
  /// Runs a step of `search`, which reads the shard's segments.
  void read(absl::FunctionRef<void()> step) const { read_segments(source->reader.snapshot->segments(), step); }

  CoordinatorActor coordinator;
  ReaderSourcePtr source;
  MemoryAccountPtr account;
  std::optional<Helpers> helpers;
  std::optional<ShardSearch> search;
};

/// Does what it is asked in steps, one after another, each on a fiber. Between slices it trades findings for limits.
class Querier final : public SlicedActor<QueryActor> {
 public:
  Querier(caf::actor_config& config, CoordinatorActor coordinator, ReaderSourcePtr source, StartQuery start,
          bool is_known)
      : SlicedActor(config), work_(std::make_unique<ShardWork>()), start_(std::move(start)), is_known_(is_known) {
    work_->coordinator = std::move(coordinator);
    work_->source = std::move(source);
    work_->account = std::move(start_.account);
    work_->helpers.emplace(*this, work_->source->reader.snapshot, work_->account);
  }

  behavior_type make_behavior() override {
    monitor(work_->coordinator);
    set_down_handler([this](caf::down_msg& /*coordinator*/) { quit(); });
    if (!is_known_) send(work_->coordinator, QueryStarted{start_.attempt});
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
        [this](InterruptAtom) {
          interrupt_fiber();
          work_->helpers->interrupt();
        },
        [this](AskPart& asked) { add_step([this, asked = std::move(asked)] { answer(asked); }, true); },
        [this](FetchHits& winners) {
          needed_ = false;
          add_step([this, hits = std::move(winners.hits)]() mutable { reply(fetch(std::move(hits))); }, true);
        },
        [this](HelpEnded& ended) {
          work_->helpers->on_ended(ended);
          if (fiber_waits()) run_slice();
        },
        [this](CancelAtom) { quit(); },
    };
  }

  void on_exit() override {
    drop_fiber();
    // Only an exception in a handler leaves a reason.
    if (fail_state()) reply(illegal_state("a shard's actor has failed: {}", to_string(fail_state())));
    work_.reset();
  }

 private:
  template <class Content>
  void reply(Content content) {
    send(work_->coordinator, ShardReply{start_.attempt, std::move(content)});
  }

  void begin() {
    const ReaderSource& source = *work_->source;
    work_->search.emplace(start_.request, start_.role, source.reader, source.node_id, &*work_->helpers);
    if (start_.proceed) return query(*start_.proceed);
    ShardSurvey survey;
    work_->read([&] { survey = work_->search->survey(start_.survey); });
    reply(Surveyed{version_of(source), std::move(survey)});
  }

  void answer(const AskPart& asked) {
    AggregationPart found;
    work_->read([&] { found = work_->search->answer(asked.question, asked.part); });
    reply(std::move(found));
  }

  Fetched fetch(std::vector<Hit> hits) {
    if (hits.empty()) return {};
    const Activity fetching(work_->source->counters, &SearchCounters::Group::fetch, start_.request->stats_groups);
    Fetched fetched;
    work_->read([&] { fetched = {work_->search->fetch(std::move(hits))}; });
    return fetched;
  }

  void query(const Proceed& proceed) {
    ShardSearch& search = *work_->search;
    const SearchRequest& request = search.request();
    if (proceed.interrupted) interrupt_fiber();
    Queried queried;
    {
      const auto phase = request.suggest_only ? &SearchCounters::Group::suggest : &SearchCounters::Group::query;
      const Activity running(work_->source->counters, phase, request.stats_groups);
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
    if (proceed.fetch && request.from < hits.size()) queried.fetched = fetch({hits.begin() + request.from, hits.end()});
    needed_ = queried.stays = search.expects_questions() || (!proceed.fetch && !hits.empty());
    if (proceed.cacheable) queried.version = version_of(*work_->source);
    queried.slices = slices_ + 1;
    queried.fetches_cheaply = !search.expects_questions() && !hits.empty() && search.fetches_cheaply();
    reply(std::move(queried));
  }

  /// The first slice is queued unless the step takes no limits: those that are on their way are then heard first.
  void add_step(std::function<void()> step, bool at_once = false) {
    steps_.push_back(std::move(step));
    if (steps_.size() == 1) start_step(at_once);
  }

  void start_step(bool at_once) {
    make_fiber([this] {
      const RequestScope admitted(work_->account);
      steps_.front()();
    });
    at_once ? run_slice() : queue_slice();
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
    send(work_->coordinator, QueryProgress{start_.attempt, std::move(findings), untold});
  }

  void finished(std::optional<Error> error) override {
    steps_.pop_front();
    if (error) return fail(std::move(*error));
    if (!steps_.empty()) return start_step(false);
    if (!needed_) quit();
  }

  void fail(Error error) {
    ++work_->source->counters->failed_queries;
    if (error.is(corrupt_index) && work_->source->on_damage) work_->source->on_damage(error);
    if (error.is(query_shard_error) && error.details.is_null()) {
      const IndexMetadata& index = *work_->source->reader.index;
      error = std::move(error).with("index", index.name).with("index_uuid", index.uuid);
    }
    reply(std::move(error));
    quit();
  }

  std::unique_ptr<ShardWork> work_;
  StartQuery start_;
  /// Whether the coordinator has spawned it.
  bool is_known_;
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

ShardVersion version_of(const ReaderSource& source) {
  return {fmt::format("{}/{}/{}", source.node_id, source.reader.snapshot->id(), source.reader.index->version),
          source.counters};
}

QueryActor spawn_query_actor(caf::actor_system& system, ReaderSourcePtr source, CoordinatorActor coordinator,
                             StartQuery start) {
  return system.spawn<Querier>(std::move(coordinator), std::move(source), std::move(start), true);
}

std::optional<ShardSurvey> try_survey(const ReaderSource& source, SearchRequestPtr request, ShardRole role,
                                      SurveyScope scope) {
  std::optional<ShardSurvey> survey;
  try {
    ShardSearch search(std::move(request), std::move(role), source.reader, source.node_id);
    read_segments(source.reader.snapshot->segments(), [&] { survey = search.survey(scope); });
  } catch (const Error&) {
    return std::nullopt;
  }
  return survey;
}

void start_query(caf::actor_system& system, Result<ReaderSource> source, const CoordinatorActor& coordinator,
                 StartQuery& start) {
  if (!source.ok()) return caf::anon_send(coordinator, ShardReply{start.attempt, std::move(*source.error)});
  if (!start.proceed && start.survey.is_empty())
    return caf::anon_send(coordinator, ShardReply{start.attempt, Surveyed{version_of(source.value)}});
  system.spawn<Querier>(coordinator, std::make_shared<const ReaderSource>(std::move(source.value)), std::move(start),
                        false);
}

}  // namespace troupe
