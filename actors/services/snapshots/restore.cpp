#include "actors/services/snapshots/restore.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "actors/cluster/state/data_streams.hpp"
#include "actors/cluster/state/shard_limit.hpp"
#include "actors/runtime/job.hpp"
#include "actors/services/indices/word_list_folder.hpp"
#include "actors/services/snapshots/global_state.hpp"
#include "base/glob.hpp"
#include "index/metadata/index_definition.hpp"
#include "index/metadata/index_settings.hpp"
#include "index/metadata/inert_options.hpp"
#include "index/metadata/names.hpp"
#include "index/patterns/regex_matcher.hpp"

namespace troupe {
namespace {

std::vector<std::string> take_name_list(JsonFields& options, std::string_view key) {
  const Json* given = options.take(key);
  if (given == nullptr) return {};
  return given->is_string() ? split_list(given->string()) : given->as_strings();
}

/// `KEY_pattern` and `KEY_replacement`, in which `$1` stands for a group.
class Renaming {
 public:
  Renaming(JsonFields& options, const std::string& key) {
    const auto pattern = options.take_string(key + "_pattern");
    const auto replacement = options.take_string(key + "_replacement");
    if (pattern.has_value() != replacement.has_value())
      throw illegal_argument("[{0}_pattern] and [{0}_replacement] go together", key);
    if (!pattern) return;
    pattern_.emplace(*pattern);
    replacement_ = *replacement;
  }

  std::string operator()(const std::string& name) const {
    if (!pattern_) return name;
    std::string renamed;
    std::size_t copied = 0;
    for (RegexMatcher matches(*pattern_, name); matches.next(); copied = matches.end()) {
      renamed.append(name, copied, matches.start() - copied).append(matches.expand(replacement_));
    }
    return renamed.append(name, copied);
  }

 private:
  std::optional<JavaRegex> pattern_;
  std::string replacement_;
};

/// Later patterns win; one that starts with `-` excludes. `stream`, unless it is empty, is another name of the index.
bool is_chosen_index(const std::vector<std::string>& patterns, const std::string& name,
                     const std::string& stream = {}) {
  bool chosen = patterns.empty() || patterns.front().starts_with('-');
  for (const std::string& given : patterns) {
    const bool excludes = given.starts_with('-');
    const std::string_view pattern = std::string_view(given).substr(excludes ? 1 : 0);
    if (given == "_all" || glob_match(pattern, name) || (!stream.empty() && glob_match(pattern, stream)))
      chosen = !excludes;
  }
  return chosen;
}

/// A stream is renamed as a whole. Without it, a backing index becomes a plain one.
void name_restored(IndexMetadata& index, const std::vector<std::string>& patterns, const Renaming& rename) {
  if (!index.data_stream.empty() && is_chosen_index(patterns, index.data_stream)) {
    const std::uint64_t generation = *generation_of(index.data_stream, index.name);
    index.data_stream = rename(index.data_stream);
    check_data_stream_name(index.data_stream);
    index.name = backing_index_name(index.data_stream, generation);
  } else {
    index.data_stream.clear();
    index.name = rename(index.name);
  }
  check_index_name(index.name);
}

/// `index_settings`, with null for each of `ignore_index_settings`.
Settings take_setting_changes(JsonFields& options) {
  const Json* given = options.take("index_settings");
  Settings changes = given != nullptr ? parse_index_settings(*given) : Settings();
  for (const std::string& name : take_name_list(options, "ignore_index_settings"))
    changes.values.emplace(name, nullptr);
  for (const auto& [name, value] : changes.values) {
    const Setting* setting = index_settings().find(name);
    if (setting != nullptr && setting->change >= Setting::Change::at_creation)
      throw illegal_argument("cannot modify setting [{}] on restore", name);
  }
  return changes;
}

/// Removes a folder when it goes out of scope, as it does on a cancel.
class StagedFolder {
 public:
  StagedFolder(FileSystem& files, std::string path)
      : runtime_(this_job::runtime()), files_(files), path_(std::move(path)) {}
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder() {
    runtime_.run_on(Runtime::Pool::disk, [&files = files_, path = path_] {
      try {
        files.remove(path);
      } catch (const Error& error) {
        spdlog::warn("the files of a restore stay until the next start: {}", error.reason);
      }
    });
  }

  std::string path_of(const IndexMetadata& index) const { return path_ + "/" + index.uuid; }

 private:
  Runtime& runtime_;
  FileSystem& files_;
  std::string path_;
};

}  // namespace

std::string restore_staging_folder(const LocalNode& node) { return node.data_path + "/restoring"; }

Restore::Restore(Cluster& cluster, const Member& self, const DataFolder& data, const ShardOrders& shards,
                 NamedRepository repository, const std::string& backup, const Json& body)
    : cluster_(cluster),
      self_(self),
      data_(data),
      shards_(shards),
      repository_(std::move(repository)),
      lock_(repository_.lock_for_reading()) {
  if (const auto problem = backup_name_problem(backup); !problem.empty())
    throw illegal_argument("a snapshot's name {}", problem);
  std::vector<BackupRecord> found = repository_.find(backup, false);
  if (found.empty()) throw resource_not_found("[{}:{}] has just been deleted", repository_.name(), backup);
  record_ = std::move(found.front());
  if (record_.state != BackupRecord::State::success) throw refusal("the snapshot has not succeeded");
  JsonFields options(body, "restore");
  with_global_state_ = options.take_bool("include_global_state").value_or(false);
  if (with_global_state_ && record_.global_state.is_null()) throw refusal("the snapshot has no global state");
  take_inert(options, "partial");
  plan(options);
  options.finish();

  const ClusterStatePtr before = cluster.state();
  ClusterState trial = *before;
  apply(trial);
  trial.derive(cluster.self().settings);
  check_shard_limit(*before, trial);
}

void Restore::plan(JsonFields& options) {
  const std::vector<std::string> patterns = take_name_list(options, "indices");
  const bool ignore_unavailable = options.take_bool("ignore_unavailable").value_or(false);
  for (const std::string& name : patterns) {
    const bool plain = name != "_all" && !is_glob(name) && !name.starts_with('-');
    if (plain && !ignore_unavailable && std::ranges::count(record_.indices, name, &BackupIndex::name) == 0 &&
        std::ranges::count(record_.indices, name, &BackupIndex::data_stream) == 0)
      throw index_not_found(name);
  }
  const Renaming rename(options, "rename");
  const Renaming rename_alias(options, "rename_alias");
  const bool with_aliases = options.take_bool("include_aliases").value_or(true);
  const Settings changes = WordListFolder(cluster_.self()).with_texts(take_setting_changes(options));
  for (const BackupIndex& source : record_.indices) {
    if (!is_chosen_index(patterns, source.name, source.data_stream())) continue;
    IndexMetadata index = IndexMetadata::from_stored(source.metadata);
    name_restored(index, patterns, rename);
    index.uuid = random_uuid();
    index.closed = false;
    apply_index_settings(index, changes);
    index.settings.values["index.uuid"] = index.uuid;
    for (const auto& [name, alias] : std::exchange(index.aliases, {})) {
      if (!with_aliases) break;
      check_alias_name(rename_alias(name));
      index.aliases[rename_alias(name)] = alias;
    }
    planned_.push_back({&source, std::make_shared<const IndexMetadata>(std::move(index))});
  }
}

void Restore::apply(ClusterState& state) const {
  for (const auto& [source, planned] : planned_) {
    auto index = std::make_shared<IndexMetadata>(*planned);
    if (state.aliases.contains(index->name)) throw invalid_index_name(index->name, "already exists as alias");
    if (state.data_streams.contains(index->data_stream)) {
      throw refusal(fmt::format(
          "cannot restore data stream [{}] because one with the same name already exists in the cluster. Either delete "
          "it, or restore it under a different name by providing a rename pattern and replacement name",
          index->data_stream));
    }
    IndexEntry& entry = state.indices[index->name];
    if (entry.metadata && !entry.metadata->closed) {
      throw refusal(fmt::format(
          "cannot restore index [{}] because an open index with same name already exists in the cluster. Either close "
          "or delete the existing index or restore the index under a different name by providing a rename pattern and "
          "replacement name",
          index->name));
    }
    if (entry.metadata) {
      entry.metadata->check_access(Access::delete_index);
      if (index->data_stream.empty()) index->data_stream = entry.metadata->data_stream;
      index->aliases.insert(entry.metadata->aliases.begin(), entry.metadata->aliases.end());
    }
    // Every shard starts on this node, which has the files; replicas and balance follow.
    entry = {.metadata = index, .placement = placement_on(self_, index->shard_count)};
  }
  if (with_global_state_) restore_global_state(record_.global_state, state);
}

std::vector<IndexMetadataPtr> Restore::run() {
  FileSystem& files = data_.files();
  const StagedFolder staged(files, restore_staging_folder(cluster_.self()) + "/" + random_uuid());
  std::vector<IndexMetadataPtr> indices;
  for (const Planned& planned : planned_) {
    const this_job::Cancellable cancellable;
    indices.push_back(planned.index);
    for (std::uint32_t shard = 0; shard < planned.index->shard_count; ++shard) {
      const ShardFolder target(files, fmt::format("{}/{}", staged.path_of(*planned.index), shard));
      this_job::run_blocking(Runtime::Pool::merge, [&] {
        repository_.folder().restore(planned.source->shards.at(shard), target, data_.space());
      });
    }
  }
  lock_ = nullptr;

  const auto move_folders = [&](bool into_place) {
    this_job::run_blocking(Runtime::Pool::disk, [&] {
      for (const IndexMetadataPtr& index : indices) {
        const std::string folder = data_.index_path(index->uuid);
        const std::string from = into_place ? staged.path_of(*index) : folder;
        if (files.exists(from)) files.rename(from, into_place ? folder : staged.path_of(*index));
        files.sync(folder.substr(0, folder.rfind('/')));
      }
    });
  };
  const ClusterStatePtr after = cluster_.update([&](ClusterState& state) {
    // A commit whose reply from etcd was lost may have taken effect.
    if (!indices.empty() && state.same_index(*indices.front()) != nullptr) return;
    // If another node's change came first, this runs again, and may be refused this time.
    move_folders(false);
    const ClusterState before = state;
    apply(state);
    // What `update` would refuse is refused before any folder is in its place, where nothing would remove it.
    state.derive(cluster_.self().settings);
    check_shard_limit(before, state);
    move_folders(true);
  });
  for (const IndexMetadataPtr& index : indices) {
    const IndexEntry* entry = after->same_index(*index);
    if (entry == nullptr || entry->metadata->closed) continue;
    for (const Result<Done>& opened : shards_.await_open({entry, 1})) {
      // A 503 is from a shard that has moved on already, which it could not have done without opening.
      if (!opened.ok() && opened.error->status != 503) opened.throw_if_failed();
    }
  }
  return indices;
}

Error Restore::refusal(std::string_view problem) const {
  return {400, "snapshot_restore_exception",
          fmt::format("[{}:{}/{}] {}", repository_.name(), record_.name, record_.uuid, problem)};
}

}  // namespace troupe
