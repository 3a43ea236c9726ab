#include "http/api/routes.hpp"

#include "actors/runtime/job.hpp"
#include "actors/services/transforms/transform_service.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"
#include "http/api/plugin_records.hpp"

namespace troupe {
namespace {

std::string transform_id(const Request& request) { return std::string(request.text("id")); }

Transform requested_transform(const Request& request) {
  const Json body = request.require_json();
  JsonFields fields(body, "request");
  Transform transform = Transform::parse(transform_id(request), fields.require("transform"));
  fields.finish();
  return transform;
}

Json metadata_id(const TransformRecord& record) {
  return record.progress.status == "init" ? Json() : Json(record.uuid);
}

Json transform_json(const TransformRecord& record) {
  Json transform = record.transform.to_json();
  transform["metadata_id"] = metadata_id(record);
  transform["updated_at"] = record.updated_millis;
  transform["enabled_at"] = record.transform.enabled ? Json(record.enabled_millis) : Json();
  Json json = record_head(record.transform.id, record.version);
  json["transform"] = std::move(transform);
  return json;
}

Response put(Request& request) {
  const auto if_version = version_asked(request);
  return Response::json(transform_json(request.services().transforms.put(requested_transform(request), if_version)),
                        if_version ? 200 : 201);
}

Response list(Request& request) {
  const std::string pattern = fmt::format("*{}*", request.text("search"));
  request.one_of("sortField", {"transform.transform_id.keyword", "transform_id", "_id"});
  Json::Array found;
  for (const TransformRecord& record : request.services().transforms.find(pattern))
    found.push_back(transform_json(record));
  return Response::json(
      Json::object({{"total_transforms", found.size()}, {"transforms", page_of(request, found, 10, "sortDirection")}}));
}

Json explanation_of(const TransformService& transforms, const TransformRecord& record) {
  const TransformProgress& progress = record.progress;
  if (progress.status == "init") return Json::object({{"metadata_id", nullptr}, {"transform_metadata", nullptr}});
  Json metadata = Json::object({{"transform_id", record.transform.id},
                                {"last_updated_at", progress.updated_millis},
                                {"status", progress.status},
                                {"failure_reason", progress.failure_reason},
                                {"stats", progress.stats}});
  if (!progress.after_key.is_null()) metadata["after_key"] = progress.after_key;
  if (record.transform.continuous && progress.status != "failed") {
    Json& continuous = metadata["continuous_stats"] = Json::object({{"last_timestamp", progress.covered_millis}});
    try {
      continuous["documents_behind"] = transforms.writes_behind(record);
    } catch (const Error& error) {
      continuous["error"] = error.reason;
    }
  }
  return Json::object({{"metadata_id", record.uuid}, {"transform_metadata", std::move(metadata)}});
}

Response explain(Request& request) {
  const TransformService& transforms = request.services().transforms;
  Json out = Json::object();
  for (const std::string& pattern : request.list("id")) {
    if (pattern.find('*') == std::string::npos) out[pattern] = nullptr;
    for (const TransformRecord& record : transforms.find(pattern))
      out[record.transform.id] = explanation_of(transforms, record);
  }
  return Response::json(out);
}

Response preview(Request& request) {
  const this_job::Cancellable cancellable;
  return Response::json(
      Json::object({{"documents", request.services().transforms.preview(requested_transform(request))}}));
}

Response erase(Request& request) {
  const std::int64_t began = now_millis();
  Json items = Json::array();
  for (const TransformRecord& record :
       request.services().transforms.remove(request.list("id"), request.flag("force", false))) {
    items.push_back(Json::object({{"delete", Json::object({{"_id", record.transform.id},
                                                           {"_version", record.version + 1},
                                                           {"result", "deleted"},
                                                           {"status", 200}})}}));
  }
  return Response::json(Json::object({{"took", now_millis() - began}, {"errors", false}, {"items", std::move(items)}}));
}

Response switch_transform(Request& request, bool enabled) {
  request.services().transforms.set_enabled(transform_id(request), enabled);
  return Response::acknowledged();
}

}  // namespace

void add_transform_routes(Routes& routes) {
  routes.push_back({"PUT", {"/_plugins/_transform/{id}"}, "if_seq_no,if_primary_term", put});
  routes.push_back({"GET,HEAD", {"/_plugins/_transform/{id}"}, "", [](Request& request) {
                      return Response::json(transform_json(request.services().transforms.get(transform_id(request))));
                    }});
  routes.push_back({"GET", {"/_plugins/_transform"}, "from,size,search,sortField,sortDirection", list});
  routes.push_back({"DELETE", {"/_plugins/_transform/{id}"}, "force", erase});
  routes.push_back({"POST", {"/_plugins/_transform/_preview"}, "", preview});
  routes.push_back({"GET", {"/_plugins/_transform/{id}/_explain"}, "", explain});
  routes.push_back({"POST", {"/_plugins/_transform/{id}/_start"}, "", [](Request& request) {
                      return switch_transform(request, true);
                    }});
  routes.push_back({"POST", {"/_plugins/_transform/{id}/_stop"}, "", [](Request& request) {
                      return switch_transform(request, false);
                    }});
}

}  // namespace troupe
