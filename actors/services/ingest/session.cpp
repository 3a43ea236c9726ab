#include "actors/services/ingest/session.hpp"

namespace troupe::ingest {

const Pipeline* Session::find(std::string_view id) const {
  const auto found = pipelines_->find(id);
  if (found == pipelines_->end()) return nullptr;
  const auto& compiled = found->second->compiled;
  if (!compiled.ok())
    throw illegal_argument("pipeline with id [{}] could not be loaded", id).caused_by(*compiled.error);
  return compiled.value.get();
}

void Session::run(std::string_view id, IngestDocument& document) const {
  const Pipeline* pipeline = find(id);
  if (pipeline == nullptr) throw illegal_argument("pipeline with id [{}] does not exist", id);
  Counters::Run counted(total_, stripe, document.now());
  pipeline->run(document);
  counted.succeed();
}

}  // namespace troupe::ingest
