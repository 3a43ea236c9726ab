#include "actors/net/on_behalf.hpp"

#include <optional>

#include "actors/cluster/state/rights.hpp"
#include "base/msgpack.hpp"

namespace troupe {
namespace {

struct OnBehalf {
  std::optional<Caller> caller;
  std::string request;
  TROUPE_FIELDS(caller, request)
};

}  // namespace

Peers::Call call_on_behalf(std::string node, std::string procedure, std::string request) {
  const CallerPtr& caller = this_job::caller();
  return {std::move(node), std::move(procedure),
          pack(OnBehalf{caller ? std::optional(*caller) : std::nullopt, std::move(request)})};
}

void serve_on_behalf(Peers& peers, const std::string& procedure, Peers::Handler handler) {
  peers.serve(procedure, [handler = std::move(handler)](std::string_view bytes) {
    const auto call = unpack<OnBehalf>(bytes);
    if (call.caller) this_job::act_for(std::make_shared<const Caller>(*call.caller));
    return handler(call.request);
  });
}

}  // namespace troupe
