#include "actors/services/inspection/field_capabilities.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "base/glob.hpp"

namespace troupe {
namespace {

void add_capabilities(const Mapping& mapping, std::uint32_t index, const std::string& pattern, CapabilityTable& table) {
  std::vector<std::string> names = mapping.field_names(pattern);
  for (std::string& name : pattern.starts_with('*') ? mapping.field_names("_*") : std::vector<std::string>()) {
    if (glob_match(pattern, name)) names.push_back(std::move(name));
  }
  for (const std::string& name : names) {
    checkpoint();
    const FieldType& field = *mapping.field(name);
    const std::string type(field.type_name() == "token_count" ? "integer" : field.type_name());
    table[name][type].add(index, field.searchable(), field.aggregatable(), field.traits().meta);
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
      const std::string parent = name.substr(0, dot);
      if (mapping.is_object(parent))
        table[parent][mapping.is_nested(parent) ? "nested" : "object"].add(index, false, false);
    }
  }
  // These two are in no mapping.
  if (glob_match(pattern, "_index")) table["_index"]["_index"].add(index, true, true);
  if (glob_match(pattern, "_source")) table["_source"]["_source"].add(index, false, false);
}

}  // namespace

void Capabilities::add(std::uint32_t index, bool searchable, bool aggregatable, const Json& field_meta) {
  if (!indices.empty() && indices.back() == index) return;
  indices.push_back(index);
  if (!searchable) non_searchable.push_back(index);
  if (!aggregatable) non_aggregatable.push_back(index);
  if (!field_meta.is_object()) return;
  for (const auto& [key, value] : field_meta.members()) meta[key].insert(value.as_string());
}

void FieldCapabilities::add(const IndexMetadata& index, const std::vector<std::string>& patterns) {
  indices.push_back(index.name);
  for (const std::string& pattern : patterns) add_capabilities(*index.mapping, indices.size() - 1, pattern, fields);
}

void FieldCapabilities::add_unmapped() {
  for (auto& [name, types] : fields) {
    checkpoint();
    std::vector<bool> mapped(indices.size());
    for (const auto& [type, capabilities] : types) {
      for (const std::uint32_t index : capabilities.indices) mapped[index] = true;
    }
    for (std::uint32_t index = 0; index < mapped.size(); ++index) {
      if (!mapped[index]) types["unmapped"].add(index, false, false);
    }
  }
}

}  // namespace troupe
