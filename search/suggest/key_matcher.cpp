#include "search/suggest/key_matcher.hpp"

#include <unicode/utf8.h>

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/utf8.hpp"
#include "index/metadata/inert_options.hpp"
#include "search/query/terms/fuzzy_terms.hpp"
#include "search/suggest/edit_table.hpp"

namespace troupe {
namespace {

/// A table of edits has a row and a column for each character.
constexpr std::size_t longest_fuzzy_prefix = 1024;

class PrefixKeyMatcher : public KeyMatcher {
 public:
  explicit PrefixKeyMatcher(std::string prefix) : prefix_(std::move(prefix)) {}
  std::string_view prefix() const override { return prefix_; }
  Verdict test(std::string_view /*key*/) override { return {true, 0, prefix_.size()}; }

 private:
  std::string prefix_;
};

class PatternKeyMatcher : public KeyMatcher {
 public:
  PatternKeyMatcher(std::string_view regex, int flags, std::uint32_t max_states)
      : pattern_(regexp_pattern(regex, flags, false, max_states)) {
    if (regex.find('|') != std::string_view::npos) return;
    // The letters and digits at the start are literal, except a last one that an operator may apply to.
    const auto* end = std::ranges::find_if(regex, [](unsigned char c) { return std::isalnum(c) == 0; });
    prefix_ = regex.substr(0, std::max<std::ptrdiff_t>(end - regex.begin(), 1) - 1);
  }

  std::string_view prefix() const override { return prefix_; }
  Verdict test(std::string_view key) override {
    const TermPattern::Reading reading = pattern_->read_start_of(key);
    return {reading.fits, 0, reading.decided_by};
  }

 private:
  TermPatternPtr pattern_;
  std::string prefix_;
};

/// Keys come in order, so the table's rows for what one key shares with the last are kept.
class FuzzyKeyMatcher : public KeyMatcher {
 public:
  FuzzyKeyMatcher(const std::string& typed, const FuzzyCompletion& options)
      : typed_(typed),
        options_(options),
        exact_size_(exact_size()),
        table_(characters(exact_size_), options.transpositions) {}

  std::string_view prefix() const override { return std::string_view(typed_).substr(0, exact_size_); }

  Verdict test(std::string_view key) override {
    std::size_t at = exact_size_;
    std::size_t shared = 0;
    for (std::size_t next = at; shared < table_.text().size() && at < key.size(); at = next, ++shared) {
      if (read(key, next) != table_.text()[shared]) break;
    }
    table_.truncate(shared);
    while (table_.edits() > options_.edits) {
      if (table_.fewest_possible() > options_.edits) return {.decided_by = at};
      if (at == key.size()) return {};
      table_.push(read(key, at));
    }
    return {true, shared_start(key.substr(0, at)), at};
  }

  /// Before a character that was one edit too many, no edit was to spare: only one that was typed can take its place.
  void pass_over(std::string& decided) const override {
    if (table_.edits() <= options_.edits) return KeyMatcher::pass_over(decided);
    const char32_t last = table_.text().back();
    decided.resize(options_.unicode_aware ? utf8::prefix(decided, decided.size() - 1).size() : decided.size() - 1);
    char32_t next = utf8::last_code_point + 1;
    for (std::size_t at = exact_size_; at < typed_.size();) {
      if (const char32_t typed = read(typed_, at); typed > last) next = std::min(next, typed);
    }
    if (next > utf8::last_code_point) return KeyMatcher::pass_over(decided);
    options_.unicode_aware ? utf8::append(decided, static_cast<UChar32>(next))
                           : decided.push_back(static_cast<char>(next));
  }

 private:
  char32_t read(std::string_view text, std::size_t& at) const {
    if (!options_.unicode_aware) return static_cast<unsigned char>(text[at++]);
    return utf8::next(text, at);
  }

  std::u32string characters(std::size_t from) const {
    std::u32string result;
    while (from < typed_.size()) result += read(typed_, from);
    return result;
  }

  /// The bytes at the start of what was typed that take no edit.
  std::size_t exact_size() const {
    if (characters(0).size() < options_.min_length) return typed_.size();
    std::size_t size = 0;
    for (std::uint32_t i = 0; i < options_.prefix_length && size < typed_.size(); ++i) read(typed_, size);
    return size;
  }

  /// Lucene compares bytes with code points here, so for `unicode_aware` only ASCII counts.
  float shared_start(std::string_view key) const {
    const auto same = [&](char a, char b) { return a == b && (!options_.unicode_aware || U8_IS_SINGLE(a)); };
    return static_cast<float>(std::ranges::mismatch(key, typed_, same).in1 - key.begin());
  }

  std::string typed_;
  FuzzyCompletion options_;
  std::size_t exact_size_;
  EditTable table_;
};

std::uint32_t take_fuzzy_length(JsonFields& fields, std::string_view key, std::int32_t otherwise) {
  const std::int32_t length = fields.take_int(key).value_or(otherwise);
  if (length < 0) throw illegal_argument("{} must not be negative", key);
  return length;
}

}  // namespace

FuzzyCompletion FuzzyCompletion::parse(const Json& json) {
  JsonFields fields(json, "fuzzy");
  FuzzyCompletion options;
  // OpenSearch resolves AUTO for a word of five letters, whatever was typed.
  if (const Json* fuzziness = fields.take("fuzziness")) options.edits = Fuzziness::parse(*fuzziness).edits_for("abcde");
  options.transpositions = fields.take_bool("transpositions").value_or(options.transpositions);
  options.min_length = take_fuzzy_length(fields, "min_length", options.min_length);
  options.prefix_length = take_fuzzy_length(fields, "prefix_length", options.prefix_length);
  options.unicode_aware = fields.take_bool("unicode_aware").value_or(options.unicode_aware);
  // No automaton is built, so there is nothing for this to limit.
  take_inert(fields, "max_determinized_states");
  fields.finish();
  return options;
}

std::unique_ptr<KeyMatcher> prefix_key_matcher(std::string prefix) {
  return std::make_unique<PrefixKeyMatcher>(std::move(prefix));
}

std::unique_ptr<KeyMatcher> fuzzy_key_matcher(const std::string& prefix, const FuzzyCompletion& options) {
  if (prefix.size() > longest_fuzzy_prefix)
    throw illegal_argument("a [fuzzy] prefix must be at most [{}] bytes long", longest_fuzzy_prefix);
  return std::make_unique<FuzzyKeyMatcher>(prefix, options);
}

std::unique_ptr<KeyMatcher> pattern_key_matcher(std::string_view regex, int flags, std::uint32_t max_states) {
  return std::make_unique<PatternKeyMatcher>(regex, flags, max_states);
}

}  // namespace troupe
