#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "index/mapping/values/completion_entry.hpp"

namespace troupe {

/// A completion suggester's `contexts`, bound to a field. An entry has to fit any one of them.
class ContextFilter {
 public:
  /// `contexts` is an object, or null. Throws a 400 unless it suits the field.
  ContextFilter(const Json& contexts, const std::string& field, const CompletionOptions& options);

  /// The boost of the longest value that fits; none if none does. In a field without contexts, 0.
  std::optional<float> boost(const CompletionEntry& entry) const;
  float greatest_boost() const;

 private:
  struct Wanted {
    std::uint32_t context = 0;
    std::string value;
    bool prefix = false;
    float boost = 1;
  };

  void add_category(std::uint32_t context, const Json& json);
  void add_place(std::uint32_t context, int indexed_precision, const Json& json);

  std::vector<Wanted> wanted_;
};

}  // namespace troupe
