// `_doc`, `_create` and `_update`: each is a bulk of one.

#include <absl/strings/ascii.h>

#include <utility>

#include "actors/net/percent_encoding.hpp"
#include "actors/services/documents/document_service.hpp"
#include "actors/services/documents/document_update.hpp"
#include "actors/services/documents/validation.hpp"
#include "http/api/documents/handlers.hpp"
#include "http/api/documents/parameters.hpp"
#include "http/api/documents/write_results.hpp"

namespace troupe {
namespace {

std::string location_of(const BulkItem& item) {
  std::string location = fmt::format("/{}/_doc/{}", percent_encoded(item.target->name), percent_encoded(item.id));
  if (!item.routing.empty()) location += "?routing=" + percent_encoded(item.routing);
  return location;
}

Versioning versioning_of(const Request& request) {
  return {request.integer("version"), parse_version_type(request.param("version_type").value_or("internal")),
          request.integer("if_seq_no"), request.integer("if_primary_term")};
}

Response write_one(Request& request, BulkItem write, const Versioning& versioning) {
  Bulk bulk;
  BulkItem& item = bulk.items.emplace_back(std::move(write));
  item.index = request.text("index");
  item.id = request.text("id");
  item.routing = request.text("routing");
  item.pipeline = pipeline_of(request);
  item.require_alias = request.flag("require_alias", false);
  Problems problems;
  item.condition = versioning.condition_for(item, problems);
  problems.throw_if_any();

  request.services().documents.write(bulk, write_options_of(request, visibility_of(request)));
  if (item.error) throw Error(*item.error);
  Response response{.status = status_of(item), .body = "{"};
  WriteResults().append_members(item, response.body);
  response.body += '}';
  if (item.effect == WriteEffect::created) response.headers.emplace_back("Location", location_of(item));
  return response;
}

Response write_source(Request& request, const std::string& default_op_type) {
  if (request.body().empty()) throw parse_error("request body is required");
  const std::string op_type = absl::AsciiStrToLower(request.param("op_type").value_or(default_op_type));
  if (op_type != "create" && op_type != default_op_type) {
    throw illegal_argument("opType must be 'create'{}, found: [{}]", default_op_type == "index" ? " or 'index'" : "",
                           op_type);
  }
  const Versioning versioning = versioning_of(request);
  // A document without an id is a new one, which is all that a data stream takes.
  const bool is_new = !request.param("id") && !request.param("op_type") && !versioning.version &&
                      !versioning.if_seq_no && !versioning.if_primary_term && versioning.type == VersionType::internal;
  const WriteAction action = op_type == "create" || is_new ? WriteAction::create : WriteAction::index;
  return write_one(request, {.action = action, .source = request.body()}, versioning);
}

}  // namespace

Response handle_index(Request& request) { return write_source(request, "index"); }
Response handle_create(Request& request) { return write_source(request, "create"); }
Response handle_delete(Request& request) {
  return write_one(request, {.action = WriteAction::remove}, versioning_of(request));
}

Response handle_update(Request& request) {
  Versioning versioning = versioning_of(request);
  // Any kind of version is refused as an internal one is.
  if (std::exchange(versioning.type, VersionType::internal) != VersionType::internal) versioning.version = 0;
  auto update = std::make_shared<DocumentUpdate>();
  update->retry_on_conflict = request.integer("retry_on_conflict").value_or(0);
  update->ingests_result = true;
  update->fetch = source_filter_of(request);
  if (!request.body().empty()) update->read_body(request.require_json(), versioning);
  return write_one(request, {.action = WriteAction::update, .update = std::move(update)}, versioning);
}

}  // namespace troupe
