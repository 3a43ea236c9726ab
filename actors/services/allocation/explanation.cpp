#include "actors/services/allocation/explanation.hpp"

#include <algorithm>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/placement_plan.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

class Explainer {
 public:
  using Answer = AllocationExplanation::Answer;
  using Candidate = AllocationExplanation::Candidate;
  using Question = AllocationExplanation::Question;

  explicit Explainer(AllocationExplanation& out)
      : out_(out),
        allocator_(*out.state),
        load_(allocator_.load()),
        placement_((*out.index.placement)[out.shard]),
        shard_{*out.index.metadata, out.shard, placement_} {}

  void lost_primary(const std::vector<ShardStore>& stores) {
    for (const NodeLoad* node : allocator_.ranking(shard_)) {
      Candidate& candidate = out_.candidates.emplace_back(Candidate{node->member->id});
      const auto store = std::ranges::find(stores, candidate.node, &ShardStore::node);
      if (store != stores.end()) candidate.store = *store;
    }
    conclude(Question::allocate, Answer::no_valid_copy,
             stores.empty() ? "cannot allocate because a previous copy of the primary shard existed but can no longer "
                              "be found on the nodes in the cluster"
                            : "cannot allocate because all found copies of the shard are either stale or corrupt");
  }

  void unassigned(std::int64_t now_millis) {
    hear_candidates({shard_, out_.copy.primary ? Proposal::Purpose::first_copy : Proposal::Purpose::replica});
    for (Candidate& candidate : out_.candidates) add_failures(candidate);
    const auto awaited = std::ranges::find_if(placement_.copies, &ShardCopy::awaited);
    if (best_answer() != Answer::yes) {
      conclude(Question::allocate, Answer::no,
               "cannot allocate because allocation is not permitted to any of the nodes");
    } else if (awaited != placement_.copies.end()) {
      const std::int64_t until = kept_until_millis(*awaited, shard_.index);
      out_.delay_millis = until - awaited->absent_since_millis;
      out_.remaining_delay_millis = std::max<std::int64_t>(until - now_millis, 0);
      conclude(Question::allocate, Answer::delayed,
               fmt::format("cannot allocate because the cluster is still waiting {} for the departed node holding a "
                           "replica to rejoin, despite being allowed to allocate the shard to at least one other node",
                           duration_text(std::chrono::milliseconds(out_.remaining_delay_millis))));
    } else {
      out_.target = allocator_.place(shard_);
      conclude(Question::allocate, Answer::yes, "can allocate the shard");
    }
  }

  void started() {
    const NodeLoad& source = *load_.node(out_.copy.node);
    out_.staying = verdicts_on(load_, {shard_}, source);
    permits(worst_of(out_.staying)) ? rebalance(source) : evict(source);
  }

  void under_way() {
    if (out_.copy.state == CopyState::initializing) {
      out_.summary = fmt::format(
          "the shard is in the process of initializing on node [{}], wait until initialization has completed",
          name_of(out_.copy.node));
    } else if (const ShardCopy* successor = successor_of(placement_, out_.copy.node)) {
      out_.summary = fmt::format("the shard is in the process of relocating from node [{}] to node [{}], {}",
                                 name_of(out_.copy.node), name_of(successor->node),
                                 successor->trouble.empty() ? "wait until relocation has completed"
                                                            : "which keeps failing: " + successor->trouble);
    } else {
      out_.summary = "the shard has enough other copies, and this one is about to be dropped";
    }
  }

 private:
  std::string name_of(const std::string& id) const {
    const NodeLoad* node = load_.node(id);
    return node == nullptr ? id : node->member->name;
  }

  void conclude(Question question, Answer answer, std::string summary) {
    out_.question = question;
    out_.answer = answer;
    out_.summary = std::move(summary);
    std::ranges::stable_sort(out_.candidates, {}, &Candidate::answer);
  }

  void hear_candidates(const Proposal& proposal) {
    for (const NodeLoad* node : allocator_.ranking(shard_)) {
      if (node->member->id == proposal.source) continue;
      std::vector<Verdict> verdicts = verdicts_on(load_, proposal, *node);
      const Decision worst = worst_of(verdicts);
      const Answer answer = permits(worst) ? Answer::yes : worst == Decision::no ? Answer::no : Answer::throttled;
      out_.candidates.push_back({node->member->id, answer, std::move(verdicts)});
    }
  }

  Answer best_answer() const {
    Answer best = Answer::no;
    for (const Candidate& candidate : out_.candidates) best = std::min(best, candidate.answer);
    return best;
  }

  void add_failures(Candidate& candidate) const {
    const auto forbid = [&](std::string rule, std::string why) {
      candidate.verdicts.insert(candidate.verdicts.begin(), {std::move(rule), Decision::no, std::move(why)});
      candidate.answer = Answer::no;
    };
    if (!out_.copy.primary && !placement_.is_led())
      forbid("replica_after_primary_active", "primary shard for this replica is not yet active");
    if (const ShardCopy* copy = placement_.copy_on(candidate.node); copy != nullptr && !copy->trouble.empty()) {
      forbid("max_retry", fmt::format("the copy on this node keeps failing to recover [{}]; "
                                      "[/_cluster/reroute?retry_failed=true] has it try again at once",
                                      copy->trouble));
    }
  }

  void evict(const NodeLoad& source) {
    hear_candidates({shard_, reason_to_move(load_, shard_, source), source.member->id});
    const Answer best = best_answer();
    if (best == Answer::no) {
      conclude(Question::move, best,
               "cannot move shard to another node, even though it is not allowed to remain on its current node");
    } else if (best == Answer::throttled || !is_at_rest(placement_)) {
      conclude(Question::move, Answer::throttled,
               "shard cannot remain on this node but is throttled on moving to another node");
    } else {
      out_.target = allocator_.refuge(shard_, source)->member->id;
      conclude(Question::move, best, "shard cannot remain on this node and is force-moved to another node");
    }
  }

  void rebalance(const NodeLoad& source) {
    hear_candidates({shard_, Proposal::Purpose::improvement, source.member->id});
    for (Candidate& candidate : out_.candidates) {
      if (candidate.answer != Answer::no && !allocator_.evens_out(shard_, source, *load_.node(candidate.node)))
        candidate.answer = Answer::worse_balance;
    }
    hear_balancing(source);
    const Decision allowed = worst_of(out_.balancing);
    if (allowed == Decision::no) {
      conclude(Question::rebalance, Answer::no, "rebalancing is not allowed");
    } else if (best_answer() >= Answer::worse_balance) {
      conclude(Question::rebalance, Answer::no,
               "cannot rebalance as no target node exists that can both allocate this shard and improve the cluster "
               "balance");
    } else if (best_answer() == Answer::throttled || allowed == Decision::throttled) {
      conclude(Question::rebalance, Answer::throttled, "shard rebalancing throttled");
    } else {
      out_.target = allocator_.lighter_node(shard_, source)->member->id;
      conclude(Question::rebalance, Answer::yes, "can rebalance shard");
    }
  }

  void hear_balancing(const NodeLoad& source) {
    if (!placement_.is_complete() || !is_at_rest(placement_)) {
      out_.balancing.push_back({"rebalance_only_when_active", Decision::no,
                                "rebalancing is not allowed until all copies of the shard are active"});
    }
    if (!allocator_.may_balance(shard_, source)) {
      out_.balancing.push_back({"enable", Decision::no,
                                "rebalancing of this copy is forbidden by [index.routing.rebalance.enable] or "
                                "[cluster.routing.rebalance.enable]"});
    }
    if (load_.recoveries() >= load_.rules().recoveries_for_balance) {
      out_.balancing.push_back(
          {"concurrent_rebalance", Decision::throttled,
           fmt::format(
               "[{}] recoveries have reached the limit [cluster.routing.allocation.cluster_concurrent_rebalance]",
               load_.recoveries())});
    }
  }

  AllocationExplanation& out_;
  Allocator allocator_;
  ClusterLoad& load_;
  const ShardPlacement& placement_;
  PlacedShard shard_;
};

}  // namespace

void explain_copy(AllocationExplanation& explanation, const std::vector<ShardStore>& stores, std::int64_t now_millis) {
  Explainer explainer(explanation);
  const ShownCopy& copy = explanation.copy;
  if (copy.state == CopyState::started) return explainer.started();
  if (copy.state != CopyState::unassigned) return explainer.under_way();
  const bool is_lost = copy.primary && !(*explanation.index.placement)[explanation.shard].copies.empty();
  is_lost ? explainer.lost_primary(stores) : explainer.unassigned(now_millis);
}

}  // namespace troupe
