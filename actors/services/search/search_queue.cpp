#include "actors/services/search/search_queue.hpp"

#include <algorithm>
#include <caf/send.hpp>
#include <utility>

#include "actors/runtime/job_actor.hpp"

namespace troupe {

SearchQueue::Place::Place(SearchQueue& queue, std::size_t most) : queue_(queue) {
  const Lock lock(queue.mutex_);
  if (queue.waiting_.size() + queue.working_.size() + queue.slow_.size() >= most) {
    throw rejected("[{}] searches are running, the limit of [search.max_running_requests]", most);
  }
  const auto now = std::chrono::steady_clock::now();
  queue.hand_on_turns(now);
  must_wait_ = queue.working_.size() >= queue.turns_;
  Entries& stage = must_wait_ ? queue.waiting_ : queue.working_;
  entry_ = stage.insert(stage.end(), {&stage, now});
  if (!must_wait_) return;
  entry_->wake = [job = JobActor(&Job::current())] { caf::anon_send(job, WakeAtom::value); };
  if (std::exchange(queue.watched_, true)) return;
  start_job(
      this_job::runtime(), [self = queue.shared_from_this()] { self->watch(); }, [](const std::optional<Error>&) {});
}

SearchQueue::Place::~Place() {
  const Lock lock(queue_.mutex_);
  // Their number only falls here.
  queue_.most_active_ = std::max(queue_.most_active_, queue_.working_.size() + queue_.slow_.size());
  ++queue_.completed_;
  entry_->stage->erase(entry_);
  if (queue_.watched_) queue_.hand_on_turns(std::chrono::steady_clock::now());
}

std::chrono::nanoseconds SearchQueue::Place::await_turn() {
  if (!must_wait_) return {};
  const auto start = std::chrono::steady_clock::now();
  Job::current().wait_for(1);
  return std::chrono::steady_clock::now() - start;
}

WorkFigures SearchQueue::figures() {
  const Lock lock(mutex_);
  const std::int64_t active = std::ssize(working_) + std::ssize(slow_);
  return {.queue = std::ssize(waiting_),
          .active = active,
          .largest = std::max(active, static_cast<std::int64_t>(most_active_)),
          .completed = completed_};
}

void SearchQueue::move(Entries::iterator entry, Entries& stage, std::chrono::steady_clock::time_point now) {
  stage.splice(stage.end(), *entry->stage, entry);
  entry->stage = &stage;
  entry->since = now;
}

void SearchQueue::hand_on_turns(std::chrono::steady_clock::time_point now) {
  while (!working_.empty() && now - working_.front().since >= patience_) move(working_.begin(), slow_, now);
  while (!waiting_.empty() && working_.size() < turns_) {
    move(waiting_.begin(), working_, now);
    std::exchange(working_.back().wake, nullptr)();
  }
  if (watched_ && waiting_.empty()) drained_.notify();
}

void SearchQueue::watch() {
  for (;;) {
    std::uint64_t seen = 0;
    std::chrono::nanoseconds oldest_turn_left{};
    {
      const Lock lock(mutex_);
      const auto now = std::chrono::steady_clock::now();
      hand_on_turns(now);
      watched_ = !waiting_.empty();
      if (!watched_) return;
      seen = drained_.count();
      oldest_turn_left = working_.front().since + patience_ - now;
    }
    drained_.wait_past(seen, this_job::deadline_after(oldest_turn_left));
  }
}

}  // namespace troupe
