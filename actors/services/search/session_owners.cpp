// How `SearchService` reaches the scrolls and points in time of every node.

#include "actors/cluster/state/rights.hpp"
#include "actors/net/peers.hpp"
#include "actors/services/search/procedures.hpp"
#include "actors/services/search/reader_sessions.hpp"
#include "actors/services/search/search_service.hpp"

namespace troupe {

void SearchService::serve_sessions(Peers& peers) {
  peers.serve(procedures::search_session, [this](const PassedSearch& passed) {
    const this_job::Cancellable with_its_caller;
    return search({.body = passed.body, .options = passed.options});
  });
  peers.serve(procedures::scroll_session, [this](const SessionCall& call) {
    const this_job::Cancellable with_its_caller;
    return scroll(call.id, call.keep_alive);
  });
  peers.serve(procedures::close_session, [this](const SessionCall& call) { return close_own(call.scroll, call.id); });
  peers.serve(procedures::list_sessions, [this](Done /*request*/) {
    std::vector<PointInTime> open;
    for (const ReaderSession& session : sessions_->list(false)) {
      open.push_back({session.id, session.creation_millis, session.keep_alive,
                      static_cast<std::uint32_t>(session.shards.targets.size())});
    }
    return open;
  });
}

std::string SearchService::other_owner(const std::string& id) const {
  const std::string owner = ReaderSessions::owner_of(id);
  return owner != cluster_.self().id && cluster_.state()->members.contains(owner) ? owner : std::string();
}

std::vector<PointInTime> SearchService::points_in_time() const {
  std::vector<PointInTime> all;
  for (const auto& [node, own] : peers_.call_each(procedures::list_sessions, cluster_.select_nodes(), {}))
    all.insert(all.end(), own.value.begin(), own.value.end());
  return all;
}

std::size_t SearchService::close_anywhere(bool scroll, const std::string& id) {
  std::vector<std::string> owners;
  if (id == "_all") {
    require_right_everywhere(Right::admin);
    owners = cluster_.select_nodes();
  } else {
    const std::string owner = other_owner(id);
    owners = {owner.empty() ? cluster_.self().id : owner};
  }
  std::size_t closed = 0;
  for (const auto& [node, own] : peers_.call_each(procedures::close_session, owners, {scroll, id})) closed += own.value;
  return closed;
}

std::size_t SearchService::close_own(bool scroll, const std::string& id) {
  return sessions_->close_if(
      [&](const ReaderSession& session) { return session.scroll == scroll && (id == "_all" || id == session.id); });
}

void SearchService::release(const std::string& id) {
  sessions_->close_if([&](const ReaderSession& session) { return session.id == id; });
}

}  // namespace troupe
