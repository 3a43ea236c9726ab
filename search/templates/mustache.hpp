#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace troupe {

struct MustacheNode;

/// A Mustache template, with OpenSearch's functions `toJson`, `join` and `url`. Immutable, cheap to copy; thread-safe.
class Mustache {
 public:
  /// What is done to a value that `{{name}}` prints.
  enum class Escaping { none, json, url };

  /// A value that stands beside the members of `params`, and hides one of its name.
  struct Extra {
    std::string_view name;
    const Json* value;
  };

  /// Throws a 400 for a template that is malformed, too long or nested too deep.
  Mustache(const std::string& source, Escaping escaping);

  /// `params` is an object, or null. Throws a 400 if the text grows too long, or takes too many steps.
  std::string render(const Json& params, std::span<const Extra> extras = {}) const;

 private:
  std::shared_ptr<const std::vector<MustacheNode>> nodes_;
  Escaping escaping_;
};

/// As Java prints a value that was read from JSON, with the members of objects in the order of a `HashMap`.
std::string java_printed(const Json& value);

}  // namespace troupe
