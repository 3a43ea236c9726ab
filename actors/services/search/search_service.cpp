#include "actors/services/search/search_service.hpp"

#include <algorithm>
#include <set>

#include "actors/net/peers.hpp"
#include "actors/runtime/job_actor.hpp"
#include "actors/runtime/machine.hpp"
#include "actors/services/search/group_hits.hpp"
#include "actors/services/search/lookups.hpp"
#include "actors/services/search/procedures.hpp"
#include "actors/services/search/reader_sessions.hpp"
#include "actors/services/search/request_cache.hpp"
#include "actors/services/search/search_plan.hpp"
#include "actors/services/search/slow_log.hpp"
#include "actors/shards/shard_orders.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

constexpr std::size_t request_cache_bytes = std::size_t{32} << 20;
constexpr std::size_t turns_per_core = 16;
constexpr std::chrono::milliseconds longest_turn{500};

/// The first pattern that names an index gives its boost.
void add_index_boosts(const Json& boosts, const ClusterState& state, const IndicesOptions& options,
                      ChosenShards& chosen) {
  std::set<std::string> boosted;
  for (const Json& item : boosts.is_array() ? std::span(boosts.items()) : std::span(&boosts, 1)) {
    for (const auto& [pattern, boost] : item.members()) {
      if (!(boost.as_float() >= 0)) throw illegal_argument("[indices_boost] of [{}] must not be negative", pattern);
      for (const IndexTarget& target : resolve_indices(state, pattern, options)) {
        const std::string& name = target.index.metadata->name;
        if (boosted.insert(name).second) chosen.scopes[name].boost = boost.as_float();
      }
    }
  }
}

std::vector<std::string> mixed_sort_fields(const Sort& sort, const std::vector<ShardTarget>& shards) {
  std::vector<std::string> mixed;
  for (const SortKey& key : sort.keys) {
    std::set<std::string_view> types;
    for (std::size_t i = 0; key.kind == SortKey::Kind::field && i < shards.size(); ++i) {
      if (const FieldType* field = shards[i].index->mapping->field(key.field)) types.insert(field->type_name());
    }
    if (types.size() > 1) mixed.push_back(key.field);
  }
  return mixed;
}

/// See `AggregationOptions::real_fields`.
std::vector<std::string> real_key_fields(const SearchRequest& request, const std::vector<ShardTarget>& shards) {
  std::vector<std::string> fields;
  if (request.aggregations == nullptr) return fields;
  for (const std::string& name : key_fields(*request.aggregations)) {
    bool fractions = false;
    bool integers = false;
    for (const ShardTarget& shard : shards) {
      if (const FieldType* field = shard.index->mapping->field(name))
        (holds_fractions(field->encoding()) ? fractions : integers) = true;
    }
    if (fractions && integers) fields.push_back(name);
  }
  return fields;
}

QueriedIndices queried_indices(const ChosenShards& shards) {
  QueriedIndices indices;
  for (const ShardTarget& target : shards.targets) {
    const auto scope = shards.scopes.find(target.index->name);
    indices.try_emplace(target.index->name, scope == shards.scopes.end() ? Json() : scope->second.filter);
  }
  return indices;
}

void check_context(const SearchRequest& request, const Search& search, bool point_in_time) {
  const auto refuse = [](bool problem, std::string_view reason) {
    if (problem) throw validation_error(reason);
  };
  const auto by_shard_doc = [](const SortKey& key) { return key.kind == SortKey::Kind::shard_doc; };
  refuse(!point_in_time && std::ranges::any_of(request.sort.keys, by_shard_doc),
         "_shard_doc is only supported with point-in-time (PIT). Add a PIT or remove _shard_doc");
  refuse(request.slice && !point_in_time && !search.scroll,
         "`slice` cannot be used outside of a scroll context or PIT context");
  if (!search.scroll) return;
  refuse(point_in_time, "using [point in time] is not allowed in a scroll context");
  refuse(request.count_up_to != SearchRequest::count_everything,
         "disabling [track_total_hits] is not allowed in a scroll context");
  refuse(request.from != 0, "using [from] is not allowed in a scroll context");
  refuse(request.size == 0, "[size] cannot be [0] in a scroll context");
  refuse(!request.rescores.empty(), "using [rescore] is not allowed in a scroll context");
  refuse(search.options.request_cache == true, "[request_cache] cannot be used in a scroll context");
  refuse(!request.search_after.is_null(), "`search_after` cannot be used in a scroll context");
  refuse(request.collapse.has_value(), "cannot use `collapse` in a scroll context");
}

bool worth_caching(const SearchPlan& plan) {
  if (plan.scroll || plan.request->profile || plan.shards.empty()) return false;
  const auto enabled = [](const ShardTarget& target) {
    return target.index->settings.flag("index.requests.cache.enable", true);
  };
  return plan.options.request_cache ? *plan.options.request_cache
                                    : plan.request->size == 0 && std::ranges::all_of(plan.shards, enabled);
}

bool is_local(const ShardTarget& target) { return !target.copies.empty() && !target.copies[0].is_remote; }

void forget_sources(std::vector<ShardTarget>& targets) {
  for (ShardTarget& target : targets) {
    for (ShardTarget::Copy& copy : target.copies) copy.source = nullptr;
  }
}

/// Each part fills tables of its own, which pays only where the shards are too few for the cores.
std::uint32_t aggregating_parts(const SearchPlan& plan, std::size_t loops) {
  constexpr std::size_t most = 4;
  if (!plan.request->aggregates_in_parts || plan.shards.empty() || !std::ranges::all_of(plan.shards, is_local))
    return 1;
  return std::clamp<std::size_t>(loops / plan.shards.size(), 1, most);
}

}  // namespace

SearchService::SearchService(Runtime& runtime, const ClusterView& cluster, Peers& peers, const ShardReads& reads,
                             const ShardOrders& orders)
    : runtime_(runtime),
      cluster_(cluster),
      peers_(peers),
      reads_(reads),
      orders_(orders),
      cache_(std::make_unique<RequestCache>(std::min(request_cache_bytes, usable_memory_bytes() / 50))),
      sessions_(std::make_shared<ReaderSessions>(runtime, cluster, peers, reads)),
      queue_(std::make_shared<SearchQueue>(turns_per_core * runtime.loop_count(), longest_turn)) {
  serve_sessions(peers);
  peers.serve(procedures::clear_cache, [this](const std::vector<std::string>& uuids) {
    for (const std::string& uuid : uuids) cache_->clear(uuid);
    return Done();
  });
}

SearchService::~SearchService() = default;

std::size_t SearchService::most_running() const {
  constexpr std::size_t per_core = 128;
  const std::int64_t most = cluster_.state()->settings.integer("search.max_running_requests", -1);
  return most < 0 ? per_core * runtime_.loop_count() : static_cast<std::size_t>(most);
}

SearchQueue::Place SearchService::admit() { return {*queue_, most_running()}; }

WorkFigures SearchService::queue_figures() const {
  WorkFigures figures = queue_->figures();
  figures.limit = static_cast<std::int64_t>(most_running());
  return figures;
}

SearchRequestPtr SearchService::parse(const ClusterStatePtr& state, Json body, const ChosenShards& shards,
                                      const SearchOptions& options) {
  NodeLookups lookups(*this, state, [&] { return queried_indices(shards); });
  auto request = SearchRequest::parse({std::move(body),
                                       shards.scopes,
                                       now_millis(),
                                       state->settings,
                                       {},
                                       {},
                                       options.total_as_number,
                                       options.internal},
                                      &lookups);
  std::vector<std::string> mixed = mixed_sort_fields(request->sort, shards.targets);
  std::vector<std::string> real = real_key_fields(*request, shards.targets);
  if (mixed.empty() && real.empty()) return request;
  SearchSource source = request->source;
  source.mixed_fields = std::move(mixed);
  source.real_fields = std::move(real);
  return SearchRequest::parse(std::move(source), nullptr);
}

SearchResult SearchService::run(SearchPlan plan) {
  const Settings& settings = plan.request->source.cluster_settings;
  SearchOptions& options = plan.options;
  if (!options.allow_partial_results)
    options.allow_partial_results = settings.flag("search.default_allow_partial_results", false);
  if (!options.phase_took) options.phase_took = settings.flag("search.phase_took_enabled", false);
  if (!options.cancel_after)
    options.cancel_after = settings.duration("search.cancel_after_time_interval", std::chrono::seconds(-1));
  if (options.cancel_after->count() < 0) options.cancel_after.reset();
  plan.routes = &reads_;
  plan.account = Spending::account() ? Spending::account() : this_job::open_account();
  plan.weight = &weight_;
  if (weight_.is_light(*plan.request)) gather_on_few_nodes(plan.shards);
  plan.aggregating_parts = aggregating_parts(plan, runtime_.loop_count());
  if (worth_caching(plan)) plan.cache = cache_.get();
  const bool no_shards = plan.shards.empty();
  SearchResult result = ask<SearchResult>(spawn_coordinator(runtime_.system(), std::move(plan)), RunSearch{});
  if (no_shards) result.max_score = 0;
  return result;
}

/// The cursor only moves once the page is whole, so a page that fails or is abandoned comes again.
SearchResult SearchService::next_page(ReaderSession& scroll) {
  ReaderSession::Cursor& cursor = scroll.cursor;
  SearchResult page = run({cursor.request, scroll.shards.targets, cursor.options, true, cursor.after});
  if (page.timed_out)
    throw Error(504, "search_timeout_exception", "a page of the scroll timed out; it would have left hits out");
  Spending::commit();
  if (!cursor.after) std::tie(cursor.total, cursor.max_score) = std::tie(*page.total, page.max_score);
  std::tie(page.total, page.max_score) = std::tie(cursor.total, cursor.max_score);
  if (!page.hits.empty()) cursor.after = page.hits.back().hit;
  page.scroll_id = scroll.id;
  return page;
}

SearchResult SearchService::search(Search search) {
  const auto start = std::chrono::steady_clock::now();
  const ClusterStatePtr state = cluster_.state();
  std::unique_ptr<ReaderSessions::Lease> point_in_time;
  if (const Json given = search.body.take("pit"); !given.is_null()) {
    if (!search.shards.indices.empty()) throw validation_error("[indices] cannot be used with point in time");
    if (!search.shards.routing.empty()) throw validation_error("[routing] cannot be used with point in time");
    if (!search.shards.preference.empty()) throw validation_error("[preference] cannot be used with point in time");
    if (const IndicesOptions& options = search.shards.options; options.ignore_unavailable ||
                                                               !options.allow_no_indices || !options.expand_open ||
                                                               options.expand_closed || options.expand_hidden) {
      throw validation_error("[indicesOptions] cannot be used with point in time");
    }
    JsonFields fields(given, "pit");
    const std::string id = fields.require("id").as_string();
    const auto keep_alive = fields.take_string("keep_alive");
    fields.finish();
    if (const std::string owner = other_owner(id); !owner.empty() && !search.scroll) {
      search.body["pit"] = given;
      return peers_.call(procedures::search_session, owner, {std::move(search.body), search.options});
    }
    point_in_time =
        sessions_->use(false, id, keep_alive ? std::optional(parse_duration(*keep_alive, "keep_alive")) : std::nullopt);
  }
  ChosenShards shards = point_in_time ? point_in_time->session.shards : choose_shards(reads_, *state, search.shards);
  // For several shards, a second loop is awake by the time that the request is parsed.
  std::optional<Runtime::Standby> standby;
  if (std::ranges::all_of(shards.targets, is_local)) standby.emplace(runtime_, shards.targets.size() > 1);
  if (const Json boosts = search.body.take("indices_boost"); !boosts.is_null()) {
    add_index_boosts(boosts, *state, search.shards.options, shards);
  }
  if (search.scroll && search.body.is_object() && !search.body.find("track_total_hits"))
    search.body["track_total_hits"] = true;
  const SearchRequestPtr request = parse(state, std::move(search.body), shards, search.options);
  check_context(*request, search, point_in_time != nullptr);
  // The search must not be older than the documents that it has looked up.
  if (!request->source.lookups.empty()) forget_sources(shards.targets);

  SearchResult result;
  if (search.scroll) {
    const auto lease = sessions_->open(true, shards, *search.scroll);
    lease->session.cursor = {request, search.options, Spending::account()};
    result = next_page(lease->session);
    lease->session.cursor.options.phase_took = false;  // As in OpenSearch, only the first page tells.
    lease->keep();
  } else {
    result = run({request, shards.targets, search.options});
    const auto search_group = [&](Json body) {
      return run({parse(state, std::move(body), shards, search.options), shards.targets, search.options});
    };
    const auto expansion = result.phase_times ? std::chrono::steady_clock::now() : start;
    add_group_hits(*request, search_group, result);
    if (result.phase_times)
      result.phase_times->expand = (std::chrono::steady_clock::now() - expansion) / std::chrono::milliseconds(1);
  }
  log_if_slow(*request, shards.targets, std::chrono::steady_clock::now() - start);
  if (point_in_time) result.pit_id = point_in_time->session.id;
  result.took_millis = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  return result;
}

SearchResult SearchService::scroll(const std::string& id, std::optional<std::chrono::nanoseconds> keep_alive) {
  if (const std::string owner = other_owner(id); !owner.empty()) {
    Spending::commit();  // The cursor will have moved by the time that the page is here.
    return peers_.call(procedures::scroll_session, owner, {true, id, keep_alive});
  }
  const auto start = std::chrono::steady_clock::now();
  const auto lease = sessions_->use(true, id, keep_alive);
  SearchResult page = next_page(lease->session);
  lease->keep();
  page.took_millis = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  return page;
}

PointInTime SearchService::open_point_in_time(const ShardChoice& shards, std::chrono::nanoseconds keep_alive) {
  const auto lease = sessions_->open(false, choose_shards(reads_, *cluster_.state(), shards), keep_alive);
  const ReaderSession& session = lease->session;
  for (const ShardTarget& target : session.shards.targets) {
    if (!target.copies.empty()) continue;
    throw no_shard_available("no copy of shard [{}][{}] is available", target.index->name, target.shard);
  }
  lease->keep();
  return {session.id, session.creation_millis, keep_alive, static_cast<std::uint32_t>(session.shards.targets.size())};
}

std::unique_ptr<ParseContext> SearchService::parse_context(std::optional<QueriedIndices> indices) {
  std::function<QueriedIndices()> queried;
  if (indices) queried = [indices = std::move(*indices)] { return indices; };
  return std::make_unique<NodeLookups>(*this, cluster_.state(), std::move(queried));
}

std::optional<StoredDocument> SearchService::get_through(const DocumentTarget& target, const Json& filter,
                                                         const std::string& id, const GetOptions& options) {
  std::optional<StoredDocument> document = reads_.get(target, id, options);
  if (!document || filter.is_null()) return document;
  // Only a search can tell whether the filter lets the document through, so it must see this write.
  const std::optional<StoredDocument> searchable = reads_.get(target, id, {options.preference, false});
  if (!searchable || searchable->stamp != document->stamp) orders_.refresh_or_throw({&target.index, 1});
  const Json both = Json::array({filter, Json::object({{"term", Json::object({{"_id", id}})}})});
  const SearchResult found = search(
      {.shards = {.indices = target.index.metadata->name,
                  .routing = target.routing.empty() ? id : target.routing,
                  .preference = options.preference},
       .body = Json::object({{"query", Json::object({{"bool", Json::object({{"filter", both}})}})}, {"size", 0}}),
       .options = {.allow_partial_results = false, .request_cache = false}});
  return found.total->value != 0 ? document : std::nullopt;
}

std::vector<std::string> SearchService::preferred_copies(const IndexEntry& index, std::uint32_t shard,
                                                         const std::string& preference) const {
  return reads_.choose_copies(index, shard, preference);
}

void SearchService::clear_caches(std::span<const IndexEntry> indices) const {
  std::vector<std::string> uuids;
  uuids.reserve(indices.size());
  for (const IndexEntry& index : indices) uuids.push_back(index.metadata->uuid);
  peers_.call_each(procedures::clear_cache, cluster_.select_nodes(), uuids);
}

void SearchService::conclude(const ClusterState& before, const ClusterState& after) {
  for (const auto& [name, index] : before.indices) {
    const IndexEntry* now = after.same_index(*index.metadata);
    if (index.metadata->closed || (now != nullptr && !now->metadata->closed)) continue;
    const std::string& uuid = index.metadata->uuid;
    cache_->clear(uuid);
    sessions_->close_if([&](const ReaderSession& session) {
      return std::ranges::any_of(session.shards.targets,
                                 [&](const ShardTarget& target) { return target.index->uuid == uuid; });
    });
  }
}

void SearchService::stop() { sessions_->stop(); }

SearchService::Statistics SearchService::statistics() const {
  return {sessions_->list(true).size(), sessions_->list(false).size(), cache_->size_bytes()};
}

}  // namespace troupe
