#include <algorithm>

#include "actors/services/indices/index_creation.hpp"
#include "base/json_fields.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"
#include "http/api/indices/endpoints.hpp"
#include "http/api/stats/copy_reports.hpp"

namespace troupe {
namespace {

const IndexEntry& rollover_source(const ClusterState& state, std::string_view alias) {
  if (state.indices.contains(alias)) {
    throw illegal_argument("rollover target is a [concrete index] but one of [alias,data_stream] was expected");
  }
  if (!state.aliases.contains(alias)) throw illegal_argument("rollover target [{}] does not exist", alias);
  const IndexEntry* index = write_index_of(state, alias);
  if (index == nullptr) throw illegal_argument("rollover target [{}] does not point to a write index", alias);
  index->metadata->check_access(Access::write_metadata);
  return *index;
}

/// "logs-7" is followed by "logs-000008", and "<logs-{now/d}-7>" by "<logs-{now/d}-000008>".
std::string following_name(const IndexMetadata& index) {
  const std::string provided = index.settings.text("index.provided_name").value_or(index.name);
  const bool has_math = provided.starts_with('<');
  const std::string name = has_math ? provided.substr(0, provided.size() - 1) : provided;
  const std::size_t dash = name.rfind('-');
  const auto number = dash == std::string::npos ? std::nullopt : parse_number<std::uint64_t>(name.substr(dash + 1));
  if (!number) throw illegal_argument("index name [{}] does not match pattern '^.*-\\d+$'", index.name);
  return fmt::format("{}-{:06}{}", name.substr(0, dash), *number + 1, has_math ? ">" : "");
}

/// Whether each condition holds, by the name that the response gives it.
Json evaluate_conditions(Request& request, const Json& conditions, const IndexEntry& index) {
  Json figures = CopyReports(request, {&index, 1}, {.sections = {"docs", "store"}}).sum(&index, true);
  const std::int64_t docs = figures["docs"]["count"].as_long();
  const std::int64_t bytes = figures["store"]["size_in_bytes"].as_long();
  const std::chrono::milliseconds age(now_millis() - index.metadata->settings.integer("index.creation_date", 0));
  Json results = Json::object();
  for (const auto& [name, value] : conditions.members()) {
    Json& met = results[fmt::format("[{}: {}]", name, value.as_string())];
    if (name == "max_docs") {
      met = docs >= value.as_long();
    } else if (name == "max_size") {
      met = bytes >= parse_byte_size(value.as_string(), name);
    } else if (name == "max_age") {
      met = age >= parse_duration(value.as_string(), name);
    } else {
      throw content_error("[conditions] unknown field [{}]", name);
    }
  }
  return results;
}

/// An alias with an explicit write index stays on the old index too; any other moves.
void move_alias(ClusterState& state, const std::string& alias, const std::string& from, const std::string& to) {
  Aliases& old_aliases = state.edit(from).aliases;
  if (!state.edit(to).aliases.emplace(alias, old_aliases.at(alias)).second) {
    throw illegal_argument("Rollover alias [{}] can point to multiple indices, found duplicated alias in the new index",
                           alias);
  }
  if (old_aliases.at(alias).is_write_index == true) {
    old_aliases.at(alias).is_write_index = false;
  } else {
    old_aliases.erase(alias);
  }
}

Response roll_over(Request& request) {
  Json body = request.json();
  if (body.is_null()) body = Json::object();
  JsonFields fields(body, "rollover");
  const Json* conditions = fields.take("conditions");
  const IndexDefinition definition = IndexDefinition::take_from(fields);
  fields.finish();
  const std::string alias(request.text("alias"));
  const std::string_view wanted = request.text("wait_for_active_shards");
  const auto patience = request.duration("timeout");
  const bool dry_run = request.flag("dry_run", false);

  std::string old_name;
  std::string new_name;
  Json results = Json::object();
  bool rolled = false;
  // The conditions are read within the update, so that two requests cannot both roll one full index over.
  const ClusterStatePtr state = request.node().update([&](ClusterState& next) {
    const IndexEntry source = rollover_source(next, alias);
    old_name = source.metadata->name;
    if (conditions != nullptr) results = evaluate_conditions(request, *conditions, source);
    ClusterState after = next;
    const std::string provided =
        request.param("new_index") ? std::string(request.text("new_index")) : following_name(*source.metadata);
    const IndexMetadata& created = add_index(request.node(), after, provided, definition);
    if (!wanted.empty()) active_copies_wanted(wanted, created);
    new_name = created.name;
    move_alias(after, alias, old_name, new_name);
    const auto& met = results.members();
    rolled = !dry_run && (met.empty() || std::ranges::any_of(met, &Json::as_bool, &JsonMember::value));
    if (rolled) next = std::move(after);
  });
  const bool active =
      rolled && await_active_shards(request.node(), {&state->indices.at(new_name), 1}, wanted, patience);
  return Response::json(Json::object({{"acknowledged", rolled},
                                      {"shards_acknowledged", active},
                                      {"old_index", old_name},
                                      {"new_index", new_name},
                                      {"rolled_over", rolled},
                                      {"dry_run", dry_run},
                                      {"conditions", std::move(results)}}));
}

}  // namespace

void add_rollover_routes(Routes& routes) {
  routes.push_back({"POST",
                    {"/{alias}/_rollover", "/{alias}/_rollover/{new_index}"},
                    metadata_params + "timeout,dry_run,wait_for_active_shards",
                    roll_over});
}

}  // namespace troupe
