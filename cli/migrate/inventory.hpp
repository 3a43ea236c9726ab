#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/settings.hpp"
#include "cli/client/server_client.hpp"

namespace troupe {

/// Something that a server stores under a name, other than an index.
struct MigratedDefinition {
  /// The others follow them, so that no template or policy acts on a copy that is being made.
  bool precedes_indices() const { return kind == "cluster_setting" || kind == "script" || kind == "pipeline"; }

  /// As `POST /_definitions/_check` names it.
  std::string kind;
  std::string name;
  /// The request that stores it.
  std::string method;
  std::string path;
  Json body;
  /// Why it is not copied; empty if it is.
  std::string refusal;
  /// Whether the target has it already.
  bool is_there = false;
};

struct MigratedIndex {
  std::string name;
  /// Empty for none.
  std::string data_stream;
  Settings settings;
  Json mappings;
  Json aliases;
  std::uint64_t documents = 0;
  /// Its policy, and the state that it is in; empty for none.
  std::string policy;
  std::string policy_state;
  /// Why it is not copied; empty if it is.
  std::string refusal;
  /// Whether an earlier run has created it in the target.
  bool is_there = false;
};

/// What the source of a migration holds.
struct Inventory {
  /// Asks only with GET. `patterns` choose the indices and data streams.
  static Inventory take(const ServerClient& source, const std::vector<std::string>& patterns);

  /// Each after those that it may refer to.
  std::vector<MigratedDefinition> definitions;
  /// A stream's are all there, or none.
  std::vector<MigratedIndex> indices;
  /// Of all its indices, chosen or not.
  std::set<std::string> index_names;
  /// On what stays behind without being missed.
  std::vector<std::string> notes;
};

/// Of those that a search finds. Throws unless every shard answers.
std::uint64_t count_documents(const ServerClient& server, const std::string& index);

}  // namespace troupe
