#include "actors/cluster/state/index_resolver.hpp"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <set>

#include "actors/cluster/state/rights.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"
#include "index/shard/routing.hpp"

namespace troupe {
namespace {

Error not_for_streams(std::string_view name, std::string_view advice) {
  Error error = index_not_found(name);
  error.reason += fmt::format(": it is a data stream; {}", advice);
  return error;
}

/// Gathers the indices of an expression, one name at a time.
class Resolution {
 public:
  Resolution(const ClusterState& state, const IndicesOptions& options) : state_(state), options_(options) {}

  void add(std::string_view given) {
    pacer_.tick(8);
    const std::string resolved = resolve_date_math_name(given, now_);
    std::string_view name = resolved;
    if (name == "_all") name = "*";
    if (name.starts_with('_')) throw invalid_index_name(name, "must not start with '_'.");
    if (wildcard_seen_ && name.starts_with('-')) return subtract(resolve_date_math_name(name.substr(1), now_));
    if (is_glob(name)) return expand(name, false);
    require_right_behind(state_, right_for(options_.access), name);

    if (!exists(name)) return;
    if (const auto index = state_.indices.find(name); index != state_.indices.end()) {
      reach(index->first, {});
    } else if (const auto stream = state_.data_streams.find(name); stream != state_.data_streams.end()) {
      for (const std::string& backing : stream->second) reach(backing, {});
    } else {
      named_aliases_.insert(state_.aliases.find(name)->first);
    }
  }

  std::vector<IndexTarget> finish() {
    for (const std::string_view alias : named_aliases_) {
      for (const std::string& index : state_.aliases.find(alias)->second) reach(index, alias);
    }
    std::vector<IndexTarget> targets;
    for (const auto& [name, ways] : reached_) {
      checkpoint();
      if (excluded_.contains(name)) continue;
      const IndexEntry& index = state_.indices.find(name)->second;
      if (index.metadata->closed && options_.forbid_closed) {
        if (options_.ignore_unavailable) continue;
        throw index_closed(*index.metadata);
      }
      index.metadata->check_access(options_.access);
      targets.push_back(target(index, ways));
    }
    return targets;
  }

 private:
  /// The aliases through which an index is reached; the empty name stands for its own.
  using Ways = std::set<std::string_view>;

  void reach(std::string_view index, std::string_view alias) {
    pacer_.tick(4);
    reached_[index].insert(alias);
    excluded_.erase(index);
  }

  /// Whether the name is that of an index, or of an alias or a stream that counts. If not, throws unless that is to be
  /// ignored.
  bool exists(std::string_view name) const {
    if (options_.ignore_aliases ? state_.indices.contains(name) : state_.has_name(name)) return true;
    if (options_.ignore_unavailable) return false;
    if (state_.data_streams.contains(name)) throw not_for_streams(name, "use [_data_stream], or name a backing index");
    if (!state_.aliases.contains(name)) throw index_not_found(name);
    throw illegal_argument(
        "The provided expression [{}] matches an alias, specify the corresponding concrete indices instead.", name);
  }

  void expand(std::string_view pattern, bool excluding) {
    wildcard_seen_ = true;
    bool matched = false;
    const std::string_view head = pattern.substr(0, pattern.find('*'));
    const auto visit = [&](const IndexMetadata& index, std::string_view alias) {
      matched = true;
      if (excluding) {
        reached_[index.name].erase(alias);
        excluded_.insert(index.name);
        named_aliases_.erase(alias);
      } else if (index.closed ? options_.expand_closed : options_.expand_open) {
        reach(index.name, alias);
      }
    };
    for (const auto& [name, index] : state_.indices) {
      pacer_.tick();
      if (!has_right(right_for(options_.access), *index.metadata)) continue;
      if (wildcard_matches(pattern, name, index.metadata->hidden(), options_)) visit(*index.metadata, {});
      if (options_.ignore_aliases) continue;
      const std::string& stream = index.metadata->data_stream;
      if (!stream.empty() && glob_match(pattern, stream)) visit(*index.metadata, {});
      const Aliases& aliases = index.metadata->aliases;
      for (auto next = aliases.lower_bound(head); next != aliases.end() && next->first.starts_with(head); ++next) {
        pacer_.tick(2);
        const auto& [alias, definition] = *next;
        // A lone `*` means the indices themselves, so that a visible alias does not bring a hidden index.
        if (pattern == "*" && index.metadata->hidden() && !options_.expand_hidden) continue;
        if (wildcard_matches(pattern, alias, definition.is_hidden == true, options_)) visit(*index.metadata, alias);
      }
    }
    if (!matched && !excluding && !options_.allow_no_indices) throw index_not_found(pattern);
  }

  /// An alias that is excluded by name leads nowhere any more, but other ways to its indices stay.
  void subtract(std::string_view name) {
    if (is_glob(name)) return expand(name, true);
    // A misspelt exclusion would exclude nothing. Whoever has no right on a name is not told whether it exists.
    if (has_right(right_for(options_.access), name) && !exists(name)) return;
    reached_.erase(name);
    named_aliases_.erase(name);
    if (const auto stream = state_.data_streams.find(name); stream != state_.data_streams.end()) {
      for (const std::string& index : paced(stream->second, 4)) reached_.erase(index);
    }
    const auto alias = state_.aliases.find(name);
    if (alias == state_.aliases.end()) return;
    for (const std::string& index : alias->second) {
      pacer_.tick(4);
      const auto ways = reached_.find(index);
      if (ways != reached_.end() && ways->second.erase(name) != 0 && ways->second.empty()) reached_.erase(ways);
    }
  }

  /// A way without a filter, or without routing, lifts those of the others.
  static IndexTarget target(const IndexEntry& index, const Ways& ways) {
    IndexTarget target{.index = index};
    Json::Array filters;
    std::set<std::string> routing;
    std::size_t routed = 0;
    for (const std::string_view name : paced(ways, 8)) {
      if (name.empty()) continue;
      const Alias& alias = index.metadata->aliases.find(name)->second;
      target.aliases.emplace_back(name);
      if (!alias.filter.is_null()) filters.push_back(alias.filter);
      if (!alias.search_routing.empty()) ++routed;
      for (std::string& value : paced(split_list(alias.search_routing))) routing.insert(std::move(value));
    }
    if (routed == ways.size()) target.routing.assign(routing.begin(), routing.end());
    if (filters.size() == ways.size()) {
      target.filter = filters.size() == 1 ? filters.front()
                                          : Json::object({{"bool", Json::object({{"should", std::move(filters)}})}});
    }
    return target;
  }

  const ClusterState& state_;
  const IndicesOptions& options_;
  /// By the name of the index.
  std::map<std::string_view, Ways> reached_;
  /// The indices that a wildcard has excluded. Their other ways count again if a later name reaches them.
  std::set<std::string_view> excluded_;
  /// Kept whole until the end: an exclusion removes an index from a wildcard's matches, but not from these.
  std::set<std::string_view> named_aliases_;
  bool wildcard_seen_ = false;
  std::int64_t now_ = now_millis();
  Pacer pacer_;
};

DocumentTarget document_target(const IndexEntry& index, std::string_view name, std::string_view routing,
                               Access access) {
  if (index.metadata->closed) throw index_closed(*index.metadata);
  index.metadata->check_access(access);
  const auto alias = index.metadata->aliases.find(name);
  if (alias == index.metadata->aliases.end() || alias->second.index_routing.empty())
    return {index, std::string(routing)};
  if (!routing.empty() && routing != alias->second.index_routing) {
    throw illegal_argument(
        "Alias [{}] has index routing associated with it [{}], and was provided with routing value [{}], rejecting "
        "operation",
        name, alias->second.index_routing, routing);
  }
  return {index, alias->second.index_routing};
}

}  // namespace

void IndicesOptions::expand(const std::vector<std::string>& states) {
  expand_open = expand_closed = expand_hidden = false;
  for (const std::string& state : states) {
    if (state != "open" && state != "closed" && state != "hidden" && state != "all" && state != "none") {
      throw illegal_argument("No valid expand wildcard value [{}]", state);
    }
    expand_open |= state == "open" || state == "all";
    expand_closed |= state == "closed" || state == "all";
    expand_hidden |= state == "hidden" || state == "all";
  }
}

void check_destructive(const ClusterState& state, std::string_view expression) {
  if (!state.settings.flag("action.destructive_requires_name", false)) return;
  if (is_glob(expression) || std::ranges::count(split_list(expression), "_all") > 0) {
    throw illegal_argument("Wildcard expressions or all indices are not allowed");
  }
}

bool wildcard_matches(std::string_view pattern, std::string_view name, bool hidden, const IndicesOptions& options) {
  return (!hidden || options.expand_hidden || pattern.starts_with('.')) && glob_match(pattern, name);
}

std::vector<std::uint32_t> routed_shards(const IndexTarget& target, const std::vector<std::string>& routing) {
  std::vector<std::string> values = target.routing.empty() ? routing : target.routing;
  if (!routing.empty() && !target.routing.empty()) {
    const std::set<std::string_view> asked(routing.begin(), routing.end());
    std::erase_if(values, [&](const std::string& value) { return !asked.contains(value); });
  }
  return ShardRouter(*target.index.metadata).shards_for(values);
}

std::vector<IndexTarget> resolve_indices(const ClusterState& state, std::string_view expression,
                                         const IndicesOptions& options) {
  // Most requests name one open index.
  if (const IndexEntry* only = state.open_index(expression)) {
    require_right(right_for(options.access), *only->metadata, expression);
    only->metadata->check_access(options.access);
    return {{.index = *only}};
  }
  Resolution resolution(state, options);
  for (const std::string& name : split_list(expression.empty() ? "*" : expression)) resolution.add(name);
  std::vector<IndexTarget> targets = resolution.finish();
  if (targets.empty() && !options.allow_no_indices) throw index_not_found(expression.empty() ? "_all" : expression);
  return targets;
}

std::vector<IndexEntry> resolve_entries(const ClusterState& state, std::string_view expression,
                                        const IndicesOptions& options) {
  std::vector<IndexEntry> entries;
  for (IndexTarget& target : resolve_indices(state, expression, options)) entries.push_back(std::move(target.index));
  return entries;
}

std::vector<std::string> resolve_data_streams(const ClusterState& state, std::string_view expression, Right right,
                                              bool ignore_unavailable) {
  std::set<std::string> names;
  bool wildcard_seen = false;
  for (const std::string& given : split_list(expression.empty() ? "*" : expression)) {
    checkpoint();
    const std::string pattern = given == "_all" ? "*" : resolve_date_math_name(given, now_millis());
    if (wildcard_seen && pattern.starts_with('-')) {
      std::erase_if(names, [&](const std::string& name) { return glob_match(pattern.substr(1), name); });
    } else if (is_glob(pattern)) {
      wildcard_seen = true;
      for (const auto& [name, indices] : paced(state.data_streams)) {
        if (glob_match(pattern, name) && has_right(right, name)) names.insert(name);
      }
    } else {
      require_right(right, pattern);
      if (state.data_streams.contains(pattern)) {
        names.insert(pattern);
      } else if (!ignore_unavailable) {
        throw index_not_found(pattern);
      }
    }
  }
  return {names.begin(), names.end()};
}

DocumentTarget resolve_for_read(const ClusterState& state, std::string_view given, std::string_view routing) {
  const std::string name = resolve_date_math_name(given, now_millis());
  require_right_behind(state, Right::read, name);
  if (const auto index = state.indices.find(name); index != state.indices.end()) {
    return document_target(index->second, name, routing, Access::read);
  }
  if (state.data_streams.contains(name)) throw not_for_streams(name, "search it, or name a backing index");
  const auto alias = state.aliases.find(name);
  if (alias == state.aliases.end()) throw index_not_found(name);
  if (alias->second.size() > 1) {
    throw illegal_argument(
        "alias [{}] has more than one index associated with it [{}], can't execute a single index op", name,
        absl::StrJoin(alias->second, ", "));
  }
  return document_target(state.indices.at(alias->second.front()), name, routing, Access::read);
}

DocumentTarget resolve_for_write(const ClusterState& state, std::string_view given, std::string_view routing) {
  const std::string name = resolve_date_math_name(given, now_millis());
  require_right_behind(state, Right::write, name);
  if (const auto index = state.indices.find(name); index != state.indices.end()) {
    return document_target(index->second, name, routing, Access::write);
  }
  if (!state.has_name(name)) throw index_not_found(name);
  const IndexEntry* index = write_index_of(state, name);
  if (index == nullptr) throw no_write_index(name);
  return document_target(*index, name, routing, Access::write);
}

const IndexEntry* write_index_of(const ClusterState& state, std::string_view alias) {
  if (const auto stream = state.data_streams.find(alias); stream != state.data_streams.end())
    return &state.indices.at(stream->second.back());
  const auto members = state.aliases.find(alias);
  if (members == state.aliases.end()) return nullptr;
  for (const std::string& name : members->second) {
    const IndexEntry& index = state.indices.at(name);
    if (index.metadata->aliases.find(alias)->second.is_write_index.value_or(members->second.size() == 1)) return &index;
  }
  return nullptr;
}

const IndexEntry& require_open_index(const ClusterState& state, std::string_view name, std::string_view uuid) {
  const IndexEntry& index = state.require_index(name, uuid);
  if (index.metadata->closed) throw index_closed(*index.metadata);
  return index;
}

Error no_write_index(std::string_view alias) {
  return illegal_argument(
      "no write index is defined for alias [{}]. The write index may be explicitly disabled using "
      "is_write_index=false or the alias points to multiple indices without one being designated as a write index",
      alias);
}

Error index_closed(const IndexMetadata& index) {
  return Error(400, "index_closed_exception", "closed").with("index", index.name).with("index_uuid", index.uuid);
}

}  // namespace troupe
