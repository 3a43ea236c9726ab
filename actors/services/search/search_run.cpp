#include "actors/services/search/search_run.hpp"

#include <algorithm>

#include "actors/services/search/search_weight.hpp"

namespace troupe {

SearchResult SearchRun::complete(const SearchPlan& plan, ShardGroup& group) {
  Failures failures;
  SearchProfile profile(plan.request->profile || plan.options.phase_took == true);
  for (;; group.restart()) {
    SearchRun run(plan, group, failures, profile);
    try {
      SearchResult result = run.run();
      if (plan.options.phase_took == true) result.phase_times = profile.phase_times();
      return result;
    } catch (const Restart&) {
      continue;
    } catch (const Error& error) {
      if (error.is(search_phase_failure)) throw;
      throw search_phase_error(run.phase_, error.reason, {}, error);
    }
  }
}

SearchRun::SearchRun(const SearchPlan& plan, ShardGroup& group, Failures& failures, SearchProfile& profile)
    : plan_(plan),
      request_(*plan.request),
      group_(group),
      failures_(failures),
      profile_(profile),
      hits_(request_, request_.depth()),
      cacheable_(plan.cache != nullptr && failures.empty()) {
  result_.shard_count = plan.shards.size();
}

SearchResult SearchRun::run() {
  auto cache_key = cacheable_ ? std::optional(RequestCache::key_of(plan_)) : std::nullopt;
  if (cache_key) versions_.resize(plan_.shards.size());
  // Without an answer to compare them for, the versions can come with the results.
  const bool maybe_cached = cache_key && plan_.cache->knows(*cache_key);
  if (const SurveyScope scope = survey_scope(); !scope.is_empty() || maybe_cached) survey(scope);
  if (maybe_cached && cacheable_) {
    cache_key->set_versions(versions_);
    if (auto cached = plan_.cache->find(*cache_key)) return std::move(*cached);
  }
  query(choose_shards());
  reduce();
  fetch();
  for (const auto& [place, failure] : failures_) result_.failures.push_back(failure);
  if (request_.profile) result_.profile = profile_.finish(aggregations_ ? aggregations_->profile() : Json());
  if (cacheable_ && !result_.timed_out) {
    cache_key->set_versions(versions_);
    plan_.cache->keep(std::move(*cache_key), result_);
  }
  return std::move(result_);
}

void SearchRun::enter(const char* phase) {
  phase_ = phase;
  profile_.enter(phase);
}

SurveyScope SearchRun::survey_scope() const {
  const std::size_t shards = plan_.shards.size();
  // Shards that all start at once gain nothing from being ordered.
  const bool ordering_helps = request_.depth() != 0 && request_.sort.keys[0].kind == SortKey::Kind::field &&
                              shards > plan_.options.max_concurrent_shard_requests;
  const bool filtering_helps = request_.query != nullptr && shards > plan_.options.pre_filter_shard_size.value_or(128);
  const bool all_needed = request_.suggesters || (request_.aggregations && needs_every_shard(*request_.aggregations));
  return {.matches = (ordering_helps || filtering_helps) && !all_needed,
          .statistics = plan_.options.global_statistics && shards > 1};
}

void SearchRun::survey(SurveyScope scope) {
  enter(scope.statistics ? "dfs" : "can_match");
  if (!scope.is_empty()) surveys_.resize(plan_.shards.size());
  if (scope.statistics) statistics_ = std::make_shared<ScoringStatistics>();
  std::vector<std::uint32_t> places;
  for (std::uint32_t place = 0; place < plan_.shards.size(); ++place) {
    if (!failures_.contains(place)) places.push_back(place);
  }
  const auto start = [&](std::uint32_t place) { group_.survey(place, scope); };
  for_each_shard(places, start, [&](ShardReply& reply) {
    const std::uint32_t place = reply.attempt.shard;
    auto& surveyed = std::get<Surveyed>(reply.content);
    if (cacheable_) versions_[place] = std::move(surveyed.version);
    if (!surveyed.survey) return group_.release(place);
    const ShardSurvey& found = surveys_[place] = std::move(*surveyed.survey);
    if (statistics_) statistics_->add(found.statistics);
    cacheable_ = cacheable_ && !found.volatile_answer;
  });
}

std::vector<std::uint32_t> SearchRun::choose_shards() {
  std::vector<std::uint32_t> order;
  for (std::uint32_t place = 0; place < plan_.shards.size(); ++place) {
    if (!failures_.contains(place)) order.push_back(place);
  }
  if (surveys_.empty() || order.empty()) return order;
  // One shard runs in any case, so that aggregations have their empty results.
  const auto can_match = [&](std::uint32_t place) { return surveys_[place].can_match; };
  const auto idle = std::max(order.begin() + 1, std::stable_partition(order.begin(), order.end(), can_match));
  for (auto place = idle; place != order.end(); ++place, ++result_.skipped_shards) group_.release(*place);
  order.erase(idle, order.end());
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    const auto& [best_a, best_b] = std::tie(surveys_[a].best, surveys_[b].best);
    return best_a && best_b ? request_.sort.compare(0, *best_a, *best_b) < 0 : !best_a && best_b;
  });
  return order;
}

void SearchRun::query(const std::vector<std::uint32_t>& order) {
  enter("query");
  if (request_.suggesters) suggestions_.resize(plan_.shards.size());
  const Proceed proceed{.statistics = statistics_,
                        .share_bounds = plan_.options.bounds && !plan_.scroll && order.size() > 1 &&
                                        (request_.takes_bounds() || !request_.visits_all_matches()),
                        .fetch = plan_.shards.size() == 1,
                        .cacheable = cacheable_};
  const auto start = [&](std::uint32_t place) {
    profile_.shard_is_asked(place);
    group_.query(place, proceed);
  };
  for_each_shard(order, start, [&](ShardReply& reply) {
    if (auto* const queried = std::get_if<Queried>(&reply.content)) take(reply.attempt.shard, *queried);
  });
  if (plan_.weight != nullptr) plan_.weight->note(slices_);
  // Results are merged one by one as they come, whatever the size of batch that was asked for.
  if (answered_ > plan_.options.batched_reduce_size.value_or(UINT32_MAX)) result_.reduce_phases = answered_ - 1;
}

void SearchRun::take(std::uint32_t place, Queried& queried) {
  ShardResult& shard = queried.result;
  ++answered_;
  cacheable_ = cacheable_ && !shard.volatile_answer;
  if (cacheable_) versions_[place] = std::move(queried.version);
  hits_.add(shard);
  slices_ += queried.slices;
  if (!queried.fetched.hits.empty()) fetched_[place] = std::move(queried.fetched);
  if (shard.aggregations) {
    if (!aggregations_) {
      aggregations_.emplace(*request_.aggregations, request_.source.cluster_settings, request_.source.now_millis);
    }
    aggregations_->add(place, std::move(*shard.aggregations));
    // To the reducer, a shard's further parts are shards that come after all real ones.
    std::uint32_t as_shard = place;
    for (AggregationPart& part : shard.further_aggregations)
      aggregations_->add(as_shard += plan_.shards.size(), std::move(part));
  }
  if (shard.suggestions) suggestions_[place] = std::move(*shard.suggestions);
  const ShardTarget& target = plan_.shards[place];
  if (shard.profile)
    profile_.shard_ends(place, target.index->name, target.shard, std::move(*shard.profile), queried.waited,
                        queried.ran);
}

void SearchRun::reduce() {
  enter("reduce");
  hits_.finish(result_);
  if (aggregations_) {
    JsonWriter out;
    const auto ask_shards = [this](auto questions) { return ask(std::move(questions)); };
    aggregations_->finish(ask_shards, plan_.options.typed_keys, !result_.timed_out, out);
    result_.aggregations = out.take();
  }
  if (request_.suggesters && !plan_.after && answered_ != 0) {
    JsonWriter out;
    write_suggestions(*request_.suggesters, std::move(suggestions_), plan_.options.typed_keys, out);
    result_.suggestions = out.take();
  }
}

std::vector<AggregationPart> SearchRun::ask(std::vector<std::pair<std::uint32_t, AggregationQuestion>> questions) {
  // A shard answers its questions in order.
  std::multimap<std::uint32_t, std::size_t> open;
  for (auto& placed : questions) {
    const std::uint32_t shards = plan_.shards.size();
    open.emplace(placed.first % shards, open.size());
    group_.ask(placed.first % shards, {std::move(placed.second), placed.first / shards});
  }
  std::vector<AggregationPart> answers(questions.size());
  while (!open.empty()) {
    ShardReply reply = await_reply();
    answers[open.extract(open.lower_bound(reply.attempt.shard)).mapped()] =
        std::move(std::get<AggregationPart>(reply.content));
  }
  return answers;
}

void SearchRun::fetch() {
  enter("fetch");
  std::vector<std::vector<SearchResult::FetchedHit*>> by_shard(plan_.shards.size());
  for (SearchResult::FetchedHit& hit : result_.hits) by_shard[hit.hit.shard].push_back(&hit);
  const auto place_hits = [&](std::uint32_t place, Fetched& fetched) {
    const auto winners = std::exchange(by_shard[place], {});
    for (std::size_t i = 0; i < winners.size(); ++i) winners[i]->members = std::move(fetched.hits.at(i));
  };
  for (auto& [place, fetched] : fetched_) place_hits(place, fetched);

  std::size_t due = 0;
  for (std::uint32_t place = 0; place < by_shard.size(); ++place) {
    std::vector<Hit> hits;
    hits.reserve(by_shard[place].size());
    for (const SearchResult::FetchedHit* hit : by_shard[place]) hits.push_back(hit->hit);
    due += hits.empty() ? 0 : 1;
    hits.empty() ? group_.release(place) : group_.fetch(place, std::move(hits));
  }
  for (; due > 0; --due) {
    ShardReply reply = await_reply();
    place_hits(reply.attempt.shard, std::get<Fetched>(reply.content));
  }
}

void SearchRun::for_each_shard(const std::vector<std::uint32_t>& places,
                               const std::function<void(std::uint32_t)>& start,
                               const std::function<void(ShardReply&)>& take) {
  std::vector<bool> due(plan_.shards.size());
  for (const std::uint32_t place : places) {
    start(place);
    due[place] = true;
  }
  for (std::size_t left = places.size(); left > 0;) {
    ShardReply reply = group_.next_reply();
    const std::uint32_t place = reply.attempt.shard;
    auto* const error = std::get_if<Error>(&reply.content);
    // A node may also die while its shard waits for the next phase, which then starts it again.
    if (error == nullptr) {
      take(reply);
    } else if (recover(place, std::move(*error)) && due[place]) {
      start(place);
      continue;
    }
    left -= due[place] ? 1 : 0;
    due[place] = false;
  }
  check_failures();
}

bool SearchRun::recover(std::uint32_t place, Error error) {
  cacheable_ = false;
  const bool relied_on = group_.has_contributed(place);
  const ShardTarget& target = plan_.shards[place];
  ShardFailure failure{target.index->name, target.shard, group_.node_of(place), std::move(error)};
  group_.release(place);
  // Another copy would refuse a bad request too.
  const bool retry = failure.error.status >= 500 && group_.use_next_copy(place, failure.error);
  if (!retry) failures_.emplace(place, std::move(failure));
  if (!retry && !*plan_.options.allow_partial_results) {
    // The search has failed. The others are heard out, so that the error can say whether all did.
    group_.interrupt();
    return false;
  }
  if (relied_on) throw Restart();
  return retry;
}

ShardReply SearchRun::await_reply() {
  for (;;) {
    ShardReply reply = group_.next_reply();
    auto* const error = std::get_if<Error>(&reply.content);
    if (error == nullptr) return reply;
    recover(reply.attempt.shard, std::move(*error));
    check_failures();
  }
}

void SearchRun::check_failures() const {
  const bool all = !failures_.empty() && failures_.size() == plan_.shards.size();
  if (failures_.empty() || (!all && *plan_.options.allow_partial_results)) return;
  std::vector<ShardFailure> list;
  for (const auto& [place, failure] : failures_) list.push_back(failure);
  throw search_phase_error(phase_, all ? "all shards failed" : "Partial shards failure", list, list[0].error);
}

}  // namespace troupe
