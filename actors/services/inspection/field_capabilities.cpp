#include "actors/services/inspection/field_capabilities.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "base/glob.hpp"

namespace troupe {
namespace {

void add_capabilities(const IndexMetadata& index, const std::string& pattern, CapabilityTable& table) {
  const Mapping& mapping = *index.mapping;
  std::vector<std::string> names = mapping.field_names(pattern);
  for (std::string& name : pattern.starts_with('*') ? mapping.field_names("_*") : std::vector<std::string>()) {
    if (glob_match(pattern, name)) names.push_back(std::move(name));
  }
  for (const std::string& name : names) {
    checkpoint();
    const FieldType& field = *mapping.field(name);
    const std::string type(field.type_name() == "token_count" ? "integer" : field.type_name());
    table[name][type].add(index.name, field.searchable(), field.aggregatable(), field.traits().meta);
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
      const std::string parent = name.substr(0, dot);
      if (mapping.is_object(parent))
        table[parent][mapping.is_nested(parent) ? "nested" : "object"].add(index.name, false, false);
    }
  }
  // These two are in no mapping.
  if (glob_match(pattern, "_index")) table["_index"]["_index"].add(index.name, true, true);
  if (glob_match(pattern, "_source")) table["_source"]["_source"].add(index.name, false, false);
}

}  // namespace

void Capabilities::add(const std::string& index, bool searchable, bool aggregatable, const Json& field_meta) {
  indices.insert(index);
  if (!searchable) non_searchable.insert(index);
  if (!aggregatable) non_aggregatable.insert(index);
  if (!field_meta.is_object()) return;
  for (const auto& [key, value] : field_meta.members()) meta[key].insert(value.as_string());
}

void FieldCapabilities::add(const IndexMetadata& index, const std::vector<std::string>& patterns) {
  indices.push_back(index.name);
  for (const std::string& pattern : patterns) add_capabilities(index, pattern, fields);
}

void FieldCapabilities::add_unmapped() {
  for (auto& [name, types] : fields) {
    for (const std::string& index : indices) {
      if (std::ranges::any_of(types, [&](const auto& type) { return type.second.indices.contains(index); })) continue;
      types["unmapped"].add(index, false, false);
    }
  }
}

}  // namespace troupe
