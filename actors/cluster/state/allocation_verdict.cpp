#include "actors/cluster/state/allocation_verdict.hpp"

#include <algorithm>

#include "base/units.hpp"

namespace troupe {
namespace {

using Purpose = Proposal::Purpose;

/// Unless watermarks have been set, a copy that is needed may go to any disk that keeps this much.
constexpr std::int64_t ample_free_bytes = std::int64_t{2} << 30;

/// Applies the rules to one proposal and one node. It spends nothing on words unless they are wanted.
class Hearing {
 public:
  Hearing(ClusterLoad& load, const Proposal& proposal, const NodeLoad& node)
      : load_(load),
        rules_(load.rules()),
        index_(load.index(proposal.shard.index)),
        proposal_(proposal),
        shard_(proposal.shard.placement),
        node_(node) {}

  Decision same_shard() const {
    if (stays() || shard_.copy_on(node_.member->id) == nullptr) return say(Decision::yes, "the node has no other copy");
    return say(Decision::no, "a copy of this shard is already allocated to this node");
  }

  Decision enable() const {
    if (index_.rules.allocates || is(Purpose::stay) || is(Purpose::first_copy) || is(Purpose::command))
      return say(Decision::yes, "this allocation is allowed");
    return say(Decision::no,
               "new replicas and moves are forbidden by [index.routing.allocation.enable] or "
               "[cluster.routing.allocation.enable]");
  }

  Decision filter() const {
    for (const NodeFilters* filters : {&index_.rules.filters, &rules_.filters}) {
      if (filters->admit(*node_.member)) continue;
      if (explanation != nullptr) *explanation = filters->refusal(*node_.member);
      return Decision::no;
    }
    return say(Decision::yes, "node passes include/exclude/require filters");
  }

  Decision shards_limit() const {
    const std::int64_t added = stays() ? 0 : 1;
    if (const std::int64_t held = index_.copies[node_.position]; held + added > index_.rules.copies_per_node) {
      return say(Decision::no,
                 "too many shards [{}] allocated to this node for index [{}], index setting "
                 "[index.routing.allocation.total_shards_per_node={}]",
                 held, proposal_.shard.index.name, index_.rules.copies_per_node);
    }
    if (node_.copies + added > rules_.copies_per_node) {
      return say(Decision::no,
                 "too many shards [{}] allocated to this node, cluster setting "
                 "[cluster.routing.allocation.total_shards_per_node={}]",
                 node_.copies, rules_.copies_per_node);
    }
    return say(Decision::yes, "the node is within the limits on its shards");
  }

  Decision awareness() const {
    for (std::size_t i = 0; i < rules_.awareness.size(); ++i) {
      const std::string& attribute = rules_.awareness[i].attribute;
      if (!node_.zones[i]) {
        return say(Decision::no,
                   "node does not contain the awareness attribute [{}], which cluster setting "
                   "[cluster.routing.allocation.awareness.attributes] names",
                   attribute);
      }
      const std::size_t zones = load_.zone_count(i);
      const std::size_t most = (shard_.wanted + zones - 1) / zones;
      if (other_copies_in_zone(i) >= most) {
        return say(Decision::no,
                   "there are too many copies of the shard allocated to nodes with attribute [{}]: [{}] copies over "
                   "[{}] values allow [{}] for each",
                   attribute, shard_.wanted, zones, most);
      }
    }
    return say(Decision::yes, "node meets all awareness attribute requirements");
  }

  Decision disk_threshold() const {
    if (!rules_.heeds_disks) return say(Decision::yes, "the disk threshold decider is disabled");
    if (!node_.disk) return say(Decision::yes, "the node has not reported its disk");
    const std::int64_t free = node_.disk->room_bytes - node_.bytes - (stays() ? 0 : node_.departing_bytes);
    const std::int64_t left = free - (stays() ? 0 : index_.shard_bytes[proposal_.shard.number]);
    const std::int64_t low = rules_.low.least_free_bytes(node_.disk->total_bytes);
    const std::int64_t high = rules_.high.least_free_bytes(node_.disk->total_bytes);
    if (left < high) return past_watermark("high", left, high, may_pass_watermark(left), Decision::last_resort);
    if (free < low && !stays()) return past_watermark("low", free, low, may_pass_watermark(left), Decision::reluctant);
    return say(Decision::yes, "the node has enough disk space for the shard");
  }

  Decision throttling() const {
    if (!is(Purpose::eviction) && !is(Purpose::improvement)) return say(Decision::yes, "it need not wait for moves");
    const NodeLoad* feeder = load_.node(shard_.primary);
    if (node_.moves_in >= rules_.moves_to_node) return wait_for(node_.moves_in, "node_concurrent_incoming");
    if (feeder != nullptr && feeder->moves_out >= rules_.moves_from_node)
      return wait_for(feeder->moves_out, "node_concurrent_outgoing");
    if (load_.moves() >= rules_.moves) return wait_for(load_.moves(), "cluster_concurrent");
    return say(Decision::yes, "below the limits on concurrent moves");
  }

  /// Where the next rule writes why it decides so; null for nowhere.
  std::string* explanation = nullptr;

 private:
  bool is(Purpose purpose) const { return proposal_.purpose == purpose; }
  bool stays() const { return is(Purpose::stay); }

  template <class... Args>
  Decision say(Decision decision, fmt::format_string<const Args&...> pattern, const Args&... args) const {
    if (explanation != nullptr) *explanation = fmt::format(pattern, args...);
    return decision;
  }

  std::size_t other_copies_in_zone(std::size_t attribute) const {
    return std::ranges::count_if(shard_.copies, [&](const ShardCopy& copy) {
      const NodeLoad* holder = load_.node(copy.node);
      return holder != nullptr && holder != &node_ && holder->zones[attribute] == node_.zones[attribute] &&
             copy.node != proposal_.source && copy.trouble.empty() && !is_departing(shard_, copy);
    });
  }

  bool may_pass_watermark(std::int64_t left) const {
    if (stays() || is(Purpose::improvement)) return false;
    return is(Purpose::first_copy) || (rules_.low.is_default && rules_.high.is_default && left >= ample_free_bytes);
  }

  Decision past_watermark(std::string_view mark, std::int64_t free, std::int64_t asked, bool passes,
                          Decision if_it_passes) const {
    const Decision decision = passes ? if_it_passes : Decision::no;
    if (explanation == nullptr) return decision;
    return say(decision,
               "the node is above the {0} watermark cluster setting [cluster.routing.allocation.disk.watermark.{0}], "
               "which leaves [{1}] free of the [{2}] required{3}",
               mark, byte_size_text(std::max<std::int64_t>(free, 0)), byte_size_text(std::max<std::int64_t>(asked, 0)),
               std::string_view(passes ? "; it takes the copy only if no other node can" : ""));
  }

  Decision wait_for(std::int64_t moves, std::string_view limit) const {
    return say(Decision::throttled, "[{}] moves have reached the limit [cluster.routing.allocation.{}_recoveries]",
               moves, limit);
  }

  const ClusterLoad& load_;
  const ClusterRules& rules_;
  const IndexLoad& index_;
  const Proposal& proposal_;
  const ShardPlacement& shard_;
  const NodeLoad& node_;
};

struct AllocationRule {
  std::string_view name;
  Decision (Hearing::*apply)() const;
};

constexpr AllocationRule allocation_rules[] = {
    {"enable", &Hearing::enable},         {"filter", &Hearing::filter},
    {"same_shard", &Hearing::same_shard}, {"disk_threshold", &Hearing::disk_threshold},
    {"throttling", &Hearing::throttling}, {"shards_limit", &Hearing::shards_limit},
    {"awareness", &Hearing::awareness},
};

}  // namespace

Decision decide(ClusterLoad& load, const Proposal& proposal, const NodeLoad& node) {
  const Hearing hearing(load, proposal, node);
  Decision worst = Decision::yes;
  for (const AllocationRule& rule : allocation_rules) {
    worst = std::max(worst, (hearing.*rule.apply)());
    if (worst == Decision::no) break;
  }
  return worst;
}

std::vector<Verdict> verdicts_on(ClusterLoad& load, const Proposal& proposal, const NodeLoad& node) {
  Hearing hearing(load, proposal, node);
  std::vector<Verdict> verdicts;
  for (const AllocationRule& rule : allocation_rules) {
    Verdict& verdict = verdicts.emplace_back(Verdict{std::string(rule.name)});
    hearing.explanation = &verdict.explanation;
    verdict.decision = (hearing.*rule.apply)();
  }
  return verdicts;
}

Decision worst_of(const std::vector<Verdict>& verdicts) {
  Decision worst = Decision::yes;
  for (const Verdict& verdict : verdicts) worst = std::max(worst, verdict.decision);
  return worst;
}

// A copy that leaves one full disk for another would come back.
Purpose reason_to_move(ClusterLoad& load, const PlacedShard& shard, const NodeLoad& node) {
  const Proposal staying{shard};
  const Hearing hearing(load, staying, node);
  return permits(std::max({hearing.filter(), hearing.shards_limit(), hearing.awareness()})) ? Purpose::improvement
                                                                                            : Purpose::eviction;
}

}  // namespace troupe
