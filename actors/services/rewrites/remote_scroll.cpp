#include "actors/services/rewrites/remote_scroll.hpp"

#include <utility>

#include "actors/net/http_client.hpp"
#include "actors/net/percent_encoding.hpp"
#include "base/fiber.hpp"
#include "base/json_reader.hpp"
#include "index/source/source_text.hpp"

namespace troupe {
namespace {

bool is_strict_json(const std::string& text) {
  struct Paced : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Paced> {
    bool Default() {
      pacer.tick();
      return true;
    }

    Pacer pacer;
  } handler;
  rapidjson::StringStream stream(text.c_str());
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag;
  return !rapidjson::Reader().Parse<flags>(stream, handler).IsError();
}

/// The text of the member at `path`; "null" if there is none. The response is not made a tree, so that sources keep
/// their spelling.
std::string_view text_at(std::string_view json, std::initializer_list<std::string_view> path) {
  for (const std::string_view key : path) {
    if (!json.starts_with('{')) return "null";
    SourceCursor member(json);
    do {
      if (!member.next()) return "null";
    } while (member.key() != key);
    json = member.value();
  }
  return json;
}

class RemoteScroll final : public HitSource {
 public:
  RemoteScroll(RemoteHost remote, std::string_view indices, Json body)
      : remote_(std::move(remote)), indices_(percent_encoded(indices)), body_(std::move(body)) {}

  HitPage next(std::chrono::nanoseconds keep_alive) override {
    const std::string scroll = fmt::format("?scroll={}ms", keep_alive / std::chrono::milliseconds(1));
    const std::string response =
        id_.is_null() ? post(fmt::format("/{}/_search{}&allow_partial_search_results=false", indices_, scroll), body_)
                      : post("/_search/scroll" + scroll, Json::object({{"scroll_id", id_}}));
    id_ = Json::parse(text_at(response, {"_scroll_id"}));
    const std::string_view all_hits = text_at(response, {"hits"});
    const std::string_view hits = text_at(all_hits, {"hits"});
    if (!hits.starts_with('[')) throw bad_reply("no hits");

    HitPage page;
    const Json total = Json::parse(text_at(all_hits, {"total"}));
    if (const Json* value = total.is_object() ? total.find("value") : &total; value != nullptr && value->is_integer()) {
      page.total = value->as_long();
    }
    page.timed_out = text_at(response, {"timed_out"}) == "true";
    const Json failures = Json::parse(text_at(response, {"_shards", "failures"}));
    if (failures.is_array()) page.failures = failures.items();
    Pacer pacer;
    for (SourceCursor hit(hits); hit.next(); pacer.tick(16)) {
      if (!hit.value().starts_with('{')) throw bad_reply("a hit that is no object");
      page.hits.push_back(ScrolledHit::parse(hit.value()));
    }
    if (!page.hits.empty() && !id_.is_string()) throw bad_reply("no scroll id");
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
  /// Returns valid JSON without comments or space before it.
  std::string post(const std::string& target, const Json& body) const {
    HttpReply reply = remote_.send("POST", target, body.dump());
    if (reply.status != 200) {
      constexpr std::size_t most_shown = 2000;
      throw Error(reply.status >= 400 && reply.status < 600 ? reply.status : 502, "status_exception",
                  fmt::format("[{}] answered {}: {}", remote_.endpoint().authority, reply.status,
                              reply.body.substr(0, most_shown)));
    }
    if (reply.body.starts_with('{') && is_strict_json(reply.body)) return std::move(reply.body);
    try {
      // OpenSearch hands back the comments in a source.
      return Json::parse(reply.body).dump();
    } catch (const Error& error) {
      throw bad_reply("what is not JSON").caused_by(error);
    }
  }

  Error bad_reply(std::string_view what) const {
    return {502, "status_exception", fmt::format("[{}] answered a search with {}", remote_.endpoint().authority, what)};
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
