#include "actors/shards/readers/wire.hpp"

#include <caf/actor_system_config.hpp>

#include "actors/runtime/wire.hpp"
#include "actors/shards/readers/node_tasks.hpp"

namespace msgpack {
MSGPACK_API_VERSION_NAMESPACE(MSGPACK_DEFAULT_API_NS) {
  namespace adaptor {

  template <>
  struct pack<troupe::SearchRequestPtr> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, const troupe::SearchRequestPtr& request) const {
      return out.pack(request->source);
    }
  };

  template <>
  struct convert<troupe::SearchRequestPtr> {
    const msgpack::object& operator()(const msgpack::object& in, troupe::SearchRequestPtr& request) const {
      request = troupe::SearchRequest::parse(in.as<troupe::SearchSource>(), nullptr);
      return in;
    }
  };

  }  // namespace adaptor
}
}  // namespace msgpack

namespace troupe {

TROUPE_DEFINE_WIRE(NodeTasks)
TROUPE_DEFINE_WIRE(NodeReport)
TROUPE_DEFINE_WIRE(ShardReply)
TROUPE_DEFINE_WIRE(OpenContext)

void add_reader_messages(caf::actor_system_config& config) { config.add_message_type<OpenContext>("OpenContext"); }

}  // namespace troupe
