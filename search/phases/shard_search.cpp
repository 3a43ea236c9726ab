#include "search/phases/shard_search.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "search/fetch/fetch.hpp"
#include "search/fetch/side_query.hpp"
#include "search/phases/hit_merge.hpp"
#include "search/phases/restrictions.hpp"

namespace troupe {

/// What a helper leaves of its part of the query.
struct ShardSearch::Help {
  std::unique_ptr<ShardSearch> search;
  ShardResult result;
};

/// Hits that are being fetched.
struct ShardSearch::Page {
  std::vector<Hit> hits;
  /// Their places in the order of the documents, which is that of the files.
  std::vector<std::uint32_t> order;
  std::size_t hits_per_piece = 1;
  std::vector<std::string> rendered;
};

ShardSearch::ShardSearch(SearchRequestPtr request, ShardRole role, ShardReader reader, std::string node_id,
                         SpareCores* cores)
    : request_(std::move(request)),
      role_(std::move(role)),
      cores_(cores),
      shard_(std::move(reader), request_->source.cluster_settings, request_->source.now_millis) {
  shard_.node_id = std::move(node_id);
  shard_.place = role_.place;
  check_limits();
}

ShardSearch::~ShardSearch() = default;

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
  const auto start = std::chrono::steady_clock::now();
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
  setup_ = std::chrono::steady_clock::now() - start;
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
  if (statistics != nullptr) shard_.use_statistics(statistics_ = statistics);
  if (statistics != nullptr || !phase_) weigh();
}

std::function<std::unique_ptr<ShardSearch>()> ShardSearch::twin_maker() const {
  return [request = request_, role = role_, reader = shard_.reader(), node = shard_.node_id, statistics = statistics_] {
    auto twin = std::make_unique<ShardSearch>(request, role, reader, node);
    twin->prepare(statistics);
    return twin;
  };
}

std::uint32_t ShardSearch::most_parts() const {
  const SearchRequest& request = *request_;
  if (cores_ == nullptr || request.suggest_only || request.terminate_after != 0 || request.profile) return 1;
  return request.aggregations && !role_.after ? role_.aggregating_parts : Crew::most_members;
}

void ShardSearch::form_crew() {
  const auto division = std::make_shared<ShardDivision>(shard_.snapshot());
  crew_.emplace(*cores_, division->piece_count(), most_parts(), setup_, [this, division](const Crew::Member& member) {
    return [help = help_.emplace_back(std::make_shared<Help>()), make_twin = twin_maker(), division, member] {
      ShardSearch& twin = *(help->search = make_twin());
      twin.part_.emplace(*twin.request_, division, member);
      twin.run_part();
      help->result = twin.finish_part();
    };
  });
  part_.emplace(*request_, division, crew_->leader());
}

void ShardSearch::run() {
  if (most_parts() > 1) form_crew();
  run_part();
  if (crew_) crew_->close();
}

void ShardSearch::run_part() {
  const SearchRequest& request = *request_;
  // A scroll aggregates with its first page only.
  if (request.aggregations && !role_.after) {
    aggregations_.emplace(*request.aggregations, shard_, *matcher_, role_.place,
                          role_.shard_count * role_.aggregating_parts);
  }
  phase_->run(aggregations_ ? &*aggregations_ : nullptr, part_ ? &*part_ : nullptr);
}

ShardResult ShardSearch::finish_part() {
  ShardResult result = phase_->take_result();
  if (aggregations_) {
    result.aggregations = aggregations_->finish();
    if (!aggregations_->expects_questions()) aggregations_.reset();
  }
  return result;
}

void ShardSearch::add_other_parts(ShardResult& result) {
  const std::vector<std::uint32_t> helpers = crew_->await();
  const std::vector<std::shared_ptr<Help>> all = std::exchange(help_, {});
  if (helpers.empty()) return;
  HitMerge merge(*request_, request_->collected_depth());
  merge.add(result);
  for (const std::uint32_t number : helpers) {
    Help& help = *help_.emplace_back(all[number - 1]);
    merge.add(help.result);
    if (help.result.aggregations) result.further_aggregations.push_back(std::move(*help.result.aggregations));
    shard_.volatile_answer |= help.search->shard_.volatile_answer;
  }
  merge.finish(result);
}

ShardResult ShardSearch::finish() {
  const SearchRequest& request = *request_;
  ShardResult result = finish_part();
  if (crew_) add_other_parts(result);
  for (const auto& rescorer : rescorers_) rescorer->rescore(result.hits);
  if (result.hits.size() > request.depth()) result.hits.resize(request.depth());
  for (Hit& hit : result.hits) hit.shard = role_.place;

  if (request.suggesters && !role_.after)
    result.suggestions = suggest_on_shard(*request.suggesters, *request.fetch, shard_);
  result.volatile_answer = shard_.volatile_answer;
  return result;
}

AggregationPart ShardSearch::answer(const AggregationQuestion& question, std::uint32_t part) {
  return (part == 0 ? *this : *help_.at(part - 1)->search).aggregations_->answer(question);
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

std::vector<std::string> ShardSearch::fetch(std::vector<Hit> hits) {
  if (hits.empty()) return {};
  constexpr std::size_t least_shared_hits = 8;
  constexpr std::size_t most_pieces = 64;
  const std::size_t count = hits.size();
  const auto page =
      std::make_shared<Page>(Page{std::move(hits), std::vector<std::uint32_t>(count),
                                  (count + most_pieces - 1) / most_pieces, std::vector<std::string>(count)});
  std::iota(page->order.begin(), page->order.end(), 0);
  std::ranges::sort(page->order, {}, [&](std::uint32_t at) { return page->hits[at].doc; });
  // To explain a rescored hit takes what this search's rescorers have kept.
  if (cores_ == nullptr || count < least_shared_hits || (explains(*request_->fetch) && !rescorers_.empty())) {
    fetch_pieces(*page, nullptr);
    return std::move(page->rendered);
  }
  const std::size_t pieces = (count + page->hits_per_piece - 1) / page->hits_per_piece;
  Crew crew(*cores_, pieces, Crew::most_members, setup_, [&](const Crew::Member& member) {
    return [page, make_twin = twin_maker(), own = member, twin = std::make_shared<Help>()]() mutable {
      (twin->search = make_twin())->fetch_pieces(*page, &own);
    };
  });
  Crew::Member leader = crew.leader();
  fetch_pieces(*page, &leader);
  crew.close();
  crew.await();
  return std::move(page->rendered);
}

void ShardSearch::fetch_pieces(Page& page, Crew::Member* member) {
  HitFetcher fetcher(*request_->fetch, shard_, rescorers_.empty() ? *query_ : *rescorers_.back(), *sort_);
  // Grows to what most hits take, so that few are copied as they are written.
  std::size_t room = 512;
  for (std::size_t next = 0; next < page.hits.size(); ++next) {
    const std::size_t piece = next / page.hits_per_piece;
    if (member != nullptr && !member->take(piece) && !member->may_take(piece)) continue;
    const std::uint32_t at = page.order[next];
    JsonWriter out;
    out.reserve(room);
    if (explains(*request_->fetch)) {
      out.field("_shard", fmt::format("[{}][{}]", shard_.index().name, shard_.reader().shard));
      out.field("_node", shard_.node_id);
    }
    fetcher.write(page.hits[at], out);
    // It would be charged for the room that its writer has doubled to. A huge one has little, and is slow to move.
    std::string& hit = page.rendered[at] = out.take();
    if (hit.capacity() - hit.size() > 4096 && hit.size() < JsonWriter::piece_bytes) hit.shrink_to_fit();
    room = std::clamp<std::size_t>(hit.size(), room, 2048);
  }
}

}  // namespace troupe
