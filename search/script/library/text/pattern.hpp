#pragma once

#include <string>
#include <utility>

#include "index/patterns/java_regex.hpp"
#include "search/script/painless/object.hpp"

namespace troupe::painless {

/// Only a literal makes one, so it belongs to the program and lives in no heap.
class Pattern final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.regex.Pattern";
  static constexpr ObjectClass object_class{java_name, ""};

  explicit Pattern(JavaRegex regex) : regex(std::move(regex)) {}

  const ObjectClass& java_class() const override { return object_class; }
  std::string to_text(Meter& /*meter*/) const override { return regex.pattern(); }

  JavaRegex regex;
};

}  // namespace troupe::painless
