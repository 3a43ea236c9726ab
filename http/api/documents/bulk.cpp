#include <algorithm>
#include <chrono>

#include "actors/runtime/job.hpp"
#include "actors/services/documents/document_service.hpp"
#include "actors/services/stats/http_stats.hpp"
#include "base/fiber.hpp"
#include "http/api/documents/bulk_parser.hpp"
#include "http/api/documents/handlers.hpp"
#include "http/api/documents/parameters.hpp"
#include "http/api/documents/write_results.hpp"

namespace troupe {

Response handle_bulk(Request& request) {
  const auto start = std::chrono::steady_clock::now();
  if (request.body().empty()) throw parse_error("request body is required");
  const WriteOptions options = write_options_of(request, visibility_of(request));
  const bool trace = request.flag("error_trace", false);
  const BulkDefaults defaults{request.text("index"), request.text("routing"), pipeline_of(request),
                              request.flag("require_alias", false), source_filter_of(request)};

  this_job::give_way();
  Bulk bulk;
  parse_bulk(request.body(), defaults, bulk);
  request.services().documents.write(bulk, options);

  if (std::ranges::any_of(bulk.items, [](const BulkItem& item) { return item.error && item.error->status == 429; }))
    ++request.services().http.rejected_writes;

  constexpr std::size_t usual_item_bytes = 200;
  // Log shippers read only the start of a response, so all that they usually get declares its length.
  constexpr std::size_t streamed_from = std::size_t{8} << 20;
  JsonWriter out = request.writer(streamed_from);
  out.reserve(bulk.items.size() * usual_item_bytes);
  // Log shippers look for `"errors":false,"items":[` as text.
  out.begin_object().field("took", (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  if (bulk.ingest_time) out.field("ingest_took", *bulk.ingest_time / std::chrono::milliseconds(1));
  out.field("errors", std::ranges::any_of(bulk.items, [](const BulkItem& item) { return item.error != nullptr; }));
  out.begin_array("items");
  WriteResults results;
  std::string text;
  Pacer pacer;
  for (const BulkItem& item : bulk.items) {
    text.clear();
    results.append_bulk_item(item, trace, text);
    out.raw(text);
    pacer.tick(4 + text.size() / 256);
  }
  return Response::json(out.end_array().end_object());
}

}  // namespace troupe
