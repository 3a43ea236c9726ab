#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/services/transforms/checkpoints.hpp"
#include "actors/services/transforms/transform_record.hpp"
#include "actors/services/transforms/transform_tools.hpp"

namespace troupe {

class Cluster;
class LeaderJobs;

/// What users do with transforms. For jobs. When a change returns, the leader runs the new version, and no longer the
/// old.
class TransformService {
 public:
  TransformService(Cluster& cluster, LeaderJobs& leader_jobs, const TransformTools& tools);

  /// Creates a transform, or with the version that it has now, changes its schedule, description or page size.
  TransformRecord put(const Transform& transform, std::optional<std::int64_t> if_version);
  /// Starting one that has finished runs it again; one that was stopped or failed goes on from where it was.
  void set_enabled(const std::string& id, bool enabled);
  /// All or none. Enabled ones need `force`. The target indices stay.
  std::vector<TransformRecord> remove(const std::vector<std::string>& ids, bool force);

  /// Throws a 404 if there is none.
  TransformRecord get(const std::string& id) const;
  /// Those whose ids fit a pattern, in their order.
  std::vector<TransformRecord> find(std::string_view pattern) const;
  /// The writes that a continuous transform has not covered yet, by the name of their index.
  Json writes_behind(const TransformRecord& record) const;
  /// The first documents that it would write.
  Json::Array preview(Transform transform) const;

 private:
  /// Stores the record that `change` gives as the next version.
  TransformRecord revise(const std::function<TransformRecord(const ClusterState&)>& change);

  Cluster& cluster_;
  const LeaderJobs& leader_jobs_;
  TransformTools tools_;
};

}  // namespace troupe
