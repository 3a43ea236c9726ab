#include "actors/services/allocation/allocation_service.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/cluster/verdicts.hpp"

namespace troupe {
namespace {

std::optional<CopyChoice> parse_copy_choice(const Json& body) {
  if (body.is_null()) return std::nullopt;
  JsonFields fields(body, "cluster/allocation/explain");
  const auto index = fields.take_string("index");
  const auto shard = fields.take_int("shard");
  const auto primary = fields.take_bool("primary");
  const auto node = fields.take_string("current_node");
  fields.finish();
  if (!index && !shard && !primary && !node) return std::nullopt;
  if (index && shard && primary) return CopyChoice{*index, *shard, *primary, node};
  std::string problems;
  int number = 0;
  for (const auto& [name, is_given] :
       {std::pair("index", index.has_value()), {"shard", shard.has_value()}, {"primary", primary.has_value()}}) {
    if (is_given) continue;
    if (++number > 1) problems += fmt::format(";{}: ", number);
    problems += fmt::format("{} must be specified", name);
  }
  throw validation_error(problems);
}

std::string_view answer_name(AllocationExplanation::Answer answer) {
  constexpr std::string_view names[] = {"yes", "throttled",          "worse_balance",
                                        "no",  "allocation_delayed", "no_valid_shard_copy"};
  return names[static_cast<std::size_t>(answer)];
}

Json disk_usage_json(const std::string& path, std::int64_t total, std::int64_t free) {
  const double free_percent = percent_of(10 * free, total) / 10.0;
  return Json::object({{"path", path},
                       {"total_bytes", total},
                       {"used_bytes", total - free},
                       {"free_bytes", free},
                       {"free_disk_percent", free_percent},
                       {"used_disk_percent", 100 - free_percent}});
}

/// The sizes that the plan goes by.
Json cluster_info_json(const ClusterState& state, const StatsService& stats) {
  std::map<std::string, std::string> paths;
  for (const auto& [node, info] : stats.node_infos({})) paths[node] = info.value.data_path;
  Json nodes = Json::object();
  const ClusterLoad load(state);
  for (const NodeLoad& node : load.nodes()) {
    if (!node.disk) continue;
    const std::int64_t free = std::max<std::int64_t>(node.disk->room_bytes - node.bytes - node.departing_bytes, 0);
    const Json space = disk_usage_json(paths[node.member->id], node.disk->total_bytes, free);
    nodes[node.member->id] =
        Json::object({{"node_name", node.member->name}, {"least_available", space}, {"most_available", space}});
  }
  Json::Object sizes;
  for (const auto& [name, index] : state.indices) {
    const std::vector<std::int64_t> bytes = recorded_shard_sizes(state, *index.metadata);
    for (std::size_t shard = 0; shard < bytes.size(); ++shard)
      sizes.push_back({fmt::format("[{}][{}][p]_bytes", name, shard), bytes[shard]});
  }
  return Json::object({{"nodes", std::move(nodes)},
                       {"shard_sizes", std::move(sizes)},
                       {"shard_paths", Json::object()},
                       {"reserved_sizes", Json::array()}});
}

class ExplanationPrinter {
 public:
  ExplanationPrinter(const Request& request, const AllocationExplanation& explanation)
      : cluster_(request.cluster()),
        stats_(request.services().stats),
        told_(explanation),
        placement_((*explanation.index.placement)[explanation.shard]),
        with_yes_(request.flag("include_yes_decisions", false)),
        with_disks_(request.flag("include_disk_info", false)) {}

  Json print() {
    constexpr std::string_view states[] = {"started", "relocating", "initializing", "unassigned"};
    json_ = Json::object({{"index", told_.index.metadata->name},
                          {"shard", told_.shard},
                          {"primary", told_.copy.primary},
                          {"current_state", states[static_cast<std::size_t>(told_.copy.state)]}});
    if (!told_.copy.is_active()) json_["unassigned_info"] = unassigned_info();
    if (!told_.copy.node.empty()) json_["current_node"] = current_node_json();
    if (with_disks_) json_["cluster_info"] = cluster_info_json(*told_.state, stats_);
    add_conclusion();
    if (!told_.target.empty()) json_["target_node"] = node_json(told_.target);
    for (std::size_t i = 0; i < told_.candidates.size(); ++i)
      json_["node_allocation_decisions"].push_back(candidate_json(told_.candidates[i], i + 1));
    return std::move(json_);
  }

 private:
  Json unassigned_info() const {
    Json info = unassignment_json(placement_, told_.copy);
    info.erase("delayed");
    const Json status = info.take("allocation_status");
    info["last_allocation_status"] = status == "deciders_no" ? Json("no") : status;
    return info;
  }

  /// It ranks behind the nodes to which the copy would move.
  Json current_node_json() const {
    Json json = node_json(told_.copy.node);
    json["weight_ranking"] =
        1 + std::ranges::count_if(told_.candidates, [](const AllocationExplanation::Candidate& other) {
          return other.answer == AllocationExplanation::Answer::yes ||
                 other.answer == AllocationExplanation::Answer::throttled;
        });
    return json;
  }

  Json node_json(const std::string& id) const {
    Json json = node_summary(cluster_, id);
    json.members().insert(json.members().begin(), {"id", id});
    return json;
  }

  void add_verdicts(std::string_view name, const std::vector<Verdict>& verdicts) {
    if (Json listed = verdicts_json(verdicts, with_yes_); !listed.items().empty()) json_[name] = std::move(listed);
  }

  void add_conclusion() {
    using enum AllocationExplanation::Question;
    const std::string_view answer = answer_name(told_.answer);
    if (told_.question == none) {
      json_["explanation"] = told_.summary;
    } else if (told_.question == allocate) {
      json_["can_allocate"] = answer;
      json_["allocate_explanation"] = told_.summary;
      if (told_.answer != AllocationExplanation::Answer::delayed) return;
      json_["configured_delay_in_millis"] = told_.delay_millis;
      json_["remaining_delay_in_millis"] = told_.remaining_delay_millis;
    } else if (told_.question == move) {
      json_["can_remain_on_current_node"] = "no";
      add_verdicts("can_remain_decisions", told_.staying);
      json_["can_move_to_other_node"] = answer;
      json_["move_explanation"] = told_.summary;
    } else {
      const Decision balancing = worst_of(told_.balancing);
      json_["can_remain_on_current_node"] = "yes";
      json_["can_rebalance_cluster"] = permits(balancing) ? "yes" : balancing == Decision::no ? "no" : "throttled";
      add_verdicts("can_rebalance_cluster_decisions", told_.balancing);
      json_["can_rebalance_to_other_node"] = answer;
      json_["rebalance_explanation"] = told_.summary;
    }
  }

  Json candidate_json(const AllocationExplanation::Candidate& candidate, std::size_t rank) const {
    Json json = Json::object({{"node_id", candidate.node}});
    Json summary = node_summary(cluster_, candidate.node);
    for (auto& [key, value] : summary.members()) json[key == "transport_address" ? key : "node_" + key] = value;
    json["node_decision"] = answer_name(candidate.answer);
    if (told_.answer == AllocationExplanation::Answer::no_valid_copy) {
      json["store"] = store_json(candidate);
    } else {
      json["weight_ranking"] = rank;
    }
    json["deciders"] = verdicts_json(candidate.verdicts, with_yes_);
    return json;
  }

  Json store_json(const AllocationExplanation::Candidate& candidate) const {
    if (!candidate.store) return Json::object({{"found", false}});
    Json json = Json::object({{"in_sync", placement_.is_in_sync_on(candidate.node)}});
    add_store_members(*candidate.store, placement_, json);
    return json;
  }

  const ClusterView& cluster_;
  const StatsService& stats_;
  const AllocationExplanation& told_;
  const ShardPlacement& placement_;
  bool with_yes_;
  bool with_disks_;
  Json json_;
};

Response explain_allocation(Request& request) {
  const AllocationExplanation explanation = request.services().allocation.explain(parse_copy_choice(request.json()));
  return Response::json(ExplanationPrinter(request, explanation).print());
}

}  // namespace

void add_allocation_explain_routes(Routes& routes) {
  routes.push_back({"GET,POST",
                    {"/_cluster/allocation/explain"},
                    metadata_params + "include_yes_decisions,include_disk_info",
                    explain_allocation});
}

}  // namespace troupe
