#include <algorithm>
#include <chrono>

#include "actors/runtime/job.hpp"
#include "actors/services/documents/document_service.hpp"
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
  const BulkDefaults defaults{request.text("index"), request.text("routing"), request.text("pipeline"),
                              request.flag("require_alias", false), source_filter_of(request)};
  MemoryCharge memory(request.services().request_memory, "<bulk>");
  this_job::give_way();
  Bulk bulk;
  parse_bulk(request.body(), defaults, bulk, memory);
  request.services().documents.write(bulk, options);

  constexpr std::size_t usual_item_bytes = 200;
  Response response;
  std::string& out = response.body;
  out.reserve(bulk.items.size() * usual_item_bytes);
  // Log shippers look for `"errors":false,"items":[` as text.
  out += fmt::format(
      R"({{"took":{},"errors":{},"items":[)", (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1),
      std::any_of(bulk.items.begin(), bulk.items.end(), [](const BulkItem& item) { return item.error; }));
  WriteResults results;
  Pacer pacer;
  for (const BulkItem& item : bulk.items) {
    results.append_bulk_item(item, trace, out);
    out += &item == &bulk.items.back() ? ']' : ',';
    pacer.tick(4);
  }
  out += '}';
  return response;
}

}  // namespace troupe
