#include "actors/services/transforms/transform.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

constexpr std::string_view transform_metrics[] = {"sum", "max",         "min",        "value_count",
                                                  "avg", "cardinality", "percentiles"};

Transform::Group parse_group(const Json& json) {
  if (json.members().size() != 1) throw illegal_argument("a group has one member, but got {}", json.dump());
  const auto& [type, body] = json.members().front();
  JsonFields fields(body, type);
  Transform::Group group{type, fields.require("source_field").as_string()};
  group.target_field = fields.take_string("target_field").value_or(group.source_field);
  if (type == "histogram") {
    group.options["interval"] = fields.require("interval").as_double();
  } else if (type == "date_histogram") {
    for (const char* name : {"fixed_interval", "calendar_interval"}) {
      if (const auto interval = fields.take_string(name)) group.options[name] = *interval;
    }
    if (group.options.members().size() != 1)
      throw illegal_argument("Must specify either a fixed or calendar interval, but not both");
    if (const auto format = fields.take_string("format")) group.options["format"] = *format;
    group.options["timezone"] = fields.take_string("timezone").value_or("UTC");
  } else if (type != "terms") {
    throw illegal_argument("Invalid dimension type [{}] found in dimensions", type);
  }
  fields.finish();
  return group;
}

void check_targets(const Transform& transform) {
  std::set<std::string> names = {"_doc_count", "transform"};
  const auto claim = [&](const std::string& name) {
    if (!names.insert(name).second) throw illegal_argument("the target field [{}] is already in use", name);
  };
  for (const Transform::Group& group : transform.groups) claim(group.target_field);
  for (const auto& [name, body] : transform.aggregations.members()) {
    claim(name);
    for (const JsonMember& member : body.members()) {
      if (std::ranges::count(transform_metrics, member.key) == 0)
        throw illegal_argument("Unsupported aggregation [{}]", member.key);
    }
  }
}

}  // namespace

Transform Transform::parse(std::string id, const Json& json) {
  JsonFields fields(json, "transform");
  // What a GET shows beside the definition, so that it can be sent back.
  for (const char* shown : {"transform_id", "schema_version", "metadata_id", "updated_at", "enabled_at"})
    fields.take(shown);
  if (const Json* roles = fields.take("roles"); roles != nullptr && *roles != Json::array())
    throw illegal_argument("a transform does not support [roles]");
  const Json* query = fields.take("data_selection_query");
  const Json* aggregations = fields.take("aggregations");
  Transform transform{
      .id = std::move(id),
      .description = fields.take_string("description").value_or(""),
      .enabled = fields.take_bool("enabled").value_or(true),
      .continuous = fields.take_bool("continuous").value_or(false),
      .schedule = Schedule::parse(fields.require("schedule")),
      .source_index = fields.require("source_index").as_string(),
      .target_index = fields.require("target_index").as_string(),
      .query = query != nullptr ? *query : Json::object({{"match_all", Json::object()}}),
      .page_size = fields.take_int("page_size").value_or(1000),
      .aggregations = aggregations != nullptr ? *aggregations : Json::object(),
  };
  for (const Json& group : fields.require("groups").items()) transform.groups.push_back(parse_group(group));
  fields.finish();
  if (transform.groups.empty()) throw illegal_argument("Groupings are Empty");
  if (transform.page_size < 1 || transform.page_size > 10'000)
    throw illegal_argument("Page size must be between 1 and 10,000");
  if (transform.source_index.empty() || transform.target_index.empty())
    throw illegal_argument("Source and target indices must be named");
  check_targets(transform);
  return transform;
}

Json Transform::to_json() const {
  Json shown_groups = Json::array();
  for (const Group& group : groups) {
    Json body = group.options;
    body["source_field"] = group.source_field;
    body["target_field"] = group.target_field;
    shown_groups.push_back(Json::object({{group.type, body}}));
  }
  return Json::object({{"transform_id", id},
                       {"schedule", schedule.to_json()},
                       {"enabled", enabled},
                       {"description", description},
                       {"source_index", source_index},
                       {"data_selection_query", query},
                       {"target_index", target_index},
                       {"page_size", page_size},
                       {"groups", shown_groups},
                       {"aggregations", aggregations},
                       {"continuous", continuous}});
}

}  // namespace troupe
