#pragma once

#include <atomic>
#include <caf/io/middleman_actor.hpp>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "actors/net/member.hpp"
#include "actors/net/messages.hpp"
#include "actors/net/port.hpp"
#include "base/mutex.hpp"
#include "base/settings.hpp"

namespace troupe {

/// A node's port, and its links to the other members. Own it by a shared pointer. Thread-safe, but for `open` and
/// `close`, which block.
class Transport : public std::enable_shared_from_this<Transport> {
 public:
  Transport(caf::actor_system& system, std::string own_id) : system_(system), own_id_(std::move(own_id)) {}

  /// Returns the port's number. `changed` is called whenever a link has connected or lost its connection.
  std::uint16_t open(const Settings& settings, OfferedActor offered, CallStarter start, Answerer answer,
                     std::function<void()> changed);
  /// Returns once the port has quit. It need not have been opened.
  void close();

  /// Keeps a link to each of these, and to no other.
  void follow(const Members& others);
  /// For good.
  void drop_links();

  /// See `Peers::converse`.
  Voice converse(const std::string& node, Voice opener, std::chrono::nanoseconds patience);
  /// Null unless the node is a member.
  LinkActor link_to(const std::string& node) const;
  /// Null unless it is connected too.
  std::shared_ptr<const OfferedActor> actor_of(const std::string& node) const;

 private:
  struct Link {
    std::string incarnation;
    LinkActor actor;
    std::shared_ptr<const OfferedActor> offered;
  };

  void note_connection(const Member& member, std::shared_ptr<const OfferedActor> offered);

  caf::actor_system& system_;
  std::string own_id_;
  caf::io::middleman_actor middleman_;
  bool owns_middleman_ = false;
  PortActor port_;
  std::function<void()> changed_;
  std::atomic<std::uint64_t> last_conversation_ = 0;

  mutable Mutex mutex_;
  std::map<std::string, Link> links_ ABSL_GUARDED_BY(mutex_);
  bool dropped_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace troupe
