#include "actors/services/indices/templates.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/glob_set.hpp"
#include "base/json_fields.hpp"
#include "base/json_strings.hpp"
#include "index/mapping/timestamp_option.hpp"

namespace troupe {
namespace {

/// The name of the index that is built to check a template.
constexpr const char* trial_index = "template";

/// The template's own definition, with `index` for each `{index}` in the names of its aliases.
IndexDefinition definition_for(const Template& source, std::string_view index) {
  IndexDefinition definition = source.definition;
  for (auto& [name, alias] : paced(std::exchange(definition.aliases, {}), 8)) {
    definition.aliases[absl::StrReplaceAll(name, {{"{index}", std::string(index)}})] = std::move(alias);
  }
  return definition;
}

Error invalid_template(std::string_view name, std::string_view problem) {
  return {400, "invalid_index_template_exception",
          fmt::format("index_template [{}] invalid, cause [{}]", name, problem)};
}

void check_template_names(const std::string& name, const Template& added) {
  if (name.find_first_of(" ,#*") != std::string::npos || name.starts_with('_') || name != absl::AsciiStrToLower(name)) {
    throw invalid_template(name, "name must be lower cased, not start with '_', and hold no space, ',', '#' or '*'");
  }
  for (const std::string& pattern : paced(added.patterns, 4)) {
    bool invalid = pattern.starts_with('_');
    for_each_piece(std::string_view(pattern), [&](std::string_view piece) {
      invalid = invalid || piece.find_first_of(" ,#:\\/?\"<>|") != std::string_view::npos;
    });
    if (invalid) {
      throw invalid_template(name, fmt::format("index_pattern [{}] can match no valid index name", pattern));
    }
  }
}

void check_priority(const ClusterState& state, const std::string& name, const Template& added) {
  const GlobSet patterns(added.patterns);
  for (const auto& [other_name, other] : template_outlines(state, Template::Kind::composable)) {
    if (other_name == name || other.rank.value_or(0) != added.rank.value_or(0) ||
        !patterns.overlaps(GlobSet(other.patterns)))
      continue;
    throw illegal_argument(
        "index template [{}] has index patterns [{}] matching patterns from existing templates [{}] with patterns ({} "
        "=> [{}]) that have the same priority [{}], multiple index templates may not match during index creation, "
        "please use a different priority",
        name, absl::StrJoin(added.patterns, ", "), other_name, other_name, absl::StrJoin(other.patterns, ", "),
        added.rank.value_or(0));
  }
}

void check_composition(const WordListFolder& word_lists, const ClusterState& state, const std::string& name,
                       const Template& composable) {
  for (const std::string& component : paced(composable.composed_of)) {
    if (state.definitions(template_key(Template::Kind::component)).contains(component)) continue;
    throw invalid_template(
        name, fmt::format("index template [{}] specifies component templates [{}] that do not exist", name, component));
  }
  const IndexDefinition composed = compose_template(state, composable, trial_index);
  if (std::ranges::count(composable.patterns, "*") > 0 && composed.settings.find("index.hidden") != nullptr) {
    throw invalid_template(name, "global composable templates may not specify the setting index.hidden");
  }
  try {
    if (composable.timestamp_field) {
      check_backing_mapping(
          *try_definition(word_lists, backing_definition(state, composable, trial_index), trial_index).mapping);
    } else {
      try_definition(word_lists, composed, trial_index);
    }
  } catch (Error& error) {
    throw illegal_argument("composable template [{}] template after composition is invalid", name)
        .caused_by(std::move(error));
  }
}

/// A template for every index leaves hidden ones alone.
bool applies_to(const Template& candidate, std::string_view index, bool hidden) {
  Pacer pacer;
  return std::ranges::any_of(candidate.patterns, [&](const std::string& pattern) {
    pacer.tick();
    return glob_match(pattern, index) && !(hidden && pattern == "*");
  });
}

/// Those that apply to an index, the lowest `order` first.
std::vector<IndexDefinition> legacy_layers(const ClusterState& state, std::string_view index, bool hidden) {
  std::multimap<std::int64_t, IndexDefinition> by_order;
  for (const auto& [name, legacy] : template_outlines(state, Template::Kind::legacy)) {
    if (!applies_to(legacy, index, hidden)) continue;
    by_order.emplace(legacy.rank.value_or(0), definition_for(stored_template(state, legacy.kind, name), index));
  }
  std::vector<IndexDefinition> layers;
  for (auto& [order, definition] : by_order) layers.push_back(std::move(definition));
  return layers;
}

/// Returns the name of the timestamp.
std::string read_stream_options(const Json& options) {
  JsonFields fields(options, "data_stream");
  fields.take("timestamp_field");
  for (const char* name : {"hidden", "allow_custom_routing"}) {
    if (fields.take_bool(name) == true) throw illegal_argument("a data stream does not support [{}]", name);
  }
  fields.finish();
  return timestamp_name_of(options);
}

Template take_outline(Template::Kind kind, JsonFields& fields) {
  using enum Template::Kind;
  Template parsed{.kind = kind, .version = fields.take_long("version")};
  if (kind == component) return parsed;
  if (const Json* patterns = fields.take("index_patterns")) parsed.patterns = patterns->as_strings();
  if (parsed.patterns.empty()) throw validation_error("index patterns are missing");
  parsed.rank = fields.take_long(kind == legacy ? "order" : "priority");
  if (const Json* names = kind == composable ? fields.take("composed_of") : nullptr)
    parsed.composed_of = names->as_strings();
  if (const Json* options = kind == composable ? fields.take("data_stream") : nullptr)
    parsed.timestamp_field = read_stream_options(*options);
  return parsed;
}

const PacedMap<Template>::value_type* winner_among(const PacedMap<Template>& outlines, std::string_view index,
                                                   bool hidden) {
  const PacedMap<Template>::value_type* winner = nullptr;
  for (const auto& named : outlines) {
    const bool outranks = winner == nullptr || named.second.rank.value_or(0) > winner->second.rank.value_or(0);
    if (outranks && applies_to(named.second, index, hidden)) winner = &named;
  }
  return winner;
}

/// By stream, of those that have one.
std::map<std::string, std::string> templates_of_streams(const ClusterState& state) {
  std::map<std::string, std::string> found;
  if (state.data_streams.empty()) return found;
  const PacedMap<Template> outlines = template_outlines(state, Template::Kind::composable);
  for (const auto& [stream, indices] : state.data_streams) {
    checkpoint();
    const auto* winner = winner_among(outlines, stream, false);
    if (winner != nullptr && winner->second.timestamp_field) found.emplace(stream, winner->first);
  }
  return found;
}

void put_composable(const WordListFolder& word_lists, ClusterState& state, const std::string& name,
                    const Template& added) {
  const auto before = templates_of_streams(state);
  state.custom[template_key(added.kind)][name] = added.to_json(true);
  check_priority(state, name, added);
  check_composition(word_lists, state, name, added);
  const auto after = templates_of_streams(state);
  for (const auto& [stream, held] : before) {
    if (after.contains(stream)) continue;
    throw illegal_argument(
        "composable template [{}] with index patterns [{}] would cause data streams [{}] to no longer match a data "
        "stream template",
        name, absl::StrJoin(added.patterns, ", "), stream);
  }
}

void refuse_removal_in_use(const ClusterState& state, std::string_view pattern) {
  for (const auto& [stream, name] : templates_of_streams(state)) {
    if (!glob_match(pattern, name)) continue;
    throw illegal_argument("unable to remove composable templates [{}] as they are in use by a data streams [{}]", name,
                           stream);
  }
}

}  // namespace

Template Template::from_json(Kind kind, const Json& body, IndexDefinition::Origin origin) {
  JsonFields fields(body, template_key(kind));
  Template parsed = take_outline(kind, fields);
  if (kind == Kind::legacy) {
    parsed.definition = IndexDefinition::take_from(fields, origin);
  } else {
    if (const Json* meta = fields.take("_meta")) parsed.meta = std::move(Json(*meta).members());
    if (const Json* inner = kind == Kind::component ? &fields.require("template") : fields.take("template")) {
      JsonFields parts(*inner, "template");
      parsed.definition = IndexDefinition::take_from(parts, origin);
      parts.finish();
    }
  }
  if (kind == Kind::composable && parsed.rank.value_or(0) < 0)
    throw validation_error("index template priority must be >= 0");
  fields.finish();
  return parsed;
}

Json Template::to_json(bool flat_settings) const {
  Json json = Json::object();
  Json parts = definition.to_json(flat_settings);
  if (kind == Kind::legacy) json["order"] = rank.value_or(0);
  if (kind != Kind::component) json["index_patterns"] = json_strings(patterns);
  if (kind == Kind::legacy) {
    for (const char* part : {"settings", "mappings", "aliases"})
      json[part] = parts.find(part) ? parts[part] : Json::object();
  } else if (kind == Kind::component || !parts.members().empty()) {
    json["template"] = std::move(parts);
  }
  if (kind == Kind::composable) json["composed_of"] = json_strings(composed_of);
  if (kind == Kind::composable && rank) json["priority"] = *rank;
  if (version) json["version"] = *version;
  if (!meta.is_null()) json["_meta"] = meta;
  if (timestamp_field) json["data_stream"]["timestamp_field"]["name"] = *timestamp_field;
  return json;
}

const std::string& template_key(Template::Kind kind) {
  static const std::array<std::string, 3> keys{"template", "index_template", "component_template"};
  return keys[static_cast<std::size_t>(kind)];
}

PacedMap<Template> template_outlines(const ClusterState& state, Template::Kind kind) {
  PacedMap<Template> outlines;
  for (const auto& [name, json] : paced(state.definitions(template_key(kind)), 16)) {
    JsonFields fields(json, template_key(kind));
    outlines.emplace_hint(outlines.end(), name, take_outline(kind, fields));
  }
  return outlines;
}

Template stored_template(const ClusterState& state, Template::Kind kind, const std::string& name) {
  checkpoint();
  return Template::from_json(kind, state.definitions(template_key(kind)).at(name), IndexDefinition::Origin::stored);
}

IndexMetadata try_definition(const WordListFolder& word_lists, IndexDefinition definition, const std::string& index) {
  definition.settings = word_lists.with_texts(std::move(definition.settings));
  return definition.instantiate(index, index);
}

void put_template(const WordListFolder& word_lists, ClusterState& state, const std::string& name,
                  const Template& added) {
  check_template_names(name, added);
  if (added.kind == Template::Kind::composable) return put_composable(word_lists, state, name, added);
  state.custom[template_key(added.kind)][name] = added.to_json(true);
  try_definition(word_lists, definition_for(added, trial_index), trial_index);
  if (added.kind == Template::Kind::legacy) return;
  for (const auto& [user_name, user] : template_outlines(state, Template::Kind::composable)) {
    if (std::ranges::count(user.composed_of, name) > 0)
      check_composition(word_lists, state, user_name, stored_template(state, user.kind, user_name));
  }
}

bool remove_templates(ClusterState& state, Template::Kind kind, std::string_view pattern) {
  if (kind == Template::Kind::composable) refuse_removal_in_use(state, pattern);
  const auto removed = std::erase_if(state.custom[template_key(kind)], [&](const auto& named) {
    checkpoint();
    return glob_match(pattern, named.first);
  });
  if (removed == 0 || kind != Template::Kind::component) return removed != 0;
  for (const auto& [user_name, user] : template_outlines(state, Template::Kind::composable)) {
    for (const std::string& name : paced(user.composed_of)) {
      if (!glob_match(pattern, name)) continue;
      throw illegal_argument(
          "component templates [{}] cannot be removed as they are still in use by index templates [{}]", name,
          user_name);
    }
  }
  return true;
}

IndexDefinition compose_template(const ClusterState& state, const Template& composable, std::string_view index) {
  std::vector<IndexDefinition> layers;
  for (const std::string& name : paced(composable.composed_of))
    layers.push_back(definition_for(stored_template(state, Template::Kind::component, name), index));
  layers.push_back(definition_for(composable, index));
  return IndexDefinition::overlay(std::move(layers), Layering::composable);
}

std::string winning_template(const ClusterState& state, std::string_view index, bool hidden) {
  const PacedMap<Template> outlines = template_outlines(state, Template::Kind::composable);
  const auto* winner = winner_among(outlines, index, hidden);
  return winner != nullptr ? winner->first : "";
}

std::string stream_template(const ClusterState& state, std::string_view name) {
  // No stream can have such a name, so even a template for all leaves it to an index.
  if (name.starts_with('.')) return "";
  const PacedMap<Template> outlines = template_outlines(state, Template::Kind::composable);
  const auto* winner = winner_among(outlines, name, false);
  return winner != nullptr && winner->second.timestamp_field ? winner->first : "";
}

IndexDefinition backing_definition(const ClusterState& state, const Template& composable, std::string_view index) {
  const std::string& timestamp = *composable.timestamp_field;
  IndexDefinition below;
  below.mappings["properties"][timestamp]["type"] = "date";
  IndexDefinition above;
  above.settings.values["index.hidden"] = "true";
  above.mappings[timestamp_option] =
      Json::object({{"enabled", true}, {"timestamp_field", Json::object({{"name", timestamp}})}});
  return IndexDefinition::overlay({below, compose_template(state, composable, index), above}, Layering::composable);
}

void check_backing_mapping(const Mapping& mapping) {
  const std::string& name = mapping.timestamp_field();
  if (name.empty()) throw illegal_argument("the mapping of a backing index must enable [{}]", timestamp_option);
  const FieldType* field = mapping.field(name);
  if (field == nullptr || field->family() != FieldFamily::date)
    throw illegal_argument("the timestamp field [{}] of a data stream must be a [date] or [date_nanos]", name);
  if (mapping.routing_required()) throw illegal_argument("a data stream takes no routing, so it cannot require one");
}

IndexDefinition apply_templates(const ClusterState& state, std::string_view index, const IndexDefinition& requested) {
  const bool hidden = requested.settings.flag("index.hidden", false);
  if (const std::string winner = winning_template(state, index, hidden); !winner.empty()) {
    const Template composable = stored_template(state, Template::Kind::composable, winner);
    return IndexDefinition::overlay({compose_template(state, composable, index), requested}, Layering::composable);
  }
  const auto with_legacy = [&](bool as_hidden) {
    std::vector<IndexDefinition> layers = legacy_layers(state, index, as_hidden);
    layers.push_back(requested);
    return IndexDefinition::overlay(std::move(layers), Layering::legacy);
  };
  IndexDefinition result = with_legacy(hidden);
  if (hidden || !result.settings.flag("index.hidden", false)) return result;
  // A template has hidden the index, so those for every index do not apply; unless it was one of them.
  IndexDefinition narrower = with_legacy(true);
  return narrower.settings.flag("index.hidden", false) ? narrower : result;
}

}  // namespace troupe
