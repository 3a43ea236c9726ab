#include "search/phases/shard_search.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "search/fetch/fetch.hpp"
#include "search/fetch/side_query.hpp"
#include "search/phases/restrictions.hpp"

namespace troupe {

ShardSearch::ShardSearch(SearchRequestPtr request, ShardRole role, ShardReader reader, std::string node_id)
    : request_(std::move(request)),
      role_(std::move(role)),
      shard_(std::move(reader), request_->source.cluster_settings, request_->source.now_millis) {
  shard_.node_id = std::move(node_id);
  shard_.place = role_.place;
  check_limits();
}

void ShardSearch::check_limits() const {
  const Settings& settings = shard_.index().settings;
  const std::int64_t window = settings.integer("index.max_result_window", 10'000);
  const std::int64_t asked = std::int64_t{request_->from} + request_->size;
  if (asked > window && role_.scroll) {
    throw illegal_argument(
        "Batch size is too large, size must be less than or equal to: [{}] but was [{}]. Scroll batch sizes cost as "
        "much "
        "memory as result windows so they are controlled by the [index.max_result_window] index level setting.",
        window, asked);
  }
  if (asked > window) {
    throw illegal_argument(
        "Result window is too large, from + size must be less than or equal to: [{}] but was [{}]. See the scroll api "
        "for "
        "a more efficient way to request large data sets. This limit can be set by changing the "
        "[index.max_result_window] index level setting.",
        window, asked);
  }
  for (const Rescore& rescore : request_->rescores) {
    const std::int64_t most = settings.integer("index.max_rescore_window", window);
    if (rescore.window <= most) continue;
    throw illegal_argument(
        "Rescore window [{}] is too large. It must be less than [{}]. This prevents allocating massive heaps for "
        "storing "
        "the results to be rescored. This limit can be set by changing the [index.max_rescore_window] index level "
        "setting.",
        rescore.window, most);
  }
  if (request_->slice) {
    const char* const setting = role_.scroll ? "index.max_slices_per_scroll" : "index.max_slices_per_pit";
    if (const std::int64_t most = settings.integer(setting, 1024); request_->slice->count > most) {
      throw illegal_argument(
          "The number of slices [{}] is too large. It must be less than [{}]. This limit can be set by "
          "changing the [{}] index level setting.",
          request_->slice->count, most, setting);
    }
  }
  check_fetch_limits(*request_->fetch, shard_.index());
}

void ShardSearch::weigh() {
  const SearchRequest& request = *request_;
  phase_.reset();
  rescorers_.clear();
  shard_.named_queries.clear();
  shard_.inner_hits.clear();
  shard_.clause_count = 0;
  const auto filter = request.index_filters.find(shard_.index().name);
  const bool filtered = filter != request.index_filters.end();
  shard_.shows_expansions = !filtered;

  const bool scored =
      (request.size != 0 && (request.sort.needs_scores() || request.track_scores || explains(*request.fetch))) ||
      request.min_score || (request.aggregations && needs_scores(*request.aggregations));
  const auto scope = request.source.scopes.find(shard_.index().name);
  const Scoring scoring{scope == request.source.scopes.end() ? 1 : scope->second.boost, scored};
  query_ = request.suggest_only ? none_weight()
           : request.query      ? request.query->weigh(shard_, scoring)
                                : all_weight(scoring.boost);
  std::vector<WeightPtr> limits;
  if (filtered)
    query_ = screened_weight(query_, limits.emplace_back(weigh_aside(*filter->second, shard_, Scoring::none())));
  matcher_ = query_;
  if (request.slice) {
    matcher_ = bool_weight({.must = {query_}, .filter = {limits.emplace_back(slice_weight(*request.slice, shard_))}});
  }
  shard_.restrict_to(limits.empty() ? nullptr : bool_weight({.filter = std::move(limits)}));
  if (request.min_score) matcher_ = min_score_weight(matcher_, *request.min_score);
  if (request.post_filter) post_filter_ = request.post_filter->weigh(shard_, Scoring::none());
  for (const Rescore& rescore : request.rescores) {
    rescorers_.push_back(std::make_shared<Rescorer>(rescore, rescorers_.empty() ? query_ : rescorers_.back(), shard_));
  }
  sort_.emplace(request.sort, shard_);
  phase_.emplace(QueryPhase::Parts{request, shard_, *sort_, *matcher_, post_filter_.get()}, role_.after);
}

ShardSurvey ShardSearch::survey(SurveyScope scope) {
  ShardSurvey survey;
  shard_.record_statistics(scope.statistics ? &survey.statistics : nullptr);
  weigh();
  shard_.record_statistics(nullptr);
  if (scope.matches) phase_->survey(survey);
  survey.volatile_answer = shard_.volatile_answer;
  return survey;
}

void ShardSearch::prepare(const std::shared_ptr<const ScoringStatistics>& statistics) {
  if (statistics != nullptr) shard_.use_statistics(statistics);
  if (statistics != nullptr || !phase_) weigh();
}

void ShardSearch::run() {
  const SearchRequest& request = *request_;
  // A scroll aggregates with its first page only.
  if (request.aggregations && !role_.after) {
    aggregations_.emplace(*request.aggregations, shard_, *matcher_, role_.place, role_.shard_count);
  }
  phase_->run(aggregations_ ? &*aggregations_ : nullptr);
}

ShardResult ShardSearch::finish() {
  const SearchRequest& request = *request_;
  ShardResult result = phase_->take_result();
  for (const auto& rescorer : rescorers_) rescorer->rescore(result.hits);
  if (result.hits.size() > request.depth()) result.hits.resize(request.depth());
  for (Hit& hit : result.hits) hit.shard = role_.place;

  if (aggregations_) {
    result.aggregations = aggregations_->finish();
    if (!aggregations_->expects_questions()) aggregations_.reset();
  }
  if (request.suggesters && !role_.after)
    result.suggestions = suggest_on_shard(*request.suggesters, *request.fetch, shard_);
  result.volatile_answer = shard_.volatile_answer;
  return result;
}

bool ShardSearch::fetches_cheaply() const {
  constexpr std::uint64_t small_document_bytes = 4096;
  std::uint64_t bytes = 0;
  std::uint64_t documents = 0;
  for (const SegmentView& view : shard_.snapshot().segments()) {
    bytes += view.segment->size_bytes();
    documents += view.segment->doc_count();
  }
  return bytes <= documents * small_document_bytes && shows_only_source(*request_->fetch) &&
         shard_.mapping().source().enabled() && shard_.named_queries.empty() && shard_.inner_hits.empty();
}

std::vector<std::string> ShardSearch::fetch(std::span<const Hit> hits) {
  std::vector<std::string> rendered(hits.size());
  if (hits.empty()) return rendered;
  HitFetcher fetcher(*request_->fetch, shard_, rescorers_.empty() ? *query_ : *rescorers_.back(), *sort_);
  // In the order of the documents, which is that of the files.
  std::vector<std::uint32_t> order(hits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t at) { return hits[at].doc; });
  for (const std::uint32_t at : order) {
    checkpoint();
    JsonWriter out;
    out.reserve(512);
    if (explains(*request_->fetch)) {
      out.field("_shard", fmt::format("[{}][{}]", shard_.index().name, shard_.reader().shard));
      out.field("_node", shard_.node_id);
    }
    fetcher.write(hits[at], out);
    rendered[at] = out.take();
    // It would be charged for the room that its writer has doubled to. A huge one has little, and is slow to move.
    std::string& hit = rendered[at];
    if (hit.capacity() - hit.size() > 4096 && hit.size() < JsonWriter::piece_bytes) hit.shrink_to_fit();
  }
  return rendered;
}

}  // namespace troupe
