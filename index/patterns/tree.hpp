#pragma once

// A parsed pattern. The flags have had their effect: a letter whose case is ignored, for one, has become a set.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::regex {

constexpr std::uint32_t unbounded = UINT32_MAX;

enum class Anchor : std::uint8_t {
  text_start,
  text_end,
  line_start,
  line_end,
  /// The end of the text, or of its last line.
  last_line_end,
  /// Where the last match ended.
  last_match,
  word_edge,
  no_word_edge,
  grapheme_edge,
};

enum class Greed : std::uint8_t { greedy, lazy, possessive };

struct CharacterSet {
  bool contains(std::int32_t code) const {
    return code < 128 ? ascii[code] : (std::ranges::upper_bound(bounds, code) - bounds.begin()) % 2 == 1;
  }

  /// The first member of each range, and the first code point after it.
  std::vector<std::int32_t> bounds;
  std::array<bool, 128> ascii{};
};

struct Node {
  enum class Kind : std::uint8_t {
    sequence,
    choice,
    text,
    set,
    /// `\R`. Its part is the choice that it stands for.
    line_break,
    grapheme,
    anchor,
    backreference,
    // These have one part.
    capture,
    atomic,
    ahead,
    behind,
    repeat,
  };

  Kind kind = Kind::sequence;
  std::vector<Node> parts;
  std::string text;
  /// Of a set or a group.
  std::uint32_t index = 0;
  Anchor anchor = Anchor::text_start;
  /// The `RegexFlag`s at an anchor or a backreference.
  int flags = 0;
  bool negated = false;
  /// Of a repeat. Only that of a set is possessive.
  Greed greed = Greed::greedy;
  std::uint32_t least = 0;
  std::uint32_t most = 0;

  /// Of what it can match, in code points.
  std::uint32_t shortest = 0;
  std::uint32_t longest = 0;
};

/// What a tree and its program share.
struct Outline {
  std::optional<int> group_named(std::string_view name) const {
    const auto found = group_names.find(name);
    return found == group_names.end() ? std::nullopt : std::optional(found->second);
  }

  std::string pattern;
  int flags = 0;
  int group_count = 0;
  std::map<std::string, int, std::less<>> group_names;
  std::vector<CharacterSet> sets;
  bool has_backreference = false;
};

struct Tree {
  Node root;
  Outline outline;
};

/// Throws a 400. The size and depth of the tree are bounded.
Tree parse(std::string_view pattern, int flags);

}  // namespace troupe::regex
