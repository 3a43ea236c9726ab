#include "actors/services/migration/definition_trials.hpp"

#include <algorithm>

#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/cluster/state/shard_limit.hpp"
#include "actors/services/indices/index_creation.hpp"
#include "actors/services/indices/policy_assignment.hpp"
#include "actors/services/indices/templates.hpp"
#include "actors/services/ingest/ingest_service.hpp"
#include "actors/services/lifecycle/index_policy.hpp"
#include "actors/services/lifecycle/index_policy_service.hpp"
#include "actors/services/lifecycle/policy_limits.hpp"
#include "actors/services/lifecycle/snapshot_policy_record.hpp"
#include "base/json_fields.hpp"
#include "search/script/script.hpp"
#include "search/templates/search_template.hpp"

namespace troupe {
namespace {

/// Each `try_` function adds the definition to `state`, and returns whether that had it.
struct Trial {
  ClusterState& state;
  const std::string& name;
  const Json& body;
  const LocalNode& self;
  SearchService& searches;
};

/// `held` is null for none.
bool is_held(const Json* held, const Json& wanted) {
  if (held != nullptr && *held != wanted)
    throw illegal_argument("Troupe has a different one of this name, which is never overwritten");
  return held != nullptr;
}

const Json* held_definition(const Trial& trial, const std::string& kind) {
  const ClusterState::Definitions& all = trial.state.definitions(kind);
  const auto found = all.find(trial.name);
  return found != all.end() ? &found->second : nullptr;
}

bool keep_definition(const Trial& trial, const std::string& kind, const Json& definition) {
  const bool was_held = is_held(held_definition(trial, kind), definition);
  trial.state.custom[kind][trial.name] = definition;
  return was_held;
}

bool try_cluster_setting(const Trial& trial) {
  const Settings update = Settings::from_json(JsonFields(trial.body, "settings").require("persistent"));
  Settings& held = trial.state.persistent_settings;
  check_cluster_update(update, held, "persistent");
  const bool was_held = std::ranges::all_of(
      update.values, [&](const auto& setting) { return is_held(held.find(setting.first), setting.second); });
  cluster_settings().apply(update, held);
  return was_held;
}

/// A stored script is compiled only when it is used, so it is enough that it compiles for some use.
void check_stored_script(const Json& script) {
  if (JsonFields(script, "script").require("lang") == "mustache") return void(compile_stored_template(script));
  std::optional<Error> first;
  for (int use = 0; use <= static_cast<int>(ScriptUse::metric_reduce); ++use) {
    try {
      return void(Script::parse(script, nullptr, static_cast<ScriptUse>(use)));
    } catch (const Error& error) {
      if (!first || use == static_cast<int>(ScriptUse::score)) first = error;
    }
  }
  throw first.value_or(Error());
}

bool try_script(const Trial& trial) {
  Json script = JsonFields(trial.body, "request").require("script");
  if (JsonFields fields(script, "script"); fields.take_string("lang") == "mustache") {
    script = storable_template(fields);
  } else {
    script.erase("options");
  }
  check_stored_script(script);
  return keep_definition(trial, stored_scripts_kind, script);
}

bool try_pipeline(const Trial& trial) {
  IngestService::check(trial.state, trial.name, trial.body);
  return keep_definition(trial, pipelines_kind, trial.body);
}

template <Template::Kind Kind>
bool try_template(const Trial& trial) {
  const Template added = Template::from_json(Kind, trial.body, IndexDefinition::Origin::request);
  if (held_definition(trial, template_key(Kind)) != nullptr) {
    const Json held = stored_template(trial.state, Kind, trial.name).to_json(true);
    return is_held(&held, added.to_json(true));
  }
  check_alias_filters(trial.searches, added.definition.aliases);
  put_template(WordListFolder(trial.self), trial.state, trial.name, added);
  return false;
}

bool try_index(const Trial& trial) {
  IndexDefinition definition = IndexDefinition::from_json(trial.body);
  definition.stands_alone = true;
  add_index(trial.searches, WordListFolder(trial.self), trial.state, trial.name, definition);
  return false;
}

bool try_data_stream(const Trial& trial) {
  if (trial.state.data_streams.contains(trial.name))
    throw illegal_argument("Troupe has the data stream [{}] already; to copy it anew, delete it there", trial.name);
  check_new_data_stream(trial.state, trial.name);
  return false;
}

bool try_policy(const Trial& trial) {
  const Json& given = JsonFields(trial.body, "request").require("policy");
  const Json* held = held_definition(trial, index_policies_kind);
  if (held == nullptr) {
    IndexPolicyService::store(trial.state, trial.name, given, std::nullopt);
    return false;
  }
  Json wanted = IndexPolicy::parse(trial.name, given).json;
  wanted["last_updated_time"] = *held->find("policy")->find("last_updated_time");
  return is_held(held->find("policy"), wanted);
}

bool try_snapshot_policy(const Trial& trial) {
  check_policy_size(trial.name, trial.body);
  const Json* held = held_definition(trial, SnapshotPolicyRecord::kind);
  return is_held(held != nullptr ? held->find("policy") : nullptr, SnapshotPolicy::parse(trial.name, trial.body).json);
}

struct TrialKind {
  std::string_view name;
  bool (*attempt)(const Trial&);
};

constexpr TrialKind trial_kinds[] = {
    {"cluster_setting", try_cluster_setting},
    {"script", try_script},
    {"pipeline", try_pipeline},
    {"template", try_template<Template::Kind::legacy>},
    {"component_template", try_template<Template::Kind::component>},
    {"index_template", try_template<Template::Kind::composable>},
    {"index", try_index},
    {"data_stream", try_data_stream},
    {"policy", try_policy},
    {"snapshot_policy", try_snapshot_policy},
};

}  // namespace

std::vector<Result<bool>> DefinitionTrials::run(std::span<const TriedDefinition> definitions) const {
  ClusterState state = *cluster_.state();
  std::vector<Result<bool>> results;
  for (const auto& [kind, name, body] : definitions) {
    checkpoint();
    const auto* known = std::ranges::find(trial_kinds, kind, &TrialKind::name);
    if (known == std::end(trial_kinds)) throw illegal_argument("there is no kind of definition called [{}]", kind);
    try {
      ClusterState next = state;
      const bool was_held = known->attempt({next, name, body, cluster_.self(), searches_});
      next.derive(cluster_.self().settings, state);
      check_shard_limit(state, next);
      state = std::move(next);
      results.emplace_back(was_held);
    } catch (const Error& error) {
      if (error.status == 429 || error.is(task_cancelled)) throw;
      results.emplace_back(error);
    }
  }
  return results;
}

}  // namespace troupe
