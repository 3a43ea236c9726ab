#include <absl/strings/match.h>

#include <algorithm>
#include <map>

#include "actors/services/ingest/grok_expansion.hpp"
#include "actors/services/ingest/processor.hpp"
#include "actors/services/ingest/processors/conversion.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "index/patterns/regex_matcher.hpp"
#include "index/patterns/ruby_regex.hpp"

namespace troupe::ingest {
namespace {

/// The groups of one name, which is "field", "PATTERN:field" or "PATTERN:field:type".
struct GrokCapture {
  using Conversion = Json (*)(std::string_view);

  static Conversion conversion_to(std::string_view type) {
    if (type == "int") return integer_of;
    if (type == "long") return long_of;
    if (type == "float") return float_of;
    if (type == "double") return double_of;
    if (type == "boolean")
      return [](std::string_view text) { return Json(absl::EqualsIgnoreCase({text.data(), text.size()}, "true")); };
    return [](std::string_view text) { return Json(text); };
  }

  Conversion convert;
  std::vector<std::size_t> groups{};
};

struct GrokField {
  FieldPath path;
  std::vector<GrokCapture> captures{};
  bool converts = false;
};

class Grok {
 public:
  explicit Grok(ProcessorOptions& options)
      : field_(options.path("field")),
        traces_(options.flag("trace_match")),
        captures_all_(options.flag("capture_all_matches")),
        ignore_missing_(options.flag("ignore_missing")),
        pattern_(compile(options)) {
    std::map<std::string, std::size_t> field_places;
    std::map<std::string_view, std::size_t> capture_places;
    for (std::size_t group = 1; const std::string& name : paced(pattern_.group_names, 32)) {
      const std::vector<std::string> parts = split_list(name, ':');
      if (parts.empty()) {
        choices_.push_back(group++);
        continue;
      }
      const auto [field, is_new] = field_places.try_emplace(parts[parts.size() > 1 ? 1 : 0], fields_.size());
      if (is_new) fields_.push_back({FieldPath(field->first)});
      std::vector<GrokCapture>& captures = fields_[field->second].captures;
      fields_[field->second].converts |= parts.size() > 2;
      const auto [capture, added] = capture_places.try_emplace(name, captures.size());
      if (added) captures.push_back({GrokCapture::conversion_to(parts.size() > 2 ? parts[2] : "")});
      captures[capture->second].groups.push_back(group++);
    }
  }

  void operator()(IngestDocument& document) const {
    const std::string* given = document.text_input(field_, ignore_missing_);
    if (given == nullptr) return;
    // Setting a field ends the life of the given one.
    const std::string text = copy_paced(*given);
    RegexMatcher matcher(pattern_.regex, text);
    const bool found = search(matcher);
    document.spend(matcher.steps());
    if (!found) throw illegal_argument("Provided Grok expressions do not match field value: [{}]", text);

    // No field is set unless all convert.
    for (const GrokField& field : fields_) {
      if (field.converts) captured(field, matcher, text);
    }
    make_room(document.fields.members(), fields_.size() + 1);
    for (const GrokField& field : fields_) {
      const auto matched = [&](const GrokCapture& capture) {
        return std::ranges::any_of(capture.groups, [&](std::size_t group) { return took_part(matcher, group); });
      };
      if (std::ranges::any_of(field.captures, matched)) document.set(field.path, captured(field, matcher, text));
    }
    if (!traces_) return;
    const auto choice = std::ranges::find_if(choices_, [&](std::size_t group) { return took_part(matcher, group); });
    document.ingest()["_grok_match_index"] = std::to_string(choice - choices_.begin());
  }

 private:
  /// Several patterns are the alternatives of one, so the match that starts first wins.
  RubyRegex compile(ProcessorOptions& options) const {
    const std::vector<std::string> patterns = options.texts("patterns");
    if (patterns.empty()) throw bad_option("patterns", "List of patterns must not be empty");
    std::string all;
    for (const std::string& pattern : paced(patterns))
      all += fmt::format("{}({}{})", all.empty() ? "" : "|", traces_ ? "?<:>" : "?:", pattern);
    const Json* definitions = options.take("pattern_definitions");
    try {
      return RubyRegex::compile(expand_grok(all, definitions != nullptr ? *definitions : Json::object()));
    } catch (const Error& error) {
      // What Java's parser adds is about the expanded pattern.
      throw bad_option("patterns",
                       fmt::format("Invalid regex pattern found in: {}. {}", java_printed(options.value("patterns")),
                                   error.reason.substr(0, error.reason.find(" near index"))));
    }
  }

  bool search(RegexMatcher& matcher) const {
    try {
      return matcher.next();
    } catch (const Error& error) {
      if (!error.is(illegal_argument)) throw;
      throw illegal_argument("The Grok expressions backtrack too much on the value of field [{}]", field_.text);
    }
  }

  static bool took_part(const RegexMatcher& matcher, std::size_t group) {
    return matcher.groups()[2 * group] != regex::no_offset;
  }

  /// Null for no value, and a list for several.
  Json captured(const GrokField& field, const RegexMatcher& matcher, std::string_view text) const {
    const auto value_of = [&](const GrokCapture& capture, std::size_t group) {
      return capture.convert(text.substr(matcher.start(group), matcher.end(group) - matcher.start(group)));
    };
    if (const GrokCapture& only = field.captures.front(); field.captures.size() == 1 && only.groups.size() == 1)
      return took_part(matcher, only.groups[0]) ? value_of(only, only.groups[0]) : Json();
    Json result;
    for (const GrokCapture& capture : field.captures) {
      for (const std::size_t group : capture.groups) {
        if (!took_part(matcher, group)) continue;
        Json value = value_of(capture, group);
        if (result.is_scalar()) result = Json::array({result});
        result.is_null() ? void(result = std::move(value)) : result.push_back(std::move(value));
        if (!captures_all_) break;
      }
    }
    return result;
  }

  FieldPath field_;
  bool traces_;
  bool captures_all_;
  bool ignore_missing_;
  RubyRegex pattern_;
  std::vector<GrokField> fields_;
  /// With `traces_`, the group around each pattern.
  std::vector<std::size_t> choices_;
};

}  // namespace

Processor make_grok(ProcessorOptions& options) { return Grok(options); }

}  // namespace troupe::ingest
