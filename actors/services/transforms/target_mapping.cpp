#include "actors/services/transforms/target_mapping.hpp"

#include <algorithm>
#include <map>

#include "actors/services/transforms/group_state.hpp"
#include "base/glob.hpp"

namespace troupe {
namespace {

Json of_type(std::string_view type) { return Json::object({{"type", type}}); }

/// Copies the analysis settings of the target's normalizers. Indices may give one name different meanings, so one that
/// is taken gets a suffix.
class NormalizerCopier {
 public:
  /// The name in the target of `index`'s normalizer, filter or character filter. A built-in one has no settings.
  std::string copy(const IndexMetadata& index, const std::string& kind, const std::string& name) {
    Settings own = index.settings.below(prefix(kind, name));
    if (own.values.empty()) return name;
    for (const char* step : {"filter", "char_filter"}) {
      const Json* steps = kind == "normalizer" ? own.find(step) : nullptr;
      if (steps == nullptr) continue;
      Json names = Json::array();
      for (const std::string& listed : steps->is_array() ? steps->as_strings() : split_list(steps->as_string()))
        names.push_back(copy(index, step, listed));
      own.values[step] = std::move(names);
    }
    std::string free = name;
    while (copied_.try_emplace(prefix(kind, free), own).first->second != own) free += '_';
    return free;
  }

  Json settings() const {
    Json settings = Json::object();
    for (const auto& [start, own] : copied_) {
      for (const auto& [name, value] : own.values) settings[start + name] = value;
    }
    return settings;
  }

 private:
  static std::string prefix(const std::string& kind, const std::string& name) {
    return fmt::format("index.analysis.{}.{}.", kind, name);
  }

  /// By what the names of their settings start with.
  std::map<std::string, Settings> copied_;
};

Json terms_field(const IndexMetadata& index, const FieldType& field, NormalizerCopier& normalizers) {
  if (field.is_date()) return of_type("date");
  const FieldFamily family = field.family();
  const bool kept = family == FieldFamily::number || family == FieldFamily::boolean || family == FieldFamily::ip;
  const bool counted = field.type_name() == "token_count" || field.type_name().starts_with('_');
  Json mapped = of_type(!kept ? "keyword" : counted ? "long" : field.type_name());
  const Json source = index.mapping->field_definition(field.name(), false);
  for (const char* name : {"scaling_factor", "split_queries_on_whitespace"}) {
    if (const Json* value = source.find(name)) mapped[name] = *value;
  }
  if (const Json* normalizer = source.find("normalizer"))
    mapped["normalizer"] = normalizers.copy(index, "normalizer", normalizer->as_string());
  return mapped;
}

Json group_field(const Transform::Group& group, std::span<const IndexEntry> sources, NormalizerCopier& normalizers) {
  if (group.type == "histogram") return of_type("double");
  if (group.type == "date_histogram") {
    Json mapped = of_type("date");
    if (const Json* format = group.options.find("format")) mapped["format"] = *format;
    return mapped;
  }
  Json mapped;
  bool fractions = false;
  for (const IndexEntry& index : sources) {
    const FieldType* field = index.metadata->mapping->field(group.source_field);
    if (field == nullptr) continue;
    Json own = terms_field(*index.metadata, *field, normalizers);
    fractions |= holds_fractions(field->encoding());
    // Where the indices differ, the target takes the keys of all as they are.
    if (!mapped.is_null() && own != mapped)
      own = of_type(field->kind() != FieldEncoder::Kind::number ? "keyword" : fractions ? "double" : "long");
    mapped = std::move(own);
  }
  return mapped.is_null() ? of_type("keyword") : mapped;
}

}  // namespace

Json target_definition(const Transform& transform, std::span<const IndexEntry> sources) {
  NormalizerCopier normalizers;
  Json properties = Json::object({{"transform._id", of_type("keyword")}, {"transform._doc_count", of_type("long")}});
  for (const Transform::Group& group : transform.groups)
    properties[group.target_field] = group_field(group, sources, normalizers);
  for (const auto& [name, body] : transform.aggregations.members()) {
    if (body.find("percentiles") != nullptr) continue;
    properties[name] =
        of_type(body.find("value_count") != nullptr || body.find("cardinality") != nullptr ? "long" : "double");
  }
  return Json::object({{"settings", normalizers.settings()}, {"mappings", Json::object({{"properties", properties}})}});
}

Json group_state_mapping() {
  Json update;
  update["properties"][GroupState::field] =
      Json::object({{"type", "keyword"}, {"index", false}, {"doc_values", false}});
  return update;
}

}  // namespace troupe
