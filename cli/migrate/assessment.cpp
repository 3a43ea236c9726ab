#include "cli/migrate/assessment.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>

#include "cli/client/terminal_text.hpp"
#include "cli/migrate/index_bodies.hpp"

namespace troupe {
namespace {

/// The date of creation is copied, to the millisecond, and so tells a copy from an index that only has the name.
/// Adds a copy's aliases to `copied_aliases`.
void look_for_copy(MigratedIndex& index, const ServerClient& target, std::set<std::string>& copied_aliases) {
  Json held = target_index_named(target, index.name);
  if (held.is_null()) return;
  index.is_there =
      Settings::from_json(held["settings"]).text("index.creation_date") == index.settings.text("index.creation_date");
  if (!index.is_there) {
    index.refusal = "Troupe has another index of this name, which is never overwritten";
    return;
  }
  for (const JsonMember& alias : held["aliases"].members()) copied_aliases.insert(alias.key);
}

void refuse_broken_streams(Inventory& inventory) {
  std::map<std::string, std::string> broken;
  for (const MigratedIndex& index : inventory.indices) {
    if (!index.data_stream.empty() && !index.refusal.empty()) broken.emplace(index.data_stream, index.name);
  }
  for (MigratedIndex& index : inventory.indices) {
    if (const auto found = broken.find(index.data_stream); found != broken.end() && index.refusal.empty())
      index.refusal = fmt::format("[{}] of the same data stream is refused", found->second);
  }
}

void note_orphans(Inventory& inventory, const ServerClient& target) {
  const Json all =
      target.ask("GET", "/*/_settings/*final_pipeline,*auto_manage?expand_wildcards=all&flat_settings=true");
  for (const auto& [name, held] : all.members()) {
    if (inventory.index_names.contains(name) || !is_unfinished(Settings::from_json(reply_member(held, "settings"))))
      continue;
    inventory.notes.push_back(
        fmt::format("Troupe has an unfinished copy [{}] that the source lacks; if it has expired, delete it", name));
  }
}

void note_missing_pipelines(Inventory& inventory) {
  for (const MigratedDefinition& pipeline : inventory.definitions) {
    if (pipeline.kind != "pipeline" || pipeline.refusal.empty()) continue;
    for (const MigratedIndex& index : inventory.indices) {
      if (index.settings.text("index.default_pipeline") == pipeline.name ||
          index.settings.text("index.final_pipeline") == pipeline.name)
        inventory.notes.push_back(
            fmt::format("New writes to [{}] need the pipeline [{}], which is refused", index.name, pipeline.name));
    }
  }
}

/// One request tries everything, in the order of the copy.
class DefinitionTrial {
 public:
  void add(std::string_view kind, const std::string& name, Json body, std::string& refusal, bool* is_there = nullptr) {
    definitions_.push_back(Json::object({{"kind", kind}, {"name", name}, {"body", std::move(body)}}));
    verdicts_.emplace_back(&refusal, is_there);
  }

  void run(const ServerClient& target) && {
    const Json reply =
        target.ask("POST", "/_definitions/_check", Json::object({{"definitions", std::move(definitions_)}}));
    const Json::Array& results = reply_member(reply, "definitions").items();
    for (std::size_t at = 0; at < verdicts_.size(); ++at) {
      const auto [refusal, is_there] = verdicts_[at];
      if (const Json* error = results.at(at).find("error")) *refusal = server_reason(*error);
      if (is_there != nullptr) *is_there = reply_member(results.at(at), "result") == "same";
    }
  }

 private:
  Json::Array definitions_;
  std::vector<std::pair<std::string*, bool*>> verdicts_;
};

}  // namespace

Json target_index_named(const ServerClient& target, const std::string& name) {
  try {
    return target.ask("GET", index_path(name) + "?flat_settings=true").take(name);
  } catch (const Error& error) {
    if (!error.is(missing_index)) throw;
    return {};
  }
}

void assess(Inventory& inventory, const ServerClient& target) {
  DefinitionTrial trial;
  const auto add_definitions = [&](bool early) {
    for (MigratedDefinition& definition : inventory.definitions) {
      if (definition.precedes_indices() == early)
        trial.add(definition.kind, definition.name, definition.body, definition.refusal, &definition.is_there);
    }
  };
  add_definitions(true);
  std::set<std::string> copied_aliases;
  for (MigratedIndex& index : inventory.indices) {
    if (index.refusal.empty()) index.refusal = source_problem(index);
    if (index.refusal.empty()) look_for_copy(index, target, copied_aliases);
  }
  std::map<std::string, MigratedIndex*> streams;
  for (MigratedIndex& index : inventory.indices) {
    if (!index.refusal.empty()) continue;
    Json body = whole_index_body(index);
    // These will move, so where they are now is no conflict.
    std::erase_if(body["aliases"].members(),
                  [&](const JsonMember& alias) { return copied_aliases.contains(alias.key); });
    if (!index.is_there) trial.add("index", index.name, std::move(body), index.refusal);
    if (!index.data_stream.empty() && !index.is_there) streams.emplace(index.data_stream, &index);
    std::ranges::move(index_notes(index), std::back_inserter(inventory.notes));
  }
  add_definitions(false);
  for (const auto& [stream, first_new] : streams) trial.add("data_stream", stream, Json::object(), first_new->refusal);
  std::move(trial).run(target);
  refuse_broken_streams(inventory);
  note_orphans(inventory, target);
  note_missing_pipelines(inventory);
  // A cluster has many settings for plugins and for Java, and nothing is lost without them.
  std::erase_if(inventory.definitions, [&](const MigratedDefinition& definition) {
    if (definition.kind != "cluster_setting" || definition.refusal.empty()) return false;
    inventory.notes.push_back(fmt::format("The setting [{}] is left out: {}", definition.name, definition.refusal));
    return true;
  });
}

std::size_t print_assessment(const Inventory& inventory) {
  std::map<std::string, std::pair<std::size_t, std::size_t>> tally;
  std::vector<std::string> refusals;
  const auto count = [&](const std::string& kind, const std::string& name, const std::string& refusal) {
    const std::string words = absl::StrReplaceAll(kind, {{"_", " "}});
    ++(refusal.empty() ? tally[words].first : tally[words].second);
    if (!refusal.empty()) refusals.push_back(fmt::format("{} [{}]: {}", words, name, refusal));
  };
  std::uint64_t documents = 0;
  std::map<std::string, bool> streams;
  for (const MigratedDefinition& definition : inventory.definitions)
    count(definition.kind, definition.name, definition.refusal);
  for (const MigratedIndex& index : inventory.indices) {
    count("index", index.name, index.refusal);
    documents += index.refusal.empty() ? index.documents : 0;
    if (!index.data_stream.empty()) streams[index.data_stream] = index.refusal.empty();
  }
  for (const auto& [name, is_whole] : streams) ++(is_whole ? tally["data stream"].first : tally["data stream"].second);

  AlignedTable table{.columns = {{"kind"}, {"accepted", true}, {"refused", true}}};
  for (const auto& [kind, counts] : tally)
    table.rows.push_back({kind, grouped_digits(counts.first), grouped_digits(counts.second)});
  table.rows.push_back({"document", grouped_digits(documents), ""});
  table.print();
  fmt::print("\n");
  for (const std::string& note : inventory.notes) fmt::print("Note: {}\n", printable(note));
  for (const std::string& refusal : refusals) fmt::print("Refused: {}\n", printable(refusal));
  return refusals.size();
}

}  // namespace troupe
