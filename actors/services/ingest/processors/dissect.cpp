#include <algorithm>
#include <cstring>
#include <map>

#include "actors/services/ingest/processor.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"

namespace troupe::ingest {
namespace {

/// A `%{key}` of a pattern.
struct DissectKey {
  static DissectKey parse(std::string_view text) {
    DissectKey key;
    key.skips_padding = text.ends_with("->");
    if (key.skips_padding) text.remove_suffix(2);
    if (text.substr(0, 1).find_first_of("+?*&") == 0) {
      key.modifier = text[0];
      text.remove_prefix(1);
      if (text.empty() && key.modifier != '?') throw bad_option("pattern", "a key with a modifier must have a name");
    }
    if (const std::size_t slash = text.rfind('/'); key.modifier == '+' && slash != std::string_view::npos) {
      const auto order = parse_number<std::int32_t>(text.substr(slash + 1));
      if (!order) throw bad_option("pattern", fmt::format("the order of the key [{}] must be a number", text));
      key.order = *order;
      text = text.substr(0, slash);
    }
    key.name = text;
    return key;
  }

  std::string name;
  /// 0 for none.
  char modifier = 0;
  std::int32_t order = 0;
  bool skips_padding = false;
  /// The text that follows it.
  std::string delimiter;
};

class Dissect {
 public:
  explicit Dissect(ProcessorOptions& options)
      : field_(options.path("field")),
        pattern_(options.text("pattern")),
        separator_(options.text("append_separator", "")),
        ignore_missing_(options.flag("ignore_missing")) {
    read_keys();
    plan_outputs();
  }

  void operator()(IngestDocument& document) const {
    const std::string* given = document.text_input(field_, ignore_missing_);
    if (given == nullptr) return;
    const std::string text = copy_paced(*given);
    const std::vector<std::string_view> values = cut(text);
    if (values.size() != keys_.size()) {
      throw Error(400, "find_match",
                  fmt::format("Unable to find match for dissect pattern: {} against source: {}", pattern_, text));
    }
    for (const Output& output : outputs_) {
      std::string value;
      for (const std::size_t& key : output.keys) {
        if (&key != output.keys.data()) append_paced(value, separator_);
        append_paced(value, values[key]);
      }
      output.named_by ? document.set(FieldPath(std::string(values[*output.named_by])), std::move(value))
                      : document.set(output.path, std::move(value));
    }
  }

 private:
  /// A field, and the places of the keys whose values it joins.
  struct Output {
    FieldPath path;
    std::vector<std::size_t> keys{};
    /// The key whose value is the field's name.
    std::optional<std::size_t> named_by{};
  };

  void read_keys() {
    std::string_view rest = pattern_;
    for (Pacer pacer;; pacer.tick(8)) {
      const std::size_t open = rest.find("%{");
      const std::size_t close = rest.find('}', open);
      (keys_.empty() ? prefix_ : keys_.back().delimiter) =
          rest.substr(0, close == std::string_view::npos ? close : open);
      if (close == std::string_view::npos) break;
      push_paced(keys_, DissectKey::parse(rest.substr(open + 2, close - open - 2)));
      rest.remove_prefix(close + 1);
    }
    if (keys_.empty()) throw bad_option("pattern", "Unable to find any keys or delimiters.");
  }

  void plan_outputs() {
    std::map<std::pair<bool, std::string_view>, std::size_t> places;
    Pacer pacer;
    for (std::size_t at = 0; at < keys_.size(); ++at, pacer.tick(16)) {
      const DissectKey& key = keys_[at];
      if (key.name.empty() || key.modifier == '?') continue;
      const bool refers = key.modifier == '*' || key.modifier == '&';
      const auto [place, added] = places.try_emplace({refers, key.name}, outputs_.size());
      if (added) push_paced(outputs_, {FieldPath(key.name)});
      Output& output = outputs_[place->second];
      key.modifier == '*' ? void(output.named_by = at) : output.keys.push_back(at);
    }
    for (const auto& [name, place] : places) {
      Output& output = outputs_[place];
      if (name.first && (!output.named_by || output.keys.size() != 1))
        throw bad_option("pattern", fmt::format("each '*{0}' must be matched with one '&{0}'", name.second));
      const bool appends =
          std::ranges::any_of(output.keys, [&](std::size_t key) { return keys_[key].modifier == '+'; });
      if (!appends) output.keys = {output.keys.back()};
      stable_sort_paced(output.keys, {}, [&](std::size_t key) { return keys_[key].order; });
      pacer.tick(8);
    }
  }

  /// The value of each key; fewer if the text does not fit.
  std::vector<std::string_view> cut(std::string_view text) const {
    std::vector<std::string_view> values;
    if (text.size() <= prefix_.size() || !text.starts_with(prefix_)) return values;
    text.remove_prefix(prefix_.size());
    values.reserve(keys_.size());
    Pacer pacer;
    while (values.size() < keys_.size()) {
      const std::string& delimiter = keys_[values.size()].delimiter;
      if (delimiter.empty()) {
        values.push_back(text);
        break;
      }
      // Unlike `find`, this takes linear time.
      const void* const found = memmem(text.data(), text.size(), delimiter.data(), delimiter.size());
      if (found == nullptr) break;
      values.push_back(text.substr(0, static_cast<const char*>(found) - text.data()));
      text.remove_prefix(values.back().size() + delimiter.size());
      // Each repetition of the delimiter is padding, or else leaves the next key empty.
      for (; text.starts_with(delimiter) && values.size() < keys_.size(); pacer.tick()) {
        text.remove_prefix(delimiter.size());
        if (!keys_[values.size() - 1].skips_padding) values.emplace_back();
      }
      pacer.tick();
    }
    return values;
  }

  FieldPath field_;
  std::string pattern_;
  std::string separator_;
  bool ignore_missing_;
  std::string prefix_;
  std::vector<DissectKey> keys_;
  std::vector<Output> outputs_;
};

}  // namespace

Processor make_dissect(ProcessorOptions& options) { return Dissect(options); }

}  // namespace troupe::ingest
