#include "actors/services/ingest/pipeline_script.hpp"

#include "actors/services/ingest/session.hpp"

namespace troupe::ingest {
namespace {

Script parse_in(const ClusterState& state, const Json& definition) {
  return Script::parse(
      definition, [&](const std::string& id) { return find_stored_script(state.custom, id); }, ScriptUse::update);
}

}  // namespace

PipelineScript::PipelineScript(const Json& definition, const ClusterState* checked_in)
    : definition_(std::make_shared<const Json>(definition)) {
  if (definition.find("id") == nullptr) {
    inline_ = Script::parse(definition, nullptr, ScriptUse::update);
  } else if (checked_in != nullptr) {
    parse_in(*checked_in, definition);
  }
}

VariableScript& PipelineScript::in(Session& session) const {
  std::unique_ptr<VariableScript>& script = session.scripts[definition_.get()];
  if (!script) script = std::make_unique<VariableScript>(inline_ ? *inline_ : parse_in(session.state(), *definition_));
  return *script;
}

std::string PipelineScript::text() const {
  for (const std::string_view key : {"source", "inline", "id"}) {
    if (const Json* text = definition_->find(key); text != nullptr && text->is_scalar()) return text->as_string();
  }
  return definition_->as_string();
}

}  // namespace troupe::ingest
