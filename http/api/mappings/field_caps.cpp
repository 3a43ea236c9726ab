#include "actors/services/inspection/inspection_service.hpp"
#include "base/json_fields.hpp"
#include "base/json_strings.hpp"
#include "http/api/mappings/endpoints.hpp"

namespace troupe {
namespace {

Json capabilities_json(const Capabilities& field, const std::string& type, bool list_indices,
                       const std::vector<std::string>& indices) {
  const auto list = [&](const IndexPlaces& places) {
    Json::Array names;
    for (const std::uint32_t place : places) names.emplace_back(indices[place]);
    return names;
  };
  const auto only_some = [&](const IndexPlaces& some) { return !some.empty() && some.size() < field.indices.size(); };
  Json json = Json::object(
      {{"type", type}, {"searchable", field.non_searchable.empty()}, {"aggregatable", field.non_aggregatable.empty()}});
  if (list_indices) json["indices"] = list(field.indices);
  if (only_some(field.non_searchable)) json["non_searchable_indices"] = list(field.non_searchable);
  if (only_some(field.non_aggregatable)) json["non_aggregatable_indices"] = list(field.non_aggregatable);
  for (const auto& [key, values] : field.meta) json["meta"][key] = json_strings(values);
  return json;
}

}  // namespace

Response field_capabilities(Request& request) {
  const InspectionService& inspection = request.services().inspection;
  Json filter;
  if (const Json body = request.json(); !body.is_null()) {
    JsonFields fields(body, "field_caps_request");
    // A malformed filter is refused even if no shard gets to see it.
    if (const Json* query = fields.take("index_filter")) inspection.check_query(filter = *query);
    fields.finish();
  }
  const std::vector<std::string> patterns = request.list("fields");
  if (patterns.empty()) throw validation_error("no fields specified");
  FieldCapabilities found =
      inspection.field_capabilities(request.text("index"), request.indices_options(), patterns, filter);
  if (request.flag("include_unmapped", false)) found.add_unmapped();

  JsonWriter out;
  out.begin_object().field("indices", Json(json_strings(found.indices))).begin_object("fields");
  for (const auto& [name, types] : found.fields) {
    out.begin_object(name);
    for (const auto& [type, capabilities] : types)
      out.field(type, capabilities_json(capabilities, type, types.size() > 1, found.indices));
    out.end_object();
  }
  return Response::json(out.end_object().end_object());
}

}  // namespace troupe
