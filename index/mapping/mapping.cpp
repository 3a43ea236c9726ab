#include "index/mapping/mapping.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "index/mapping/fields/field_types.hpp"
#include "index/mapping/mapping_errors.hpp"
#include "index/mapping/mapping_tree.hpp"

namespace troupe {

MappingPtr Mapping::parse(const Json& definition, const Settings& index_settings) {
  auto context = std::make_shared<const MappingContext>(index_settings);
  try {
    return std::make_shared<Mapping>(std::make_unique<MappingTree>(std::move(context), nullptr, definition));
  } catch (const MappingLimitError&) {
    throw;
  } catch (const Error& cause) {
    throw unparsable_mapping(cause);
  }
}

Mapping::Mapping(std::unique_ptr<const MappingTree> tree) : tree_(std::move(tree)) {}
Mapping::~Mapping() = default;

MappingPtr Mapping::merge(const Json& update) const {
  auto merged = std::make_shared<Mapping>(std::make_unique<MappingTree>(tree_->context, tree_.get(), update));
  merged->check_new_fields(this);
  return merged;
}

void Mapping::check_new_fields(const Mapping* before) const {
  // Each field keeps its full name, so a long name above many fields would take far more memory than its text.
  const std::size_t most = 1024 * std::max<std::size_t>(tree_->context->total_fields_limit, 1000);
  if (tree_->repeated_name_bytes > std::max(most, before == nullptr ? 0 : before->tree_->repeated_name_bytes)) {
    throw illegal_argument(
        "The names of objects take [{}] bytes in the full names of the fields below them, which is more than [{}]. "
        "Shorten them, or raise [index.mapping.total_fields.limit]",
        tree_->repeated_name_bytes, most);
  }
  for (const auto& [name, entry] : paced(tree_->entries)) {
    if (entry.field == nullptr || entry.field->traits().objection.empty()) continue;
    if (before == nullptr || before->field(entry.field->name()) == nullptr)
      throw mapper_error("{}", entry.field->traits().objection);
  }
}

Json Mapping::to_json() const {
  Json json = tree_->root.to_json();
  Json::Object& members = json.members();
  Json copy = tree_->root_options;
  Json::Object& options = copy.members();
  members.insert(members.end() - (tree_->root.children.empty() ? 0 : 1), std::move_iterator(options.begin()),
                 std::move_iterator(options.end()));
  return json;
}

const FieldType* Mapping::field(std::string_view name) const {
  const MappingTree::Entry* entry = tree_->find(name);
  return entry == nullptr ? nullptr : entry->field;
}

FieldTypePtr Mapping::keyed_field(std::string_view name) const {
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    const MappingTree::Entry* entry = tree_->find(name.substr(0, dot));
    if (entry == nullptr) break;
    if (entry->field != nullptr && entry->field->family() == FieldFamily::flat_object) {
      return make_keyed_field(*entry->field, name.substr(dot + 1));
    }
  }
  return nullptr;
}

std::vector<std::string> Mapping::field_names(std::string_view pattern) const {
  const std::string_view prefix = pattern.substr(0, pattern.find('*'));
  std::vector<std::string> names;
  checkpoint();
  Pacer pacer;
  for (auto name = std::ranges::lower_bound(tree_->field_names, prefix);
       name != tree_->field_names.end() && name->starts_with(prefix); ++name) {
    if (prefix.size() == pattern.size() && *name != pattern) break;
    pacer.tick(1 + (name->size() + pattern.size()) / 64);
    if (!glob_match(pattern, *name) || (prefix.empty() && tree_->find(*name)->node == nullptr)) continue;
    names.emplace_back(*name);
  }
  return names;
}

Json Mapping::field_definition(std::string_view name, bool include_defaults) const {
  const MappingTree::Entry* entry = tree_->find(name);
  if (entry == nullptr || entry->field == nullptr || entry->node == nullptr) return {};
  return entry->node->path == name ? entry->node->to_json(include_defaults) : entry->field->definition(false);
}

std::vector<std::string> Mapping::source_paths(std::string_view name) const {
  const MappingTree::Entry* entry = tree_->find(name);
  if (entry == nullptr || entry->source_path.empty()) return {};
  std::vector<std::string> paths{std::string(entry->source_path)};
  if (const auto copied = tree_->copied_from.find(entry->source_path); copied != tree_->copied_from.end())
    paths.insert(paths.end(), copied->second.begin(), copied->second.end());
  return paths;
}

bool Mapping::is_object(std::string_view path) const {
  const MappingTree::Entry* entry = tree_->find(path);
  return entry != nullptr && entry->field == nullptr;
}

bool Mapping::is_nested(std::string_view path) const {
  return std::ranges::binary_search(tree_->nested_paths, path, std::less<>());
}

std::string_view Mapping::nested_parent(std::string_view path) const {
  std::string_view nearest;
  for (const std::string& nested : tree_->nested_paths) {
    if (path.size() > nested.size() && path.starts_with(nested) && path[nested.size()] == '.') nearest = nested;
  }
  return nearest;
}

std::vector<const FieldType*> Mapping::fields_below(std::string_view path) const {
  const std::string prefix = std::string(path) + '.';
  std::vector<const FieldType*> fields;
  for (auto name = std::ranges::lower_bound(tree_->field_names, std::string_view(prefix));
       name != tree_->field_names.end() && name->starts_with(prefix); ++name) {
    if (const FieldType* below = field(*name); below->name() == *name) fields.push_back(below);
  }
  return fields;
}

const Analyzer* Mapping::analyzer(std::string_view name) const { return analysis().analyzer(name).get(); }
const AnalysisRegistry& Mapping::analysis() const { return tree_->context->analysis; }
bool Mapping::routing_required() const { return tree_->routing_required; }

const std::string& Mapping::timestamp_field() const { return tree_->timestamp_name; }
const std::vector<std::pair<std::string_view, std::string_view>>& Mapping::constants() const {
  return tree_->constants;
}
const SourceRules& Mapping::source() const { return tree_->source; }

}  // namespace troupe
