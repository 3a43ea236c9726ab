#include "index/mapping/mapping_tree.hpp"

#include <algorithm>

#include "base/hash_tables.hpp"
#include "base/json_fields.hpp"
#include "base/json_strings.hpp"
#include "base/pacing.hpp"
#include "index/mapping/fields/field_types.hpp"
#include "index/mapping/mapping_errors.hpp"
#include "index/mapping/timestamp_option.hpp"

namespace troupe {
namespace {

/// `_source`, `_routing` or `_field_names`, without what is at its default.
Json metadata_options(const std::string& key, const Json& value) {
  JsonFields fields(value, key);
  Json options = Json::object();
  if (key == "_routing") {
    if (fields.take_bool("required") == true) options["required"] = true;
  } else if (fields.take_bool("enabled") == false) {
    options["enabled"] = false;
  }
  for (const std::string_view list : {"includes", "excludes"}) {
    const Json* patterns = key == "_source" ? fields.take(list) : nullptr;
    if (patterns == nullptr) continue;
    for (std::string& pattern : paced(patterns->as_strings())) options[list].push_back(std::move(pattern));
  }
  if (const JsonMember* unknown = fields.leftover()) {
    throw mapper_error("unknown parameter [{}] on mapper [{}] of type [{}]", unknown->key, key, key);
  }
  return options;
}

void check_metadata_unchanged(const std::string& key, const Json* before, const Json& after) {
  const Json defaults =
      Json::object({{"enabled", true}, {"required", false}, {"includes", Json::array()}, {"excludes", Json::array()}});
  for (const JsonMember& option : defaults.members()) {
    const Json* from = before == nullptr ? nullptr : before->find(option.key);
    const Json* to = after.find(option.key);
    const std::string old_text = java_preview(from == nullptr ? option.value : *from);
    const std::string new_text = java_preview(to == nullptr ? option.value : *to);
    if (old_text == new_text) continue;
    throw illegal_argument(
        "Mapper for [{}] conflicts with existing mapper:\n\tCannot update parameter [{}] from [{}] to [{}]", key,
        option.key, old_text, new_text);
  }
}

std::vector<std::string> strings_at(const Json& object, std::string_view key) {
  const Json* list = object.find(key);
  return list == nullptr ? std::vector<std::string>() : list->as_strings();
}

void dismantle(MappingNode& node, std::size_t& count) {
  constexpr std::size_t batch = 128;
  for (; !node.children.empty(); node.children.pop_back()) {
    dismantle(node.children.back(), count);
    if (++count % batch == 0) Fiber::pause_if_due();
  }
}

}  // namespace

MappingTree::~MappingTree() {
  std::size_t count = 0;
  dismantle(root, count);
}

MappingTree::MappingTree(std::shared_ptr<const MappingContext> shared, const MappingTree* base, const Json& update)
    : context(std::move(shared)) {
  if (base != nullptr) {
    root = base->root;
    root_options = base->root_options;
  }
  if (!update.is_null()) {
    if (!update.is_object()) throw mapper_error("A mapping must be an object, but was [{}]", update.token_name());
    // An index that was created without a mapping may still get any.
    const bool is_new =
        root.children.empty() && root_options.members().empty() && root.enabled && !root.dynamic && !root.flat;
    root.merge_flatness(update, is_new);
    for (const auto& [key, value] : update.members()) {
      if (!root.merge_object_parameter(key, value, is_new, *context)) merge_root_option(key, value, is_new);
    }
  }

  dynamic_rules = DynamicRules(root_options);
  routing_required = root_options.find("_routing") != nullptr;
  nested_objects_limit = context->settings.integer("index.mapping.nested_objects.limit", 10000);

  for (const FieldMapperPtr& field : metadata_fields()) add_entry(field->name(), {.field = field.get()});
  for (const MappingNode& child : root.children) {
    if (is_reserved_field_name(child.name)) throw mapper_error("Field [{}] is defined more than once", child.name);
    add_entries(child, {});
  }
  // The subfields of `index_prefixes` and `index_phrases` are not counted, as they were not when older indices were
  // made.
  const auto uncounted = std::ranges::count_if(entries, [](const auto& named) {
    const MappingNode* const node = named.second.node;
    return node == nullptr || (node->mapper && node->mapper->type_name() == "text" && named.first != node->path);
  });
  if (std::ssize(entries) - uncounted > context->total_fields_limit) {
    throw too_many_fields(context->total_fields_limit);
  }
  if (const std::int64_t limit = context->settings.integer("index.mapping.nested_fields.limit", 50);
      std::ssize(nested_paths) > limit) {
    throw MappingLimitError(illegal_argument("Limit of nested fields [{}] has been exceeded", limit));
  }
  sort_paced(field_names);
  std::ranges::sort(nested_paths);
  for (auto& [path, entry] : paced(entries)) {
    if (entry.node != nullptr && entry.node->kind == MappingNode::Kind::alias) resolve_alias(entry);
  }
  for (const MappingNode* field : paced(copying_fields)) {
    for (const std::string& target : field->copy_to) {
      checkpoint();
      check_copy(*field, target);
      std::vector<std::string_view>& sources = copied_from[target];
      if (sources.empty() || sources.back() != field->path) sources.emplace_back(field->path);
    }
  }
  if (const Json* options = root_options.find(timestamp_option)) {
    timestamp_name = timestamp_name_of(*options);
    const Entry* entry = find(timestamp_name);
    if (entry != nullptr && entry->field != nullptr && entry->field->family() == FieldFamily::date)
      timestamp = entry->field;
  }
  if (const Json* options = root_options.find("_source")) {
    source = {{options->find("enabled") == nullptr, strings_at(*options, "includes"), strings_at(*options, "excludes")},
              spared_paths()};
  }
}

SparedPaths MappingTree::spared_paths() const {
  SparedPaths spared;
  for (const std::string& path : nested_paths) spared.add_objects(path);
  HashSet<std::string_view> stored;
  for (const auto& [path, entry] : paced(entries)) {
    if (entry.field == nullptr || !entry.field->traits().stored || entry.source_path.empty()) continue;
    if (stored.insert(entry.source_path).second) spared.add_value(entry.source_path);
  }
  for (const MappingNode* field : paced(copying_fields)) {
    const auto is_stored = [&](std::string_view target) { return stored.contains(target); };
    if (std::ranges::any_of(field->copy_to, is_stored)) spared.add_value(field->path);
  }
  return spared;
}

void MappingTree::merge_root_option(const std::string& key, const Json& value, bool is_new) {
  if (key == "_source" || key == "_routing" || key == "_field_names") {
    const Json options = metadata_options(key, value);
    if (!is_new) check_metadata_unchanged(key, root_options.find(key), options);
    if (!options.members().empty()) root_options[key] = options;
  } else if (key == timestamp_option) {
    const Json options = timestamp_options(value);
    const Json* before = root_options.find(key);
    if (!is_new && options != (before != nullptr ? *before : Json()))
      throw illegal_argument("Mapper for [{}] conflicts with existing mapper:\n\tCannot update its parameters", key);
    if (!options.is_null()) root_options[key] = options;
  } else if (key == "date_detection" || key == "numeric_detection") {
    root_options[key] = value.as_bool();
  } else if (key == "dynamic_date_formats" || key == "date_formats") {
    const std::vector<std::string> formats = value == "none" ? std::vector<std::string>() : value.as_strings();
    root_options["dynamic_date_formats"] = json_strings(formats);
  } else if (key == "dynamic_templates" || (key == "_meta" && value.is_object())) {
    root_options[key] = value;
  } else {
    throw mapper_error("Root mapping definition has unsupported parameters:  [{} : {}]", key, java_preview(value));
  }
}

void MappingTree::add_entry(std::string_view path, Entry entry) {
  if (!entries.emplace(path, entry).second) throw mapper_error("Field [{}] is defined more than once", path);
  if (entry.node == nullptr || !entry.node->is_object()) field_names.push_back(path);
}

void MappingTree::add_entries(const MappingNode& node, std::string_view source_path) {
  checkpoint();
  repeated_name_bytes += node.path.size() - node.name.size();
  if (source_path.empty() && node.mapper) source_path = node.path;
  add_entry(node.path, {&node, node.mapper.get(), source_path});
  if (node.kind == MappingNode::Kind::nested) nested_paths.push_back(node.path);
  if (!node.copy_to.empty()) copying_fields.push_back(&node);
  if (node.mapper) {
    if (const SourceValue value = node.mapper->constant_value(); !value.is_null())
      constants.emplace_back(node.path, value.text);
    for (const FieldMapperPtr& subfield : node.mapper->subfields())
      add_entry(subfield->name(), {&node, subfield.get(), source_path});
  }
  for (const MappingNode& child : node.children) add_entries(child, source_path);
}

void MappingTree::resolve_alias(Entry& alias) const {
  const MappingNode& node = *alias.node;
  const auto invalid = [&](std::string_view why) {
    return mapper_error("Invalid [path] value [{}] for field alias [{}]: an alias {}.", node.alias_target, node.path,
                        why);
  };
  const Entry* target = find(node.alias_target);
  if (target == &alias) throw invalid("cannot refer to itself");
  if (target != nullptr && target->node != nullptr && target->node->kind == MappingNode::Kind::alias) {
    throw invalid("cannot refer to another alias");
  }
  if (target == nullptr || target->field == nullptr) throw invalid("must refer to an existing field in the mappings");
  if (target->field->traits().nested_parent != node.nested_parent)
    throw invalid("must have the same nested scope as its target");
  alias.field = target->field;
  alias.source_path = target->source_path;
}

void MappingTree::check_copy(const MappingNode& from, const std::string& to) const {
  if (const Entry* target = find(to)) {
    if (target->field == nullptr)
      throw illegal_argument("Cannot copy to field [{}] since it is mapped as an object", to);
    if (target->source_path != to && target->node != nullptr && target->node->mapper) {
      throw illegal_argument("[copy_to] may not be used to copy to a multi-field: [{}]", to);
    }
  }
  for (const std::string& nested : nested_paths) {
    if (!to.starts_with(nested + '.') || from.path.starts_with(nested + '.')) continue;
    throw illegal_argument(
        "Illegal combination of [copy_to] and [nested] mappings: [copy_to] may only copy data to the current nested "
        "document or any of its parents, however one [copy_to] directive is trying to copy data from nested object "
        "[{}] to [{}]",
        from.nested_parent.empty() ? "null" : from.nested_parent, nested);
  }
}

}  // namespace troupe
