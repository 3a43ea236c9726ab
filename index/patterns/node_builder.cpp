#include "index/patterns/node_builder.hpp"

#include "base/wtf8.hpp"

namespace troupe::regex {
namespace {

std::uint32_t capped_length(std::uint64_t length) { return std::min<std::uint64_t>(length, unbounded); }

Node atomic(Node part) { return NodeBuilder::around({.kind = Node::Kind::atomic}, std::move(part)); }

/// Whether a line break is all that gives `node` a choice. Java never takes back a part of one repetition of such a
/// node, so that "\r\n" is not two line breaks.
bool is_rigid(const Node& node, bool& breaks_line) {
  using Kind = Node::Kind;
  breaks_line = breaks_line || node.kind == Kind::line_break;
  if (node.kind == Kind::line_break || node.kind == Kind::ahead || node.kind == Kind::behind) return true;
  if (node.kind == Kind::choice || (node.kind == Kind::repeat && node.least != node.most)) return false;
  return std::ranges::all_of(node.parts, [&](const Node& part) { return is_rigid(part, breaks_line); });
}

}  // namespace

Node NodeBuilder::set(const icu::UnicodeSet& members) {
  if (members.size() != 1) return pooled(members);
  Node node{.kind = Node::Kind::text, .shortest = 1, .longest = 1};
  wtf8::append(node.text, members.getRangeStart(0));
  return node;
}

Node NodeBuilder::pooled(const icu::UnicodeSet& members) {
  CharacterSet set;
  for (std::int32_t range = 0; range < members.getRangeCount(); ++range) {
    const UChar32 first = members.getRangeStart(range);
    const UChar32 after = members.getRangeEnd(range) + 1;
    set.bounds.insert(set.bounds.end(), {first, after});
    for (UChar32 code = first; code < std::min(after, 128); ++code) set.ascii[code] = true;
  }
  const auto [entry, added] = indices_.try_emplace(set.bounds, sets_.size());
  if (added) sets_.push_back(std::move(set));
  return {.kind = Node::Kind::set, .index = entry->second, .shortest = 1, .longest = 1};
}

Node NodeBuilder::line_break(const icu::UnicodeSet& single) {
  const Node pair{.kind = Node::Kind::text, .text = "\r\n", .shortest = 2, .longest = 2};
  return around({.kind = Node::Kind::line_break}, choice({pair, set(single)}));
}

Node NodeBuilder::sequence(std::vector<Node> parts) {
  Node node;
  for (Node& part : parts) {
    node.shortest = capped_length(std::uint64_t{node.shortest} + part.shortest);
    node.longest = capped_length(std::uint64_t{node.longest} + part.longest);
    if (part.kind == Node::Kind::text && !node.parts.empty() && node.parts.back().kind == Node::Kind::text) {
      Node& last = node.parts.back();
      last.text += part.text;
      last.shortest = last.longest = last.longest + part.longest;
    } else {
      node.parts.push_back(std::move(part));
    }
  }
  return std::move(node.parts.size() == 1 ? node.parts[0] : node);
}

Node NodeBuilder::choice(std::vector<Node> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  Node node{.kind = Node::Kind::choice, .parts = std::move(parts), .shortest = unbounded};
  for (const Node& part : node.parts) {
    node.shortest = std::min(node.shortest, part.shortest);
    node.longest = std::max(node.longest, part.longest);
  }
  return node;
}

Node NodeBuilder::repeat(Node part, std::uint32_t least, std::uint32_t most, Greed greed) {
  if (part.kind == Node::Kind::text && part.longest == 1) {
    const UChar32 code = wtf8::at(part.text, 0);
    part = pooled({code, code});
  }
  if (greed == Greed::possessive && part.kind != Node::Kind::set) {
    return atomic(repeat(atomic(std::move(part)), least, most, Greed::greedy));
  }
  const bool optional_group = least == 0 && most == 1 && part.kind != Node::Kind::line_break;
  if (bool breaks_line = false; !optional_group && is_rigid(part, breaks_line) && breaks_line) {
    part = atomic(std::move(part));
  }
  Node node{.kind = Node::Kind::repeat, .greed = greed, .least = least, .most = most};
  node.shortest = capped_length(std::uint64_t{part.shortest} * least);
  node.longest = capped_length(std::uint64_t{part.longest} * most);
  node.parts.push_back(std::move(part));
  return node;
}

Node NodeBuilder::around(Node outer, Node part) {
  if (outer.kind != Node::Kind::ahead && outer.kind != Node::Kind::behind) {
    outer.shortest = part.shortest;
    outer.longest = part.longest;
  }
  outer.parts.push_back(std::move(part));
  return outer;
}

}  // namespace troupe::regex
