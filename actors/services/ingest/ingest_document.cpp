#include "actors/services/ingest/ingest_document.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "base/time/date_format.hpp"

namespace troupe::ingest {
namespace {

constexpr std::size_t most_document_steps = 200'000'000;
constexpr std::chrono::seconds longest_ingestion(60);

std::string_view java_class_of(const Json& value) {
  if (value.is_object()) return "java.util.HashMap";
  if (value.is_array()) return "java.util.ArrayList";
  if (value.is_string()) return "java.lang.String";
  if (value.is_bool()) return "java.lang.Boolean";
  if (value.is_integer()) return std::in_range<std::int32_t>(value.as_long()) ? "java.lang.Integer" : "java.lang.Long";
  if (value.is_null()) return "null";
  return value.kind() == Json::Kind::real ? "java.lang.Double" : "java.math.BigInteger";
}

/// Why `parent` has no `key`, or with `setting`, can get none.
Error no_such_child(const Json& parent, std::string_view key, const FieldPath& path, bool setting = false) {
  std::string problem;
  if (parent.is_object()) {
    problem = fmt::format("field [{}] not present", key);
  } else if (parent.is_array()) {
    problem = parse_number<std::int32_t>(key)
                  ? fmt::format("[{}] is out of bounds for array with length [{}]", key, parent.items().size())
                  : fmt::format("[{}] is not an integer, cannot be used as an index", key);
  } else if (parent.is_null()) {
    problem = setting ? fmt::format("cannot set [{}] with null parent", key)
                      : fmt::format("cannot resolve [{}] from null", key);
  } else {
    problem = fmt::format("cannot {} [{}] {} object of type [{}]", setting ? "set" : "resolve", key,
                          setting ? "with parent" : "from", java_class_of(parent));
  }
  return illegal_argument("{} as part of path [{}]", problem, path.text);
}

}  // namespace

bool is_metadata_field(std::string_view name) {
  return name.starts_with('_') && std::ranges::find(metadata_fields, name) != metadata_fields.end();
}

Error wrong_type(const FieldPath& path, const Json& value, std::string_view wanted) {
  return illegal_argument("field [{}] of type [{}] cannot be cast to [{}]", path.text, java_class_of(value), wanted);
}

IngestDocument::IngestDocument(Session& session, Json fields) : session(session), fields(std::move(fields)) {}

Json& IngestDocument::ingest() {
  if (ingest_.is_null()) {
    static const DateFormat format("strict_date_optional_time_nanos");
    ingest_["timestamp"] =
        format.format(Instant::from_nanos(std::chrono::nanoseconds(timestamp_.time_since_epoch()).count()));
  }
  if (pipelines.empty()) {
    ingest_.erase("pipeline");
  } else {
    ingest_["pipeline"] = pipelines.back();
  }
  return ingest_;
}

void IngestDocument::check_limits() const {
  if (steps_ > most_document_steps)
    throw illegal_argument("pipelines may take at most [{}] steps for one document", most_document_steps);
  if (now_ - start_ > longest_ingestion)
    throw illegal_argument("pipelines may take at most [{}] seconds for one document", longest_ingestion.count());
}

Json& IngestDocument::root_of(const FieldPath& path) {
  if (path.text.empty()) throw illegal_argument("path cannot be null nor empty");
  if (path.parts.empty()) throw illegal_argument("path [{}] is not valid", path.text);
  return path.in_ingest ? ingest() : fields;
}

Json* IngestDocument::child(Json& parent, std::string_view key) {
  if (parent.is_object()) {
    spend(1 + parent.members().size());
    // One processor that adds many fields takes quadratic time.
    if (steps_ > most_document_steps) check_limits();
    return parent.find(key);
  }
  const auto index = parent.is_array() ? parse_number<std::uint32_t>(key) : std::nullopt;
  return index && *index < parent.items().size() ? &parent.items()[*index] : nullptr;
}

Json* IngestDocument::find(const FieldPath& path) {
  Json* at = path.parts.empty() ? nullptr : &root_of(path);
  for (auto part = path.parts.begin(); at != nullptr && part != path.parts.end(); ++part) at = child(*at, *part);
  return at;
}

Json* IngestDocument::find_in_range(const FieldPath& path) {
  Json* at = path.parts.empty() ? nullptr : &root_of(path);
  for (auto part = path.parts.begin(); at != nullptr && part != path.parts.end(); ++part) {
    const Json& parent = *at;
    at = child(*at, *part);
    if (at == nullptr && parent.is_array() && parse_number<std::int32_t>(*part))
      throw no_such_child(parent, *part, path);
  }
  return at;
}

Json& IngestDocument::get(const FieldPath& path) {
  Json* at = &root_of(path);
  for (const std::string& part : path.parts) {
    Json* const next = child(*at, part);
    if (next == nullptr) throw no_such_child(*at, part, path);
    at = next;
  }
  return *at;
}

Json* IngestDocument::input(const FieldPath& path, bool ignore_missing) {
  Json* const value = ignore_missing ? find(path) : &get(path);
  if (value != nullptr && !value->is_null()) return value;
  if (ignore_missing) return nullptr;
  throw illegal_argument("field [{}] is null, cannot process it.", path.text);
}

const std::string* IngestDocument::text_input(const FieldPath& path, bool ignore_missing) {
  const Json* const value = input(path, ignore_missing);
  if (value == nullptr) return nullptr;
  if (!value->is_string()) throw wrong_type(path, *value, "java.lang.String");
  spend(value->string().size());
  return &value->string();
}

Json& IngestDocument::make_place(const FieldPath& path, bool& added) {
  Json* at = &root_of(path);
  for (const std::string& part : path.parts) {
    const bool last = &part == &path.parts.back();
    Json* const next = child(*at, part);
    added = next == nullptr;
    if (added && !at->is_object()) throw no_such_child(*at, part, path, last);
    if (!added) {
      at = next;
      continue;
    }
    Json::Object& members = at->members();
    make_room(members, 1);
    JsonMember& member = members.emplace_back();
    member.key = part;
    at = &member.value;
    if (!last) *at = Json::object();
  }
  return *at;
}

void IngestDocument::check_depth(const Json& value, std::ptrdiff_t levels) {
  spend(4 + (value.is_string() ? value.string().size() / 2 : 0));
  if (!value.is_array() && !value.is_object()) return;
  if (levels <= 0) throw illegal_argument("a document may be nested at most [{}] levels deep", Json::max_depth);
  if (value.is_array()) {
    for (const Json& item : value.items()) check_depth(item, levels - 1);
  } else {
    for (const JsonMember& member : value.members()) check_depth(member.value, levels - 1);
  }
}

void IngestDocument::set(const FieldPath& path, Json value) {
  check_depth(value, Json::max_depth - std::ssize(path.parts));
  bool added = false;
  make_place(path, added) = std::move(value);
}

void IngestDocument::append(const FieldPath& path, Json value, bool allow_duplicates) {
  const std::ptrdiff_t levels = Json::max_depth - std::ssize(path.parts) - 1;
  const std::span<Json> items = value.is_array() ? std::span(value.items()) : std::span(&value, 1);
  for (const Json& item : items) check_depth(item, levels);
  bool added = false;
  Json& place = make_place(path, added);
  if (added) place = Json::array();
  const auto make_list = [&] {
    if (place.is_array()) return;
    check_depth(place, levels);
    Json list = Json::array();
    list.push_back(std::move(place));
    place = std::move(list);
  };
  if (allow_duplicates) make_list();
  for (Json& item : items) {
    if (!allow_duplicates && !added) {
      const std::span<const Json> held = place.is_array() ? std::span(place.items()) : std::span(&place, 1);
      spend(2 * held.size());
      check_limits();
      if (std::ranges::find(held, item) != held.end()) continue;
      make_list();
    }
    push_paced(place.items(), std::move(item));
  }
}

Json IngestDocument::remove(const FieldPath& path) {
  Json value = std::move(get(path));
  Json* parent = &root_of(path);
  for (const std::string& part : std::span(path.parts).first(path.parts.size() - 1)) parent = child(*parent, part);
  if (parent->is_object()) {
    Json::Object& members = parent->members();
    spend(members.size());
    members.erase(std::ranges::find(members, path.parts.back(), &JsonMember::key));
  } else {
    Json::Array& items = parent->items();
    spend(items.size());
    items.erase(items.begin() + (child(*parent, path.parts.back()) - items.data()));
  }
  return value;
}

}  // namespace troupe::ingest
