// `Mapping::parse_document`: walks a source and the mapping side by side.

#include <algorithm>
#include <map>

#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"
#include "index/mapping/fields/field_types.hpp"
#include "index/mapping/mapping_errors.hpp"
#include "index/mapping/mapping_tree.hpp"

namespace troupe {
namespace {

/// The memory of one parse, kept for the next so that a document costs one allocation: its result.
struct ParseMemory {
  SourceReader reader;
  TokenStream tokens;
  TextPositions positions;
  std::string fields;
};

/// A parse takes the thread's memory and puts it back, perhaps on another thread, for its fiber may move. Not inlined,
/// so that the thread is looked up anew.
[[gnu::noinline]] std::unique_ptr<ParseMemory> exchange_parse_memory(std::unique_ptr<ParseMemory> memory) {
  thread_local std::unique_ptr<ParseMemory> idle;
  idle.swap(memory);
  return memory;
}

/// What a larger document needed is given back.
constexpr std::size_t kept_document_bytes = 256 * 1024;

Error parse_failure(Error cause) { return mapper_error("failed to parse").caused_by(std::move(cause)); }

/// The root document or a nested one.
struct DocumentLevel {
  FieldOutput output;
  const MappingNode& node;
  DocumentLevel* parent = nullptr;
};

/// Stored values are read from the source, but `exists` reads the segment, where nothing else may have put the field.
void mark_present(const FieldType& field, FieldEncoder& out) {
  if (field.traits().indexed || field.traits().doc_values) return;
  if (field.kind() != FieldEncoder::Kind::text) return out.add_keyword(field.name(), "");
  out.begin_text(field.name(), field.traits().detail, false);
  out.end_text(0);
}

bool takes_objects(const FieldMapper& field) {
  using enum FieldFamily;
  const FieldFamily family = field.family();
  return family == geo_point || family == range || family == completion || family == flat_object ||
         field.type_name() == "rank_features";
}

class DocumentParser {
 public:
  DocumentParser(const MappingTree& tree, Document& document, ParseMemory& memory, const SourceValue& source,
                 Mapping::Origin origin)
      : tree_(tree),
        document_(document),
        origin_(origin),
        root_{{memory.fields, memory.positions, memory.tokens, source}, tree.root} {}

  std::optional<Json> run() {
    parse_object(tree_.root, root_.output.source, DynamicMode::add);
    for (const std::string_view field : ignored_) root_.output.encoder.add_keyword(meta_field::ignored, field);
    check_timestamp();
    if (additions_.empty()) return std::nullopt;
    return Json::object({{"properties", std::move(additions_)}});
  }

 private:
  void check_timestamp() const {
    if (tree_.timestamp_name.empty() || timestamps_ == 1 || origin_ == Mapping::Origin::log) return;
    if (added_.contains(tree_.timestamp_name)) return;
    throw parse_failure(illegal_argument("documents must contain a single-valued timestamp field '{}' of date type",
                                         tree_.timestamp_name));
  }

  void parse_object(const MappingNode& node, const SourceValue& object, DynamicMode mode) {
    if (!node.enabled) return;
    for (const SourceValue& member : object) parse_member(node, member.key, member, node.dynamic.value_or(mode));
  }

  void parse_member(const MappingNode& parent, std::string_view key, const SourceValue& value, DynamicMode mode) {
    pacer_.tick(8);
    const MappingNode* const node = parent.find(key);
    if (parent.flat == true && value.kind >= SourceValue::Kind::array && flatten(parent, node, key, value, mode))
      return;
    if (node != nullptr) [[likely]] {
      parse_value(*node, value, mode);
    } else if (key.find('.') != std::string_view::npos) {
      parse_dotted(parent, key, value, mode);
    } else if (&parent == &tree_.root && (key == meta_field::doc_count || is_reserved_field_name(key))) {
      parse_metadata(key, value);
    } else {
      parse_unmapped(parent, key, value, mode);
    }
  }

  /// Below an object with `disable_objects`, "a": {"b": 1} means "a.b": 1, even if "a" is a field too. Returns false if
  /// `container` is a field's own value instead.
  bool flatten(const MappingNode& parent, const MappingNode* node, std::string_view key, const SourceValue& container,
               DynamicMode mode) {
    if (node != nullptr && node->mapper && takes_objects(*node->mapper)) return false;
    if (container.is_array() &&
        std::none_of(&container, &container + container.size, [](const SourceValue& part) { return part.is_object(); }))
      return false;
    for (const SourceValue& part : container) {
      pacer_.tick(1 + key.size() / 64);
      container.is_array() ? parse_member(parent, key, part, mode)
                           : parse_member(parent, fmt::format("{}.{}", key, part.key), part, mode);
    }
    return true;
  }

  void parse_value(const MappingNode& node, const SourceValue& value, DynamicMode mode) {
    if (value.is_array() &&
        !(node.mapper && value.size > 1 && node.mapper->takes_array((*value.begin()).is_number()))) {
      for (const SourceValue& item : paced(value)) parse_value(node, item, mode);
    } else if (node.mapper) {
      parse_field(node, value);
    } else if (node.kind == MappingNode::Kind::alias) {
      throw parse_failure(illegal_argument("Cannot {} to a field alias [{}].", copying_ ? "copy" : "write", node.path));
    } else if (value.is_object()) {
      enter(node, [&] { parse_object(node, value, mode); });
    } else if (!value.is_null() && node.enabled) {
      throw mapper_error("object mapping for [{}] tried to parse field [{}] as object, but found a concrete value",
                         node.path, node.name);
    }
  }

  /// Runs `parse` for what is in an object, in a document of its own if the object is nested.
  template <class Parse>
  void enter(const MappingNode& object, const Parse& parse) {
    if (object.kind != MappingNode::Kind::nested || !object.enabled || copying_) return parse();
    if (++nested_count_ > tree_.nested_objects_limit) {
      throw mapper_error(
          "The number of nested documents has exceeded the allowed limit of [{}]. This limit can be set by changing "
          "the [index.mapping.nested_objects.limit] index level setting.",
          tree_.nested_objects_limit);
    }
    const std::size_t outer_bytes = level_->output.fields.size();
    std::string fields;
    TextPositions positions;
    DocumentLevel nested{
        {fields, positions, root_.output.tokens, root_.output.source, level_->output.other_bytes + outer_bytes},
        object,
        level_};
    nested.output.encoder.add_keyword(meta_field::nested_path, object.path);
    level_ = &nested;
    parse();
    level_ = nested.parent;
    level_->output.other_bytes = nested.output.other_bytes - outer_bytes + fields.size();
    document_.nested.push_back(std::move(fields));
  }

  /// "a.b": 1 means "a": {"b": 1}.
  void parse_dotted(const MappingNode& parent, std::string_view key, const SourceValue& value, DynamicMode mode) {
    const std::string_view name = key.substr(0, key.find_last_not_of('.') + 1);
    if (name.empty()) throw parse_failure(illegal_argument("field name cannot contain only the character [.]"));
    if (name.starts_with('.') || name.find("..") != std::string_view::npos) {
      throw parse_failure(
          illegal_argument("object field starting or ending with a [.] makes object resolution ambiguous: [{}]", key));
    }
    const std::size_t dot = name.find('.');
    if (parent.flat == true) return parse_unmapped(parent, key, value, mode);
    if (dot == std::string_view::npos) return parse_member(parent, name, value, mode);
    const MappingNode* object = parent.find(name.substr(0, dot));
    if (object == nullptr) object = add_node(parent, name.substr(0, dot), {.kind = SourceValue::Kind::object}, mode);
    if (object == nullptr || !object->enabled) return;
    if (!object->is_object()) {
      throw mapper_error(
          "Could not dynamically add mapping for field [{}]. Existing mapping for [{}] must be of type object but "
          "found [{}].",
          parent.child_path(key), object->path, object->mapper ? object->mapper->type_name() : "alias");
    }
    // Nothing says which keys belong to the same nested document.
    if (object->kind == MappingNode::Kind::nested && !copying_ && origin_ == Mapping::Origin::request) {
      throw mapper_error(
          "Cannot add a value for field [{}] since one of the intermediate objects is mapped as a nested object: [{}]",
          parent.child_path(key), object->path);
    }
    enter(*object, [&] { parse_member(*object, name.substr(dot + 1), value, object->dynamic.value_or(mode)); });
  }

  void parse_metadata(std::string_view key, const SourceValue& value) {
    if (key != meta_field::doc_count) {
      throw field_failure(key, key, value,
                          mapper_error("Field [{}] is a metadata field and cannot be added inside a document. Use the "
                                       "index API request parameters.",
                                       key));
    }
    const auto count = value.is_number() ? parse_number<std::int64_t>(value.text) : std::nullopt;
    if (!count || *count <= 0)
      throw field_failure(key, key, value, illegal_argument("Field [{}] must be a positive integer.", key));
    root_.output.encoder.add_number(key, *count);
  }

  void parse_field(const MappingNode& node, const SourceValue& value) {
    // A nested document's values may count for the documents around it too.
    bool in_root = false;
    for (DocumentLevel* level = level_;; level = level->parent) {
      index_with_multi_fields(node, value, *level);
      if (level == &root_) break;
      in_root = in_root || level->node.include_in_root;
      if (level->node.include_in_parent) continue;
      if (in_root) index_with_multi_fields(node, value, root_);
      break;
    }
    if (copying_) return;
    for (const std::string& target : node.copy_to) copy(target, value);
  }

  void copy(const std::string& target, const SourceValue& value) {
    DocumentLevel* const from = level_;
    while (level_ != &root_ && !target.starts_with(level_->node.path + '.')) level_ = level_->parent;
    copying_ = true;
    parse_member(tree_.root, target, value, tree_.root.dynamic.value_or(DynamicMode::add));
    copying_ = false;
    level_ = from;
  }

  void index_with_multi_fields(const MappingNode& node, const SourceValue& value, DocumentLevel& level) {
    index(*node.mapper, value, level);
    for (const FieldMapperPtr& subfield : node.mapper->subfields()) index(*subfield, value, level);
    for (const MappingNode& multi_field : node.children) {
      if (value.kind < SourceValue::Kind::array || multi_field.mapper->family() == node.mapper->family()) {
        index_with_multi_fields(multi_field, value, level);
        continue;
      }
      for (const Json& plain : node.mapper->plain_values(value))
        index_with_multi_fields(multi_field, ScalarValue(plain).get(), level);
    }
  }

  void index(const FieldMapper& field, const SourceValue& value, DocumentLevel& level) {
    pacer_.tick(3 + value.size + value.text.size() / 16);
    level.output.check_size();
    const std::size_t before = level.output.fields.size();
    try {
      if (!value.is_null()) [[likely]] {
        field.index(value, level.output);
      } else if (const SourceValue instead = field.null_value(); !instead.is_null()) {
        field.index(instead, level.output);
      } else {
        return;
      }
      timestamps_ += static_cast<std::size_t>(&field == tree_.timestamp && &level == &root_);
      if (field.traits().stored) [[unlikely]] {
        mark_present(field, level.output.encoder);
      }
    } catch (const ImmenseTermError&) {
      throw;
    } catch (const Error& cause) {
      const bool acknowledged = origin_ == Mapping::Origin::log && cause.status == 400;
      if (!field.ignores_malformed() && !acknowledged)
        throw field_failure(field.name(), field.type_name(), value, cause);
      level.output.fields.resize(before);
      pacer_.tick(64);
      if (std::ranges::find(ignored_, field.name()) == ignored_.end()) ignored_.emplace_back(field.name());
    }
  }

  Error field_failure(std::string_view name, std::string_view type, const SourceValue& value, Error cause) const {
    return mapper_error(
               "failed to parse field [{}] of type [{}] in document with id '{}'. Preview of field's value: '{}'", name,
               type, document_.id, utf8::utf16_prefix(java_preview(value.to_json()), 1000))
        .caused_by(std::move(cause));
  }

  void parse_unmapped(const MappingNode& parent, std::string_view key, const SourceValue& value, DynamicMode mode) {
    pacer_.tick(8);
    if (key.empty()) throw parse_failure(illegal_argument("field name cannot be an empty string"));
    if (mode == DynamicMode::ignore) return;
    if (mode == DynamicMode::strict) throw strict_failure(parent, key, mode);
    if (value.is_null()) return;
    // Only a template can say that an array is one value, such as a point.
    if (value.is_array() && !is_single_value(parent, key, value)) {
      for (const SourceValue& item : value) parse_unmapped(parent, key, item, mode);
    } else if (const MappingNode* node = add_node(parent, key, value, mode)) {
      parse_value(*node, value, mode);
    }
  }

  bool is_single_value(const MappingNode& parent, std::string_view key, const SourceValue& array) const {
    const Json definition =
        array.size > 1 ? tree_.dynamic_rules.define(parent.child_path(key), key, array, true) : Json();
    return !definition.is_null() && *definition.find("type") == "geo_point";
  }

  static Error strict_failure(const MappingNode& parent, std::string_view key, DynamicMode mode) {
    return {400, "strict_dynamic_mapping_exception",
            fmt::format("mapping set to {}, dynamic introduction of [{}] within [{}] is not allowed",
                        dynamic_mode_name(mode), key, parent.path.empty() ? "_doc" : parent.path)};
  }

  /// The node that dynamic mapping gives a new field; null if the field is to be ignored. Its values are indexed all
  /// the same, so that a bad document fails before it has changed the mapping.
  const MappingNode* add_node(const MappingNode& parent, std::string_view key, const SourceValue& value,
                              DynamicMode mode) {
    checkpoint();
    const std::string path = parent.child_path(key);
    const bool open = mode != DynamicMode::ignore && mode != DynamicMode::strict;
    Json definition = open ? tree_.dynamic_rules.define(path, key, value, mode != DynamicMode::add) : Json();
    if (definition.is_null()) {
      if (mode == DynamicMode::strict || mode == DynamicMode::strict_allow_templates)
        throw strict_failure(parent, key, mode);
      return nullptr;
    }
    const auto earlier = added_.find(path);
    if (earlier != added_.end() && earlier->second.first == definition) return &earlier->second.second;
    MappingNode node = parent.make_child(key, definition, *tree_.context);
    if (earlier != added_.end()) {
      const MappingNode& first = earlier->second.second;
      if (!first.mapper || !node.mapper) throw object_conflict(path);
      first.mapper->check_update(*node.mapper);
      return &first;
    }
    if (std::ssize(added_) >= tree_.context->total_fields_limit) {
      throw too_many_fields(tree_.context->total_fields_limit);
    }
    additions_.push_back({path, definition});
    return &added_.emplace(path, std::pair(std::move(definition), std::move(node))).first->second.second;
  }

  const MappingTree& tree_;
  Document& document_;
  Mapping::Origin origin_;
  DocumentLevel root_;
  DocumentLevel* level_ = &root_;
  std::int64_t nested_count_ = 0;
  std::size_t timestamps_ = 0;
  /// A value that was copied is not copied on.
  bool copying_ = false;
  std::vector<std::string_view> ignored_;
  /// The new fields by path: as an update, parents first, and with the nodes that stand in for them.
  Json::Object additions_;
  std::map<std::string, std::pair<Json, MappingNode>> added_;
  Pacer pacer_;
};

}  // namespace

std::optional<Json> Mapping::parse_document(Document& document, Origin origin) const {
  std::unique_ptr<ParseMemory> memory = exchange_parse_memory(nullptr);
  if (!memory) memory = std::make_unique<ParseMemory>();
  memory->fields.clear();
  memory->positions.clear();
  document.nested.clear();

  const SourceValue* source = nullptr;
  try {
    source = &memory->reader.read(document.source);
  } catch (const Error& cause) {
    throw parse_failure(cause);
  }
  std::optional<Json> update = DocumentParser(*tree_, document, *memory, *source, origin).run();
  document.kept_source = tree_->source.hides_nothing() ? std::string() : tree_->source.kept(document.source);
  if (document.source.size() + memory->fields.size() > kept_document_bytes) {
    document.fields = std::move(memory->fields);
  } else {
    document.fields = memory->fields;
    exchange_parse_memory(std::move(memory));
  }
  return update;
}

}  // namespace troupe
