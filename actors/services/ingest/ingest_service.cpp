#include "actors/services/ingest/ingest_service.hpp"

#include "actors/cluster/cluster.hpp"
#include "actors/services/ingest/index_pipelines.hpp"
#include "actors/services/ingest/simulation.hpp"
#include "base/glob.hpp"

namespace troupe {
namespace {

/// Every node compiles each, and keeps it outside the budget of requests.
constexpr std::size_t most_definition_bytes = 1 << 20;
constexpr std::size_t most_id_bytes = 512;

std::shared_ptr<const ingest::StoredPipeline> load_pipeline(const std::string& id, const Json& definition) {
  auto stored = std::make_shared<ingest::StoredPipeline>(ingest::StoredPipeline{definition, {}});
  try {
    stored->compiled = std::make_shared<const ingest::Pipeline>(id, definition, nullptr);
  } catch (const Error& error) {
    stored->compiled = error;
  }
  return stored;
}

}  // namespace

void IngestService::check(const ClusterState& state, const std::string& id, const Json& definition) {
  if (id == ingest::no_pipeline) throw illegal_argument("[{}] stands for no pipeline, and cannot be the id of one", id);
  if (id.size() > most_id_bytes)
    throw illegal_argument("the id of a pipeline may have at most [{}] bytes", most_id_bytes);
  if (definition.dump().size() > most_definition_bytes)
    throw illegal_argument("a pipeline may have at most [{}] bytes", most_definition_bytes);
  const ingest::Pipeline compiles(id, definition, &state);
}

void IngestService::put(const std::string& id, const Json& definition) {
  check(*cluster_.state(), id, definition);
  cluster_.update([&](ClusterState& state) { state.custom[pipelines_kind][id] = definition; });
}

void IngestService::remove(std::string_view pattern) {
  cluster_.update([&](ClusterState& state) {
    ClusterState::Definitions::Map& definitions = state.custom[pipelines_kind];
    const auto fits = [&](const auto& entry) { return glob_match(pattern, entry.first); };
    if (std::erase_if(definitions, fits) == 0 && pattern != "*")
      throw resource_not_found("pipeline [{}] is missing", pattern);
  });
}

Json IngestService::simulate(const std::optional<std::string>& id, const Json& body, bool verbose) const {
  ingest::Session session(cluster_.state(), pipelines(), nullptr, 0);
  ingest::ProcessorOptions members("simulate", body, nullptr);
  std::optional<ingest::Pipeline> given;
  const ingest::Pipeline* pipeline =
      id ? session.find(*id) : &given.emplace("_simulate_pipeline", members.value("pipeline"), &session.state());
  if (pipeline == nullptr) throw illegal_argument("pipeline [{}] does not exist", id.value_or(""));
  const Json::Array& documents = members.value("docs").items();
  members.finish();
  if (documents.empty()) throw illegal_argument("must specify at least one document in [docs]");
  Json response;
  for (const Json& document : paced(documents, 32))
    response["docs"].push_back(simulate_one(session, *pipeline, document, verbose));
  return response;
}

ClusterStatePtr IngestService::state() const { return cluster_.state(); }

ingest::Session IngestService::open_session() const { return {cluster_.state(), pipelines(), &total_, sessions_++}; }

Json IngestService::stats() const {
  const auto all = pipelines();
  Json::Object by_id;
  for (const auto& [id, stored] : paced(*all, 32)) {
    if (stored->compiled.ok()) by_id.push_back({id, stored->compiled.value->stats()});
  }
  return Json::object({{"total", total_.to_json()}, {"pipelines", std::move(by_id)}});
}

void IngestService::prepare(const ClusterState& /*before*/, const ClusterState& next) {
  const Refusable whatever_request_has_changed_it(false);
  std::shared_ptr<const ingest::StoredPipelines> held = pipelines();
  auto loaded = std::make_shared<ingest::StoredPipelines>();
  for (const auto& [id, definition] : paced(next.definitions(pipelines_kind), 8)) {
    const auto known = held->find(id);
    const bool is_same = known != held->end() && known->second->definition == definition;
    loaded->emplace(id, is_same ? known->second : load_pipeline(id, definition));
  }
  const Lock lock(mutex_);
  pipelines_ = std::move(loaded);
}

std::shared_ptr<const ingest::StoredPipelines> IngestService::pipelines() const {
  const Lock lock(mutex_);
  return pipelines_;
}

}  // namespace troupe
