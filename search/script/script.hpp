#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/paced_map.hpp"

namespace troupe {

class Mapping;
class ParseContext;
namespace painless {
struct Program;
}

/// Where a script runs, which decides the variables that it sees beside `params`.
enum class ScriptUse : std::uint8_t {
  /// `doc`: the `script` query and `terms_set`.
  filter,
  /// `doc` and `_score`, with the functions of `script_score`.
  score,
  /// `doc` and `_score`.
  sort,
  /// `doc`, `_score` and `_value`.
  aggregation,
  /// `doc`, `_score` and `state`: the `map_script` of `scripted_metric`.
  metric_map,
  /// `doc`, `params._source` and `params._fields`.
  field,
  /// Nothing else: `bucket_script`, `bucket_selector`, significance heuristics.
  variables,
  /// `values`.
  moving_function,
  /// `interval`.
  interval,
  /// `ctx`: updates, and ingest pipelines.
  update,
  /// `state`: its `init_script` and `combine_script`.
  metric_state,
  /// `states`: its `reduce_script`.
  metric_reduce,
};

struct ScriptVariable {
  std::string_view name;
  /// As Java names it.
  std::string_view type;
};

/// The variables that a script sees.
std::vector<ScriptVariable> script_variables(ScriptUse use);
/// Whether the language `expression` may stand there.
bool takes_expressions(ScriptUse use);

/// A request's script, compiled, with its parameters. Immutable, cheap to copy; thread-safe.
class Script {
 public:
  /// Gives {"lang": ..., "source": ...} for an id, or throws a 404.
  using StoredScripts = std::function<Json(const std::string& id)>;

  /// Parses the value of a `script` member: a string, or an object with `source` or `id`, `params` and `lang`.
  /// Throws a `script_exception` if it does not compile. Compiled scripts are cached.
  static Script parse(const Json& json, ParseContext& context, ScriptUse use);
  static Script parse(const Json& json, const StoredScripts& stored, ScriptUse use);

  /// This script with one more parameter, such as the `num_terms` of `terms_set`.
  Script with_param(std::string_view name, Json value) const;

  /// Whether its language is `expression`, in which every value is a `double`.
  bool is_expression() const { return expression_ != nullptr; }
  /// The script to run on documents of `mapping`, which is null where there are none. What an expression means depends
  /// on its fields' types; it throws a `script_exception` if a field or a parameter is missing, or no number.
  Script linked(const Mapping* mapping) const;

  bool needs_scores() const;
  /// Whether it reads `_value`. If not, the values given to `DocumentScript::map` need not be set.
  bool reads_value() const;
  /// As OpenSearch shows a script in explanations.
  std::string describe() const;

  const painless::Program& program() const { return *program_; }
  /// An object.
  const Json& params() const { return *params_; }

 private:
  Script() = default;

  std::shared_ptr<const painless::Program> program_;
  std::shared_ptr<const Json> params_;
  /// The source of an expression, which `program_` is the translation of.
  std::shared_ptr<const std::string> expression_;
  ScriptUse use_ = ScriptUse::variables;
  /// Empty for an inline script.
  std::string id_;
};

/// The kind under which `ClusterState::custom` keeps stored scripts.
inline constexpr const char* stored_scripts_kind = "scripts";
/// The script called `id` in `ClusterState::custom`; throws a 404 if there is none.
Json find_stored_script(const std::map<std::string, PacedMap<Json>>& custom, const std::string& id);

}  // namespace troupe
