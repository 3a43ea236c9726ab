#include "search/script/library/text/pattern.hpp"

#include <absl/strings/str_replace.h>

#include "search/script/library/numbers/primitives.hpp"
#include "search/script/library/streams/stream.hpp"
#include "search/script/library/text/metered_matcher.hpp"
#include "search/script/library/text/strings.hpp"

namespace troupe::painless {
namespace {

const JavaRegex& regex_at(const Call& c, std::size_t index) { return c.object<Pattern>(index).regex; }

template <MeteredMatcher::Search search>
Value match_operator(const Call& c) {
  return Value::of_bool(MeteredMatcher(regex_at(c, 1), c.text(0), c.meter()).run(search));
}

/// A positive limit is the most parts. Under the limit 0, empty parts at the end are dropped.
Value split_by_pattern(const Call& c) {
  const std::string_view text = c.text(1);
  const int limit = c.size() > 2 ? c.integer(2) : 0;
  const Value array = make_array(c.heap(), Type::string);
  Values& parts = array.as<List>().items;
  std::size_t from = 0;
  for (MeteredMatcher matcher(regex_at(c, 0), text, c.meter()); std::ssize(parts) + 1 != limit && matcher.run();) {
    if (matcher.end() == 0) continue;
    parts.push_back(Value::of_text(text.substr(from, matcher.start() - from)));
    from = matcher.end();
  }
  parts.push_back(Value::of_text(text.substr(from)));
  while (limit == 0 && from != 0 && !parts.empty() && parts.back().size == 0) parts.pop_back();
  return array;
}

Value stream_of_parts(const Call& c) {
  const Values& parts = split_by_pattern(c).as<List>().items;
  return make_stream(c, Type::def, [&parts, next = std::size_t{0}]() mutable {
    return next == parts.size() ? std::nullopt : std::optional(parts[next++]);
  });
}

Value finding_predicate(const Call& c) {
  return make_function(c, *find_function_type("Predicate"),
                       [&machine = c.machine, pattern = c[0]](Arguments arguments) {
                         const std::array operands{arguments[0], pattern};
                         return match_operator<&RegexMatcher::next>({machine, operands});
                       });
}

std::string quoted_pattern(std::string_view text) {
  return "\\Q" + absl::StrReplaceAll({text.data(), text.size()}, {{"\\E", R"(\E\\E\Q)"}}) + "\\E";
}

constexpr Builtin pattern_table[] = {
    {"=~/2", no_receiver, match_operator<&RegexMatcher::next>, Type::boolean},
    {"==~/2", no_receiver, match_operator<&RegexMatcher::match_whole>, Type::boolean},
    {"split/1|split/2", "Pattern", split_by_pattern},
    {"splitAsStream/1", "Pattern", stream_of_parts},
    {"asPredicate/0", "Pattern", finding_predicate},
    {"pattern/0", "Pattern", [](const Call& c) { return Value::of_text(regex_at(c, 0).pattern()); }, Type::string},
    {"flags/0", "Pattern", [](const Call& c) { return Value::of_int(regex_at(c, 0).flags()); }, Type::int32},
    plain("Pattern.quote/1", [](std::string_view text) { return quoted_pattern(text); }),
};

}  // namespace

Package pattern_package() { return {{pattern_table}, {&Pattern::object_class}}; }

Result<std::shared_ptr<const Object>> compile_pattern(std::string_view literal) {
  // In the order of their bits. `unix_lines` has no letter here.
  constexpr std::string_view letters = " ixmlsucU";
  const std::size_t close = literal.rfind('/');
  const std::string_view pattern = literal.substr(1, close - 1);
  const std::string_view given = literal.substr(close + 1);
  int flags = 0;
  for (const char letter : given) {
    const std::size_t bit = letters.find(letter);
    if (bit == std::string_view::npos) return illegal_argument("invalid regular expression: unknown flag [{}]", letter);
    flags |= 1 << bit;
  }
  try {
    return {std::make_shared<const Pattern>(JavaRegex(pattern, flags))};
  } catch (Error& error) {
    return illegal_argument("invalid regular expression: could not compile regex constant [{}] with flags [{}]",
                            pattern, given)
        .caused_by(std::move(error));
  }
}

}  // namespace troupe::painless
