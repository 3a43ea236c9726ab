#include "cli/migrate/index_bodies.hpp"

#include "base/glob_set.hpp"

namespace troupe {
namespace {

constexpr const char* final_pipeline_setting = "index.final_pipeline";
constexpr const char* auto_manage_setting = "index.plugins.index_state_management.auto_manage";

const GlobSet& node_rules() {
  static const GlobSet names({"index.routing.allocation.include.*", "index.routing.allocation.exclude.*",
                              "index.routing.allocation.require.*", "index.routing.allocation.total_*"});
  return names;
}

/// What the source has noted for itself, or what says how and where it stores the index.
bool stays_behind(std::string_view setting) {
  static const GlobSet names({"index.uuid", "index.provided_name", "index.version.*", "index.history.uuid",
                              "index.resize.*", "index.shrink.*", "index.routing.allocation.initial_recovery.*",
                              "index.verified_before_close", "index.remote_store.*", "index.replication.type",
                              "index.blocks.read_only_allow_delete", "index.*.index_state_management.policy_id",
                              "index.opendistro.index_state_management.auto_manage", "archived.*"});
  return names.matches(setting) || node_rules().matches(setting);
}

/// These would keep documents out, or let a crash take back what has been copied.
bool comes_last(std::string_view setting) {
  static const GlobSet names({"index.blocks.*", "index.write.wait_for_active_shards", "index.translog.durability",
                              final_pipeline_setting, auto_manage_setting});
  return names.matches(setting);
}

}  // namespace

Json whole_index_body(const MigratedIndex& index) {
  Settings settings = index.settings;
  std::erase_if(settings.values, [](const auto& setting) { return stays_behind(setting.first); });
  return Json::object({{"settings", settings.to_json(true)}, {"mappings", index.mappings}, {"aliases", index.aliases}});
}

Json new_index_body(const MigratedIndex& index) {
  Json body = whole_index_body(index);
  body.erase("aliases");
  Json& settings = body["settings"];
  std::erase_if(settings.members(), [](const JsonMember& setting) { return comes_last(setting.key); });
  settings[final_pipeline_setting] = "_none";
  settings[auto_manage_setting] = "false";
  return body;
}

Json changed_settings(const MigratedIndex& index, const Settings& held) {
  const Json wanted = new_index_body(index).take("settings");
  Json changes = Json::object();
  for (const auto& [name, value] : wanted.members()) {
    if (const Json* own = held.find(name); own == nullptr || *own != value) changes[name] = value;
  }
  for (const auto& [name, value] : held.values) {
    if (wanted.find(name) == nullptr && !stays_behind(name) && !comes_last(name)) changes[name] = nullptr;
  }
  return changes;
}

Json finishing_settings(const MigratedIndex& index) {
  Json settings = Json::object({{final_pipeline_setting, nullptr}, {auto_manage_setting, nullptr}});
  for (const auto& [name, value] : index.settings.values) {
    if (comes_last(name) && !stays_behind(name)) settings[name] = value;
  }
  return settings;
}

bool is_unfinished(const Settings& settings) {
  return settings.text(final_pipeline_setting) == "_none" && !settings.flag(auto_manage_setting, true);
}

bool takes_copies(const Settings& settings) {
  return settings.text(final_pipeline_setting).value_or("_none") == "_none" &&
         !settings.flag("index.blocks.write", false) && !settings.flag("index.blocks.read_only", false);
}

std::string source_problem(const MigratedIndex& index) {
  const Json* source = index.mappings.find("_source");
  if (source == nullptr) return {};
  if (const Json* enabled = source->find("enabled"); enabled != nullptr && !enabled->as_bool())
    return "it does not keep its documents' [_source]; index them again from where they came";
  if (source->find("includes") != nullptr || source->find("excludes") != nullptr)
    return "its [_source] leaves fields out, which a copy would lose; index them again from where they came";
  return {};
}

std::vector<std::string> index_notes(const MigratedIndex& index) {
  std::vector<std::string> notes;
  for (const auto& [name, value] : index.settings.values) {
    if (node_rules().matches(name))
      notes.push_back(fmt::format("[{}] loses [{}], which is about the old nodes", index.name, name));
  }
  if (index.settings.text("index.provided_name").value_or("").starts_with('<') && !index.aliases.members().empty())
    notes.push_back(fmt::format("[{}] was named by date math; a rollover of the copy only counts up", index.name));
  return notes;
}

}  // namespace troupe
