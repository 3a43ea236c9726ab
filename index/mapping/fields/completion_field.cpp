#include <algorithm>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/json_strings.hpp"
#include "base/number_text.hpp"
#include "base/one_or_many.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"
#include "index/analysis/word_set.hpp"
#include "index/mapping/fields/field_types.hpp"
#include "index/mapping/mapping_errors.hpp"
#include "index/mapping/values/completion_entry.hpp"
#include "index/mapping/values/geo_point.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_completion_contexts = 10;
/// For one value of a document: its inputs, times their keys, times their context values.
constexpr std::size_t max_completion_entries = 100'000;

CompletionContext parse_completion_context(const Json& definition) {
  JsonFields fields(definition, "contexts");
  CompletionContext context{.name = fields.require("name").as_string(),
                            .path = fields.take_string("path").value_or("")};
  const std::string type = to_lower_case(fields.require("type").as_string());
  if (type != "category" && type != "geo") throw illegal_argument("No context type for [{}]", type);
  context.geo = type == "geo";
  if (const Json* precision = context.geo ? fields.take("precision") : nullptr) {
    context.precision = parse_geohash_precision(*precision);
    // For a distance, the cells are those just larger than it.
    if (!parse_number<int>(precision->as_string())) context.precision = std::max(context.precision - 1, 1);
  }
  fields.finish();
  return context;
}

Json completion_context_json(const CompletionContext& context) {
  Json json = Json::object({{"name", context.name}, {"type", context.geo ? "GEO" : "CATEGORY"}});
  if (context.geo) json["precision"] = context.precision;
  if (!context.path.empty()) json["path"] = context.path;
  return json;
}

void add_context_values(const CompletionContext& context, const Json& value, std::vector<std::string>& out) {
  if (value.is_array() && !(context.geo && !value.items().empty() && value.items().front().is_number())) {
    for (const Json& item : paced(value.items(), 4)) add_context_values(context, item, out);
  } else if (context.geo && value.is_string() && value.string().find_first_of(", ") == std::string::npos) {
    decode_geohash(value.string());
    out.push_back(value.string().substr(0, context.precision));
  } else if (!value.is_null()) {
    out.push_back(context.geo ? encode_geohash(normalize_geo_point(parse_geo_point(value)), context.precision)
                              : value.as_string());
  }
}

/// The same for what `value` holds at a dotted path.
void add_values_at(const CompletionContext& context, const SourceValue& value, std::string_view path,
                   std::vector<std::string>& out) {
  for (const SourceValue& child : paced(value)) {
    if (value.is_array()) {
      add_values_at(context, child, path, out);
    } else if (child.key == path) {
      add_context_values(context, child.to_json(), out);
    } else if (path.starts_with(child.key) && path[child.key.size()] == '.') {
      add_values_at(context, child, path.substr(child.key.size() + 1), out);
    }
  }
}

/// One value of a document: a string, or an object with these members.
struct CompletionInput {
  explicit CompletionInput(const SourceValue& value) {
    if (value.is_string()) inputs.emplace_back(value.text);
    for (const SourceValue& member : value) {
      if (member.key == "input") {
        inputs = member.to_json().as_strings();
      } else if (member.key == "weight") {
        const auto number = parse_number<std::int32_t>(member.scalar());
        if (!number || *number < 0)
          throw illegal_argument("weight must be an integer in the interval [0..2147483647], but was [{}]",
                                 member.text);
        weight = *number;
      } else if (member.key == "contexts") {
        contexts = std::move(member.to_json().members());
      } else {
        throw illegal_argument("unknown field name [{}], must be one of [input, weight, contexts]", member.key);
      }
    }
  }

  std::vector<std::string> inputs;
  std::int32_t weight = 1;
  Json::Object contexts;
};

class CompletionField : public FieldMapper {
 public:
  explicit CompletionField(FieldParameters& parameters) : FieldMapper(parameters, FieldFamily::completion) {
    using Change = Parameter::Change;
    constexpr auto always = Parameter::Shown::always;
    traits_.doc_values = false;
    traits_.index_analyzer = read_analyzer(parameters, "analyzer", "simple", Change::never, always);
    const Json& analyzer = parameters.given("analyzer");
    traits_.search_analyzer = traits_.quote_analyzer = read_analyzer(
        parameters, "search_analyzer", analyzer.is_null() ? "simple" : analyzer.as_string(), Change::freely);
    options_.preserve_separators = parameters.flag("preserve_separators", true, Change::never, always);
    options_.preserve_position_increments =
        parameters.flag("preserve_position_increments", true, Change::never, always);
    max_input_length_ = parameters.integer("max_input_length", 50, Change::freely, always);
    if (max_input_length_ <= 0)
      throw illegal_argument("[max_input_length] must be > 0 but was [{}]", max_input_length_);

    Json shown;
    if (const Json& given = parameters.given("contexts"); !given.is_null()) {
      for (const Json& definition : paced(one_or_many(given), 16)) {
        shown.push_back(completion_context_json(options_.contexts.emplace_back(parse_completion_context(definition))));
      }
    }
    if (options_.contexts.size() > max_completion_contexts) {
      throw MappingLimitError(
          illegal_argument("Limit of completion field contexts [{}] has been exceeded", max_completion_contexts));
    }
    parameters.declare("contexts", std::move(shown));
  }

  const CompletionOptions* completion() const override { return &options_; }

  /// The entries whose key is `value`.
  std::optional<TermRange> term_block(const Json& value) const override {
    const std::string key = value.as_string();
    return TermRange{key + '\0', key + '\1'};
  }

  std::vector<Json> plain_values(const SourceValue& value) const override {
    const CompletionInput input(value);
    return json_strings(input.inputs);
  }

  void index(const SourceValue& value, FieldOutput& out) const override {
    if (!value.is_string() && !value.is_object()) {
      throw parsing_error("failed to parse [{}]: expected text or object, but got {}", name(), value.token_name());
    }
    const CompletionInput input(value);
    const auto contexts = context_values(input, out.source);
    std::size_t entries = 0;
    for (const std::string& whole : input.inputs) {
      checkpoint();
      const std::string_view surface = utf8::utf16_prefix(whole, max_input_length_);
      if (surface.find_first_of(std::string_view("\0\x1E\x1F", 3)) != std::string_view::npos) {
        throw illegal_argument("An input of [{}] holds one of the reserved characters 0x0, 0x1e and 0x1f", name());
      }
      for (const std::string& key : options_.keys(*traits_.index_analyzer, surface)) {
        if (key.empty()) continue;
        if ((entries += contexts.size()) > max_completion_entries) {
          throw illegal_argument("A value of [{}] makes more than [{}] suggestions", name(), max_completion_entries);
        }
        for (const auto& [context, context_value] : paced(contexts, 8)) {
          const std::string term = CompletionEntry{key, input.weight, surface, context, context_value}.encode();
          check_term(term);
          out.check_size();
          out.encoder.add_keyword(name(), term);
        }
      }
    }
  }

 private:
  /// Each with the number of its context; one empty value for a field without contexts.
  std::vector<std::pair<std::uint32_t, std::string>> context_values(const CompletionInput& input,
                                                                    const SourceValue& source) const {
    for (const JsonMember& given : input.contexts) {
      if (std::ranges::find(options_.contexts, given.key, &CompletionContext::name) == options_.contexts.end()) {
        throw illegal_argument("Unknown context name [{}] for field [{}]", given.key, name());
      }
    }
    if (options_.contexts.empty()) return {{0, ""}};
    std::vector<std::pair<std::uint32_t, std::string>> all;
    for (std::uint32_t i = 0; i < options_.contexts.size(); ++i) {
      const CompletionContext& context = options_.contexts[i];
      std::vector<std::string> values;
      const auto given = std::ranges::find(input.contexts, context.name, &JsonMember::key);
      if (given != input.contexts.end()) add_context_values(context, given->value, values);
      if (!context.path.empty()) add_values_at(context, source, context.path, values);
      for (std::string& value : paced(values)) all.emplace_back(i, std::move(value));
    }
    if (all.empty()) throw illegal_argument("Contexts are mandatory in context enabled completion field [{}]", name());
    return all;
  }

  CompletionOptions options_;
  std::int32_t max_input_length_ = 0;
};

}  // namespace

std::unique_ptr<FieldMapper> make_completion_field(FieldParameters& parameters) {
  return std::make_unique<CompletionField>(parameters);
}

}  // namespace troupe
