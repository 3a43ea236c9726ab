#include "index/patterns/class_parser.hpp"

#include <fmt/core.h>

#include "base/wtf8.hpp"
#include "index/patterns/letter_case.hpp"
#include "index/patterns/properties.hpp"

namespace troupe::regex {

icu::UnicodeSet ClassParser::bracketed(int depth) {
  if (depth > max_nesting) source_.fail("Character classes are nested too deeply");
  const bool negated = source_.peek_raw() == '^' && source_.skips('^');
  // The intersection of the operands of `&&` so far, and the union that is the next.
  std::optional<icu::UnicodeSet> common;
  std::optional<icu::UnicodeSet> operand;
  const auto end_operand = [&] {
    if (operand) common = common ? common->retainAll(*operand) : *operand;
    operand.reset();
  };
  // A bracket at the very start is a member.
  for (bool first = true; first || !source_.skips(']'); first = false) {
    if (source_.peek() == Source::end) source_.fail("Unclosed character class");
    if (source_.peek_raw() == '&' && source_.peek_raw(1) == '&') {
      source_.take_raw();
      source_.take_raw();
      end_operand();
    } else {
      if (!operand) operand.emplace();
      source_.spend(operand->addAll(member(depth)).getRangeCount() / 8);
    }
  }
  end_operand();
  if (!common) source_.fail("Bad class syntax");
  return negated ? common->complement() : *common;
}

icu::UnicodeSet ClassParser::member(int depth) {
  if (source_.skips('[')) return bracketed(depth + 1);
  UChar32 first = Source::code_of(source_.peek());
  if (source_.take() == '\\') {
    const Source::Symbol letter = source_.take_raw();
    if (letter != 'v' || source_.peek_raw() != '-') {
      if (std::optional<icu::UnicodeSet> set = escaped(letter)) return *set;
    }
    first = range_end(letter);
  }
  if (source_.peek() != '-' || source_.peek_raw(1) == '[' || source_.peek_raw(1) == ']') return character(first);
  source_.take();
  const Source::Symbol symbol = source_.take();
  const UChar32 last = symbol == '\\' ? range_end(source_.take_raw()) : Source::code_of(symbol);
  if (last < first) source_.fail("Illegal character range");
  return range(first, last);
}

icu::UnicodeSet ClassParser::character(UChar32 code) const {
  icu::UnicodeSet set(code, code);
  if (!source_.has(RegexFlag::case_insensitive)) return set;
  if (source_.has(RegexFlag::unicode_case)) return same_letters(code);
  return Source::is_letter(code) ? set.add(code ^ 0x20) : set;
}

icu::UnicodeSet ClassParser::range(UChar32 first, UChar32 last) {
  icu::UnicodeSet set(first, last);
  if (!source_.has(RegexFlag::case_insensitive)) return set;
  if (source_.has(RegexFlag::unicode_case)) {
    source_.spend(3000);
    return caseless_range(first, last);
  }
  for (UChar32 code = first; code <= std::min<UChar32>(last, 'z'); ++code) {
    if (Source::is_letter(code)) set.add(code ^ 0x20);
  }
  return set;
}

icu::UnicodeSet ClassParser::dot() const {
  icu::UnicodeSet set(0, UCHAR_MAX_VALUE);
  if (source_.has(RegexFlag::dot_all)) return set;
  for (const UChar32 code : {0x0A, 0x0D, 0x85, 0x2028, 0x2029}) {
    if (ends_line(code, source_.flags)) set.remove(code);
  }
  return set;
}

std::optional<icu::UnicodeSet> ClassParser::escaped(Source::Symbol letter) {
  std::optional<icu::UnicodeSet> set =
      letter == 'p' || letter == 'P' ? property() : shorthand_set(letter, source_.flags);
  if (!set) return set;
  if (letter == 'P') set->complement();
  source_.spend(set->getRangeCount());
  return set;
}

icu::UnicodeSet ClassParser::property() {
  std::string name;
  if (source_.skips('{')) {
    name = source_.take_until('}', "Unclosed character family");
    if (name.empty()) source_.fail("Empty character family");
  } else if (source_.peek() != Source::end) {
    wtf8::append(name, Source::code_of(source_.take()));
  }
  const auto [known, added] = properties_.try_emplace({name, source_.flags});
  if (added) {
    source_.spend(10'000);
    const std::optional<icu::UnicodeSet> set = property_set(name, source_.flags);
    if (!set) source_.fail(fmt::format("Unknown character property name {{{}}}", name));
    known->second = *set;
  }
  return known->second;
}

}  // namespace troupe::regex
