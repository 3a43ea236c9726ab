#include "actors/services/ingest/pipeline.hpp"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <utility>

#include "actors/services/ingest/session.hpp"

namespace troupe::ingest {

Pipeline::Pipeline(std::string id, const Json& definition, const ClusterState* checked_in) : id_(std::move(id)) {
  ProcessorOptions options("pipeline", definition, checked_in);
  // These describe it to people, and are only shown.
  options.take_string("description");
  options.take_int("version");
  options.take("_meta");
  steps_ = Step::parse_all(options.value("processors"), checked_in);
  if (const Json* handlers = options.take("on_failure")) {
    on_failure_ = Step::parse_all(*handlers, checked_in);
    if (on_failure_.empty()) throw parse_error("pipeline [{}] cannot have an empty on_failure option defined", id_);
  }
  if (const JsonMember* unknown = options.leftover())
    throw parse_error("pipeline [{}] doesn't support one or more provided configuration parameters [{}]", id_,
                      unknown->key);
}

void Pipeline::run(IngestDocument& document) const {
  if (std::ranges::find(document.pipelines, id_) != document.pipelines.end())
    throw misuse("Cycle detected for pipeline: {}", id_);
  Counters::Run counted(document.session.counting(counters_), document.session.stripe, document.now());
  document.pipelines.emplace_back(id_);
  const absl::Cleanup leave = [&] { document.pipelines.pop_back(); };
  try {
    Step::run_all(steps_, document);
  } catch (const Error& error) {
    if (on_failure_.empty() || error.status == 429) throw;
    Step::recover(on_failure_, error, document);
  }
  counted.succeed();
}

Json Pipeline::stats() const {
  Json json = counters_.to_json();
  Json& processors = json["processors"] = Json::array();
  for (const auto& step : paced(steps_, 32)) processors.push_back(step->stats());
  return json;
}

}  // namespace troupe::ingest
