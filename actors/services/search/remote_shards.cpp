#include "actors/services/search/remote_shards.hpp"

#include <utility>

namespace troupe {

RemoteShards::RemoteShards(std::string node, Voice deputy, SearchBrief brief, const SharedLimits& limits)
    : node_(std::move(node)), deputy_(std::move(deputy)), limits_(&limits), tasks_{std::move(brief)} {}

void RemoteShards::assign(ShardTask task, const Proceed& proceed) {
  if (task.reader) ++shards_;
  if (std::holds_alternative<ShardTask::Release>(task.step)) --shards_;
  if (std::holds_alternative<ShardTask::Query>(task.step)) {
    ++queries_;
    tasks_.proceed = proceed;
  }
  tasks_.tasks.push_back(std::move(task));
}

void RemoteShards::note_conversation_ended() {
  deputy_.hush();
  tasks_ = {};
}

void RemoteShards::flush() {
  if (shards_ == 0) {
    tasks_ = {};
    deputy_.say({.last = true});
  } else if (!tasks_.tasks.empty()) {
    send();
  }
}

void RemoteShards::offer_limits() {
  if (queries_ != 0 && wants_better_ && limits_->tightens(*wants_better_)) send();
}

void RemoteShards::interrupt() {
  if (!std::exchange(interrupted_, true) && queries_ != 0) send();
}

void RemoteShards::send() {
  if (queries_ != 0) {
    tasks_.proceed.limits = limits_->limits();
    tasks_.proceed.interrupted = interrupted_;
  }
  wants_better_.reset();
  deputy_.say({Wire<NodeTasks>::encode(std::exchange(tasks_, {}))});
}

}  // namespace troupe
