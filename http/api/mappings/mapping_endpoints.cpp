#include "base/json_object_builder.hpp"
#include "http/api/indices/endpoints.hpp"
#include "http/api/mappings/endpoints.hpp"

namespace troupe {
namespace {

/// `{"index": {"mappings": ...}}` for each index of the request.
Response describe_mappings(const Request& request, const std::function<Json(const Mapping&)>& describe) {
  const IndicesOptions options = request.indices_options(metadata_options);
  JsonWriter out;
  out.begin_object();
  for (const IndexEntry& index : resolve_entries(*request.state(), request.text("index"), options)) {
    out.begin_object(index.metadata->name).field("mappings", describe(*index.metadata->mapping)).end_object();
  }
  return Response::json(out.end_object());
}

/// What a field is called in its parent. Below `disable_objects`, that may hold dots.
std::string own_name(const Mapping& mapping, const std::string& path) {
  const std::vector<std::string> sources = mapping.source_paths(path);
  if (!sources.empty() && path.starts_with(sources.front() + '.')) return path.substr(path.rfind('.') + 1);
  std::size_t start = 0;
  for (std::size_t dot = path.find('.'); dot != std::string::npos && mapping.is_object({path.data(), dot});
       dot = path.find('.', start))
    start = dot + 1;
  return path.substr(start);
}

}  // namespace

Response get_mappings(Request& request) { return describe_mappings(request, &Mapping::to_json); }

Response get_field_mappings(Request& request) {
  return describe_mappings(request, [&](const Mapping& mapping) {
    JsonObjectBuilder fields;
    for (const std::string& pattern : request.list("fields")) {
      for (const std::string& name : mapping.field_names(pattern)) {
        checkpoint();
        Json definition = mapping.field_definition(name, request.flag("include_defaults", false));
        Json shown = Json::object();
        if (!definition.is_null()) shown[own_name(mapping, name)] = std::move(definition);
        fields[name] = Json::object({{"full_name", name}, {"mapping", std::move(shown)}});
      }
    }
    return fields.take();
  });
}

Response put_mappings(Request& request) {
  const Json update = request.require_json();
  if (update.members().size() == 1 && update.find("_doc") != nullptr) {
    throw illegal_argument("Types cannot be provided in put mapping requests");
  }
  request.services().indices.put_mappings(
      read_index_choice(request, {.allow_no_indices = false, .expand_closed = true}), update,
      request.flag("write_index_only", false));
  return Response::acknowledged();
}

}  // namespace troupe
