#pragma once

#include "actors/cluster/leader_jobs.hpp"
#include "actors/cluster/state/disk_usage.hpp"

namespace troupe {

/// Keeps the state's records of disks and shard sizes near the truth: the leader asks every node what it measures.
class DiskSurvey {
 public:
  DiskSurvey(const DataFolder& data, Cluster& cluster, Peers& peers, LeaderJobs& leader_jobs);

 private:
  DiskReport measure() const;
  /// Returns whether every node has answered.
  bool survey();
  void keep_surveying();

  const DataFolder& data_;
  Cluster& cluster_;
  const Peers& peers_;
};

}  // namespace troupe
