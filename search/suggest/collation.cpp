#include "search/suggest/collation.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/json_fields.hpp"
#include "base/pacing.hpp"
#include "search/fetch/side_query.hpp"

namespace troupe {
namespace {

/// A collate query is parsed on the shard, which can ask nobody for anything.
class CollateParseContext : public ParseContext {
 public:
  explicit CollateParseContext(const Settings& settings) : settings_(settings) {}

  const Settings& cluster_settings() const override { return settings_; }
  Json stored_script(const std::string& /*id*/) override { throw refusal(); }
  Json look_up(const TermsLookup& /*lookup*/) override { throw refusal(); }

 private:
  static Error refusal() { return illegal_argument("a [collate] query cannot use stored scripts or terms lookups"); }

  const Settings& settings_;
};

std::string collate_template(const Json& query, ParseContext& context) {
  if (query.is_string()) return query.string();
  JsonFields fields(query, "script");
  if (const auto lang = fields.take_string("lang"); lang && lang != "mustache") {
    throw illegal_argument("a [collate] query must be a [mustache] template, not [{}]", *lang);
  }
  const auto id = fields.take_string("id");
  const Json* inlined = fields.take("inline");
  const Json source = id                   ? context.stored_script(*id)["source"]
                      : inlined != nullptr ? *inlined
                                           : fields.require("source");
  fields.finish();
  return source.is_string() ? source.string() : source.dump();
}

bool matches_live_doc(Scorer& scorer, const SegmentView& view) {
  for (DocId doc = scorer.next_candidate(0); doc < view.segment->doc_count();) {
    checkpoint();
    DocWindow docs = view.live_window(doc);
    scorer.match(docs);
    if (!docs.none()) return true;
    doc = docs.end() < view.segment->doc_count() ? scorer.next_candidate(docs.end()) : no_more_docs;
  }
  return false;
}

}  // namespace

Collation::Collation(const Json& json, ParseContext& context) {
  JsonFields fields(json, "collate");
  template_ = collate_template(fields.require("query"), context);
  if (const Json* params = fields.take("params")) params_ = *params;
  marks_ = fields.take_bool("prune").value_or(false);
  fields.finish();
  // Refuses a bad template now, not only once there is a suggestion.
  render({});
}

std::string Collation::render(const std::string& suggestion) const {
  std::string query;
  std::string_view rest = template_;
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    const std::string_view tag = rest.substr(open + 2, close - open - 2);
    if (close == std::string_view::npos || tag.find_first_of("#^/!>&={.") != std::string_view::npos) {
      throw illegal_argument("a [collate] template supports only plain variables, not [{}]", tag);
    }
    const std::string name(absl::StripAsciiWhitespace({tag.data(), tag.size()}));
    const Json* param = params_.find(name);
    const std::string quoted = Json(name == "suggestion" ? suggestion
                                    : param != nullptr   ? param->as_string()
                                                         : "")
                                   .dump();
    append_paced(query, rest.substr(0, open));
    append_paced(query, std::string_view(quoted).substr(1, quoted.size() - 2));
    checkpoint();
    rest.remove_prefix(close + 2);
  }
  return query.append(rest);
}

bool Collation::finds_any(const std::string& suggestion, ShardContext& shard) const {
  CollateParseContext context(shard.cluster_settings());
  const QueryPtr query = parse_query(Json::parse(render(suggestion)), context);
  const WeightPtr weight = weigh_aside(*query, shard);
  return std::ranges::any_of(shard.visible().segments(), [&](const SegmentView& view) {
    const ScorerPtr scorer = weight->scorer(view);
    return scorer != nullptr && matches_live_doc(*scorer, view);
  });
}

}  // namespace troupe
