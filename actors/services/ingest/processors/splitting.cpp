// `split`, `join` and `kv`.

#include <set>

#include "actors/services/ingest/processor.hpp"
#include "base/pacing.hpp"
#include "index/patterns/regex_matcher.hpp"

namespace troupe::ingest {
namespace {

/// As Java's `String.split`: with a `limit` of 0, empty pieces at the end are dropped; a positive one bounds their
/// number.
std::vector<std::string_view> split_at(const JavaRegex& separator, std::string_view text, std::ptrdiff_t limit) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  for (RegexMatcher matcher(separator, text); std::ssize(pieces) + 1 != limit && matcher.next();) {
    if (matcher.end() == 0) continue;
    push_paced(pieces, text.substr(start, matcher.start() - start));
    start = matcher.end();
  }
  pieces.push_back(text.substr(start));
  while (limit == 0 && start != 0 && !pieces.empty() && pieces.back().empty()) pieces.pop_back();
  return pieces;
}

/// Takes the members of a character class from both ends of a text.
class Trimmer {
 public:
  Trimmer(ProcessorOptions& options, std::string_view key) {
    if (const auto members = options.take_string(key))
      ends_.emplace(fmt::format("^[{0}]+|(?<![{0}])[{0}]++\\z", *members));
  }

  std::string_view operator()(std::string_view text) const {
    if (!ends_) return text;
    std::size_t start = 0;
    for (RegexMatcher matcher(*ends_, text); matcher.next(); start = matcher.end()) {
      if (matcher.start() != 0) return text.substr(start, matcher.start() - start);
    }
    return text.substr(start);
  }

 private:
  std::optional<JavaRegex> ends_;
};

std::string_view without_brackets(std::string_view text) {
  if (text.substr(0, 1).find_first_of("([<\"'") == 0) text.remove_prefix(1);
  if (!text.empty() && std::string_view(")]>\"'").find(text.back()) != std::string_view::npos) text.remove_suffix(1);
  return text;
}

class KeyValues {
 public:
  explicit KeyValues(ProcessorOptions& options)
      : field_(options.templated_path("field")),
        target_(options.text("target_field", "")),
        prefix_(options.text("prefix", "")),
        field_split_(options.text("field_split")),
        value_split_(options.text("value_split")),
        trim_key_(options, "trim_key"),
        trim_value_(options, "trim_value"),
        included_(take_keys(options, "include_keys")),
        excluded_(take_keys(options, "exclude_keys")),
        strips_brackets_(options.flag("strip_brackets")),
        ignore_missing_(options.flag("ignore_missing")) {}

  void operator()(IngestDocument& document) const {
    const FieldPath field = field_.of(document);
    document.find_in_range(field);
    const std::string* given = document.text_input(field, ignore_missing_);
    if (given == nullptr) return;
    const std::string text = copy_paced(*given);
    const std::string target = target_.of(document);
    const std::string prefix = target.empty() ? prefix_ : target + '.' + prefix_;
    for (const std::string_view pair : split_at(field_split_, text, 0)) {
      document.spend(100 + prefix.size());
      document.read_clock();
      document.check_limits();
      const std::vector<std::string_view> halves = split_at(value_split_, pair, 2);
      if (halves.size() != 2)
        throw illegal_argument("field [{}] does not contain value_split [{}]", field.text, value_split_.pattern());
      const std::string_view key = trim_key_(halves[0]);
      if ((included_ && !included_->contains(key)) || (excluded_ && excluded_->contains(key))) continue;
      const FieldPath path(prefix + std::string(key));
      const std::string_view value = trim_value_(strips_brackets_ ? without_brackets(halves[1]) : halves[1]);
      document.find(path) != nullptr ? document.append(path, value) : document.set(path, value);
    }
  }

 private:
  using Keys = std::optional<std::set<std::string, std::less<>>>;

  static Keys take_keys(ProcessorOptions& options, std::string_view option) {
    if (options.take(option) == nullptr) return std::nullopt;
    Keys keys(std::in_place);
    for (const std::string& key : paced(options.texts(option), 8)) keys->insert(key);
    return keys;
  }

  TemplatedPath field_;
  TemplatedText target_;
  std::string prefix_;
  JavaRegex field_split_;
  JavaRegex value_split_;
  Trimmer trim_key_;
  Trimmer trim_value_;
  Keys included_;
  Keys excluded_;
  bool strips_brackets_;
  bool ignore_missing_;
};

}  // namespace

Processor make_kv(ProcessorOptions& options) { return KeyValues(options); }

Processor make_split(ProcessorOptions& options) {
  return [field = options.path("field"), target = options.target(), separator = JavaRegex(options.text("separator")),
          limit = options.flag("preserve_trailing") ? -1 : 0,
          ignore_missing = options.flag("ignore_missing")](IngestDocument& document) {
    const std::string* text = document.text_input(field, ignore_missing);
    if (text == nullptr) return;
    Json::Array pieces;
    for (const std::string_view piece : paced(split_at(separator, *text, limit))) push_paced(pieces, piece);
    document.set(target, std::move(pieces));
  };
}

Processor make_join(ProcessorOptions& options) {
  return [field = options.path("field"), target = options.target(),
          separator = options.text("separator")](IngestDocument& document) {
    const Json& list = *document.input(field, false);
    if (!list.is_array()) throw wrong_type(field, list, "java.util.List");
    std::string joined;
    for (const Json& item : paced(list.items(), 4)) {
      if (item.is_null()) throw illegal_argument("field [{}] holds a null, cannot join.", field.text);
      if (&item != list.items().data()) append_paced(joined, separator);
      append_paced(joined, java_printed(item));
    }
    document.set(target, std::move(joined));
  };
}

}  // namespace troupe::ingest
