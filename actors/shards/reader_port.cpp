#include "actors/shards/reader_port.hpp"

#include <caf/typed_event_based_actor.hpp>

#include "actors/net/messages.hpp"
#include "actors/net/peers.hpp"
#include "actors/runtime/stop_actor.hpp"
#include "actors/shards/local_copy.hpp"
#include "actors/shards/readers/deputy.hpp"

namespace troupe {
namespace {

Result<ReaderActor> reader_at(const ShardHost& host, const ShardAddress& address) {
  try {
    return ReaderActor(host.in_sync_copy_of(address)->actor);
  } catch (const Error& error) {
    return error;
  }
}

class ContextOpener final : public ContextOpenerActor::base {
 public:
  ContextOpener(caf::actor_config& config, const ShardHost* host) : ContextOpenerActor::base(config), host_(*host) {}

  behavior_type make_behavior() override {
    return {
        [this](caf::actor_addr& owner, OpenContext& open) -> caf::result<caf::strong_actor_ptr> {
          const Result<ReaderActor> reader = reader_at(host_, open.address);
          if (!reader.ok()) return caf::sec::request_receiver_down;
          open.port = ctrl();
          return delegate(reader.value, std::move(owner), std::move(open));
        },
    };
  }

 private:
  const ShardHost& host_;
};

}  // namespace

ReaderPort::ReaderPort(Runtime& runtime, const ShardHost& host, Peers& peers)
    : offered_(std::make_shared<OfferedActor>(OfferedActor{
          caf::actor_cast<caf::strong_actor_ptr>(runtime.system().spawn<ContextOpener, caf::hidden>(&host))})) {
  peers.offer(offered_);
  peers.answer_with([&runtime, &host](Voice coordinator) {
    return spawn_deputy(runtime.system(), std::move(coordinator),
                        [&host](const ShardAddress& address) { return reader_at(host, address); });
  });
}

void ReaderPort::stop() { stop_actor(caf::actor_cast<caf::actor>(offered_->actor)); }

}  // namespace troupe
