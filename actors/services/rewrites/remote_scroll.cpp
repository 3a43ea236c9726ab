#include "actors/services/rewrites/remote_scroll.hpp"

#include <utility>

#include "actors/net/http_client.hpp"
#include "actors/net/percent_encoding.hpp"
#include "actors/services/rewrites/remote_page.hpp"

namespace troupe {
namespace {

class RemoteScroll final : public HitSource {
 public:
  RemoteScroll(RemoteHost remote, std::string_view indices, Json body)
      : remote_(std::move(remote)), indices_(percent_encoded(indices)), body_(std::move(body)) {}

  HitPage next(std::chrono::nanoseconds keep_alive) override {
    const std::string scroll = fmt::format("?scroll={}ms", keep_alive / std::chrono::milliseconds(1));
    std::string response =
        id_.is_null() ? post(fmt::format("/{}/_search{}&allow_partial_search_results=false", indices_, scroll), body_)
                      : post("/_search/scroll" + scroll, Json::object({{"scroll_id", id_}}));
    const std::string& server = remote_.endpoint().authority;
    RemotePage page = RemotePage::parse(std::move(response), server);
    id_ = page.scroll_id;
    if (!page.hits.empty() && !id_.is_string()) throw bad_search_reply(server, "no scroll id");
    return page;
  }

  void close() override {
    if (!id_.is_string()) return;
    try {
      remote_.send("DELETE", "/_search/scroll", Json::object({{"scroll_id", Json::array({id_})}}).dump());
    } catch (const Error&) {
      // The copy is complete, and the scroll expires by itself.
    }
  }

 private:
  std::string post(const std::string& target, const Json& body) const {
    HttpReply reply = remote_.send("POST", target, body.dump());
    if (reply.status != 200) {
      constexpr std::size_t most_shown = 2000;
      throw Error(reply.status >= 400 && reply.status < 600 ? reply.status : 502, "status_exception",
                  fmt::format("[{}] answered {}: {}", remote_.endpoint().authority, reply.status,
                              reply.body.substr(0, most_shown)));
    }
    return std::move(reply.body);
  }

  HttpClient remote_;
  std::string indices_;
  Json body_;
  Json id_;
};

}  // namespace

std::unique_ptr<HitSource> scroll_remotely(RemoteHost remote, std::string_view indices, Json body) {
  return std::make_unique<RemoteScroll>(std::move(remote), indices, std::move(body));
}

}  // namespace troupe
