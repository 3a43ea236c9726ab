#include "actors/shards/reader_port.hpp"

#include <caf/typed_event_based_actor.hpp>

#include "actors/net/messages.hpp"
#include "actors/net/peers.hpp"
#include "actors/runtime/stop_actor.hpp"
#include "actors/shards/local_copy.hpp"
#include "actors/shards/readers/reader_source.hpp"

namespace troupe {
namespace {

class ReaderRelay final : public ReaderActor::base {
 public:
  ReaderRelay(caf::actor_config& config, const ShardHost* host) : ReaderActor::base(config), host_(*host) {}

  behavior_type make_behavior() override {
    return {
        [this](CoordinatorActor& coordinator, StartQuery& start) {
          Result<ReaderActor> reader = reader_at(start.address);
          if (reader.ok()) return send(reader.value, std::move(coordinator), std::move(start));
          start_query(system(), std::move(*reader.error), coordinator, start);
        },
        [this](caf::actor_addr& owner, OpenContext& open) -> caf::result<caf::strong_actor_ptr> {
          const Result<ReaderActor> reader = reader_at(open.address);
          if (!reader.ok()) return caf::sec::request_receiver_down;
          return delegate(reader.value, std::move(owner), std::move(open));
        },
    };
  }

 private:
  Result<ReaderActor> reader_at(const ShardAddress& address) const {
    try {
      return ReaderActor(host_.in_sync_copy_of(address)->actor);
    } catch (const Error& error) {
      return error;
    }
  }

  const ShardHost& host_;
};

}  // namespace

ReaderPort::ReaderPort(Runtime& runtime, const ShardHost& host, Peers& peers)
    : offered_(std::make_shared<OfferedActor>(OfferedActor{
          caf::actor_cast<caf::strong_actor_ptr>(runtime.system().spawn<ReaderRelay, caf::hidden>(&host))})) {
  peers.offer(offered_);
}

ReaderPort::~ReaderPort() { stop_actor(caf::actor_cast<caf::actor>(offered_->actor)); }

}  // namespace troupe
