#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "actors/services/rewrites/rewrite.hpp"
#include "search/script/variable_script.hpp"

namespace troupe {

/// Makes the write for one hit, as the request and its script say.
class HitRewriter {
 public:
  HitRewriter(const Rewrite& rewrite, Bulk& bulk);

  /// None for a noop. The item refers to `hit`.
  std::optional<BulkItem> item_for(const ScrolledHit& hit);

 private:
  void redirect(BulkItem& item, std::int64_t version) const;
  void set_version(BulkItem& item, std::optional<std::int64_t> version) const;
  /// Returns false for a noop.
  bool run_script(const ScrolledHit& hit, BulkItem& item);
  void change_metadata(BulkItem& item, std::string_view name, const Json& value) const;

  const Rewrite& rewrite_;
  Bulk& bulk_;
  std::optional<VariableScript> script_;
};

}  // namespace troupe
