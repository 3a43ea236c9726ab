#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/runtime/background_tasks.hpp"
#include "actors/services/tasks/procedures.hpp"

namespace troupe {

class Peers;

/// The tasks of every node. For jobs.
class TaskService {
 public:
  using Listing = std::vector<NodeReply<std::vector<TaskInfo>>>;

  TaskService(const ClusterView& cluster, Peers& peers, TaskList& tasks, const BackgroundTasks& background);

  /// `nodes` is a filter, as for `ClusterView::select_nodes`. A node that fails has its error in the result; what is
  /// wrong with the choice is thrown.
  Listing list(std::string_view nodes, const TaskChoice& choice) const;
  Listing cancel(std::string_view nodes, const TaskChoice& choice) const;
  /// Lists the task with its new rate. If none such runs, that is its node's error.
  Listing rethrottle(const Rethrottling& change) const;
  /// The choice has an id.
  TaskReport get(const TaskChoice& choice) const;

 private:
  Listing gather(const Procedure<TaskChoice, std::vector<TaskInfo>>& procedure, std::string_view nodes,
                 const TaskChoice& choice) const;
  /// The node that an id names, or this one if that has left.
  std::string owner_of(const std::string& id) const;
  /// The number in an id; 0, which no task has, if that is another node's.
  std::uint64_t own_number(const std::string& id) const;

  std::vector<TaskInfo> chosen(const TaskChoice& choice) const;
  void await(const TaskChoice& choice, std::span<TaskInfo> tasks) const;
  std::vector<TaskInfo> list_own(const TaskChoice& choice) const;
  std::vector<TaskInfo> cancel_own(const TaskChoice& choice) const;
  std::vector<TaskInfo> rethrottle_own(const Rethrottling& change) const;
  TaskReport get_own(const TaskChoice& choice) const;

  const ClusterView& cluster_;
  const Peers& peers_;
  TaskList& tasks_;
  const BackgroundTasks& background_;
};

}  // namespace troupe
