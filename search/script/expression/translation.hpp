#pragma once

// Lucene's language `expression` is translated to Painless, and so shares its interpreter, block plans and limits.

#include <cstddef>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "search/script/script.hpp"

namespace troupe::expression {

/// What the names of an expression stand for.
struct Link {
  /// Null where there are no documents.
  const Mapping* mapping;
  const Json& params;
};

/// The source of a Painless script that gives a `double`. Without `link` it only checks the syntax, and the script
/// reads `_score` and `_value` as the linked one does. Throws a `script_exception`.
std::string translate(std::string_view source, ScriptUse use, const Link* link);

/// The `script_exception` for a `cause` at `offset` bytes into `source`. `stage` is "compile" or "link".
Error failure(std::string_view stage, std::string_view source, std::size_t offset, Error cause);

}  // namespace troupe::expression
