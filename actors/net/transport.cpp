#include "actors/net/transport.hpp"

#include <caf/io/middleman.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>
#include <set>
#include <utility>

#include "actors/net/link.hpp"
#include "actors/net/tls_middleman.hpp"
#include "actors/net/transport_settings.hpp"
#include "actors/runtime/stop_actor.hpp"

namespace troupe {

std::uint16_t Transport::open(const Settings& settings, OfferedActor offered, CallStarter start, Answerer answer,
                              std::function<void()> changed) {
  changed_ = std::move(changed);
  middleman_ =
      uses_transport_tls(settings) ? spawn_tls_middleman(system_, settings) : system_.middleman().actor_handle();
  owns_middleman_ = uses_transport_tls(settings);
  port_ = spawn_port(system_, std::move(offered), std::move(start), std::move(answer));

  const std::string host = transport_host(settings);
  auto number = static_cast<std::uint16_t>(settings.integer("transport.port", 0));
  std::string problem;
  caf::scoped_actor(system_, true)
      ->request(middleman_, caf::infinite, caf::publish_atom::value, number,
                caf::actor_cast<caf::strong_actor_ptr>(port_), std::set<std::string>(), host, true)
      .receive([&](std::uint16_t given) { number = given; },
               [&](caf::error& cause) { problem = system_.render(cause); });
  if (!problem.empty()) throw io_error("cannot open the actor port {}:{}: {}", host, number, problem);
  return number;
}

void Transport::close() {
  if (owns_middleman_) caf::anon_send_exit(middleman_, caf::exit_reason::kill);
  middleman_ = nullptr;
  if (port_) stop_actor(caf::actor_cast<caf::actor>(std::exchange(port_, nullptr)));
}

void Transport::follow(const Members& others) {
  const Lock lock(mutex_);
  std::erase_if(links_, [&](const auto& link) {
    const auto member = others.find(link.first);
    if (member != others.end() && member->second.incarnation == link.second.incarnation) return false;
    caf::anon_send(link.second.actor, CancelAtom::value);
    return true;
  });
  for (const auto& [id, member] : others) {
    if (dropped_ || links_.contains(id)) continue;
    links_[id] = {member.incarnation,
                  spawn_link(system_, middleman_, own_id_, member,
                             std::bind_front(&Transport::note_connection, shared_from_this(), member))};
  }
}

void Transport::drop_links() {
  {
    const Lock lock(mutex_);
    dropped_ = true;
  }
  follow({});
}

void Transport::note_connection(const Member& member, std::shared_ptr<const OfferedActor> offered) {
  const Lock lock(mutex_);
  const auto link = links_.find(member.id);
  if (link == links_.end() || link->second.incarnation != member.incarnation || link->second.offered == offered) return;
  link->second.offered = std::move(offered);
  changed_();
}

Voice Transport::converse(const std::string& node, Voice opener, std::chrono::nanoseconds patience) {
  LinkActor link = link_to(node);
  if (!link) return {};
  return Voice([link = std::move(link), number = ++last_conversation_, patience,
                opener = std::make_shared<Voice>(std::move(opener))](Remark remark) mutable {
    caf::anon_send(link, OutgoingRemark{number, std::move(remark), std::exchange(opener, nullptr), patience});
  });
}

LinkActor Transport::link_to(const std::string& node) const {
  const Lock lock(mutex_);
  const auto found = links_.find(node);
  return found == links_.end() ? LinkActor() : found->second.actor;
}

std::shared_ptr<const OfferedActor> Transport::actor_of(const std::string& node) const {
  const Lock lock(mutex_);
  const auto found = links_.find(node);
  return found == links_.end() ? nullptr : found->second.offered;
}

}  // namespace troupe
