// Regular expressions, on RE2: their time is linear in the text, and they have no backreferences or lookaround.

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include "search/script/library/library.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr Types matcher_receiver = types(Type::matcher);

class Matcher {
 public:
  Matcher(const RE2& pattern, std::string_view text, Heap& heap)
      : pattern_(pattern), text_(text.empty() ? "" : text), groups_(pattern.NumberOfCapturingGroups() + 1, &heap) {}

  /// Looks for the next match, or for one at the start of the text.
  bool match(Meter& meter, RE2::Anchor anchor = RE2::UNANCHORED) {
    if (anchor != RE2::UNANCHORED) next_ = 0;
    matched_ =
        next_ <= text_.size() && pattern_.Match(text_, next_, text_.size(), anchor, groups_.data(), groups_.size());
    meter.spend(16 + ((matched_ ? end() : text_.size()) - std::min(next_, text_.size())) *
                         (1 + pattern_.ProgramSize() / 32));
    if (matched_)
      next_ = end() + (groups_[0].empty() ? std::max<std::size_t>(1, byte_offset(text_.substr(end()), 1)) : 0);
    return matched_;
  }

  Value group(std::int64_t index) const {
    if (!matched_) fail("illegal_state_exception", "No match found");
    const re2::StringPiece text = groups_[checked_index(index, groups_.size())];
    return text.data() == nullptr ? Value{} : Value::of_text({text.data(), text.size()});
  }
  Value named_group(std::string_view name) const {
    const auto found = pattern_.NamedCapturingGroups().find(std::string(name));
    if (found == pattern_.NamedCapturingGroups().end()) throw illegal_argument("No group with name <{}>", name);
    return group(found->second);
  }
  std::size_t group_count() const { return groups_.size() - 1; }
  /// In bytes.
  std::size_t start() const { return group(0).text().data() - text_.data(); }
  std::size_t end() const { return start() + groups_[0].size(); }
  std::string_view text() const { return text_; }
  void reset() { next_ = 0; }

 private:
  const RE2& pattern_;
  std::string_view text_;
  std::pmr::vector<re2::StringPiece> groups_;
  std::size_t next_ = 0;
  bool matched_ = false;
};

Value make_matcher(const Call& c, std::size_t pattern, std::size_t text) {
  return c.heap().make<Matcher>(Type::matcher, c.object<RE2>(pattern, Type::pattern), c.text(text), c.heap());
}

Value try_match(const Call& c, Value matcher, RE2::Anchor anchor) {
  return Value::of_bool(matcher.as<Matcher>().match(c.meter(), anchor));
}

/// Appends `replacement`, in which `$1` is a group and a backslash makes the next character plain.
Value expand_groups(const Call& c, Value out, std::string_view replacement, const Matcher& matcher) {
  for (std::size_t i = 0; i < replacement.size(); ++i) {
    c.meter().spend();
    if (replacement[i] != '$') {
      if (replacement[i] == '\\' && i + 1 < replacement.size()) ++i;
      out = c.heap().concatenate(out.text(), replacement.substr(i, 1));
    } else if (i + 1 < replacement.size() && absl::ascii_isdigit(replacement[i + 1])) {
      out = c.heap().concatenate(out.text(), matcher.group(replacement[++i] - '0').text());
    } else {
      throw illegal_argument("Illegal group reference");
    }
  }
  return out;
}

/// The last argument is a replacement, or a lambda that makes one of the matcher.
Value replace_matches(const Call& c, bool all) {
  const Value value = c[0].type == Type::matcher ? c[0] : make_matcher(c, 1, 0);
  auto& matcher = value.as<Matcher>();
  Value out = Value::of_text("");
  std::size_t copied = 0;
  for (matcher.reset(); matcher.match(c.meter()) && matcher.start() >= copied;) {
    out = c.heap().concatenate(out.text(), matcher.text().substr(copied, matcher.start() - copied));
    copied = matcher.end();
    out = c[0].type == Type::matcher
              ? expand_groups(c, out, c.text(1), matcher)
              : c.heap().concatenate(out.text(), convert(c.invoke(2, {value}), Type::string).text());
    if (!all) break;
  }
  return c.heap().concatenate(out.text(), matcher.text().substr(copied));
}

Value split_by_pattern(const Call& c) {
  auto& matcher = make_matcher(c, 0, 1).as<Matcher>();
  const Value list = make_list(c.heap());
  Values& parts = list.as<List>().items;
  std::size_t from = 0;
  while (matcher.match(c.meter())) {
    if (matcher.end() == 0) continue;
    parts.push_back(Value::of_text(matcher.text().substr(from, matcher.start() - from)));
    from = matcher.end();
  }
  parts.push_back(Value::of_text(matcher.text().substr(from)));
  while (from != 0 && !parts.empty() && parts.back().size == 0) parts.pop_back();
  return list;
}

Value unit_position(const Call& c, std::size_t offset) {
  return Value::of_int(unit_count(c[0].as<Matcher>().text().substr(0, offset)));
}

constexpr Builtin pattern_table[] = {
    {"=~/2", no_receiver, [](const Call& c) { return try_match(c, make_matcher(c, 1, 0), RE2::UNANCHORED); },
     Type::boolean},
    {"==~/2", no_receiver, [](const Call& c) { return try_match(c, make_matcher(c, 1, 0), RE2::ANCHOR_BOTH); },
     Type::boolean},
    {"matcher/1", types(Type::pattern), [](const Call& c) { return make_matcher(c, 0, 1); }},
    {"split/1", types(Type::pattern), split_by_pattern},
    {"find/0", matcher_receiver, [](const Call& c) { return try_match(c, c[0], RE2::UNANCHORED); }},
    {"lookingAt/0", matcher_receiver, [](const Call& c) { return try_match(c, c[0], RE2::ANCHOR_START); }},
    {"matches/0", matcher_receiver, [](const Call& c) { return try_match(c, c[0], RE2::ANCHOR_BOTH); }},
    {"group/0|group/1", matcher_receiver,
     [](const Call& c) { return c[0].as<Matcher>().group(c.size() > 1 ? c.integer(1) : 0); }},
    {"namedGroup/1", matcher_receiver, [](const Call& c) { return c[0].as<Matcher>().named_group(c.text(1)); }},
    {"groupCount/0", matcher_receiver, [](const Call& c) { return Value::of_int(c[0].as<Matcher>().group_count()); }},
    {"start/0", matcher_receiver, [](const Call& c) { return unit_position(c, c[0].as<Matcher>().start()); }},
    {"end/0", matcher_receiver, [](const Call& c) { return unit_position(c, c[0].as<Matcher>().end()); }},
    {"replaceAll/1", matcher_receiver, [](const Call& c) { return replace_matches(c, true); }},
    {"replaceFirst/1", matcher_receiver, [](const Call& c) { return replace_matches(c, false); }},
    {"replaceAll/2", types(Type::string), [](const Call& c) { return replace_matches(c, true); }, Type::string},
    {"replaceFirst/2", types(Type::string), [](const Call& c) { return replace_matches(c, false); }, Type::string},
};

/// RE2 spells Java's `(?<name>` as `(?P<name>`.
std::string with_named_groups(std::string_view pattern) {
  std::string out;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    out += pattern[i];
    if (pattern[i] == '\\' && i + 1 < pattern.size()) {
      out += pattern[++i];
    } else if (pattern.substr(i).starts_with("(?<") && i + 3 < pattern.size() && absl::ascii_isalpha(pattern[i + 3])) {
      out += "?P";
      ++i;
    }
  }
  return out;
}

}  // namespace

std::span<const Builtin> pattern_builtins() { return pattern_table; }

Result<std::shared_ptr<const void>> compile_pattern(std::string_view literal) {
  const std::size_t close = literal.rfind('/');
  const std::string_view flags = literal.substr(close + 1);
  if (flags.find_first_not_of("ims") != std::string_view::npos) {
    return illegal_argument("invalid regular expression: the flags [{}] are not among [i, m, s]", flags);
  }
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(256 << 10);
  const std::string prefix = flags.empty() ? "" : fmt::format("(?{})", flags);
  const auto pattern = std::make_shared<const RE2>(prefix + with_named_groups(literal.substr(1, close - 1)), options);
  if (!pattern->ok()) return illegal_argument("invalid regular expression: {}", pattern->error());
  return std::shared_ptr<const void>(pattern);
}

}  // namespace troupe::painless
