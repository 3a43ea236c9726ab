#include "search/script/script.hpp"

#include <list>
#include <unordered_map>

#include "base/json_fields.hpp"
#include "base/mutex.hpp"
#include "search/query/parse_context.hpp"
#include "search/script/expression/translation.hpp"
#include "search/script/painless/json_values.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/syntax.hpp"

namespace troupe {
namespace {

using ProgramPtr = std::shared_ptr<const painless::Program>;

/// The programs that were used last, up to a total size. Thread-safe.
class ProgramCache {
 public:
  ProgramPtr get(const std::string& source, ScriptUse use) {
    const std::string key = static_cast<char>(use) + source;
    if (ProgramPtr program = find(key)) return program;
    // Compiling reaches checkpoints, so it holds no lock.
    ProgramPtr program = painless::compile(source, use);
    const Lock lock(mutex_);
    if (places_.contains(key)) return program;
    places_[key] = recent_.emplace(recent_.begin(), key, program);
    for (bytes_ += size_of(*program); bytes_ > capacity; recent_.pop_back()) {
      bytes_ -= size_of(*recent_.back().second);
      places_.erase(recent_.back().first);
    }
    return program;
  }

 private:
  static constexpr std::size_t capacity = 16 << 20;

  static std::size_t size_of(const painless::Program& program) {
    constexpr std::size_t overhead = 2048;
    constexpr std::size_t pattern_bytes = 256 << 10;
    return overhead + 4 * program.source.size() + program.nodes.size() * sizeof(painless::Node) +
           program.patterns.size() * pattern_bytes;
  }

  ProgramPtr find(const std::string& key) {
    const Lock lock(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found->second);
    return found->second->second;
  }

  Mutex mutex_;
  std::list<std::pair<std::string, ProgramPtr>> recent_ ABSL_GUARDED_BY(mutex_);
  std::unordered_map<std::string, decltype(recent_)::iterator> places_ ABSL_GUARDED_BY(mutex_);
  std::size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

ProgramPtr cached_program(const std::string& source, ScriptUse use) {
  static ProgramCache cache;
  return cache.get(source, use);
}

ProgramPtr expression_program(const std::string& source, ScriptUse use, const expression::Link* link) {
  const std::string translation = expression::translate(source, use, link);
  try {
    return cached_program(translation, use);
  } catch (const Error& error) {
    throw expression::failure("compile", source, 0, error.cause.empty() ? error : error.cause.front());
  }
}

}  // namespace

std::vector<ScriptVariable> script_variables(ScriptUse use) {
  const bool scored = use == ScriptUse::score || use == ScriptUse::sort || use == ScriptUse::aggregation ||
                      use == ScriptUse::metric_map;
  std::vector<ScriptVariable> variables = {{"params", "java.util.Map"}};
  if (scored || use == ScriptUse::filter || use == ScriptUse::field) variables.push_back({"doc", "java.util.Map"});
  if (scored) variables.push_back({"_score", "double"});
  if (use == ScriptUse::score)
    variables.push_back({"explanation", "org.opensearch.script.ScoreScript$ExplanationHolder"});
  if (use == ScriptUse::aggregation) variables.push_back({"_value", "java.lang.Object"});
  if (use == ScriptUse::update) variables.push_back({"ctx", "java.util.Map"});
  if (use == ScriptUse::moving_function) variables.push_back({"values", "double[]"});
  if (use == ScriptUse::interval) variables.push_back({"interval", class_name(painless::Type::interval)});
  if (use == ScriptUse::metric_map || use == ScriptUse::metric_state) variables.push_back({"state", "java.util.Map"});
  if (use == ScriptUse::metric_reduce) variables.push_back({"states", "java.util.List"});
  return variables;
}

bool takes_expressions(ScriptUse use) { return use <= ScriptUse::variables && use != ScriptUse::metric_map; }

Script Script::parse(const Json& json, ParseContext& context, ScriptUse use) {
  return parse(
      json, [&](const std::string& id) { return context.stored_script(id); }, use);
}

Script Script::parse(const Json& json, const StoredScripts& stored, ScriptUse use) {
  if (json.is_string()) return parse(Json::object({{"source", json}}), stored, use);
  JsonFields fields(json, "script");
  auto source = fields.take_string("source");
  if (!source) source = fields.take_string("inline");
  const auto id = fields.take_string("id");
  auto lang = fields.take_string("lang");
  const Json* params = fields.take("params");
  const Json* options = fields.take("options");
  fields.finish();
  if (!source && !id)
    throw illegal_argument("must specify either [source] for an inline script or [id] for a stored script");
  if (source && id) throw illegal_argument("must only use one of [source, id] when specifying a script");
  if (id && lang) throw illegal_argument("illegally specified <lang> for a stored script");
  if (lang && *lang != "painless" && *lang != "expression")
    throw illegal_argument("script_lang not supported [{}]", *lang);
  if (options != nullptr && !options->members().empty())
    throw illegal_argument("illegal compiler options [{}] specified", options->dump());
  if (params != nullptr && !params->is_object()) {
    throw content_error("[script] params doesn't support values of type: {}", params->token_name());
  }
  Script script;
  script.id_ = id.value_or("");
  if (id) {
    Json found = stored(*id);
    lang = found["lang"].string();
    if (lang == "mustache")
      throw illegal_argument("stored script [{}] is a [{}] template, and cannot run here", *id, *lang);
    source = found["source"].string();
  }
  script.use_ = use;
  if (lang == "expression") {
    if (!takes_expressions(use)) throw illegal_argument("a script of the language [expression] cannot run here");
    script.expression_ = std::make_shared<const std::string>(*source);
  }
  script.program_ = script.expression_ ? expression_program(*source, use, nullptr) : cached_program(*source, use);
  script.params_ = std::make_shared<const Json>(params == nullptr ? Json::object() : *params);
  return script;
}

Script Script::with_param(std::string_view name, Json value) const {
  Json params = *params_;
  params[name] = std::move(value);
  Script script = *this;
  script.params_ = std::make_shared<const Json>(std::move(params));
  return script;
}

Script Script::linked(const Mapping* mapping) const {
  Script script = *this;
  const expression::Link link{mapping, *params_};
  if (expression_) script.program_ = expression_program(*expression_, use_, &link);
  return script;
}

bool Script::needs_scores() const { return program_->reads(painless::Input::score); }
bool Script::reads_value() const { return program_->reads(painless::Input::value); }

std::string Script::describe() const {
  painless::Heap heap;
  painless::Meter meter;
  const std::string params = to_text(painless::from_json(*params_, {heap, meter}), meter);
  if (!id_.empty())
    return fmt::format("Script{{type=stored, lang='null', idOrCode='{}', options=null, params={}}}", id_, params);
  return fmt::format("Script{{type=inline, lang='{}', idOrCode='{}', options={{}}, params={}}}",
                     expression_ ? "expression" : "painless", expression_ ? *expression_ : program_->source, params);
}

Json find_stored_script(const std::map<std::string, PacedMap<Json>>& custom, const std::string& id) {
  const auto scripts = custom.find(stored_scripts_kind);
  if (scripts == custom.end() || !scripts->second.contains(id)) {
    throw resource_not_found("unable to find script [{}] in cluster state", id);
  }
  return scripts->second.at(id);
}

}  // namespace troupe
