#include "search/fetch/stored_fields.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash_tables.hpp"
#include "base/pacing.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/fetch/docvalue_fields.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/source_field.hpp"
#include "search/fetch/sub_phase.hpp"

namespace troupe {
namespace {

std::vector<SourceField> find_stored_fields(const StoredFields& request, const Mapping& mapping) {
  std::vector<SourceField> fields;
  HashSet<std::string> names;
  for (const std::string& pattern : request.patterns) {
    if (mapping.is_object(pattern)) throw illegal_argument("field [{}] isn't a leaf field", pattern);
    for (const std::string& name : paced(FieldPattern{pattern}.names(mapping), 8)) {
      auto field = SourceField::find(mapping, name);
      if (field && field->type().traits().stored && names.insert(std::string(name)).second)
        fields.push_back(std::move(*field));
    }
  }
  return fields;
}

void read_stored_fields(const std::vector<SourceField>& fields, SourceIndex& source, std::string_view level,
                        JsonObjectBuilder& out) {
  for (const SourceField& field : fields) {
    if (field.type().traits().nested_parent != level) continue;
    Json::Array values = field.read_stored(source);
    if (field.type().family() == FieldFamily::geo_point) {
      for (Json& value : paced(values, 8)) value = geo_point_text(parse_geo_point(value));
    }
    if (!values.empty()) out[field.name()] = std::move(values);
  }
}

}  // namespace

StoredFields StoredFields::parse(const Json& json) {
  if (!json.is_string() && !json.is_array()) {
    throw parsing_error("Expected [VALUE_STRING] or [START_ARRAY] in [stored_fields] but found [{}]",
                        json.token_name());
  }
  StoredFields fields{json.as_strings()};
  if (fields.none() && fields.patterns.size() > 1) throw illegal_argument("cannot combine _none_ with other fields");
  return fields;
}

bool StoredFields::none() const { return std::ranges::count(patterns, "_none_") != 0; }

bool StoredFields::names_source() const { return std::ranges::count(patterns, "_source") != 0; }

Json StoredFields::read(const Mapping& mapping, std::string_view source, std::string_view level) const {
  SourceIndex values(source);
  JsonObjectBuilder fields;
  read_stored_fields(find_stored_fields(*this, mapping), values, level, fields);
  return fields.empty() ? Json() : fields.take();
}

SubPhase stored_fields_phase(const FetchContext& context) {
  if (!context.spec.stored_fields) return {};
  std::vector<SourceField> fields = find_stored_fields(*context.spec.stored_fields, context.shard.mapping());
  if (fields.empty()) return {};
  return [fields = std::move(fields)](FetchedDoc& doc, JsonWriter& /*out*/) {
    read_stored_fields(fields, doc.kept_values(), doc.level(), doc.fields);
  };
}

}  // namespace troupe
