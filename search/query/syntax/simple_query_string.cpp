#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "search/query/parsers.hpp"
#include "search/query/syntax/typed_text.hpp"

namespace troupe {
namespace {

/// The operators that `flags` leaves on, each as its character. Phrase slop is `s`, and whitespace is a space.
std::string take_operator_signs(JsonFields& fields) {
  static constexpr std::pair<std::string_view, std::string_view> flags[] = {{"ALL", "+|-*\"()\\ ~s"},
                                                                            {"NONE", ""},
                                                                            {"AND", "+"},
                                                                            {"OR", "|"},
                                                                            {"NOT", "-"},
                                                                            {"PREFIX", "*"},
                                                                            {"PHRASE", "\""},
                                                                            {"ESCAPE", "\\"},
                                                                            {"WHITESPACE", " "},
                                                                            {"FUZZY", "~"},
                                                                            {"NEAR", "s"},
                                                                            {"PRECEDENCE", "()"},
                                                                            {"SLOP", "s"}};
  const std::string names = fields.take_string("flags").value_or("ALL");
  if (names.empty() || names == "-1") return std::string(flags[0].second);
  std::string signs;
  for (const std::string& name : split_list(names, '|')) {
    const std::string upper = absl::AsciiStrToUpper(name);
    const auto* flag = std::find_if(std::begin(flags), std::end(flags), [&](auto& one) { return one.first == upper; });
    if (flag == std::end(flags)) throw illegal_argument("Unknown simple_query_string flag [{}]", name);
    if (signs.find(flag->second) == std::string::npos) signs += flag->second;
  }
  return signs;
}

/// Reads and weighs one level of brackets. No text is an error: a sign that is out of place is dropped.
class SimpleQueryReader {
 public:
  struct Shared {
    TypedText& pieces;
    std::string_view signs;
    bool require_all;
    Scoring scoring;
  };

  SimpleQueryReader(const Shared& shared, std::string_view text, int depth)
      : shared_(shared), text_(text), depth_(depth) {
    check_depth(++depth_);
  }

  OpenWeight read() && {
    for (Pacer pacer; offset_ < text_.size(); pacer.tick(16)) {
      if (is_operator(offset_, "-")) {
        ++offset_;
        negated_ = !negated_;
        continue;
      }
      if (is_operator(offset_, "(")) {
        read_group();
      } else if (is_operator(offset_, "\"")) {
        read_phrase();
      } else if (is_operator(offset_, "+|")) {
        if (!pending_ && !whole_.empty()) pending_ = text_[offset_] == '+';
        ++offset_;
      } else if (ends_word(offset_)) {
        ++offset_;
      } else {
        read_word();
      }
      negated_ = false;
    }
    return std::move(whole_);
  }

 private:
  static void check_depth(int depth) {
    if (depth > max_query_depth)
      throw illegal_argument("brackets and changes of operator nest more than [{}] deep", max_query_depth);
  }

  bool allows(char sign) const { return shared_.signs.find(sign) != std::string_view::npos; }
  bool is_operator(std::size_t offset, std::string_view any) const {
    return offset < text_.size() && any.find(text_[offset]) != std::string_view::npos && allows(text_[offset]);
  }
  bool ends_word(std::size_t offset) const {
    if (offset >= text_.size() || is_operator(offset, "\"|+()")) return true;
    return std::string_view(" \t\n\r").find(text_[offset]) != std::string_view::npos && allows(' ');
  }

  void read_group() {
    const std::size_t start = ++offset_;
    std::size_t stop = start;
    for (int open = 1; stop < text_.size(); stop += is_operator(stop, "\\") ? 2 : 1) {
      open += text_[stop] == '(' ? 1 : text_[stop] == ')' ? -1 : 0;
      if (open == 0) break;
      check_depth(open);
    }
    checkpoint();
    if (stop >= text_.size()) return;
    offset_ = stop + 1;
    if (stop == start) return pending_.reset();
    add(SimpleQueryReader(shared_, text_.substr(start, stop - start), depth_).read());
  }

  void read_phrase() {
    const std::size_t start = ++offset_;
    std::string phrase;
    std::size_t stop = start;
    for (; stop < text_.size() && text_[stop] != '"'; ++stop) {
      if (is_operator(stop, "\\") && ++stop == text_.size()) break;
      phrase += text_[stop];
    }
    if (stop == text_.size()) return;
    offset_ = stop + 1;
    if (stop == start) return pending_.reset();
    const std::uint32_t slop = allows('s') && text_.substr(offset_).starts_with('~') ? read_distance() : 0;
    add(shared_.pieces.phrase(nullptr, phrase, slop, shared_.scoring));
  }

  void read_word() {
    std::string word;
    bool is_prefix = false;
    for (; !ends_word(offset_) && (word.empty() || !is_operator(offset_, "~")); ++offset_) {
      is_prefix = !word.empty() && is_operator(offset_, "*");
      if (is_operator(offset_, "\\") && ++offset_ == text_.size()) break;
      word += text_[offset_];
    }
    if (word.empty()) return;
    const bool has_tilde = is_operator(offset_, "~");
    if (const std::uint32_t edits = has_tilde ? read_distance() : 0) {
      add(shared_.pieces.fuzzy(nullptr, word, Fuzziness::parse(edits), shared_.scoring));
    } else if (is_prefix && !has_tilde) {
      add(shared_.pieces.prefix(nullptr, word.substr(0, word.size() - 1), shared_.scoring));
    } else {
      add(shared_.pieces.words(nullptr, word, shared_.scoring));
    }
  }

  /// At a `~`.
  std::uint32_t read_distance() {
    const std::size_t start = ++offset_;
    while (!ends_word(offset_)) ++offset_;
    if (offset_ == start) return 2;
    return std::max(0, parse_number<std::int32_t>(text_.substr(start, offset_ - start)).value_or(0));
  }

  /// Operators bind from left to right: where one differs from the last, all that came before becomes its first clause.
  void add(OpenWeight piece) {
    if (piece.empty()) return;
    if (negated_)
      piece = BoolClauses{.should = {all_weight(shared_.scoring.boost)}, .must_not = {std::move(piece).close()}};
    const bool required = std::exchange(pending_, std::nullopt).value_or(shared_.require_all);
    if (whole_.empty()) {
      whole_ = std::move(piece);
      return;
    }
    const auto occurrence = required ? &BoolClauses::must : &BoolClauses::should;
    if (std::exchange(last_, required) != required) {
      BoolClauses around;
      (around.*occurrence).push_back(std::move(whole_).close());
      whole_ = std::move(around);
      check_depth(++depth_);
    }
    (whole_.clauses()->*occurrence).push_back(std::move(piece).close());
  }

  const Shared& shared_;
  std::string_view text_;
  int depth_;
  std::size_t offset_ = 0;
  OpenWeight whole_;
  bool negated_ = false;
  /// The operator that waits for its second clause, and the one used last: true for `+`, false for `|`.
  std::optional<bool> pending_;
  std::optional<bool> last_;
};

}  // namespace

QueryPtr parse_simple_query_string_query(const Json& body, ParseContext& context) {
  JsonFields fields(body, "simple_query_string");
  std::optional<std::string> text = fields.take_string("query");
  if (!text) throw parsing_error("[simple_query_string] query text missing");
  check_query_string_length(context.cluster_settings(), *text);
  // A `~` without a number always means two edits.
  if (body.find("fuzziness") != nullptr) throw parsing_error("[simple_query_string] unsupported field [fuzziness]");
  TypedTextOptions options;
  options.match.owner = "simple_query_string";
  options.take(fields);
  options.type.tie_breaker = 1;
  return finish_query(fields, [text = std::move(*text), options, signs = take_operator_signs(fields)](
                                  ShardContext& shard, Scoring scoring) {
    if (absl::StripAsciiWhitespace(text) == "*") return all_weight(scoring.boost);
    TypedText pieces(shard, options);
    const SimpleQueryReader::Shared shared{pieces, signs, options.match.require_all, scoring};
    return options.match.or_without_terms(SimpleQueryReader(shared, text, 0).read().close(options.match.minimum),
                                          scoring);
  });
}

}  // namespace troupe
