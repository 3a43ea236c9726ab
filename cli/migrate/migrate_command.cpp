#include "cli/migrate/migrate_command.hpp"

#include <algorithm>
#include <map>

#include "cli/client/terminal_text.hpp"
#include "cli/migrate/assessment.hpp"
#include "cli/migrate/document_copy.hpp"
#include "cli/migrate/index_bodies.hpp"

namespace troupe {
namespace {

struct CopiedIndex {
  const MigratedIndex* source = nullptr;
  CopyShortfall shortfall;
  /// Null unless an earlier run has finished it.
  Json held_aliases;
  /// An earlier run has finished it so that it takes no more copies.
  bool is_sealed = false;
  bool is_in_stream = false;
  bool is_copied = false;
  bool is_whole = false;
};

/// Each step can be done again, so a run after an interruption goes through all of them.
class Migration {
 public:
  Migration(const MigrateOptions& options, const ServerClient& source, const ServerClient& target,
            const Inventory& inventory)
      : options_(options), source_(source), target_(target), inventory_(inventory), marks_(options.progress_path) {}

  bool run() {
    put_definitions(true);
    copy_indices();
    compare_counts();
    if (options_.first_pass) {
      fmt::print("Stop the writes to the source, and run this again without --first-pass to finish.\n");
      return !has_failed_;
    }
    put_definitions(false);
    // An index by itself, or the indices of a data stream.
    std::map<std::string, std::vector<const CopiedIndex*>> units;
    for (const CopiedIndex& copy : copies_)
      units[copy.source->data_stream.empty() ? copy.source->name : copy.source->data_stream].push_back(&copy);
    for (const auto& unit : units) attempt(unit.first, [&] { finish(unit.first, unit.second); });
    return !has_failed_;
  }

 private:
  /// What the target refuses after all does not stop the rest.
  void attempt(const std::string& name, const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.status >= 500) throw;
      has_failed_ = true;
      bar_.clear();
      fmt::print("Not finished: [{}]: {}\n", printable(name), printable(error.reason));
    }
  }

  void put_definitions(bool early) {
    for (const MigratedDefinition& definition : inventory_.definitions) {
      if (definition.precedes_indices() == early && definition.refusal.empty() && !definition.is_there)
        attempt(definition.name, [&] { target_.ask(definition.method, definition.path, definition.body); });
    }
  }

  void copy_indices() {
    std::uint64_t total = 0;
    for (const MigratedIndex& index : inventory_.indices) total += index.refusal.empty() ? index.documents : 0;
    bar_.start("Copying", total, "document");
    DocumentCopy documents{source_, target_, marks_, bar_};
    const auto start = std::chrono::steady_clock::now();
    for (const MigratedIndex& index : inventory_.indices) {
      if (!index.refusal.empty()) continue;
      CopiedIndex& copy = copies_.emplace_back(CopiedIndex{&index});
      attempt(index.name, [&] {
        copy_index(copy, documents);
        copy.is_copied = true;
      });
    }
    bar_.clear();
    fmt::print("Copied {} in {:.1f} s\n\n", counted(documents.sent, "document"),
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  void copy_index(CopiedIndex& copy, DocumentCopy& documents) {
    const MigratedIndex& index = *copy.source;
    const std::string path = index_path(index.name);
    if (!index.is_there) target_.ask("PUT", path + "?apply_templates=false", new_index_body(index));
    Json held = target_index_named(target_, index.name);
    const Settings settings = Settings::from_json(held["settings"]);
    copy.is_in_stream = !held["data_stream"].is_null();
    copy.is_sealed = copy.is_in_stream || !takes_copies(settings);
    if (!is_unfinished(settings)) copy.held_aliases = held["aliases"];
    if (copy.is_sealed) return bar_.advance(index.documents);
    if (const Json changes = changed_settings(index, settings); is_unfinished(settings) && !changes.members().empty())
      target_.ask("PUT", path + "/_settings", changes);
    if (index.is_there && held["mappings"] != index.mappings) target_.ask("PUT", path + "/_mapping", index.mappings);
    copy.shortfall = documents.run(index, settings.text("index.uuid").value_or(""));
    target_.ask("POST", path + "/_refresh");
  }

  void compare_counts() {
    AlignedTable table{.columns = {{"index"}, {"source", true}, {"Troupe", true}, {""}}};
    for (CopiedIndex& copy : copies_) {
      attempt(copy.source->name, [&] {
        const std::uint64_t theirs = count_documents(source_, copy.source->name);
        const std::uint64_t ours = count_documents(target_, copy.source->name);
        const auto [refused, may_lack_writes] = copy.shortfall;
        const bool falls_short = refused > 0 || may_lack_writes;
        copy.is_whole =
            copy.is_copied && ours <= theirs && ours + refused >= theirs && (!falls_short || options_.skip_refused);
        has_failed_ = has_failed_ || falls_short;
        table.rows.push_back(
            {copy.source->name, grouped_digits(theirs), grouped_digits(ours), verdict(copy, theirs, ours)});
      });
    }
    if (!table.rows.empty()) table.print();
    fmt::print("\n");
  }

  static std::string verdict(const CopiedIndex& copy, std::uint64_t theirs, std::uint64_t ours) {
    if (copy.shortfall.refused > 0) return grouped_digits(copy.shortfall.refused) + " refused";
    if (copy.shortfall.may_lack_writes) return "may lack the last writes: refresh it in the source, and run again";
    if (!copy.is_copied) return "not finished";
    if (ours == theirs) return "same";
    if (ours < theirs && !copy.is_sealed) return "differs: stop the writes, and run again";
    return fmt::format("differs: to copy it anew, delete {} in Troupe", copy.is_in_stream ? "its data stream" : "it");
  }

  /// The policy comes last, since it may delete.
  void finish(const std::string& name, const std::vector<const CopiedIndex*>& unit) {
    Json names = Json::array();
    for (const CopiedIndex* copy : unit) {
      if (!copy->is_whole) throw illegal_argument("the copy of [{}] is not whole", copy->source->name);
      if (!copy->is_in_stream) names.push_back(copy->source->name);
    }
    if (!unit.front()->source->data_stream.empty() && !names.items().empty())
      target_.ask("PUT", "/_data_stream" + index_path(name), Json::object({{"indices", names}}));
    for (const CopiedIndex* copy : unit) finish_index(*copy->source);
    for (const CopiedIndex* copy : unit) add_policy(*copy->source);
  }

  /// Gives the index its aliases. On the copies that an earlier run has finished, those become as in the source too:
  /// they may have moved from there.
  Json alias_actions(const MigratedIndex& index) const {
    Json actions;
    const auto follow = [&](const MigratedIndex& holder, const std::string& alias) {
      const Json* options = holder.aliases.find(alias);
      Json action = options != nullptr ? *options : Json::object();
      action["index"] = holder.name;
      action["alias"] = alias;
      actions.push_back(Json::object({{options != nullptr ? "add" : "remove", std::move(action)}}));
    };
    for (const JsonMember& alias : index.aliases.members()) {
      for (const CopiedIndex& other : copies_) {
        if (other.held_aliases.find(alias.key) != nullptr) follow(*other.source, alias.key);
      }
      follow(index, alias.key);
    }
    return actions;
  }

  /// Once: a rollover may have moved its aliases since.
  void finish_index(const MigratedIndex& index) {
    if (!is_unfinished(Settings::from_json(target_index_named(target_, index.name)["settings"]))) return;
    Json actions = alias_actions(index);
    if (!actions.is_null()) target_.ask("POST", "/_aliases", Json::object({{"actions", std::move(actions)}}));
    target_.ask("PUT", index_path(index.name) + "/_settings", finishing_settings(index));
  }

  /// One that has a policy keeps it.
  void add_policy(const MigratedIndex& index) {
    if (index.policy.empty()) return;
    Json body = Json::object({{"policy_id", index.policy}});
    if (!index.policy_state.empty()) body["state"] = index.policy_state;
    target_.ask("POST", "/_plugins/_ism/add" + index_path(index.name), body);
  }

  const MigrateOptions& options_;
  const ServerClient& source_;
  const ServerClient& target_;
  const Inventory& inventory_;
  ProgressFile marks_;
  ProgressBar bar_;
  std::vector<CopiedIndex> copies_;
  bool has_failed_ = false;
};

}  // namespace

bool migrate(const MigrateOptions& options) {
  const ServerClient source(options.source);
  const ServerClient target(options.target);
  Json theirs = source.ask("GET", "/");
  if (theirs["cluster_uuid"] == target.ask("GET", "/")["cluster_uuid"])
    throw illegal_argument("--from and --url name the same cluster");
  if (!theirs["version"]["number"].is_string()) throw illegal_argument("--from does not name an OpenSearch");
  fmt::print("{} runs version {}.\n\n", source.authority(), printable(theirs["version"]["number"].string()));
  std::fflush(stdout);

  Inventory inventory = Inventory::take(source, options.indices);
  assess(inventory, target);
  const bool has_refusals = print_assessment(inventory) > 0;
  if (options.check_only || (has_refusals && !options.skip_refused)) {
    fmt::print("{}\n", has_refusals ? "Nothing was changed. Mend what is refused, or leave it out with --skip-refused."
                                    : "Nothing would be refused, and nothing was changed.");
    return !has_refusals;
  }
  std::fflush(stdout);
  try {
    const bool is_complete = Migration(options, source, target, inventory).run();
    if (is_complete && !options.first_pass) fmt::print("Done: the counts agree.\n");
    return is_complete && !has_refusals;
  } catch (const Error& error) {
    throw io_error("the migration stopped, and goes on from here if you run it again: {}", error.reason);
  }
}

}  // namespace troupe
