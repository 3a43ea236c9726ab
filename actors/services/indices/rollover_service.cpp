#include "actors/services/indices/rollover_service.hpp"

#include <algorithm>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/rights.hpp"
#include "actors/services/indices/index_creation.hpp"
#include "actors/services/indices/word_list_folder.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

const IndexEntry& rollover_source(const ClusterState& state, std::string_view alias) {
  require_right_behind(state, Right::admin, alias);
  if (state.indices.contains(alias)) {
    throw illegal_argument("rollover target is a [concrete index] but one of [alias,data_stream] was expected");
  }
  if (!state.has_name(alias)) throw illegal_argument("rollover target [{}] does not exist", alias);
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

void refuse_for_stream(const Rollover& rollover) {
  if (rollover.new_index) throw illegal_argument("new index name may not be specified when rolling over a data stream");
  if (rollover.definition.to_json(true).members().empty()) return;
  throw illegal_argument("aliases, mappings, and index settings may not be specified when rolling over a data stream");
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

}  // namespace

std::vector<bool> RolloverService::evaluate(std::span<const RolloverCondition> conditions,
                                            const IndexEntry& index) const {
  if (conditions.empty()) return {};
  const ShardFigures::Volume stored =
      stats_.copies({&index, 1}, {.sections = {"docs", "store"}}).sum(index, true).stored;
  // By kind.
  const std::int64_t reached[] = {static_cast<std::int64_t>(stored.docs), static_cast<std::int64_t>(stored.bytes),
                                  now_millis() - index.metadata->settings.integer("index.creation_date", 0)};
  std::vector<bool> met;
  for (const auto& [kind, threshold] : conditions) met.push_back(reached[static_cast<std::size_t>(kind)] >= threshold);
  return met;
}

std::string RolloverService::apply(ClusterState& state, const Rollover& rollover) const {
  const IndexMetadataPtr old = rollover_source(state, rollover.alias).metadata;
  const WordListFolder word_lists(cluster_.self());
  const bool is_stream = state.data_streams.contains(rollover.alias);
  if (is_stream) refuse_for_stream(rollover);
  const IndexMetadata& created =
      is_stream ? add_backing_index(searches_, word_lists, state, rollover.alias)
                : add_index(searches_, word_lists, state,
                            rollover.new_index ? *rollover.new_index : following_name(*old), rollover.definition);
  rollover.wanted.check(created);
  std::string name = created.name;
  if (!is_stream) move_alias(state, rollover.alias, old->name, name);
  state.edit(old->name).rolled_over_millis = now_millis();
  return name;
}

RolloverResult RolloverService::roll_over(const Rollover& rollover) {
  RolloverResult result;
  // The conditions are read within the update, so that two requests cannot both roll one full index over.
  const ClusterStatePtr state = cluster_.update([&](ClusterState& next) {
    const IndexEntry source = rollover_source(next, rollover.alias);
    result.old_index = source.metadata->name;
    result.met = evaluate(rollover.conditions, source);

    ClusterState after = next;
    result.new_index = apply(after, rollover);

    result.rolled_over =
        !rollover.dry_run && (result.met.empty() || std::count(result.met.begin(), result.met.end(), true) > 0);
    if (result.rolled_over) next = std::move(after);
  });
  result.active =
      result.rolled_over && indices_.await_active({&state->indices.at(result.new_index), 1}, rollover.wanted);
  return result;
}

}  // namespace troupe
