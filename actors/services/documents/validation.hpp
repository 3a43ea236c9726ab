#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "actors/services/documents/bulk.hpp"

namespace troupe {

/// Collects what is wrong with a request, for one `action_request_validation_exception`.
class Problems {
 public:
  void add(std::string_view problem);
  void throw_if_any() const;

 private:
  std::string text_;
  std::size_t count_ = 0;
};

enum class VersionType { internal, external, external_gte };

VersionType parse_version_type(std::string_view name);

/// A write's `version`, `version_type`, `if_seq_no` and `if_primary_term`, as a request gives them.
struct Versioning {
  /// The condition of `item`, which has its action and id. Throws, or adds to `problems`, if that makes no sense.
  WriteCondition condition_for(const BulkItem& item, Problems& problems) const;

  std::optional<std::int64_t> version;
  VersionType type = VersionType::internal;
  std::optional<std::int64_t> if_seq_no;
  std::optional<std::int64_t> if_primary_term;
};

/// Throws unless each item has what its action needs.
void validate_items(std::span<const BulkItem> items);

}  // namespace troupe
