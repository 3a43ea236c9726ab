#pragma once

#include <map>
#include <set>
#include <string>

#include "actors/net/procedure.hpp"
#include "actors/runtime/tasks.hpp"
#include "actors/services/stats/copy_reports.hpp"
#include "actors/services/stats/node_reports.hpp"

namespace troupe {

struct CopiesCall {
  std::set<std::string> uuids;
  FigureChoice choice;
  TROUPE_FIELDS(uuids, choice)
};

/// By UUID, then by shard; only of the copies that are placed on the node.
using OwnCopyReports = std::map<std::string, std::map<std::uint32_t, Result<CopyReport>>>;

namespace procedures {

inline constexpr Procedure<Done, NodeInfo> node_info{"stats/info", deadlines::prompt};
inline constexpr Procedure<Done, std::vector<TaskInfo>> pending_changes{"stats/pending", deadlines::prompt};
/// These two wait for copies that recover.
inline constexpr Procedure<NodeStatsChoice, NodeStats> node_stats{"stats/node", deadlines::patient};
inline constexpr Procedure<CopiesCall, OwnCopyReports> report_copies{"stats/copies", deadlines::patient};

}  // namespace procedures

}  // namespace troupe
