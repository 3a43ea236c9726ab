#include "http/api/stats/copy_reports.hpp"

#include <algorithm>
#include <set>

#include "http/api/cluster/topology.hpp"

namespace troupe {
namespace {

Json storage_report(const StorageStats& storage) {
  Json::Object segments;
  for (const SegmentStats& segment : storage.segments) {
    segments.push_back({segment_name(segment), Json::object({{"generation", segment.number},
                                                             {"num_docs", segment.docs},
                                                             {"deleted_docs", segment.deleted_docs},
                                                             {"size_in_bytes", segment.bytes},
                                                             {"committed", segment.committed},
                                                             {"search", true}})});
  }
  return Json::object({{"commit", Json::object({{"id", storage.commit_id},
                                                {"generation", storage.commit_generation},
                                                {"num_docs", storage.commit_docs}})},
                       {"seq_no", Json::object({{"max_seq_no", storage.max_seq_no},
                                                {"local_checkpoint", storage.durable_seq_no},
                                                {"global_checkpoint", storage.durable_seq_no}})},
                       {"segments", std::move(segments)},
                       {"replayed", storage.recovered_operations}});
}

/// The members of a `FigureChoice` that are lists.
constexpr std::pair<const char*, std::vector<std::string> FigureChoice::*> figure_choice_lists[] = {
    {"sections", &FigureChoice::sections},
    {"fielddata", &FigureChoice::fielddata_fields},
    {"completion", &FigureChoice::completion_fields},
    {"groups", &FigureChoice::search_groups}};

/// Reports this node's copies, by "UUID/SHARD".
Json report_own_copies(Request& request) {
  Json asked = request.json();
  FigureChoice choice{.file_sizes = asked["file_sizes"].as_bool()};
  for (const auto& [name, member] : figure_choice_lists) choice.*member = asked[name].as_strings();
  const std::vector<std::string> listed = asked["uuids"].as_strings();
  const std::set<std::string> uuids(listed.begin(), listed.end());
  std::vector<IndexEntry> indices = all_indices(*request.node().state());
  std::erase_if(indices, [&](const IndexEntry& index) { return !uuids.contains(index.metadata->uuid); });

  Json::Object reports;
  for (const ShardCensus::Shard& shard : ShardCensus(indices).shards) {
    Json report = Json::object();
    if (shard.stats)
      report = Json::object(
          {{"figures", sum_figures({&shard, 1}, choice)}, {"storage", storage_report(shard.stats->storage)}});
    if (shard.error)
      report =
          Json::object({{"status", shard.error->status}, {"type", shard.error->type}, {"reason", shard.error->reason}});
    reports.push_back({fmt::format("{}/{}", shard.index.metadata->uuid, shard.number), std::move(report)});
  }
  return reports;
}

const NodePart copy_reports_part("copy_reports", report_own_copies);

}  // namespace

CopyReports::CopyReports(Request& request, std::span<const IndexEntry> indices, FigureChoice choice)
    : summary(indices), choice_(std::move(choice)) {
  const Node& node = request.node();
  Json asked = Json::object({{"file_sizes", choice_.file_sizes}, {"uuids", Json::array()}});
  for (const auto& [name, member] : figure_choice_lists)
    asked[name] = Json::Array((choice_.*member).begin(), (choice_.*member).end());
  for (const IndexEntry& index : indices) asked["uuids"].push_back(index.metadata->uuid);
  std::map<std::pair<std::string, std::string>, Json> reports;
  for (NodePart::Reply& reply : copy_reports_part.gather(request, select_nodes(node, ""), asked.dump())) {
    if (!reply.part.ok()) continue;
    for (auto& [key, report] : reply.part.value.members()) reports[{reply.node, key}] = std::move(report);
  }

  for (const IndexEntry& index : indices) {
    std::vector<CopyReport>& copies = by_index_[index.metadata->name];
    for (std::uint32_t shard = 0; index.shards && shard < index.metadata->shard_count; ++shard) {
      const ShardPlacement here{.primary = node.id(), .copies = {{node.id(), ShardCopy::State::in_sync}}};
      const ShardPlacement& placement = index.placement ? (*index.placement)[shard] : here;
      for (const ShardCopy& copy : placement.copies) {
        if (copy.state != ShardCopy::State::in_sync) continue;
        Json& report = reports[{copy.node, fmt::format("{}/{}", index.metadata->uuid, shard)}];
        if (report.find("figures") != nullptr) {
          copies.push_back({shard, copy.node, copy.node == placement.primary, report["figures"], report["storage"]});
        } else if (report.find("type") != nullptr) {
          summary.fail(*index.metadata, shard,
                       {report["status"].as_int(), report["type"].string(), report["reason"].string()});
        } else {
          summary.fail(*index.metadata, shard,
                       {503, "no_shard_available_action_exception",
                        fmt::format("node [{}] did not report its copy", copy.node)});
        }
      }
    }
    std::ranges::sort(copies, {}, [](const CopyReport& copy) { return std::pair(copy.shard, !copy.primary); });
  }
}

Json CopyReports::sum(const IndexEntry* index, bool primaries_only) const {
  Json total = sum_figures({}, choice_);
  const auto add = [&](std::span<const CopyReport> copies) {
    for (const CopyReport& copy : copies) {
      if (copy.primary || !primaries_only) add_figures(total, copy.figures);
    }
  };
  if (index != nullptr) add(of(*index));
  for (auto held = by_index_.begin(); index == nullptr && held != by_index_.end(); ++held) add(held->second);
  return total;
}

}  // namespace troupe
