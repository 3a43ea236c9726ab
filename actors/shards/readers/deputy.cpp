#include "actors/shards/readers/deputy.hpp"

#include <algorithm>
#include <caf/actor_registry.hpp>
#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <list>
#include <map>
#include <utility>

#include "actors/runtime/request_scope.hpp"
#include "actors/runtime/sliced_actor.hpp"
#include "actors/shards/readers/local_shards.hpp"
#include "index/shard/copy_role.hpp"
#include "search/aggregations/terms/term_pools.hpp"

namespace troupe {
namespace {

/// A report that has grown to this is sent before the other replies have come.
constexpr std::size_t full_report_bytes = std::size_t{4} << 20;
/// A node trades findings for limits once its queries have run this many slices, which cost far more than the two
/// messages do; and again whenever they have run as many more as so far, or the most.
constexpr std::uint64_t first_trade_slices = 16;
constexpr std::uint64_t most_slices_between_trades = 128;

/// Cuts the hits of each shard down to those that are on the page of all. Throws if they cannot be compared.
void keep_best_hits(const SearchRequest& request, std::map<std::uint32_t, ShardReply>& replies) {
  std::vector<const Hit*> best;
  for (const auto& [place, reply] : replies) {
    for (const Hit& hit : std::get<Queried>(reply.content).result.hits) best.push_back(&hit);
  }
  if (best.size() <= request.depth()) return;
  const auto last = best.begin() + (request.depth() - 1);
  std::ranges::nth_element(best, last, [&](const Hit* a, const Hit* b) { return request.sort.before(*a, *b); });
  const Hit bottom = **last;
  for (auto& [place, reply] : replies) {
    std::vector<Hit>& hits = std::get<Queried>(reply.content).result.hits;
    while (!hits.empty() && request.sort.before(bottom, hits.back())) hits.pop_back();
  }
}

/// Passes tasks on to the shards, and gathers their replies into one report. A failure is reported at once, so that
/// another copy need not wait. The shards share their limits here, without the wire, and their terms are merged here.
class Deputy final : public SlicedActor<DeputyActor> {
 public:
  Deputy(caf::actor_config& config, Voice coordinator, ReaderFinder find_reader)
      : SlicedActor(config), coordinator_(std::move(coordinator)), find_reader_(std::move(find_reader)) {}

  behavior_type make_behavior() override {
    set_down_handler([this](caf::down_msg& down) { shards_->on_down(down); });
    return {
        [this](QueryStarted& started) {
          shards_->on_started(started.attempt, caf::actor_cast<QueryActor>(current_sender()));
        },
        [this](QueryProgress& progress) { on_progress(std::move(progress)); },
        [this](ShardReply& reply) {
          if (shards_->on_reply(reply)) on_reply(std::move(reply));
        },
        [this](Remark& remark) {
          if (remark.last) {
            coordinator_.hush();
            return quit();
          }
          unread_.push_back(std::move(remark.text));
          if (unread_.size() == 1) read_tasks();
        },
        [this](SliceAtom) { on_slice(); },
    };
  }

  /// Query actors monitor this one, and so stop too.
  void on_exit() override {
    drop_fiber();
    unread_.clear();
    tasks_ = {};
    account_.reset();
    coordinator_ = {};
    shards_.reset();
    limits_.reset();
    pools_.reset();
    answers_.clear();
    request_.reset();
    held_.clear();
    report_ = {};
  }

 private:
  enum class EarlyFetch { off, awaits_queries, runs };

  /// On a fiber, because the first holds the request, which is parsed, and later ones may have terms merged.
  void read_tasks() {
    make_fiber([this] {
      if (!account_) account_ = std::make_shared<MemoryAccount>(Runtime::of(system()).request_memory());
      const RequestScope admitted(account_);
      tasks_ = Wire<NodeTasks>::decode(unread_.front());
      answer_from_pools();
    });
    run_slice();
  }

  /// Takes those of the tasks that are questions about the terms which this node holds.
  void answer_from_pools() {
    std::erase_if(tasks_.tasks, [&](const ShardTask& task) {
      const auto* const asked = std::get_if<AskPart>(&task.step);
      if (asked == nullptr || asked->question.handle == 0) return false;
      AggregationPart answer;
      answer.tables.push_back(pools_->answer(asked->question));
      answers_.push_back({task.attempt, std::move(answer)});
      return true;
    });
  }

  void finished(std::optional<Error> error) override {
    unread_.pop_front();
    report_.failure = std::move(error);
    if (report_.failure) return send_report();
    on_tasks(std::exchange(tasks_, {}));
    if (!unread_.empty()) read_tasks();
  }

  void on_tasks(NodeTasks tasks) {
    if (tasks.brief) {
      request_ = tasks.brief->request;
      if (tasks.brief->fetch_early) early_fetch_ = EarlyFetch::awaits_queries;
      shards_.emplace(*this, std::move(*tasks.brief), limits_.emplace(*request_), account_);
    }
    limits_->adopt(std::move(tasks.proceed.limits));
    if (tasks.proceed.interrupted) shards_->interrupt();
    for (ShardTask& task : tasks.tasks) {
      if (task.reader) shards_->enlist(task.attempt, reader_named(*task.reader));
      shards_->assign(task.attempt, std::move(task.step), tasks.proceed);
    }
    for (const ShardReply& answer : std::exchange(answers_, {})) {
      if (shards_->is_current(answer.attempt)) add(answer);
    }
    advance();
  }

  Result<ReaderActor> reader_named(const ReaderName& name) {
    if (name.process.empty()) return find_reader_(name.shard);
    // CAF registers an actor when it names it to another process, until it quits.
    auto context = name.process == to_string(node()) ? system().registry().get(name.context) : nullptr;
    if (context) return caf::actor_cast<ReaderActor>(std::move(context));
    return no_shard_available("the reader context of [{}][{}] has ended", name.shard.index, name.shard.shard);
  }

  void on_progress(QueryProgress progress) {
    if (!shards_->is_current(progress.attempt)) return;
    slices_ += progress.slices;
    share(std::move(progress));
    shards_->advance();
    if (slices_ < next_trade_) return;
    next_trade_ = slices_ + std::min(slices_, most_slices_between_trades);
    // The replies wait for the others.
    coordinator_.say({Wire<NodeReport>::encode({std::exchange(report_.progress, {}), {}, limits_->limits()})});
  }

  void share(QueryProgress progress) {
    if (progress.findings.matches == 0 && progress.findings.best.empty()) return;
    if (shards_->has_queries()) limits_->add(progress.findings);
    report_.progress.push_back(std::move(progress));
  }

  void on_reply(ShardReply reply) {
    auto* const queried = std::get_if<Queried>(&reply.content);
    if (queried != nullptr) share({reply.attempt, std::exchange(queried->findings, {})});
    keep_terms(reply);
    if (queried != nullptr && early_fetch_ == EarlyFetch::awaits_queries) {
      held_.emplace(reply.attempt.shard, std::move(reply));
    } else if (early_fetch_ == EarlyFetch::runs) {
      take_early_fetch(std::move(reply));
    } else if (std::holds_alternative<Error>(reply.content)) {
      early_fetch_ = EarlyFetch::off;
      add_held_replies();
      add(reply);
      send_report();
    } else {
      add(reply);
    }
    advance();
  }

  void keep_terms(ShardReply& reply) {
    auto* const queried = std::get_if<Queried>(&reply.content);
    auto* part = std::get_if<AggregationPart>(&reply.content);
    if (queried != nullptr && queried->result.aggregations) part = &*queried->result.aggregations;
    if (part == nullptr) return;
    const ChargeTo until_the_search_ends(account_, false);
    pools_->keep_for_wire(*part);
  }

  void advance() {
    shards_->advance();
    if (!shards_->owes_replies() && !held_.empty() && early_fetch_ == EarlyFetch::awaits_queries) fetch_early();
    if (!shards_->owes_replies()) add_held_replies();
    if (!report_.replies.empty() && (!shards_->owes_replies() || report_bytes_ >= full_report_bytes)) send_report();
  }

  /// No hit but the best of this node can be on the page. Once those are fetched, its shards have nothing more to give.
  void fetch_early() {
    early_fetch_ = EarlyFetch::off;
    for (const auto& [place, reply] : held_) {
      const auto& queried = std::get<Queried>(reply.content);
      if (queried.stays && !queried.fetches_cheaply) return;
    }
    try {
      keep_best_hits(*request_, held_);
    } catch (const Error&) {
      return;  // The coordinator's merge will report it.
    }
    early_fetch_ = EarlyFetch::runs;
    for (auto& [place, reply] : held_) {
      auto& queried = std::get<Queried>(reply.content);
      const std::vector<Hit>& hits = queried.result.hits;
      queried.stays = !hits.empty();
      shards_->assign(reply.attempt, hits.empty() ? ShardTask::Step(ShardTask::Release()) : FetchHits{hits}, {});
    }
  }

  void take_early_fetch(ShardReply reply) {
    const auto entry = held_.find(reply.attempt.shard);
    if (auto* const fetched = std::get_if<Fetched>(&reply.content)) {
      auto& queried = std::get<Queried>(entry->second.content);
      queried.fetched = std::move(*fetched);
      queried.stays = false;
      return;
    }
    // Its hits have displaced others, so the coordinator must know of them before it hears of the failure.
    if (entry != held_.end()) add(held_.extract(entry).mapped());
    add(reply);
  }

  void add_held_replies() {
    for (const auto& [place, reply] : std::exchange(held_, {})) add(reply);
  }

  void add(const ShardReply& reply) {
    const ChargeTo until_it_is_sent(account_, false);
    report_bytes_ += report_.replies.emplace_back(Wire<ShardReply>::encode(reply)).size();
  }

  void send_report() {
    const bool last = report_.failure || shards_->is_done();
    coordinator_.say({Wire<NodeReport>::encode(std::exchange(report_, {})), last});
    report_bytes_ = 0;
    if (last) quit();
  }

  Voice coordinator_;
  ReaderFinder find_reader_;
  /// The first is being read, into `tasks_`.
  std::list<std::string> unread_;
  NodeTasks tasks_;
  MemoryAccountPtr account_;
  SearchRequestPtr request_;
  std::optional<SharedLimits> limits_;
  std::optional<LocalShards> shards_;
  std::optional<aggs::TermPools> pools_{std::in_place};
  /// To those of `tasks_` that the pools have answered.
  std::vector<ShardReply> answers_;
  EarlyFetch early_fetch_ = EarlyFetch::off;
  /// By place: each is `Queried`, and waits for the early fetch.
  std::map<std::uint32_t, ShardReply> held_;
  NodeReport report_;
  std::size_t report_bytes_ = 0;
  std::uint64_t slices_ = 0;
  std::uint64_t next_trade_ = first_trade_slices;
};

}  // namespace

Voice spawn_deputy(caf::actor_system& system, Voice coordinator, ReaderFinder find_reader) {
  DeputyActor deputy = system.spawn<Deputy, caf::lazy_init>(std::move(coordinator), std::move(find_reader));
  return Voice([deputy = std::move(deputy)](Remark remark) { caf::anon_send(deputy, std::move(remark)); });
}

}  // namespace troupe
