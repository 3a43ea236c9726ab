// `set`, `append`, `remove`, `rename`, `copy` and `dot_expander`: they move values, and do not look into them.

#include <algorithm>
#include <set>

#include "actors/services/ingest/processor.hpp"
#include "base/pacing.hpp"

namespace troupe::ingest {
namespace {

void remove_field(IngestDocument& document, const FieldPath& path, bool ignore_missing) {
  if (document.find(path) == nullptr) {
    if (ignore_missing) return;
    throw illegal_argument("field [{}] doesn't exist", path.text);
  }
  const std::string_view name = path.text;
  const Json* version_type = name == "_id" ? document.fields.find("_version_type") : nullptr;
  const bool is_needed_id = version_type != nullptr && *version_type != "internal";
  if (name == "_index" || name == "_version" || name == "_version_type" || is_needed_id)
    throw illegal_argument("cannot remove metadata field [{}]", path.text);
  document.remove(path);
}

}  // namespace

Processor make_set(ProcessorOptions& options) {
  return [field = options.templated_path("field"), source = TemplatedValue(options.value("value")),
          overrides = options.flag("override", true),
          skips_empty = options.flag("ignore_empty_value")](IngestDocument& document) {
    const FieldPath path = field.of(document);
    if (const Json* held = overrides ? nullptr : document.find(path); held != nullptr && !held->is_null()) return;
    Json value = source.of(document);
    if (skips_empty && source.is_template() && value.string().empty()) return;
    document.set(path, std::move(value));
  };
}

Processor make_append(ProcessorOptions& options) {
  return [field = options.templated_path("field"), source = TemplatedValue(options.value("value")),
          allows_duplicates = options.flag("allow_duplicates", true)](IngestDocument& document) {
    document.append(field.of(document), source.of(document), allows_duplicates);
  };
}

Processor make_remove(ProcessorOptions& options) {
  const bool keeps = options.take("exclude_field") != nullptr;
  if (keeps == (options.take("field") != nullptr))
    throw bad_option("field", "either field or exclude_field must be set");
  std::vector<TemplatedPath> fields;
  for (const std::string& field : paced(options.texts(keeps ? "exclude_field" : "field"), 16))
    fields.emplace_back(field);
  return [fields, keeps, ignore_missing = options.flag("ignore_missing")](IngestDocument& document) {
    std::set<std::string> kept;
    for (const TemplatedPath& field : fields) {
      document.spend(32);
      if (!keeps && field.constant() != nullptr) {
        remove_field(document, *field.constant(), ignore_missing);
      } else if (!keeps) {
        remove_field(document, field.of(document), ignore_missing);
      } else if (FieldPath path = field.of(document); !path.text.empty()) {
        kept.insert(std::move(path.text));
      }
    }
    if (kept.empty()) return;
    Json::Object members;
    for (JsonMember& member : paced(document.fields.members(), 4)) {
      if (is_metadata_field(member.key) || kept.contains(member.key)) members.push_back(std::move(member));
    }
    document.fields = std::move(members);
  };
}

Processor make_rename(ProcessorOptions& options) {
  return [field = options.templated_path("field"), target_field = options.templated_path("target_field"),
          ignore_missing = options.flag("ignore_missing"),
          overrides = options.flag("override_target")](IngestDocument& document) {
    const FieldPath from = field.of(document);
    if (document.find_in_range(from) == nullptr) {
      if (ignore_missing) return;
      throw illegal_argument("field [{}] doesn't exist", from.text);
    }
    const FieldPath to = target_field.of(document);
    if (document.find_in_range(to) != nullptr && !overrides)
      throw illegal_argument("field [{}] already exists", to.text);
    // It goes first, so that "a" can become "a.b".
    Json value = document.remove(from);
    try {
      document.set(to, value);
    } catch (const Error&) {
      document.set(from, std::move(value));
      throw;
    }
  };
}

Processor make_copy(ProcessorOptions& options) {
  return [source_field = options.templated_path("source_field"), target_field = options.templated_path("target_field"),
          ignore_missing = options.flag("ignore_missing"), removes = options.flag("remove_source"),
          overrides = options.flag("override_target")](IngestDocument& document) {
    const FieldPath from = source_field.of(document);
    if (document.find_in_range(from) == nullptr) {
      if (ignore_missing) return;
      throw illegal_argument("source field [{}] doesn't exist", from.text);
    }
    const FieldPath to = target_field.of(document);
    if (from.text == to.text) throw illegal_argument("source field path and target field path cannot be same");
    if (const Json* held = document.find_in_range(to); !overrides && held != nullptr && !held->is_null())
      throw illegal_argument("target field [{}] already exists", to.text);
    document.set(to, document.get(from));
    if (removes) document.remove(from);
  };
}

Processor make_dot_expander(ProcessorOptions& options) {
  const std::string field = options.text("field");
  if (field.find('.') == std::string::npos) throw bad_option("field", "field does not contain a dot");
  if (field.starts_with('.') || field.ends_with('.')) throw bad_option("field", "Field can't start or end with a dot");
  if (field.find("..") != std::string::npos) throw bad_option("field", "No space between dots");
  const FieldPath parent(options.text("path", ""));
  const FieldPath expanded(parent.text.empty() ? field : parent.text + '.' + field);
  return [field, parent, expanded](IngestDocument& document) {
    Json& holder = parent.text.empty() ? document.fields : document.get(parent);
    if (!holder.is_object()) throw wrong_type(parent, holder, "java.util.Map");
    if (holder.find(field) == nullptr) return;
    if (document.find(expanded) != nullptr) return document.append(expanded, holder.take(field));
    for (FieldPath part = expanded; part.parts.pop_back(), !part.parts.empty();) {
      if (const Json* held = document.find(part); held != nullptr && !held->is_object()) {
        throw illegal_argument("cannot expand [{}], because [{}] is not an object field, but a value field",
                               expanded.text, part.parts.back());
      }
    }
    document.set(expanded, holder.take(field));
  };
}

}  // namespace troupe::ingest
