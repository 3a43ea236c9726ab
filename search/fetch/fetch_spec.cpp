#include "search/fetch/fetch_spec.hpp"

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "search/fetch/fetch.hpp"

namespace troupe {
namespace {

FieldPattern parse_field_pattern(const Json& json) {
  if (json.is_scalar()) return {json.as_string()};
  JsonFields fields(json, "docvalues_field");
  const auto pattern = fields.take_string("field");
  auto format = fields.take_string("format");
  fields.finish();
  if (!pattern) throw illegal_argument("Required [field]");
  if (format == "use_field_mapping") format.reset();
  return {*pattern, format};
}

std::vector<FieldPattern> take_field_patterns(JsonFields& body, std::string_view key) {
  std::vector<FieldPattern> patterns;
  const Json* list = body.take(key);
  if (list == nullptr) return patterns;
  if (!list->is_array()) throw parsing_error("Unknown key for a {} in [{}].", list->token_name(), key);
  for (const Json& item : paced(list->items(), 4)) push_paced(patterns, parse_field_pattern(item));
  return patterns;
}

std::vector<ScriptField> parse_script_fields(const Json& json, ParseContext& context) {
  if (!json.is_object()) throw parsing_error("Unknown key for a {} in [script_fields].", json.token_name());
  std::vector<ScriptField> scripts;
  for (const auto& [name, definition] : json.members()) {
    checkpoint();
    JsonFields fields(definition, "script_fields");
    scripts.push_back({name, Script::parse(fields.require("script"), context, ScriptUse::field),
                       fields.take_bool("ignore_failure").value_or(false)});
    fields.finish();
  }
  return scripts;
}

/// Asking for stored or script fields hides the source, unless that is asked for too.
SourceFilter choose_source(const Json* asked, const FetchSpec& spec) {
  SourceFilter source{.enabled = !spec.stored_fields && spec.script_fields.empty()};
  if (asked != nullptr) source = SourceFilter::parse(*asked);
  if (spec.stored_fields && spec.stored_fields->names_source()) source.enabled = true;
  return source;
}

void check_fetch_limit(const IndexMetadata& index, std::string_view what, std::size_t count, std::string_view setting,
                       std::int64_t otherwise) {
  const std::int64_t limit = index.settings.integer(setting, otherwise);
  if (static_cast<std::int64_t>(count) <= limit) return;
  throw illegal_argument(
      "Trying to retrieve too many {}. Must be less than or equal to: [{}] but was [{}]. This limit can be set by "
      "changing the [{}] index level setting.",
      what, limit, count, setting);
}

}  // namespace

std::vector<std::string> FieldPattern::names(const Mapping& mapping) const {
  checkpoint();
  return is_glob(pattern) ? mapping.field_names(pattern) : std::vector{pattern};
}

std::shared_ptr<const FetchSpec> parse_fetch_spec(JsonFields& body, ParseContext& context, bool total_as_number) {
  auto spec = std::make_shared<FetchSpec>();
  if (const Json* json = body.take("stored_fields")) spec->stored_fields = StoredFields::parse(*json);
  if (const Json* json = body.take("script_fields")) spec->script_fields = parse_script_fields(*json, context);
  if (const Json* json = body.take("highlight")) spec->highlight = parse_highlight(*json, context);
  spec->source = choose_source(body.take("_source"), *spec);
  spec->docvalue_fields = take_field_patterns(body, "docvalue_fields");
  spec->source_fields = take_field_patterns(body, "fields");
  spec->version = body.take_bool("version").value_or(false);
  spec->seq_no = body.take_bool("seq_no_primary_term").value_or(false);
  spec->explain = body.take_bool("explain").value_or(false);
  spec->named_query_scores = body.take_bool("include_named_queries_score").value_or(false);
  spec->total_as_number = total_as_number;
  if (spec->shows_metadata()) return spec;
  if (spec->source.enabled) throw illegal_argument("[stored_fields] cannot be disabled if [_source] is requested");
  if (!spec->source_fields.empty()) {
    throw illegal_argument("[stored_fields] cannot be disabled when using the [fields] option");
  }
  return spec;
}

bool explains(const FetchSpec& spec) { return spec.explain; }

bool shows_only_source(const FetchSpec& spec) {
  return !spec.stored_fields && spec.docvalue_fields.empty() && spec.source_fields.empty() &&
         spec.script_fields.empty() && spec.highlight.empty() && !spec.explain;
}

void check_fetch_limits(const FetchSpec& spec, const IndexMetadata& index) {
  if (!spec.script_fields.empty()) {
    check_fetch_limit(index, "script_fields", spec.script_fields.size(), "index.max_script_fields", 32);
  }
  std::size_t columns = 0;
  for (const FieldPattern& pattern : spec.docvalue_fields) columns += pattern.names(*index.mapping).size();
  if (columns != 0) check_fetch_limit(index, "docvalue_fields", columns, "index.max_docvalue_fields_search", 100);
}

}  // namespace troupe
