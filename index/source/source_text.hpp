#pragma once

// Reads a stored source in place, without building a tree. The text is valid JSON, so nothing here checks it.

#include <string>
#include <string_view>
#include <vector>

#include "base/fiber.hpp"

namespace troupe {

/// Walks the members of an object, or the items of an array.
class SourceCursor {
 public:
  /// `container` starts, after any white space, with `{` or `[`.
  explicit SourceCursor(std::string_view container);

  /// Moves to the next member or item; false if there is none.
  bool next();
  /// The member's name, unescaped, and as it is written with its quotes. Valid until the cursor moves.
  std::string_view key() const { return key_; }
  std::string_view quoted_key() const { return quoted_key_; }
  /// The value as it is written.
  std::string_view value() const { return value_; }

 private:
  const char* at_;
  const char* end_;
  bool in_object_;
  std::string_view key_;
  std::string_view quoted_key_;
  std::string_view value_;
  std::string unescaped_key_;
  Pacer pacer_;
};

/// A scalar as text: a string unescaped, anything else as it is written.
std::string source_scalar_text(std::string_view value);

/// Appends the values at a dotted path of `object`, as they are written. The path may lead through arrays, and keys
/// may hold dots; an array at its end is one value.
void find_source_values(std::string_view object, std::string_view path, std::vector<std::string_view>& out);
/// The same, but an array at the path's end gives its items, at any depth, and nulls are left out.
void find_source_items(std::string_view object, std::string_view path, std::vector<std::string_view>& out);

}  // namespace troupe
