#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "actors/runtime/message.hpp"
#include "actors/shards/readers/shard_address.hpp"
#include "search/phases/search_request.hpp"
#include "search/phases/search_result.hpp"
#include "search/phases/shard_results.hpp"

namespace troupe {

struct SearchCounters;

/// Which shard of a search, and which try at it. What an earlier try says is ignored.
struct Attempt {
  std::uint32_t shard = 0;
  std::uint32_t number = 0;
  TROUPE_FIELDS(shard, number)
};

/// What a query actor needs to run the query.
struct Proceed {
  /// All shards' statistics, for `dfs_query_then_fetch`.
  std::shared_ptr<ScoringStatistics> statistics;
  /// What the shards that started earlier have found.
  Limits limits;
  /// Whether to report progress and heed limits.
  bool share_bounds = false;
  /// For the only shard of a search: fetch the page too.
  bool fetch = false;
  /// The search's time is up already.
  bool interrupted = false;
  TROUPE_FIELDS(statistics, limits, share_bounds, fetch, interrupted)
};

struct StartQuery {
  /// Crosses to another process as its source, and is parsed again there.
  SearchRequestPtr request;
  Attempt attempt;
  ShardRole role;
  /// Without it, the query actor sends a survey and waits.
  std::optional<Proceed> proceed;
  SurveyScope survey;
  /// Only where it goes to another node's reader port.
  ShardAddress address;
  TROUPE_FIELDS(request, attempt, role, proceed, survey, address)
};

struct QueryStarted {
  Attempt attempt;
  TROUPE_FIELDS(attempt)
};

struct QueryProgress {
  Attempt attempt;
  Findings findings;
  TROUPE_FIELDS(attempt, findings)
};

struct FetchHits {
  std::vector<Hit> hits;
  TROUPE_FIELDS(hits)
};

struct Surveyed {
  ShardSurvey survey;
  /// Where the request cache counts its hits. It stays in its process.
  std::shared_ptr<SearchCounters> counters;
  TROUPE_FIELDS(survey)
};

struct Fetched {
  /// The members of each hit's JSON object.
  std::vector<std::string> hits;
  TROUPE_FIELDS(hits)
};

struct Queried {
  ShardResult result;
  /// What was found after the last `QueryProgress`.
  Findings findings;
  /// With `Proceed::fetch`, the hits from the request's `from` on.
  Fetched fetched;
  /// Whether the query actor waits for more, or quits.
  bool stays = false;
  TROUPE_FIELDS(result, findings, fetched, stays)
};

struct ShardReply {
  Attempt attempt;
  std::variant<Error, Surveyed, Queried, AggregationPart, Fetched> content;
  TROUPE_FIELDS(attempt, content)
};

struct OpenContext {
  /// Otherwise it is a point in time.
  bool scroll = false;
  ShardAddress address;
  TROUPE_FIELDS(scroll, address)
};

struct RunSearch {};

TROUPE_WIRE_MESSAGE(Proceed)
TROUPE_WIRE_MESSAGE(StartQuery)
TROUPE_WIRE_MESSAGE(QueryStarted)
TROUPE_WIRE_MESSAGE(QueryProgress)
TROUPE_WIRE_MESSAGE(Limits)
TROUPE_WIRE_MESSAGE(AggregationQuestion)
TROUPE_WIRE_MESSAGE(FetchHits)
TROUPE_WIRE_MESSAGE(ShardReply)
TROUPE_WIRE_MESSAGE(OpenContext)

}  // namespace troupe

TROUPE_LOCAL_MESSAGE(troupe::RunSearch)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::SearchResult>)
