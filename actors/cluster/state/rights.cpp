#include "actors/cluster/state/rights.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace troupe {
namespace {

Error lacking_right(Right right, std::string_view on) {
  const Caller& caller = *this_job::caller();
  right = std::max(right, caller.least);
  return {403, "security_exception",
          fmt::format("user [{}] has no [{}] right on [{}]", caller.user, right_names[static_cast<int>(right)], on)};
}

}  // namespace

Right right_for(Access access) {
  if (access == Access::write_metadata || access == Access::delete_index) return Right::admin;
  return access == Access::write ? Right::write : Right::read;
}

bool has_right(Right right, std::string_view name) {
  const CallerPtr& caller = this_job::caller();
  return !caller || caller->may(std::max(right, caller->least), name);
}

bool has_right(Right right, const IndexMetadata& index) {
  return has_right(right, index.name) || (!index.data_stream.empty() && has_right(right, index.data_stream));
}

void require_right(Right right, std::string_view name) {
  if (!has_right(right, name)) throw lacking_right(right, name);
}

void require_right(Right right, const IndexMetadata& index, std::string_view as) {
  if (!has_right(right, index)) throw lacking_right(right, as);
}

void require_right_behind(const ClusterState& state, Right right, std::string_view name) {
  if (!this_job::caller()) return;
  if (const auto index = state.indices.find(name); index != state.indices.end())
    return require_right(right, *index->second.metadata, name);
  const auto alias = state.aliases.find(name);
  if (alias == state.aliases.end()) return require_right(right, name);
  const auto allows = [&](Right wanted) {
    return [&state, wanted](const std::string& index) { return has_right(wanted, *state.indices.at(index).metadata); };
  };
  if (std::ranges::all_of(alias->second, allows(right))) return;
  Error error = lacking_right(right, name);
  // Whoever has nothing to do with the name does not learn that it is in use.
  if (has_right(Right::read, name) || std::ranges::any_of(alias->second, allows(Right::read)))
    error.reason += ": it is an alias, which needs that right on every index behind it";
  throw std::move(error);
}

void require_right_to_alias(const ClusterState& state, std::string_view alias) {
  if (state.aliases.contains(alias)) return require_right_behind(state, Right::admin, alias);
  // Whoever has "shop-*" may call them "shop".
  for (const char separator : {'-', '_', '.'}) {
    if (has_right(Right::admin, fmt::format("{}{}*", alias, separator))) return;
  }
  require_right(Right::admin, alias);
}

void require_right_everywhere(Right right) {
  const CallerPtr& caller = this_job::caller();
  if (caller && !caller->may_everywhere(right)) throw lacking_right(right, "*");
}

}  // namespace troupe
