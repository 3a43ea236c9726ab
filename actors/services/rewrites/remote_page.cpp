#include "actors/services/rewrites/remote_page.hpp"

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

}  // namespace

RemotePage RemotePage::parse(std::string response, std::string_view server) {
  try {
    // OpenSearch hands back the comments in a source.
    if (!response.starts_with('{') || !is_strict_json(response)) response = Json::parse(response).dump();
  } catch (const Error& error) {
    throw bad_search_reply(server, "what is not JSON").caused_by(error);
  }
  const std::string_view all_hits = text_at(response, {"hits"});
  const std::string_view hits = text_at(all_hits, {"hits"});
  if (!hits.starts_with('[')) throw bad_search_reply(server, "no hits");

  RemotePage page;
  page.scroll_id = Json::parse(text_at(response, {"_scroll_id"}));
  const Json total = Json::parse(text_at(all_hits, {"total"}));
  if (const Json* value = total.is_object() ? total.find("value") : &total; value != nullptr && value->is_integer()) {
    page.total = value->as_long();
  }
  page.timed_out = text_at(response, {"timed_out"}) == "true";
  const Json failures = Json::parse(text_at(response, {"_shards", "failures"}));
  if (failures.is_array()) page.failures = failures.items();
  Pacer pacer;
  for (SourceCursor hit(hits); hit.next(); pacer.tick(16)) {
    if (!hit.value().starts_with('{')) throw bad_search_reply(server, "a hit that is no object");
    page.hits.push_back(ScrolledHit::parse(hit.value()));
  }
  return page;
}

Error bad_search_reply(std::string_view server, std::string_view what) {
  return {502, "status_exception", fmt::format("[{}] answered a search with {}", server, what)};
}

}  // namespace troupe
