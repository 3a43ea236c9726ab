#include "actors/runtime/wire.hpp"

#include "actors/net/protocols.hpp"
#include "actors/shards/readers/messages.hpp"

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

TROUPE_DEFINE_WIRE(Proceed)
TROUPE_DEFINE_WIRE(StartQuery)
TROUPE_DEFINE_WIRE(QueryStarted)
TROUPE_DEFINE_WIRE(QueryProgress)
TROUPE_DEFINE_WIRE(Limits)
TROUPE_DEFINE_WIRE(AggregationQuestion)
TROUPE_DEFINE_WIRE(FetchHits)
TROUPE_DEFINE_WIRE(ShardReply)
TROUPE_DEFINE_WIRE(OpenContext)
TROUPE_DEFINE_WIRE(RemoteCall)
TROUPE_DEFINE_WIRE(RemoteReply)

}  // namespace troupe
