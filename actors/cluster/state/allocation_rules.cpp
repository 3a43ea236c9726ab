#include "actors/cluster/state/allocation_rules.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {
namespace {

constexpr std::string_view filter_prefixes[] = {".routing.allocation.require.", ".routing.allocation.include.",
                                                ".routing.allocation.exclude."};

constexpr std::string_view low_watermark = "cluster.routing.allocation.disk.watermark.low";
constexpr std::string_view high_watermark = "cluster.routing.allocation.disk.watermark.high";
// OpenSearch's shares would keep hundreds of gigabytes of a large disk empty.
constexpr Watermark default_low_watermark{0.85, std::int64_t{10} << 30, true};
constexpr Watermark default_high_watermark{0.90, std::int64_t{5} << 30, true};

std::optional<std::string> rule_word(const Settings& settings, std::string_view name) {
  const Json* value = settings.find(name);
  return value != nullptr && value->is_string() ? std::optional(absl::AsciiStrToLower(value->string())) : std::nullopt;
}

std::vector<std::string> rule_list(const Settings& settings, std::string_view name) {
  std::vector<std::string> items = list_setting(settings, name);
  std::erase(items, "");
  return items;
}

/// A number below `least`, such as -1, lifts the limit.
std::int64_t rule_limit(const Settings& settings, std::string_view name, std::int64_t least, std::int64_t otherwise) {
  const std::int64_t limit = parse_number<std::int64_t>(rule_word(settings, name).value_or("")).value_or(otherwise);
  return limit < least ? INT64_MAX : limit;
}

Watermark rule_watermark(const Settings& settings, std::string_view name, Watermark otherwise) {
  const std::optional<std::string> text = rule_word(settings, name);
  try {
    return text ? Watermark::parse(*text, name) : otherwise;
  } catch (const Error&) {
    return otherwise;
  }
}

/// Null if the node lacks it.
const std::string* filtered_attribute(const Member& node, const std::string& name) {
  if (name == "_name" || name == "name") return &node.name;
  if (name == "_id") return &node.id;
  if (name == "_ip" || name == "_host" || name == "_host_ip" || name == "_publish_ip") return &node.host;
  const auto found = node.attributes.find(name);
  return found == node.attributes.end() ? nullptr : &found->second;
}

}  // namespace

NodeFilters::NodeFilters(const Settings& settings, std::string_view scope) : scope_(scope) {
  for (const Kind kind : {Kind::require, Kind::include, Kind::exclude}) {
    const Settings own = settings.below(std::string(scope).append(filter_prefixes[static_cast<std::size_t>(kind)]));
    Filter filter{kind};
    for (const auto& [attribute, value] : own.values) {
      if (auto patterns = rule_list(own, attribute); !patterns.empty())
        filter.patterns[attribute] = std::move(patterns);
    }
    if (!filter.patterns.empty()) filters_.push_back(std::move(filter));
  }
}

bool NodeFilters::Filter::admits(const Member& node) const {
  bool any = false;
  bool all = true;
  for (const auto& [attribute, choices] : patterns) {
    const std::string* value = filtered_attribute(node, attribute);
    for (const std::string& pattern : choices) {
      const bool fits = value != nullptr && glob_match(pattern, *value);
      any |= fits;
      all &= fits;
    }
  }
  return kind == Kind::require ? all : any == (kind == Kind::include);
}

const NodeFilters::Filter* NodeFilters::obstacle(const Member& node) const {
  const auto found = std::ranges::find_if(filters_, [&](const Filter& filter) { return !filter.admits(node); });
  return found == filters_.end() ? nullptr : &*found;
}

std::string NodeFilters::refusal(const Member& node) const {
  const Filter& filter = *obstacle(node);
  std::vector<std::string> terms;
  for (const auto& [attribute, choices] : filter.patterns) {
    terms.push_back(
        fmt::format("{}:\"{}\"", attribute, fmt::join(choices, filter.kind == Kind::require ? " AND " : " OR ")));
  }
  const std::string_view prefix = filter_prefixes[static_cast<std::size_t>(filter.kind)];
  return fmt::format("node {0} {1} setting [{1}{2}] filters [{3}]",
                     filter.kind == Kind::exclude ? "matches" : "does not match", scope_,
                     prefix.substr(0, prefix.size() - 1), fmt::join(terms, ","));
}

Watermark Watermark::parse(std::string_view text, std::string_view setting) {
  const bool is_percent = text.ends_with('%');
  if (const auto number = parse_number<double>(text.substr(0, text.size() - (is_percent ? 1 : 0)))) {
    const double share = is_percent ? *number / 100 : *number;
    if (share >= 0 && share <= 1) return {.used_share = share};
    throw illegal_argument("failed to parse setting [{}] with value [{}] as a share from 0% to 100%", setting, text);
  }
  return {.free_bytes = parse_byte_size(text, setting)};
}

std::int64_t Watermark::least_free_bytes(std::int64_t disk_bytes) const {
  return std::min(free_bytes, static_cast<std::int64_t>(static_cast<double>(disk_bytes) * (1 - used_share)));
}

void check_watermarks(const Settings& settings) {
  const std::string low_text = settings.text(low_watermark).value_or("85%");
  const std::string high_text = settings.text(high_watermark).value_or("90%");
  const Watermark low = Watermark::parse(low_text, low_watermark);
  const Watermark high = Watermark::parse(high_text, high_watermark);
  const bool are_shares = low.free_bytes == INT64_MAX;
  // Which of a share and a size comes first depends on the disk.
  if (are_shares != (high.free_bytes == INT64_MAX)) return;
  if (low.used_share <= high.used_share && low.free_bytes >= high.free_bytes) return;
  throw illegal_argument("low disk watermark [{}] {} than high disk watermark [{}]", low_text,
                         are_shares ? "more" : "less", high_text);
}

ClusterRules::ClusterRules(const Settings& settings)
    : filters(settings, "cluster"),
      heeds_disks(rule_word(settings, "cluster.routing.allocation.disk.threshold_enabled") != "false"),
      low(rule_watermark(settings, low_watermark, default_low_watermark)),
      high(rule_watermark(settings, high_watermark, default_high_watermark)),
      copies_per_node(rule_limit(settings, "cluster.routing.allocation.total_shards_per_node", 1, -1)),
      moves(rule_limit(settings, "cluster.routing.allocation.cluster_concurrent_recoveries", 0, -1)),
      recoveries_for_balance(rule_limit(settings, "cluster.routing.allocation.cluster_concurrent_rebalance", 0, 2)) {
  const std::int64_t either_way = rule_limit(settings, "cluster.routing.allocation.node_concurrent_recoveries", 0, 2);
  moves_to_node = rule_limit(settings, "cluster.routing.allocation.node_concurrent_incoming_recoveries", 0, either_way);
  moves_from_node =
      rule_limit(settings, "cluster.routing.allocation.node_concurrent_outgoing_recoveries", 0, either_way);
  for (const std::string& attribute : rule_list(settings, "cluster.routing.allocation.awareness.attributes")) {
    awareness.push_back(
        {attribute, rule_list(settings, "cluster.routing.allocation.awareness.force." + attribute + ".values")});
  }
}

IndexRules::IndexRules(const Settings& index, const Settings& cluster)
    : filters(index, "index"),
      copies_per_node(rule_limit(index, "index.routing.allocation.total_shards_per_node", 1, -1)) {
  const auto in_force = [&](std::string_view own, std::string_view general) {
    return rule_word(index, own).value_or(rule_word(cluster, general).value_or("all"));
  };
  const std::string allocation = in_force("index.routing.allocation.enable", "cluster.routing.allocation.enable");
  const std::string balance = in_force("index.routing.rebalance.enable", "cluster.routing.rebalance.enable");
  allocates = allocation != "none" && allocation != "primaries" && allocation != "new_primaries";
  balances_primaries = balance != "none" && balance != "replicas";
  balances_replicas = balance != "none" && balance != "primaries";
}

}  // namespace troupe
