#include "actors/runtime/job.hpp"
#include "actors/services/documents/get.hpp"
#include "base/bytes.hpp"
#include "http/api/documents/document_view.hpp"
#include "http/api/documents/parameters.hpp"
#include "http/api/inspect/inspection.hpp"

namespace troupe {
namespace {

/// The member `get`, if the request asks for any of the document.
void write_explained_document(const Request& request, const Mapping& mapping, const Segment& segment, DocId doc,
                              JsonWriter& out) {
  const std::optional<SourceFilter> filter = source_filter_of(request);
  const std::optional<std::string> names = request.param("stored_fields");
  if (!names && !(filter && filter->enabled)) return;
  const Stamp stamp = segment.stamp(doc);
  const std::string source = segment.source(doc);
  out.begin_object("get").field("_seq_no", stamp.seq_no).field("_primary_term", stamp.primary_term);
  if (const std::string routing = segment.routing(doc); !routing.empty()) out.field("_routing", routing);
  out.field("found", true);
  const StoredFields stored{request.list("stored_fields")};
  if (filter || stored.names_source()) {
    if (const auto shown = shown_source(mapping, filter.value_or(SourceFilter()), source))
      out.key("_source").raw(*shown);
  }
  if (const Json fields = stored.read(mapping, source); !fields.is_null()) out.field("fields", fields);
  out.end_object();
}

/// The body is text, as an explanation may nest deeper than JSON that is parsed.
Json explain_on_own_copy(Request& request) {
  const this_job::Cancellable with_its_caller;
  InspectedShard shard(request);
  const std::string_view id = request.text("id");
  JsonWriter out;
  out.begin_object().field("_index", shard.index().name).field("_id", id);
  for (const SegmentView& view : shard.snapshot().segments()) {
    const std::optional<DocId> doc = view.segment->find(id, hash_bytes(id), view.live.get());
    if (!doc) continue;
    const WeightPtr query = shard.weigh();
    const bool shown = shard.shows(view, *doc);
    const Explanation explanation =
        shown ? query->explain(view, *doc) : Explanation::mismatch("outside the filter of the alias");
    explanation.write(out.field("matched", explanation.matched).key("explanation"));
    if (shown) write_explained_document(request, *shard.index().mapping, *view.segment, *doc, out);
    return Json::object({{"status", 200}, {"body", out.end_object().text()}});
  }
  return Json::object({{"status", 404}, {"body", out.field("matched", false).end_object().text()}});
}

const NodePart explain_part("explain", explain_on_own_copy);

}  // namespace

Response handle_explain(Request& request) {
  const this_job::Cancellable cancellable;
  const Json query = inspected_query(request);
  if (query.is_null()) throw validation_error("query is missing");
  const ClusterStatePtr state = request.node().state();
  const DocumentTarget target = resolve_for_read(*state, request.text("index"), request.text("routing"));
  const std::vector<IndexTarget> reached = resolve_indices(*state, request.text("index"), {});
  Json reply = inspect_shard(explain_part, request, reached.at(0), shard_of(target, request.text("id")), query);
  return {.status = reply["status"].as_int(), .body = reply["body"].string()};
}

}  // namespace troupe
