#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace troupe::bench {

/// What the placeholders of a template draw from.
struct Draw {
  std::mt19937_64 engine;
  /// The document's number, and how many there are in the two weeks that the data covers.
  std::uint64_t number = 0;
  std::uint64_t count = 1;
  /// Left by `{{from}}` for `{{to}}`.
  std::int64_t window_end = 0;
};

/// JSON whose strings hold placeholders such as `{{words 3}}`. A string that is one numeric placeholder becomes a
/// number, and the array `["{{times MIN MAX}}", ITEM]` holds that many draws of its item.
class TextTemplate {
 public:
  /// Throws for an unknown placeholder.
  explicit TextTemplate(const Json& json);

  void append(Draw& draw, std::string& out) const;

 private:
  void add(const Json& json);
  void add_string(const std::string& quoted);
  void add_literal(std::string text);

  std::vector<std::function<void(Draw&, std::string&)>> parts_;
};

}  // namespace troupe::bench
