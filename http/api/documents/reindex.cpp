#include <absl/strings/str_join.h>

#include <utility>

#include "base/json_fields.hpp"
#include "http/api/documents/handlers.hpp"
#include "http/api/documents/parameters.hpp"
#include "http/api/documents/rewrite_request.hpp"

namespace troupe {
namespace {

Rewrite::Destination read_destination(const Json& json, Problems& problems) {
  JsonFields fields(json, "dest");
  Rewrite::Destination to{.index = fields.take_string("index").value_or("")};
  if (to.index.empty()) problems.add("index must be specified");
  to.version_type = parse_version_type(fields.take_string("version_type").value_or("internal"));
  const std::string op_type = fields.take_string("op_type").value_or("index");
  if (op_type != "index" && op_type != "create")
    throw illegal_argument("opType must be 'create' or 'index', found: [{}]", op_type);
  if (op_type == "create") to.action = WriteAction::create;
  to.pipeline = fields.take_string("pipeline").value_or("");

  const std::string routing = fields.take_string("routing").value_or("keep");
  if (routing == "discard" || routing.starts_with('=')) {
    to.routing = routing == "discard" ? "" : routing.substr(1);
  } else if (routing != "keep") {
    problems.add("routing must be unset, [keep], [discard] or [=<some new value>]");
  }
  fields.finish();
  return to;
}

}  // namespace

Response handle_reindex(Request& request) {
  Json body = request.require_json();
  // The older name of `max_docs`, in which -1 stands for all.
  if (const Json* size = body.find("size")) {
    if (body.find("max_docs") != nullptr && *body.find("max_docs") != *size) {
      throw illegal_argument("[max_docs] and [size] are set to two different values");
    }
    if (const Json most = *size; most != -1) body["max_docs"] = most;
    body.erase("size");
  }
  Rewrite rewrite = read_rewrite(request, Rewrite::Kind::reindex, body);
  JsonFields fields(body, "reindex");
  const Json* source = fields.take("source");
  const Json* dest = fields.take("dest");
  fields.finish();

  // What is left of `source` is the body of a search.
  Search& search = rewrite.source;
  if (source != nullptr) search.body = source->members();
  Problems problems;
  if (const Json* index = search.body.find("index")) search.shards.indices = absl::StrJoin(index->as_strings(), ",");
  if (search.shards.indices.empty()) problems.add("use _all if you really want to copy from all existing indexes");
  rewrite.destination = read_destination(dest != nullptr ? *dest : Json::object(), problems);
  rewrite.destination.require_alias = request.flag("require_alias", false);
  problems.throw_if_any();

  std::optional<RemoteHost>& remote = rewrite.remote;
  if (const Json* json = search.body.find("remote"))
    remote = RemoteHost::parse(*json, request.cluster().self().settings);
  request.services().rewrites.check_destination(rewrite);
  for (const char* key : {"index", "remote"}) search.body.erase(key);
  validate_rewrite_search(search.body);
  if (remote && request.param("slices").value_or("1") != "1") {
    throw validation_error("reindex from remote sources doesn't support slices > 1");
  }
  rewrite.slices = slice_count_of(request, rewrite);

  std::string description = fmt::format("reindex from {}[{}] to [{}]", remote ? "[" + remote->authority + "]" : "",
                                        search.shards.indices, rewrite.destination.index);

  return respond_with_rewrite(request, "indices:data/write/reindex", std::move(description), std::move(rewrite));
}

}  // namespace troupe
