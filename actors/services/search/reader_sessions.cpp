#include "actors/services/search/reader_sessions.hpp"

#include <absl/strings/escaping.h>
#include <sys/random.h>

#include <caf/actor_system.hpp>
#include <caf/send.hpp>

#include "actors/cluster/state/rights.hpp"
#include "actors/net/messages.hpp"
#include "actors/net/peers.hpp"
#include "actors/runtime/job_actor.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

using std::chrono::nanoseconds;
using std::chrono::steady_clock;

/// An id is this many random bytes, which make it unguessable, and then its node's id, in base64.
constexpr std::size_t session_secret_bytes = 16;

std::string new_session_id(const std::string& node) {
  std::string secret(session_secret_bytes, '\0');
  if (::getentropy(secret.data(), secret.size()) != 0) throw illegal_state("the system has no random bytes");
  return absl::WebSafeBase64Escape(secret + node);
}

class SessionKeeper final : public SessionActor::base {
 public:
  SessionKeeper(caf::actor_config& config, std::shared_ptr<ReaderSessions> sessions, std::string id)
      : SessionActor::base(config), sessions_(std::move(sessions)), id_(std::move(id)) {}

  behavior_type make_behavior() override {
    return {
        [this](WakeAtom) {
          if (const auto wait = sessions_->expire(id_)) delayed_send(SessionActor(this), *wait, WakeAtom::value);
        },
        [this](CancelAtom) { quit(); },
    };
  }

  void on_exit() override { sessions_.reset(); }

 private:
  std::shared_ptr<ReaderSessions> sessions_;
  std::string id_;
};

/// Asks the first copy of each shard that has no context yet for one. A copy that fails is dropped.
/// Returns whether any has failed.
bool open_contexts(ReaderSession& session, const SessionActor& owner, const Peers& peers) {
  // A request to a node that has died never fails by itself.
  constexpr std::chrono::seconds remote_patience{10};
  Job& job = Job::current();
  std::size_t asked = 0;
  bool failed = false;
  for (ShardTarget& target : session.shards.targets) {
    if (target.copies.empty() || target.copies[0].is_context) continue;
    ++asked;
    const ShardTarget::Copy& copy = target.copies[0];
    const auto offered = copy.is_remote ? peers.actor_of(copy.node) : nullptr;
    // A request to nobody fails too.
    const auto opener = offered ? caf::actor_cast<ContextOpenerActor>(offered->actor) : ContextOpenerActor(copy.reader);
    const caf::duration patience = copy.is_remote ? caf::duration(remote_patience) : caf::duration(caf::infinite);
    job.request(opener, patience, owner.address(), OpenContext{session.scroll, target.address(), session.id})
        .then(
            [&job, &target](caf::strong_actor_ptr& context) {
              target.copies.resize(1);
              target.copies[0].reader = caf::actor_cast<ReaderActor>(std::move(context));
              target.copies[0].is_context = true;
              target.copies[0].source = nullptr;
              job.wake();
            },
            [&job, &target, &failed](caf::error& /*gone*/) {
              target.copies.erase(target.copies.begin());
              failed = true;
              job.wake();
            });
  }
  job.wait_for(asked);
  return failed;
}

}  // namespace

std::string ReaderSessions::owner_of(std::string_view id) {
  std::string bytes;
  const bool valid = absl::WebSafeBase64Unescape({id.data(), id.size()}, &bytes) && bytes.size() > session_secret_bytes;
  return valid ? bytes.substr(session_secret_bytes) : std::string();
}

void ReaderSessions::check_id(bool scroll, std::string_view id) {
  if (!owner_of(id).empty()) return;
  throw scroll ? illegal_argument("Cannot parse scroll id") : illegal_argument("invalid id: [{}]", id);
}

void ReaderSessions::check_keep_alive(bool scroll, nanoseconds keep_alive) const {
  const char* const setting = scroll ? "search.max_keep_alive" : "point_in_time.max_keep_alive";
  const nanoseconds most = cluster_.state()->settings.duration(setting, std::chrono::hours(24));
  if (keep_alive <= most) return;
  throw illegal_argument(
      "Keep alive for request ({}) is too large. It must be less than ({}). This limit can be set by "
      "changing the [{}] cluster level setting.",
      duration_text(keep_alive), duration_text(most), setting);
}

SessionActor ReaderSessions::admit(const ReaderSession& session) {
  const char* const setting = session.scroll ? "search.max_open_scroll_context" : "search.max_open_pit_context";
  const std::int64_t most = cluster_.state()->settings.integer(setting, session.scroll ? 500 : 300);
  const Lock lock(mutex_);
  if (stopped_) throw node_closed("{}", shutting_down);
  auto open = static_cast<std::int64_t>(session.shards.targets.size());
  for (const auto& [id, entry] : entries_) {
    if (entry.session.scroll == session.scroll) open += std::max<std::int64_t>(entry.session.shards.targets.size(), 1);
  }
  if (open > most) {
    throw rejected(
        "Trying to create too many {} contexts. Must be less than or equal to: [{}]. This limit can be set by "
        "changing the [{}] setting.",
        session.scroll ? "scroll" : "Point In Time", most, setting);
  }
  SessionActor actor = runtime_.system().spawn<SessionKeeper>(shared_from_this(), session.id);
  entries_[session.id] = {
      .session = session, .actor = actor, .next_look = steady_clock::time_point::max(), .leases = 1};
  return actor;
}

std::unique_ptr<ReaderSessions::Lease> ReaderSessions::open(bool scroll, ChosenShards shards, nanoseconds keep_alive) {
  check_keep_alive(scroll, keep_alive);
  ReaderSession session{new_session_id(cluster_.self().id), scroll, now_millis(), keep_alive, std::move(shards)};
  const SessionActor owner = admit(session);
  auto lease = std::make_unique<Lease>(*this, std::move(session), false);

  std::vector<ShardTarget>& targets = lease->session.shards.targets;
  do {
    for (ShardTarget& target : targets) {
      if (target.copies.empty()) routes_.choose_again(target);
    }
  } while (open_contexts(lease->session, owner, peers_));
  return lease;
}

std::unique_ptr<ReaderSessions::Lease> ReaderSessions::use(bool scroll, const std::string& id,
                                                           std::optional<nanoseconds> keep_alive) {
  check_id(scroll, id);
  if (keep_alive) check_keep_alive(scroll, *keep_alive);
  const Lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second.session.scroll != scroll) {
    const Error missing = search_context_missing("No search context found for id [{}]", id);
    throw search_phase_error("query", "all shards failed", {}, missing);
  }
  Entry& entry = found->second;
  for (const ShardTarget& target : entry.session.shards.targets) require_right(Right::read, *target.index, id);
  ++entry.leases;
  if (keep_alive) entry.session.keep_alive = std::max(entry.session.keep_alive, *keep_alive);
  return std::make_unique<Lease>(*this, entry.session, true);
}

void ReaderSessions::Lease::keep() {
  kept_ = true;
  const Lock lock(sessions_.mutex_);
  if (const auto found = sessions_.entries_.find(session.id); found != sessions_.entries_.end())
    found->second.session = session;
}

ReaderSessions::Lease::~Lease() {
  const Lock lock(sessions_.mutex_);
  const auto found = sessions_.entries_.find(session.id);
  if (found == sessions_.entries_.end()) return;
  Entry& entry = found->second;
  if (!kept_) {
    caf::anon_send(entry.actor, CancelAtom::value);
    sessions_.entries_.erase(found);
    return;
  }
  --entry.leases;
  entry.last_use = steady_clock::now();
  if (entry.last_use + entry.session.keep_alive >= entry.next_look) return;
  entry.next_look = entry.last_use;
  caf::anon_send(entry.actor, WakeAtom::value);
}

std::optional<nanoseconds> ReaderSessions::expire(const std::string& id) {
  const Lock lock(mutex_);
  const auto found = entries_.find(id);
  const auto now = steady_clock::now();
  // A look that was overtaken by an earlier one ends here.
  if (found == entries_.end() || now < found->second.next_look) return std::nullopt;
  Entry& entry = found->second;
  entry.next_look = steady_clock::time_point::max();
  if (entry.leases != 0) return std::nullopt;
  const nanoseconds left = entry.last_use + entry.session.keep_alive - now;
  if (left.count() <= 0) {
    caf::anon_send(entry.actor, CancelAtom::value);
    entries_.erase(found);
    return std::nullopt;
  }
  // A pending message keeps its actor's memory after a close, so it never waits long.
  const nanoseconds wait = std::min<nanoseconds>(left, std::chrono::minutes(1));
  entry.next_look = now + wait;
  return wait;
}

std::size_t ReaderSessions::close_if(const std::function<bool(const ReaderSession&)>& wanted) {
  std::size_t closed = 0;
  const Lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& item) {
    if (!wanted(item.second.session)) return false;
    closed += item.second.session.shards.targets.size();
    caf::anon_send(item.second.actor, CancelAtom::value);
    return true;
  });
  return closed;
}

void ReaderSessions::stop() {
  {
    const Lock lock(mutex_);
    stopped_ = true;
  }
  close_if([](const ReaderSession& /*session*/) { return true; });
}

std::vector<ReaderSession> ReaderSessions::list(bool scroll) const {
  std::vector<ReaderSession> sessions;
  const Lock lock(mutex_);
  for (const auto& [id, entry] : entries_) {
    if (entry.session.scroll == scroll) sessions.push_back(entry.session);
  }
  return sessions;
}

}  // namespace troupe
