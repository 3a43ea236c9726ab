#include "actors/services/ingest/simulation.hpp"

#include <absl/cleanup/cleanup.h>

#include "actors/services/ingest/session.hpp"
#include "base/json_writer.hpp"

namespace troupe::ingest {
namespace {

Json simulated_fields(const Json& given) {
  ProcessorOptions members("docs", given, nullptr);
  Json fields = members.value("_source");
  if (!fields.is_object()) throw bad_option("_source", "property isn't an object");
  for (const std::string_view key : {"_index", "_id"})
    fields[key] = members.take_string(key).value_or(std::string(key));
  for (const std::string_view key : {"_routing", "_version_type"}) {
    if (auto text = members.take_string(key)) fields[key] = std::move(*text);
  }
  for (const std::string_view key : {"_version", "_if_seq_no", "_if_primary_term"}) {
    if (const auto number = members.take_long(key)) fields[key] = *number;
  }
  // People paste whole hits here, and what a get returns.
  for (const std::string_view key : {"_score", "_type", "_seq_no", "_primary_term", "found"}) members.take(key);
  members.finish();
  return fields;
}

}  // namespace

Json simulated_document(IngestDocument& document) {
  Json source = document.fields;
  Json shown = Json::object();
  for (const std::string_view key : metadata_fields) {
    if (const Json value = source.take(key); !value.is_null()) shown[key] = java_printed(value);
  }
  shown["_source"] = std::move(source);
  shown["_ingest"] = document.ingest();
  return shown;
}

Json simulated_error(const Error& error) {
  JsonWriter out;
  error.write_members(out.begin_object().begin_array("root_cause").begin_object(), false);
  error.write_members(out.end_object().end_array());
  return Json::parse(out.end_object().text());
}

Json simulate_one(Session& session, const Pipeline& pipeline, const Json& given, bool verbose) {
  IngestDocument document(session, simulated_fields(given));
  Json::Array results;
  session.trace = verbose ? &results : nullptr;
  const absl::Cleanup untrace = [&] { session.trace = nullptr; };
  Json shown;
  try {
    pipeline.run(document);
    if (!verbose && !document.dropped) shown["doc"] = simulated_document(document);
  } catch (const Error& error) {
    if (error.status == 429) throw;
    if (!verbose) shown["error"] = simulated_error(error);
  }
  if (verbose) shown["processor_results"] = std::move(results);
  return shown;
}

}  // namespace troupe::ingest
