// `Matcher`, and the methods of a text that replace matches.

#include <absl/strings/str_replace.h>

#include "search/script/library/numbers/primitives.hpp"
#include "search/script/library/text/metered_matcher.hpp"
#include "search/script/library/text/pattern.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

/// What stays between calls. Each search makes a `RegexMatcher` of its own, which sees only the region.
class Matcher final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.regex.Matcher";
  static constexpr ObjectClass object_class{java_name, ""};

  Matcher(const Pattern& pattern, std::string_view text, Heap& heap)
      : pattern(&pattern), text(text), region(text), groups_(&heap) {}

  const ObjectClass& java_class() const override { return object_class; }
  std::string to_text(Meter& meter) const override {
    return fmt::format("{}[pattern={} region={},{} lastmatch={}]", java_name, pattern->regex.pattern(),
                       index_of(0, meter), index_of(region.size(), meter), groups_.empty() ? "" : group(0).text());
  }

  /// `within` is a part of the text.
  void reset(std::string_view within) {
    region = within;
    progress = {};
    groups_.clear();
  }

  /// The position stays, and the groups are lost.
  void use(const Pattern& other) {
    pattern = &other;
    groups_.clear();
  }

  bool run(MeteredMatcher::Search search, Meter& meter) {
    MeteredMatcher matcher(pattern->regex, region, meter);
    return run(matcher, search);
  }
  bool run(MeteredMatcher& matcher, MeteredMatcher::Search search) {
    matcher.progress = progress;
    groups_.clear();
    if (matcher.run(search)) groups_.assign(matcher.groups().begin(), matcher.groups().end());
    progress = matcher.progress;
    return !groups_.empty();
  }

  /// Of the start or the end of a group.
  std::uint32_t offset(std::int64_t group, bool end) const {
    if (groups_.empty()) fail(misuse, "No match found");
    if (group < 0 || 2 * group >= std::ssize(groups_)) fail(index_out_of_bounds, fmt::format("No group {}", group));
    return groups_[2 * group + (end ? 1 : 0)];
  }
  Value group(std::int64_t index) const {
    const std::uint32_t start = offset(index, false);
    return start == regex::no_offset ? Value{} : Value::of_text(region.substr(start, offset(index, true) - start));
  }

  /// In units of the whole text, from bytes of the region. It counts on from the last, so a loop takes linear time.
  std::int64_t index_of(std::size_t offset, Meter& meter) const {
    offset += region.data() - text.data();
    const auto [from, to] = std::minmax({offset, counted_bytes_});
    meter.spend((to - from) / 16);
    const auto between = static_cast<std::int64_t>(unit_count(text.substr(from, to - from)));
    counted_units_ += offset > counted_bytes_ ? between : -between;
    counted_bytes_ = offset;
    return counted_units_;
  }

  const Pattern* pattern;
  std::string_view text;
  std::string_view region;
  RegexMatcher::Progress progress;

 private:
  /// Empty unless the last search has matched.
  std::pmr::vector<std::uint32_t> groups_;
  mutable std::size_t counted_bytes_ = 0;
  mutable std::int64_t counted_units_ = 0;
};

Matcher& matcher_at(const Call& c) { return c.object<Matcher>(0); }

Value make_matcher(const Call& c, std::size_t pattern, std::size_t text) {
  return make_object<Matcher>(c.heap(), c.object<Pattern>(pattern), c.text(text), c.heap());
}

template <MeteredMatcher::Search search>
Value try_match(const Call& c) {
  return Value::of_bool(matcher_at(c).run(search, c.meter()));
}

/// The offset of the unit whose index is the argument at `index`.
std::size_t offset_in_text(const Call& c, std::size_t index) {
  const std::string_view text = matcher_at(c).text;
  c.meter().spend(text.size() / 16);
  check_range(0, c.integer(index), unit_count(text), index_out_of_bounds);
  return byte_offset(text, c.integer(index));
}

Value find_from(const Call& c) {
  const std::size_t from = offset_in_text(c, 1);
  matcher_at(c).reset(matcher_at(c).text);
  matcher_at(c).progress.end = from;
  return try_match<&RegexMatcher::next>(c);
}

Value set_region(const Call& c) {
  Matcher& matcher = matcher_at(c);
  if (c.size() == 1) {
    matcher.reset(matcher.text);
    return c[0];
  }
  const std::size_t start = offset_in_text(c, 1);
  const std::size_t end = offset_in_text(c, 2);
  if (c.integer(1) > c.integer(2)) fail(index_out_of_bounds, "start > end");
  matcher.reset(matcher.text.substr(start, end - start));
  return c[0];
}

Value named_group(const Call& c) {
  const Matcher& matcher = matcher_at(c);
  const std::optional<int> group = matcher.pattern->regex.group_named(c.text(1));
  const Value text = matcher.group(group.value_or(0));
  if (!group) throw illegal_argument("No group with name <{}>", c.text(1));
  return text;
}

template <bool end>
Value group_edge(const Call& c) {
  const std::uint32_t offset = matcher_at(c).offset(c.size() > 1 ? c.integer(1) : 0, end);
  return Value::of_int(offset == regex::no_offset ? -1 : matcher_at(c).index_of(offset, c.meter()));
}

/// On a matcher, the last argument is a replacement with groups. On a text, it is a lambda that makes a plain one.
template <bool all>
Value replace_matches(const Call& c) {
  const bool on_text = c.size() > 2;
  const Value value = on_text ? make_matcher(c, 1, 0) : c[0];
  Matcher& state = *object_if<Matcher>(value);
  const std::string_view text = state.text;
  state.reset(text);
  MeteredMatcher matcher(state.pattern->regex, text, c.meter());
  std::string out;
  std::size_t copied = 0;
  while (state.run(matcher, &RegexMatcher::next)) {
    out += text.substr(copied, matcher.start() - copied);
    copied = matcher.end();
    if (on_text) {
      const Value replacement = c.invoke(2, {value});
      if (replacement.type != Type::string) fail_cast(replacement, "java.lang.String");
      c.meter().spend(replacement.size / 64);
      out += replacement.text();
      // The lambda may have moved the matcher.
      state.region = text;
      state.progress = matcher.progress;
    } else {
      out += matcher.expand(c.text(1));
    }
    check_text_size(out.size());
    if (!all) break;
  }
  if (copied == 0 && out.empty()) return Value::of_text(text);
  return c.heap().copy(with_pairs_joined(std::move(out.append(text, copied))));
}

constexpr Builtin matcher_table[] = {
    {"matcher/1", "Pattern", [](const Call& c) { return make_matcher(c, 0, 1); }},
    {"find/0", "Matcher", try_match<&RegexMatcher::next>, Type::boolean},
    {"find/1", "Matcher", find_from, Type::boolean},
    {"lookingAt/0", "Matcher", try_match<&RegexMatcher::match_start>, Type::boolean},
    {"matches/0", "Matcher", try_match<&RegexMatcher::match_whole>, Type::boolean},
    {"reset/0|region/2", "Matcher", set_region},
    {"usePattern/1", "Matcher",
     [](const Call& c) {
       if (c[1].is_null()) throw illegal_argument("Pattern cannot be null");
       matcher_at(c).use(c.object<Pattern>(1));
       return c[0];
     }},
    {"regionStart/0", "Matcher", [](const Call& c) { return Value::of_int(matcher_at(c).index_of(0, c.meter())); },
     Type::int32},
    {"regionEnd/0", "Matcher",
     [](const Call& c) { return Value::of_int(matcher_at(c).index_of(matcher_at(c).region.size(), c.meter())); },
     Type::int32},

    {"group/0|group/1", "Matcher", [](const Call& c) { return matcher_at(c).group(c.size() > 1 ? c.integer(1) : 0); },
     Type::string},
    {"namedGroup/1", "Matcher", named_group, Type::string},
    {"start/0|start/1", "Matcher", group_edge<false>, Type::int32},
    {"end/0|end/1", "Matcher", group_edge<true>, Type::int32},
    {"groupCount/0", "Matcher", [](const Call& c) { return Value::of_int(matcher_at(c).pattern->regex.group_count()); },
     Type::int32},
    {"pattern/0", "Matcher", [](const Call& c) { return object_value(*matcher_at(c).pattern); }},

    {"replaceAll/1", "Matcher", replace_matches<true>, Type::string},
    {"replaceFirst/1", "Matcher", replace_matches<false>, Type::string},
    {"replaceAll/2", text_receivers, replace_matches<true>, Type::string},
    {"replaceFirst/2", text_receivers, replace_matches<false>, Type::string},
    plain("Matcher.quoteReplacement/1",
          [](std::string_view text) {
            return absl::StrReplaceAll({text.data(), text.size()}, {{"\\", "\\\\"}, {"$", "\\$"}});
          }),
};

}  // namespace

Package matcher_package() { return {{matcher_table}, {&Matcher::object_class}}; }

}  // namespace troupe::painless
