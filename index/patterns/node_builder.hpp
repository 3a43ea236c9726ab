#pragma once

#include <unicode/uniset.h>

#include <map>
#include <vector>

#include "index/patterns/tree.hpp"

namespace troupe::regex {

/// Makes nodes in their simplest form, and works out their lengths.
class NodeBuilder {
 public:
  explicit NodeBuilder(std::vector<CharacterSet>& sets) : sets_(sets) {}

  Node set(const icu::UnicodeSet& members);
  Node line_break(const icu::UnicodeSet& single);
  static Node sequence(std::vector<Node> parts);
  static Node choice(std::vector<Node> parts);
  Node repeat(Node part, std::uint32_t least, std::uint32_t most, Greed greed);
  /// Gives a group or a look-around its part.
  static Node around(Node outer, Node part);

 private:
  Node pooled(const icu::UnicodeSet& members);

  std::vector<CharacterSet>& sets_;
  /// By their bounds.
  std::map<std::vector<std::int32_t>, std::uint32_t> indices_;
};

}  // namespace troupe::regex
