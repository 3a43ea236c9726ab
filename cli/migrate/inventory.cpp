#include "cli/migrate/inventory.hpp"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>

#include "actors/net/percent_encoding.hpp"
#include "base/glob.hpp"

namespace troupe {
namespace {

/// These concern the old cluster's machines or plugins, or would stand in the way of the copy.
constexpr std::array local_cluster_settings = {"cluster.routing.*", "cluster.blocks.*", "cluster.remote*", "archived.*",
                                               "plugins.index_state_management.template_migration.*"};

/// Null where the server has none, or lacks the plugin.
Json ask_if_any(const ServerClient& source, const std::string& target) {
  try {
    return source.ask("GET", target);
  } catch (const Error& error) {
    if (error.status != 400 && error.status != 404 && error.status != 405) throw;
    return {};
  }
}

Json::Object members_of(Json json) { return json.is_null() ? Json::Object() : std::move(json.members()); }

/// All of a plugin's list.
Json::Array listed_by_plugin(const ServerClient& source, std::string_view path, std::string_view member) {
  constexpr std::size_t page = 100;
  Json::Array all;
  for (bool has_more = true; has_more;) {
    Json listed = ask_if_any(source, fmt::format("{}?from={}&size={}", path, all.size(), page)).take(member);
    if (listed.is_null()) break;
    has_more = listed.items().size() == page;
    std::ranges::move(listed.items(), std::back_inserter(all));
  }
  return all;
}

/// A name that starts with a dot is chosen only by a pattern that does.
bool is_chosen(const std::vector<std::string>& patterns, const std::string& name) {
  bool chosen = !name.starts_with('.') && (patterns.empty() || patterns.front().starts_with('-'));
  for (const std::string& pattern : patterns) {
    if (pattern.starts_with('-')) {
      chosen = chosen && !glob_match(pattern.substr(1), name);
    } else if (glob_match(pattern, name) && pattern.starts_with('.') == name.starts_with('.')) {
      chosen = true;
    }
  }
  return chosen;
}

class InventoryTaker {
 public:
  explicit InventoryTaker(const ServerClient& source) : source_(source) {}

  Inventory take(const std::vector<std::string>& patterns) && {
    take_indices(patterns);
    take_cluster_settings();
    take_scripts_and_pipelines();
    take_templates();
    take_policies();
    note_the_rest();
    return std::move(inventory_);
  }

 private:
  void add(std::string kind, const std::string& name, const std::string& folder, Json body,
           std::string method = "PUT") {
    inventory_.definitions.push_back(
        {std::move(kind), name, std::move(method), folder + percent_encoded(name), std::move(body)});
  }

  void note_left_out(std::string_view what, const std::vector<std::string>& names) {
    if (!names.empty()) inventory_.notes.push_back(fmt::format("{}: {}", what, absl::StrJoin(names, ", ")));
  }

  void take_indices(const std::vector<std::string>& patterns) {
    std::vector<std::string> names;
    std::vector<std::string> system;
    Json resolved = source_.ask("GET", "/_resolve/index/*?expand_wildcards=all");
    for (const Json& listed : reply_member(resolved, "indices").items()) {
      const Json* stream = listed.find("data_stream");
      MigratedIndex index{reply_member(listed, "name").string(), stream != nullptr ? stream->string() : ""};
      inventory_.index_names.insert(index.name);
      const std::string& name = names.emplace_back(stream != nullptr ? index.data_stream : index.name);
      if (!is_chosen(patterns, name)) {
        if (name.starts_with('.') && patterns.empty()) system.push_back(name);
        continue;
      }
      if (std::ranges::count(reply_member(listed, "attributes").items(), Json("closed")) > 0) {
        index.refusal = "it is closed, so its documents cannot be read; open it in the source";
      } else {
        describe(index);
      }
      inventory_.indices.push_back(std::move(index));
    }
    for (const std::string& pattern : patterns) {
      if (!pattern.starts_with('-') &&
          std::ranges::none_of(names, [&](const auto& one) { return is_chosen({pattern}, one); }))
        throw illegal_argument("the source has no index or data stream [{}]", pattern);
    }
    std::ranges::sort(inventory_.indices, {}, &MigratedIndex::name);
    note_left_out("These are copied only if --indices names them", system);
  }

  void describe(MigratedIndex& index) {
    try {
      Json described = source_.ask("GET", index_path(index.name) + "?flat_settings=true").take(index.name);
      index.settings = Settings::from_json(described["settings"]);
      index.mappings = described.take("mappings");
      index.aliases = described.take("aliases");
      index.documents = count_documents(source_, index.name);
    } catch (const Error& error) {
      if (error.is(io_error)) throw;
      index.refusal = "the source does not let it be read: " + error.reason;
    }
  }

  void take_cluster_settings() {
    std::vector<std::string> local;
    for (auto& [name, value] :
         members_of(source_.ask("GET", "/_cluster/settings?flat_settings=true").take("persistent"))) {
      const std::string& setting = name;
      if (std::ranges::any_of(local_cluster_settings, [&](const char* one) { return glob_match(one, setting); })) {
        local.push_back(name);
        continue;
      }
      inventory_.definitions.push_back({"cluster_setting", name, "PUT", "/_cluster/settings",
                                        Json::object({{"persistent", Json::object({{name, value}})}})});
    }
    note_left_out("These settings belong to the old cluster, and stay there", local);
  }

  void take_scripts_and_pipelines() {
    Json state = source_.ask("GET", "/_cluster/state/metadata?filter_path=metadata.stored_scripts");
    for (auto& [id, script] : members_of(state["metadata"].take("stored_scripts")))
      add("script", id, "/_scripts/", Json::object({{"script", std::move(script)}}));
    for (auto& [id, pipeline] : members_of(ask_if_any(source_, "/_ingest/pipeline")))
      add("pipeline", id, "/_ingest/pipeline/", std::move(pipeline));
  }

  void take_templates() {
    for (auto& [name, body] : members_of(ask_if_any(source_, "/_template")))
      add("template", name, "/_template/", std::move(body));
    for (const std::string kind : {"component_template", "index_template"}) {
      Json listed = ask_if_any(source_, "/_" + kind).take(kind + "s");
      if (listed.is_null()) continue;
      for (Json& entry : listed.items()) add(kind, entry["name"].string(), "/_" + kind + '/', entry.take(kind));
    }
  }

  void take_policies() {
    const Json::Array policies = listed_by_plugin(source_, "/_plugins/_ism/policies", "policies");
    for (const Json& entry : policies) {
      add("policy", reply_member(entry, "_id").string(), "/_plugins/_ism/policies/",
          Json::object({{"policy", reply_member(entry, "policy")}}));
    }
    for (const Json& entry : listed_by_plugin(source_, "/_plugins/_sm/policies", "policies")) {
      const Json& policy = reply_member(entry, "sm_policy");
      add("snapshot_policy", reply_member(policy, "name").string(), "/_plugins/_sm/policies/", policy, "POST");
    }
    if (policies.empty()) return;
    for (MigratedIndex& index : inventory_.indices) {
      Json explained = ask_if_any(source_, "/_plugins/_ism/explain" + index_path(index.name)).take(index.name);
      if (explained["retry_info"]["failed"] == true || explained["action"]["failed"] == true) {
        inventory_.notes.push_back(
            fmt::format("[{}] gets no policy, because its own has failed in the source; add one by hand", index.name));
        continue;
      }
      if (explained["policy_id"].is_string()) index.policy = explained["policy_id"].string();
      if (explained["state"]["name"].is_string()) index.policy_state = explained["state"]["name"].string();
    }
  }

  void note_the_rest() {
    const auto names_at = [&](const std::string& path) {
      std::vector<std::string> names;
      for (const JsonMember& member : members_of(ask_if_any(source_, path))) names.push_back(member.key);
      return names;
    };
    note_left_out("Repositories are not copied; register new ones under these names", names_at("/_snapshot"));
    note_left_out("Troupe has no search pipelines", names_at("/_search/pipeline"));
    std::vector<std::string> transforms;
    for (const Json& entry : listed_by_plugin(source_, "/_plugins/_transform", "transforms"))
      transforms.push_back(reply_member(entry, "_id").string());
    note_left_out("Transforms are not copied; create them again", transforms);
  }

  const ServerClient& source_;
  Inventory inventory_;
};

}  // namespace

Inventory Inventory::take(const ServerClient& source, const std::vector<std::string>& patterns) {
  return InventoryTaker(source).take(patterns);
}

std::uint64_t count_documents(const ServerClient& server, const std::string& index) {
  Json reply = server.ask("GET", index_path(index) + "/_count");
  if (reply["_shards"]["successful"] != reply_member(reply["_shards"], "total"))
    throw rejected("some shards of [{}] at {} do not answer", index, server.authority());
  return reply_member(reply, "count").as_unsigned();
}

}  // namespace troupe
