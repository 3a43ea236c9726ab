#include <fmt/core.h>

#include "base/error.hpp"
#include "base/wtf8.hpp"
#include "index/patterns/class_parser.hpp"
#include "index/patterns/node_builder.hpp"
#include "index/patterns/properties.hpp"

namespace troupe::regex {
namespace {

class Parser {
 public:
  Parser(std::string_view pattern, int flags)
      : source_(pattern, (flags & RegexFlag::unicode_classes) != 0 ? flags | RegexFlag::unicode_case : flags) {
    outline_.pattern = pattern;
  }

  Tree whole() && {
    refuse_canonical_equivalence();
    Node root = choice();
    if (source_.peek() != Source::end) source_.fail("Unmatched closing ')'");
    outline_.flags = source_.flags;
    return {std::move(root), std::move(outline_)};
  }

 private:
  using Kind = Node::Kind;
  using Symbol = Source::Symbol;

  Node choice() {
    std::vector<Node> parts;
    do {
      parts.push_back(sequence());
    } while (source_.skips('|'));
    return NodeBuilder::choice(std::move(parts));
  }

  Node sequence() {
    std::vector<Node> parts;
    for (Symbol next = source_.peek(); next != Source::end && next != '|' && next != ')'; next = source_.peek()) {
      // A count that follows nothing, or another count, repeats the empty text.
      std::optional<Node> part = next == '{' ? Node{} : atom();
      if (part) parts.push_back(repetition(std::move(*part)));
    }
    return NodeBuilder::sequence(std::move(parts));
  }

  Node repetition(Node part) {
    std::uint32_t least = 0;
    std::uint32_t most = unbounded;
    if (source_.skips('?')) {
      most = 1;
    } else if (source_.skips('+')) {
      least = 1;
    } else if (source_.skips('{')) {
      if (!Source::is_digit(source_.peek_raw())) fail_at_next("Illegal repetition");
      least = most = count();
      if (source_.skips(',')) most = Source::is_digit(source_.peek()) ? count() : unbounded;
      if (source_.take() != '}') source_.fail("Unclosed counted closure");
      if (most < least) source_.fail("Illegal repetition range");
    } else if (!source_.skips('*')) {
      return part;
    }
    const Greed greed = source_.skips('?') ? Greed::lazy : source_.skips('+') ? Greed::possessive : Greed::greedy;
    return nodes_.repeat(std::move(part), least, most, greed);
  }

  std::uint32_t count() {
    std::int64_t value = 0;
    while (Source::is_digit(source_.peek())) {
      value = value * 10 + (source_.take() - '0');
      if (value > INT32_MAX) source_.fail("Illegal repetition range");
    }
    return value;
  }

  /// None for a group that only sets flags.
  std::optional<Node> atom() {
    const bool multiline = source_.has(RegexFlag::multiline);
    switch (const Symbol symbol = source_.take()) {  // clang-format off
      case '(': return group();
      case '[': return nodes_.set(classes_.bracketed());
      case '.': return nodes_.set(classes_.dot());
      case '^': return anchor(multiline ? Anchor::line_start : Anchor::text_start);
      case '$': return anchor(multiline ? Anchor::line_end : Anchor::last_line_end);
      case '\\': return escape();
      case '?': case '*': case '+': source_.fail(fmt::format("Dangling meta character '{:c}'", symbol));
      default: return nodes_.set(classes_.character(Source::code_of(symbol)));
    }  // clang-format on
  }

  Node escape() {
    const Symbol letter = source_.take_raw();
    if (const std::optional<icu::UnicodeSet> set = classes_.escaped(letter)) return nodes_.set(*set);
    if (letter >= '1' && letter <= '9') return numbered_backreference(letter - '0');
    switch (letter) {  // clang-format off
      case 'A': return anchor(Anchor::text_start);
      case 'z': return anchor(Anchor::text_end);
      case 'Z': return anchor(Anchor::last_line_end);
      case 'G': return anchor(Anchor::last_match);
      case 'B': return anchor(Anchor::no_word_edge);
      case 'b': return edge();
      case 'k': return named_backreference();
      case 'R': return nodes_.line_break(*shorthand_set('v', 0));
      case 'X': return {.kind = Kind::grapheme, .shortest = 1, .longest = unbounded};
      default: return nodes_.set(classes_.character(source_.escaped_character(letter)));
    }  // clang-format on
  }

  Node anchor(Anchor which) const { return {.kind = Kind::anchor, .anchor = which, .flags = source_.flags}; }

  Node edge() {
    if (source_.peek() != '{' || source_.peek_raw(1) != 'g') return anchor(Anchor::word_edge);
    if (source_.take_until('}', "Illegal/unsupported escape sequence") != "{g") {
      source_.fail("Illegal/unsupported escape sequence");
    }
    return anchor(Anchor::grapheme_edge);
  }

  /// Further digits count as long as they name a group that has begun.
  Node numbered_backreference(int group) {
    while (Source::is_digit(source_.peek()) && group * 10 + (source_.peek() - '0') <= outline_.group_count) {
      group = group * 10 + (source_.take() - '0');
    }
    return backreference(group);
  }

  Node named_backreference() {
    if (source_.take() != '<') source_.fail("\\k is not followed by '<' for named capturing group");
    const std::string name = group_name();
    const std::optional<int> group = outline_.group_named(name);
    if (!group) source_.fail(fmt::format("named capturing group <{}> does not exist", name));
    return backreference(*group);
  }

  Node backreference(std::uint32_t group) {
    outline_.has_backreference = true;
    return {.kind = Kind::backreference, .index = group, .flags = source_.flags, .longest = unbounded};
  }

  std::string group_name() {
    if (!Source::is_letter(source_.peek())) fail_at_next("capturing group name does not start with a Latin letter");
    std::string name;
    while (Source::is_letter(source_.peek()) || Source::is_digit(source_.peek())) wtf8::append(name, source_.take());
    if (source_.take() != '>') source_.fail("named capturing group is missing trailing '>'");
    return name;
  }

  std::optional<Node> group() {
    const int outer_flags = source_.flags;
    Node node{.kind = Kind::capture};
    if (source_.skips('?')) {
      const bool behind = source_.skips('<');
      node.negated = source_.skips('!');
      if (node.negated || source_.skips('=')) {
        node.kind = behind ? Kind::behind : Kind::ahead;
      } else if (behind) {
        const std::string name = group_name();
        if (!outline_.group_names.emplace(name, outline_.group_count + 1).second) {
          source_.fail(fmt::format("Named capturing group <{}> is already defined", name));
        }
      } else if (source_.skips('>')) {
        node.kind = Kind::atomic;
      } else {
        node.kind = Kind::sequence;
        read_flags();
        if (source_.skips(')')) return std::nullopt;
        if (source_.take() != ':') source_.fail("Unknown inline modifier");
      }
    }
    if (node.kind == Kind::capture) node.index = ++outline_.group_count;
    if (++depth_ > max_nesting) source_.fail("Groups are nested too deeply");
    Node body = choice();
    --depth_;
    if (node.kind == Kind::behind && !can_look_behind(body)) {
      source_.fail("Look-behind group does not have an obvious maximum length");
    }
    if (source_.take() != ')') source_.fail("Unclosed group");
    source_.flags = outer_flags;
    if (node.kind == Kind::sequence) return body;
    return NodeBuilder::around(std::move(node), std::move(body));
  }

  void read_flags() {
    // In the order of their bits. `literal` has no letter.
    constexpr std::string_view letters = "dixm sucU";
    for (bool adding = true;; source_.take()) {
      const Symbol symbol = source_.peek();
      if (adding && symbol == '-') {
        adding = false;
        continue;
      }
      const std::size_t bit = Source::is_letter(symbol) ? letters.find(static_cast<char>(symbol)) : letters.npos;
      if (bit == letters.npos) break;
      const int flags = 1 << bit | (symbol == 'U' ? RegexFlag::unicode_case : 0);
      source_.flags = adding ? source_.flags | flags : source_.flags & ~flags;
    }
    refuse_canonical_equivalence();
  }

  /// Only single characters may be repeated without a bound.
  static bool can_look_behind(const Node& node) {
    if (node.longest != unbounded) return true;
    if (node.kind == Kind::repeat) return node.parts[0].longest == 1 || node.most == 1;
    return node.kind != Kind::backreference && std::ranges::all_of(node.parts, can_look_behind);
  }

  void refuse_canonical_equivalence() const {
    if (source_.has(RegexFlag::canonical_equivalence)) throw illegal_argument("The flag [CANON_EQ] is not supported");
  }

  [[noreturn]] void fail_at_next(std::string_view problem) {
    source_.take_raw();
    source_.fail(problem);
  }

  Source source_;
  ClassParser classes_{source_};
  Outline outline_;
  NodeBuilder nodes_{outline_.sets};
  int depth_ = 0;
};

}  // namespace

Tree parse(std::string_view pattern, int flags) { return Parser(pattern, flags).whole(); }

}  // namespace troupe::regex
