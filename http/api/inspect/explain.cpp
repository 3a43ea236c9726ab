#include "actors/services/inspection/inspection_service.hpp"
#include "http/api/documents/document_view.hpp"
#include "http/api/documents/parameters.hpp"
#include "http/api/inspect/inspection.hpp"

namespace troupe {
namespace {

/// The member `get`.
void write_explained_document(const Request& request, const Mapping& mapping, const StoredDocument& document,
                              JsonWriter& out) {
  const std::optional<SourceFilter> filter = source_filter_of(request);
  out.begin_object("get").field("_seq_no", document.stamp.seq_no).field("_primary_term", document.stamp.primary_term);
  if (!document.routing.empty()) out.field("_routing", document.routing);
  out.field("found", true);
  const StoredFields stored{request.list("stored_fields")};
  if (filter || stored.names_source()) {
    if (const auto shown = shown_source(mapping, filter.value_or(SourceFilter()), document.source))
      out.key("_source").raw(*shown);
  }
  if (const Json fields = stored.read(mapping, document.source); !fields.is_null()) out.field("fields", fields);
  out.end_object();
}

}  // namespace

Response handle_explain(Request& request) {
  const this_job::Cancellable cancellable;
  const std::optional<SourceFilter> filter = source_filter_of(request);
  const ExplainRequest asked{std::string(request.text("index")),
                             std::string(request.text("id")),
                             std::string(request.text("routing")),
                             std::string(request.text("preference")),
                             inspected_query(request),
                             request.param("stored_fields") || (filter && filter->enabled)};
  if (asked.query.is_null()) throw validation_error("query is missing");
  const auto [index, explained] = request.services().inspection.explain(asked);

  JsonWriter out;
  out.begin_object()
      .field("_index", index->name)
      .field("_id", asked.id)
      .field("matched", explained && explained->matched);
  if (explained) out.key("explanation").raw(explained->explanation);
  if (explained && explained->document) write_explained_document(request, *index->mapping, *explained->document, out);
  return Response::json(out.end_object(), explained ? 200 : 404);
}

}  // namespace troupe
