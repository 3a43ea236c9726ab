#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "actors/net/conversation.hpp"
#include "actors/runtime/message.hpp"
#include "actors/shards/readers/shard_address.hpp"
#include "base/memory_account.hpp"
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
  /// The answer may be cached, so the shard's version is wanted.
  bool cacheable = false;
  TROUPE_FIELDS(statistics, limits, share_bounds, fetch, interrupted, cacheable)
};

struct StartQuery {
  SearchRequestPtr request;
  Attempt attempt;
  ShardRole role;
  /// Without it, the query actor sends a survey and waits.
  std::optional<Proceed> proceed;
  SurveyScope survey;
  MemoryAccountPtr account;
};

struct QueryStarted {
  Attempt attempt;
};

struct QueryProgress {
  Attempt attempt;
  Findings findings;
  /// How many slices this tells of. It stays in its process.
  std::uint32_t slices = 0;
  TROUPE_FIELDS(attempt, findings)
};

struct AskPart {
  AggregationQuestion question;
  /// See `ShardSearch::answer`. It stays in its process.
  std::uint32_t part = 0;
  TROUPE_FIELDS(question)
};

struct HelpEnded {
  std::size_t helper = 0;
  std::optional<Error> error;
};

struct FetchHits {
  std::vector<Hit> hits;
  TROUPE_FIELDS(hits)
};

/// For the request cache.
struct ShardVersion {
  /// Differs whenever the shard's documents or metadata do.
  std::string text;
  /// Where the cache counts its hits. It stays in its process.
  std::shared_ptr<SearchCounters> counters;
  TROUPE_FIELDS(text)
};

struct Surveyed {
  ShardVersion version;
  /// None if the scope was empty. No query actor waits then.
  std::optional<ShardSurvey> survey;
  TROUPE_FIELDS(version, survey)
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
  /// The hits from the request's `from` on, if they were fetched with the query.
  Fetched fetched;
  /// Whether the query actor waits for more, or quits.
  bool stays = false;
  /// With `Proceed::cacheable`.
  ShardVersion version;
  /// How many slices the query took.
  std::uint32_t slices = 0;
  /// With `profile`: how long the query waited for others on its node, and how long it then ran.
  std::chrono::nanoseconds waited{};
  std::chrono::nanoseconds ran{};
  /// See `ShardSearch`. It stays in its process.
  bool fetches_cheaply = false;
  TROUPE_FIELDS(result, findings, fetched, stays, version, slices, waited, ran)
};

/// The query was not run: the limits left the shard nothing to add.
struct Spared {
  TROUPE_FIELDS()
};

struct ShardReply {
  /// Whether the shard's actor has quit.
  bool is_last() const {
    if (const auto* queried = std::get_if<Queried>(&content)) return !queried->stays;
    if (const auto* surveyed = std::get_if<Surveyed>(&content)) return !surveyed->survey;
    return !std::holds_alternative<AggregationPart>(content);
  }

  Attempt attempt;
  std::variant<Error, Surveyed, Queried, Spared, AggregationPart, Fetched> content;
  TROUPE_FIELDS(attempt, content)
};

struct OpenContext {
  /// Otherwise it is a point in time.
  bool scroll = false;
  ShardAddress address;
  /// The id of the scroll or the point in time.
  std::string session;
  /// Set where it comes in from another node, and not sent: the context ends with this actor, as its node stops.
  caf::strong_actor_ptr port;
  TROUPE_FIELDS(scroll, address, session)
};

struct RunSearch {};

TROUPE_WIRE_MESSAGE(OpenContext)

}  // namespace troupe

TROUPE_LOCAL_MESSAGE(troupe::Proceed)
TROUPE_LOCAL_MESSAGE(troupe::StartQuery)
TROUPE_LOCAL_MESSAGE(troupe::QueryStarted)
TROUPE_LOCAL_MESSAGE(troupe::QueryProgress)
TROUPE_LOCAL_MESSAGE(troupe::Limits)
TROUPE_LOCAL_MESSAGE(troupe::AskPart)
TROUPE_LOCAL_MESSAGE(troupe::HelpEnded)
TROUPE_LOCAL_MESSAGE(troupe::FetchHits)
TROUPE_LOCAL_MESSAGE(troupe::ShardReply)
TROUPE_LOCAL_MESSAGE(troupe::Remark)
TROUPE_LOCAL_MESSAGE(troupe::RunSearch)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::SearchResult>)
