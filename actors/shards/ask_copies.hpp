#pragma once

#include <span>
#include <utility>
#include <vector>

#include "actors/runtime/job_actor.hpp"
#include "actors/shards/local_copy.hpp"

namespace troupe {

/// From a job: sends `message` to all these copies at once. The replies are in their order; none where there is no
/// actor.
template <class T, class Message>
std::vector<std::optional<Result<T>>> ask_copies(std::span<const ShardActor> actors, const Message& message) {
  std::vector<std::pair<ShardActor, Message>> requests;
  for (const ShardActor& actor : actors) {
    if (actor) requests.emplace_back(actor, message);
  }
  std::vector<Result<T>> replies = ask_all<T>(std::move(requests));
  std::vector<std::optional<Result<T>>> results(actors.size());
  auto reply = replies.begin();
  for (std::size_t i = 0; i < actors.size(); ++i) {
    if (actors[i]) results[i] = std::move(*reply++);
  }
  return results;
}

/// Appends one for each shard.
inline void append_actors(const LocalIndex& index, std::vector<ShardActor>& actors) {
  for (const LocalCopy& copy : index.copies) actors.push_back(copy.actor);
}

}  // namespace troupe
