// The `fields` option.

#include "search/fetch/source_field.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/hash_tables.hpp"
#include "base/pacing.hpp"
#include "index/source/source_text.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/sub_phase.hpp"

namespace troupe {

std::optional<SourceField> SourceField::find(const Mapping& mapping, const std::string& name) {
  SourceField field;
  field.name_ = name;
  if ((field.type_ = mapping.field(name)) != nullptr) {
    field.paths_ = mapping.source_paths(name);
  } else if ((field.keyed_ = mapping.keyed_field(name)) != nullptr) {
    field.type_ = field.keyed_.get();
    field.paths_ = {name};
  }
  if (field.paths_.empty()) return std::nullopt;
  return field;
}

Json::Array SourceField::read(SourceIndex& source, const std::optional<std::string>& format) const {
  return read_paths(source, std::span(paths_).first(1), format);
}

Json::Array SourceField::read_stored(SourceIndex& source) const { return read_paths(source, paths_, std::nullopt); }

Json::Array SourceField::read_paths(SourceIndex& source, std::span<const std::string> paths,
                                    const std::optional<std::string>& format) const {
  checkpoint();
  std::vector<std::string_view> written;
  for (const std::string& path : paced(paths, 8)) source.find(path, written);
  Json::Array values;
  for (const std::string_view value : paced(written, 8))
    type_->append_source_values(value[0] == '"' ? Json(source_scalar_text(value)) : Json::parse(value), format, values);
  return values;
}

SubPhase source_fields_phase(const FetchContext& context) {
  if (context.spec.source_fields.empty()) return {};
  const Mapping& mapping = context.shard.mapping();
  if (!mapping.source().enabled()) {
    throw illegal_argument(
        "Unable to retrieve the requested [fields] since _source is disabled in the mappings for index [{}]",
        context.shard.index().name);
  }
  std::vector<std::pair<SourceField, const FieldPattern*>> fields;
  HashMap<std::string, std::size_t> places;
  for (const FieldPattern& pattern : context.spec.source_fields) {
    for (const std::string& name : paced(pattern.names(mapping), 8)) {
      auto field = SourceField::find(mapping, name);
      if (!field) continue;
      const auto [place, is_new] = places.try_emplace(std::string(name), fields.size());
      if (is_new) {
        fields.emplace_back(std::move(*field), &pattern);
      } else if (const auto& format = std::exchange(fields[place->second].second, &pattern)->format) {
        // The last pattern decides, but a bad format in an earlier one is refused all the same.
        Json::Array none;
        field->type().append_source_values(Json::array(), format, none);
      }
    }
  }
  return [fields = std::move(fields)](FetchedDoc& doc, JsonWriter& /*out*/) {
    for (const auto& [field, pattern] : fields) {
      Json::Array values = field.read(doc.visible_values(), pattern->format);
      if (!values.empty()) doc.fields[field.name()] = std::move(values);
    }
  };
}

}  // namespace troupe
