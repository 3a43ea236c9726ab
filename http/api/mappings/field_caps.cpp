#include <algorithm>
#include <map>
#include <set>

#include "actors/services/search/search_service.hpp"
#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/json_fields.hpp"
#include "http/api/mappings/endpoints.hpp"
#include "http/api/mappings/index_filter.hpp"
#include "search/query/query.hpp"

namespace troupe {
namespace {

using IndexNames = std::set<std::string>;

/// What the indices that give a field one type say of it.
struct Capabilities {
  void add(const std::string& index, bool searchable, bool aggregatable, const Json& field_meta = {}) {
    indices.insert(index);
    if (!searchable) non_searchable.insert(index);
    if (!aggregatable) non_aggregatable.insert(index);
    if (!field_meta.is_object()) return;
    for (const auto& [key, value] : field_meta.members()) meta[key].insert(value.as_string());
  }

  Json to_json(const std::string& type, bool list_indices) const {
    const auto list = [](const std::set<std::string>& names) { return Json::Array(names.begin(), names.end()); };
    const auto only_some = [&](const IndexNames& names) { return !names.empty() && names.size() < indices.size(); };
    Json json = Json::object(
        {{"type", type}, {"searchable", non_searchable.empty()}, {"aggregatable", non_aggregatable.empty()}});
    if (list_indices) json["indices"] = list(indices);
    if (only_some(non_searchable)) json["non_searchable_indices"] = list(non_searchable);
    if (only_some(non_aggregatable)) json["non_aggregatable_indices"] = list(non_aggregatable);
    for (const auto& [key, values] : meta) json["meta"][key] = list(values);
    return json;
  }

  IndexNames indices;
  IndexNames non_searchable;
  IndexNames non_aggregatable;
  std::map<std::string, std::set<std::string>> meta;
};

/// By field, then by type.
using CapabilityTable = std::map<std::string, std::map<std::string, Capabilities>>;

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

Response field_capabilities(Request& request) {
  Node& node = request.node();
  std::vector<std::string> patterns = request.list("fields");
  Json filter;
  if (const Json body = request.json(); !body.is_null()) {
    JsonFields fields(body, "field_caps_request");
    if (const Json* query = fields.take("index_filter")) {
      // A malformed filter is refused even if no shard gets to see it.
      parse_query(*query, *node.searches().parse_context());
      filter = *query;
    }
    fields.finish();
  }
  if (patterns.empty()) throw validation_error("no fields specified");

  const ClusterStatePtr state = node.state();
  std::vector<std::string> indices;
  CapabilityTable table;
  for (const IndexEntry& index : resolve_entries(*state, request.text("index"), request.indices_options())) {
    if (!filter.is_null() && !passes_index_filter(request, index, filter)) continue;
    indices.push_back(index.metadata->name);
    for (const std::string& pattern : patterns) add_capabilities(*index.metadata, pattern, table);
  }

  JsonWriter out;
  out.begin_object().field("indices", Json(Json::Array(indices.begin(), indices.end()))).begin_object("fields");
  for (auto& [name, types] : table) {
    for (const std::string& index : request.flag("include_unmapped", false) ? indices : std::vector<std::string>()) {
      if (std::ranges::any_of(types, [&](const auto& type) { return type.second.indices.contains(index); })) continue;
      types["unmapped"].add(index, false, false);
    }
    out.begin_object(name);
    for (const auto& [type, capabilities] : types) out.field(type, capabilities.to_json(type, types.size() > 1));
    out.end_object();
  }
  return Response::json(out.end_object().end_object());
}

}  // namespace troupe
