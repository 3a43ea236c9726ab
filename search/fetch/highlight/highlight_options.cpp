#include "search/fetch/highlight/highlight_options.hpp"

#include <absl/strings/ascii.h>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/one_or_many.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

Error bad_highlight_option(const JsonFields& fields, std::string_view key, Error cause) {
  return content_error("[{}] failed to parse field [{}]", fields.owner(), key).caused_by(std::move(cause));
}

/// -1 leaves the value as it is, as in OpenSearch.
void take_highlight_size(JsonFields& fields, std::string_view key, std::int32_t& size) {
  const std::int32_t given = fields.take_int(key).value_or(-1);
  if (given < -1) throw bad_highlight_option(fields, key, illegal_argument("[{}] must not be negative", key));
  if (given != -1) size = given;
}

void take_tags(JsonFields& fields, std::string_view key, std::vector<std::string>& tags) {
  const Json* given = fields.take(key);
  if (given == nullptr) return;
  tags = given->as_strings();
  if (tags.empty()) throw bad_highlight_option(fields, key, illegal_argument("[{}] must not be empty", key));
}

void take_tags_schema(JsonFields& fields, HighlightField& options) {
  const std::string schema = fields.take_string("tags_schema").value_or("default");
  if (schema == "default") return;
  if (schema != "styled")
    throw bad_highlight_option(fields, "tags_schema", illegal_argument("Unknown tag schema [{}]", schema));
  options.pre_tags.clear();
  for (int i = 1; i <= 10; ++i) options.pre_tags.push_back(fmt::format("<em class=\"hlt{}\">", i));
}

void take_boundary_options(JsonFields& fields, HighlightField& options) {
  if (const auto given = fields.take_string("boundary_scanner")) {
    const std::string name = absl::AsciiStrToLower(*given);
    if (name != "chars" && name != "word" && name != "sentence") {
      throw bad_highlight_option(fields, "boundary_scanner", illegal_argument("Unknown boundary scanner [{}]", *given));
    }
    using enum BoundaryScanner;
    options.boundary_scanner = name == "chars" ? chars : name == "word" ? word : sentence;
  }
  // Java has one set of rules for all languages but Thai, which it cuts by a dictionary.
  const std::string locale = fields.take_string("boundary_scanner_locale").value_or("");
  if (locale == "th" || locale.starts_with("th-"))
    throw illegal_argument("[boundary_scanner_locale] [{}] is not supported", locale);
  options.boundary_chars = fields.take_string("boundary_chars").value_or(options.boundary_chars);
  take_highlight_size(fields, "boundary_max_scan", options.boundary_max_scan);
}

/// The options that may stand at the top and in a field.
void take_highlight_options(JsonFields& fields, ParseContext& context, HighlightField& options) {
  if (fields.take("pre_tags") != nullptr && fields.take("post_tags") == nullptr) {
    throw parsing_error("pre_tags are set but post_tags are not set");
  }
  take_tags(fields, "pre_tags", options.pre_tags);
  take_tags(fields, "post_tags", options.post_tags);
  take_boundary_options(fields, options);
  take_highlight_size(fields, "fragment_size", options.fragment_size);
  take_highlight_size(fields, "number_of_fragments", options.fragment_count);
  take_highlight_size(fields, "no_match_size", options.no_match_size);
  take_highlight_size(fields, "phrase_limit", options.phrase_limit);
  options.type = fields.take_string("type").value_or(options.type);
  options.fragmenter = fields.take_string("fragmenter").value_or(options.fragmenter);
  options.require_field_match = fields.take_bool("require_field_match").value_or(options.require_field_match);
  options.force_source = fields.take_bool("force_source").value_or(options.force_source);
  if (const auto order = fields.take_string("order")) options.by_score = absl::AsciiStrToLower(*order) == "score";
  if (const auto offset = fields.take_int("max_analyzer_offset")) {
    if (*offset <= 0) throw illegal_argument("the value [{}] of max_analyzer_offset is invalid", *offset);
    options.max_analyzer_offset = offset;
  }
  if (const Json* query = fields.take("highlight_query")) options.query = parse_query(*query, context);
  // None of OpenSearch's own highlighters reads these two.
  fields.take_bool("highlight_filter");
  fields.take("options");
}

HighlightField parse_highlight_field(const JsonMember& member, HighlightField options, ParseContext& context) {
  checkpoint();
  JsonFields fields(member.value, "highlight_field");
  options.pattern = member.key;
  take_highlight_options(fields, context, options);
  take_highlight_size(fields, "fragment_offset", options.fragment_margin);
  if (const Json* matched = fields.take("matched_fields")) options.matched_fields = matched->as_strings();
  fields.finish();
  return options;
}

}  // namespace

std::vector<HighlightField> parse_highlight(const Json& json, ParseContext& context) {
  JsonFields fields(json, "highlight");
  HighlightField shared;
  take_tags_schema(fields, shared);
  take_highlight_options(fields, context, shared);
  shared.html = fields.take_string("encoder") == "html";
  const Json* given = fields.take("fields");
  fields.finish();

  std::vector<HighlightField> result;
  if (given == nullptr) return result;
  for (const Json& group : one_or_many(*given)) {
    for (const JsonMember& member : group.members()) push_paced(result, parse_highlight_field(member, shared, context));
  }
  return result;
}

}  // namespace troupe
