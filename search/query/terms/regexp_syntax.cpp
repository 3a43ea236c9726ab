#include "search/query/terms/regexp_syntax.hpp"

#include <absl/strings/ascii.h>

#include <optional>
#include <string>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "base/utf8.hpp"
#include "index/patterns/letter_case.hpp"
#include "search/query/terms/term_pattern.hpp"

namespace troupe {
namespace {

class RegexpReader {
 public:
  using Id = ExpressionPool::Id;

  RegexpReader(ExpressionPool& pool, std::string_view text, int flags, bool ignore_case)
      : pool_(pool), text_(text), flags_(flags), ignore_case_(ignore_case) {}

  Id whole() {
    if (text_.empty()) return ExpressionPool::empty_text;
    const Id id = alternatives();
    if (more()) fail("end-of-string expected");
    return id;
  }

 private:
  static constexpr int max_groups = 250;

  bool more() const { return offset_ < text_.size(); }
  bool sees(std::string_view any) const { return more() && any.find(text_[offset_]) != std::string_view::npos; }
  bool skips(char sign, int flag = 0) {
    const bool found = (flags_ & flag) == flag && more() && text_[offset_] == sign;
    offset_ += found ? 1 : 0;
    return found;
  }
  [[noreturn]] void fail(std::string_view problem) const {
    throw illegal_argument("{} at position {}", problem, utf8::length(text_.substr(0, offset_)));
  }
  void expect(char sign) {
    if (!skips(sign)) fail(fmt::format("expected '{}'", sign));
  }
  std::string_view read_until(char sign) {
    const std::size_t start = offset_;
    offset_ = std::min(text_.find(sign, start), text_.size());
    expect(sign);
    return text_.substr(start, offset_ - 1 - start);
  }

  Id alternatives() {
    if (++groups_ > max_groups) fail("groups are nested too deeply");
    std::vector<Id> parts{intersection()};
    while (skips('|')) parts.push_back(intersection());
    --groups_;
    return pool_.any_of(parts);
  }

  Id intersection() {
    std::vector<Id> parts{sequence()};
    while (skips('&', RegexpFlags::intersection)) parts.push_back(sequence());
    return pool_.all_of(parts);
  }

  Id sequence() {
    std::vector<Id> parts{repetition()};
    while (more() && !sees((flags_ & RegexpFlags::intersection) != 0 ? ")|&" : ")|")) parts.push_back(repetition());
    return pool_.sequence(parts);
  }

  Id repetition() {
    bool negated = false;
    while (skips('~', RegexpFlags::complement)) negated = !negated;
    Id id = negated ? pool_.complement(atom()) : atom();
    while (sees("?*+{")) {
      const char sign = text_[offset_++];
      std::uint32_t least = sign == '+' ? 1 : 0;
      std::uint32_t most = sign == '?' ? 1 : ExpressionPool::unbounded;
      if (sign == '{') {
        if (!sees("0123456789")) fail("integer expected");
        least = most = integer();
        if (skips(',')) most = sees("0123456789") ? integer() : ExpressionPool::unbounded;
        expect('}');
        if (least > most) throw illegal_argument("invalid repetition range(out of order): {}..{}", least, most);
      }
      id = pool_.repeat(id, least, most);
    }
    return id;
  }

  std::uint32_t integer() {
    const std::size_t start = offset_;
    while (sees("0123456789")) ++offset_;
    const auto number = parse_number<std::int32_t>(text_.substr(start, offset_ - start));
    if (!number) fail("integer too large");
    return *number;
  }

  Id atom() {
    if (skips('[')) return character_class();
    if (skips('.')) return ExpressionPool::any_character;
    if (skips('#', RegexpFlags::empty)) return ExpressionPool::nothing;
    if (skips('@', RegexpFlags::any_string)) return ExpressionPool::any_text;
    if (skips('<', RegexpFlags::interval)) return interval(read_until('>'));
    if (skips('"')) {
      std::vector<Id> parts;
      for (const char32_t code : utf8::code_points(read_until('"'))) parts.push_back(letter(code));
      return pool_.sequence(parts);
    }
    if (skips('(')) {
      const Id id = sees(")") ? ExpressionPool::empty_text : alternatives();
      expect(')');
      return id;
    }
    if (const std::optional<Id> id = named_class()) return *id;
    return letter(character());
  }

  char32_t character() {
    skips('\\');
    if (!more()) throw illegal_argument("unexpected end-of-string");
    return utf8::next(text_, offset_);
  }

  /// As in Lucene, the Turkish i's reach only their own upper and lower case.
  Id letter(char32_t code) {
    if (!ignore_case_) return pool_.range(code, code);
    const auto given = static_cast<UChar32>(code);
    const icu::UnicodeSet cases = folded_case(given) == 'i'
                                      ? icu::UnicodeSet(given, given).add(u_tolower(given)).add(u_toupper(given))
                                      : same_letters(given);
    std::vector<Id> parts;
    parts.reserve(cases.getRangeCount());
    for (std::int32_t i = 0; i < cases.getRangeCount(); ++i) {
      parts.push_back(pool_.range(cases.getRangeStart(i), cases.getRangeEnd(i)));
    }
    return pool_.any_of(parts);
  }

  Id other_character(Id than) { return pool_.all_of({ExpressionPool::any_character, pool_.complement(than)}); }

  /// \d, \s, \w and their opposites.
  std::optional<Id> named_class() {
    if (!sees("\\") || offset_ + 1 == text_.size() || !absl::ascii_isalpha(text_[offset_ + 1])) return std::nullopt;
    const char name = text_[offset_ + 1];
    const char lower = absl::ascii_tolower(name);
    const std::string_view ends = lower == 'd' ? "09" : lower == 's' ? "\t\n\r\r  " : lower == 'w' ? "09AZ__az" : "";
    if (ends.empty()) throw illegal_argument("invalid character class \\{}", name);
    offset_ += 2;
    std::vector<Id> parts;
    for (std::size_t i = 0; i < ends.size(); i += 2) parts.push_back(pool_.range(ends[i], ends[i + 1]));
    return name == lower ? pool_.any_of(parts) : other_character(pool_.any_of(parts));
  }

  Id character_class() {
    const bool negated = skips('^');
    std::vector<Id> parts;
    do {
      const std::optional<Id> named = named_class();
      parts.push_back(named ? *named : class_member());
    } while (more() && !sees("]"));
    expect(']');
    return negated ? other_character(pool_.any_of(parts)) : pool_.any_of(parts);
  }

  /// As in Lucene, a range is not folded to the other case.
  Id class_member() {
    const char32_t first = character();
    if (!skips('-')) return letter(first);
    const char32_t last = character();
    if (first > last) {
      throw illegal_argument("invalid range: from ({}) cannot be > to ({})", std::uint32_t{first}, std::uint32_t{last});
    }
    return first == last ? letter(first) : pool_.range(first, last);
  }

  /// "<01-12>" is the numbers of that width; with ends of different widths, any leading zeros are allowed.
  Id interval(std::string_view ends) {
    const std::size_t dash = ends.find('-');
    if (dash == std::string_view::npos) fail("interval syntax error");
    const auto one = parse_number<std::int32_t>(ends.substr(0, dash));
    const auto other = parse_number<std::int32_t>(ends.substr(dash + 1));
    if (!one || !other || *other < 0 || ends.size() > 40) fail("interval syntax error");
    const std::string low = std::to_string(std::min(*one, *other));
    const std::string high = std::to_string(std::max(*one, *other));
    if (dash * 2 + 1 == ends.size()) {
      return digits_between(std::string(dash - low.size(), '0') + low, std::string(dash - high.size(), '0') + high);
    }
    std::vector<Id> widths;
    for (std::size_t width = low.size(); width <= high.size(); ++width) {
      widths.push_back(digits_between(width == low.size() ? low : '1' + std::string(width - 1, '0'),
                                      width == high.size() ? high : std::string(width, '9')));
    }
    return pool_.sequence({pool_.repeat(pool_.range('0', '0'), 0, ExpressionPool::unbounded), pool_.any_of(widths)});
  }

  /// `low` and `high` are equally long.
  Id digits_between(std::string_view low, std::string_view high) {
    const std::string zeros(low.size(), '0');
    const std::string nines(low.size(), '9');
    if (low == zeros && high == nines) return pool_.repeat(pool_.range('0', '9'), low.size(), low.size());
    std::vector<Id> parts;
    for (char digit = low[0]; digit <= high[0]; ++digit) {
      const Id rest =
          digits_between((digit == low[0] ? low : zeros).substr(1), (digit == high[0] ? high : nines).substr(1));
      parts.push_back(pool_.sequence({pool_.range(digit, digit), rest}));
    }
    return pool_.any_of(parts);
  }

  ExpressionPool& pool_;
  std::string_view text_;
  int flags_;
  bool ignore_case_;
  std::size_t offset_ = 0;
  int groups_ = 0;
};

}  // namespace

int RegexpFlags::parse(std::string_view names) {
  static constexpr std::pair<std::string_view, int> known[] = {{"INTERSECTION", intersection},
                                                               {"COMPLEMENT", complement},
                                                               {"EMPTY", empty},
                                                               {"ANYSTRING", any_string},
                                                               {"INTERVAL", interval},
                                                               {"ALL", all},
                                                               {"NONE", 0}};
  int flags = names.empty() ? all : 0;
  for (const std::string& name : split_list(names, '|')) {
    const std::string upper = absl::AsciiStrToUpper(name);
    const auto* flag = std::find_if(std::begin(known), std::end(known), [&](auto& one) { return one.first == upper; });
    if (flag == std::end(known)) throw illegal_argument("Unknown regexp flag [{}]", name);
    flags |= flag->second;
  }
  return flags;
}

ExpressionPool::Id parse_regexp_syntax(ExpressionPool& pool, std::string_view pattern, int flags, bool ignore_case) {
  return RegexpReader(pool, pattern, flags, ignore_case).whole();
}

}  // namespace troupe
