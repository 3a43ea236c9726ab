#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/mapping/mapping.hpp"
#include "index/source/source_index.hpp"

namespace troupe {

/// Reads a mapped field's values back from sources, as the field would index them. The mapping must outlive it.
class SourceField {
 public:
  /// None if the mapping has no field, alias or key of a flat object of that name, or if sources don't hold it.
  static std::optional<SourceField> find(const Mapping& mapping, const std::string& name);

  /// As the request named it.
  const std::string& name() const { return name_; }
  const FieldType& type() const { return *type_; }
  Json::Array read(SourceIndex& source, const std::optional<std::string>& format = std::nullopt) const;
  /// As the field would have stored them: with the values that `copy_to` gives it.
  Json::Array read_stored(SourceIndex& source) const;

 private:
  Json::Array read_paths(SourceIndex& source, std::span<const std::string> paths,
                         const std::optional<std::string>& format) const;

  std::string name_;
  const FieldType* type_ = nullptr;
  FieldTypePtr keyed_;
  /// The field's own comes first.
  std::vector<std::string> paths_;
};

}  // namespace troupe
