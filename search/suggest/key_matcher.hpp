#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "search/query/terms/term_pattern.hpp"

namespace troupe {

/// Tells which keys of a completion field complete what was typed. For one actor at a time.
class KeyMatcher {
 public:
  struct Verdict {
    bool matches = false;
    /// Of a match: what its weight is multiplied by, or 0.
    float boost = 0;
    /// All keys that start with this many bytes of it get the same verdict.
    std::optional<std::size_t> decided_by;
  };

  virtual ~KeyMatcher() = default;
  /// What all matching keys start with.
  virtual std::string_view prefix() const = 0;
  virtual Verdict test(std::string_view key) = 0;
  /// Turns the bytes that decided the last verdict into a text before which no later key with another start matches.
  /// No key holds the byte 0xFF, which is not UTF-8.
  virtual void pass_over(std::string& decided) const { decided += '\xFF'; }
};

/// A completion suggester's `fuzzy`. Lengths count bytes unless it is `unicode_aware`.
struct FuzzyCompletion {
  static FuzzyCompletion parse(const Json& json);

  std::uint32_t edits = 1;
  bool transpositions = true;
  /// A shorter prefix is taken as it is.
  std::uint32_t min_length = 3;
  std::uint32_t prefix_length = 1;
  bool unicode_aware = false;
};

std::unique_ptr<KeyMatcher> prefix_key_matcher(std::string prefix);
/// A key's boost is the number of bytes that it starts with in common with `prefix`, as far as it had to be read.
std::unique_ptr<KeyMatcher> fuzzy_key_matcher(const std::string& prefix, const FuzzyCompletion& options);
std::unique_ptr<KeyMatcher> pattern_key_matcher(std::string_view regex, int flags, std::uint32_t max_states);

}  // namespace troupe
