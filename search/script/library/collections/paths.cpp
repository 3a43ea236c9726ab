// `getByPath('a.0.b')`, which Painless adds to maps and lists.

#include "base/number_text.hpp"
#include "search/script/library/collections/collections.hpp"

namespace troupe::painless {
namespace {

/// None if `container` has no such member.
std::optional<Value> member_at(const Call& c, Value container, std::string_view path, std::string_view name,
                               std::size_t depth) {
  if (name.empty()) throw illegal_argument("Extra '.' in path [{}] at index [{}]", path, depth);
  if (container.type == Type::map) {
    const MapNode* node = container.as<Dictionary>().find(Value::of_text(name), c.meter());
    return node == nullptr ? std::nullopt : std::optional(node->value);
  }
  if (container.is_null()) fail_cast(container, "a map or a list");
  if (!is_sequence(container.type)) {
    throw illegal_argument("Non-container [{}] at [{}], index [{}] in path [{}]", class_name(container), name, depth,
                           path);
  }
  const auto index = parse_number<std::int32_t>(name);
  if (!index) {
    throw illegal_argument("Could not parse [{}] as a int index into list at path [{}] and index [{}]", name, path,
                           depth);
  }
  const auto& list = container.as<Sequence>();
  return *index >= static_cast<std::int64_t>(list.size()) ? std::nullopt : std::optional(list.at(*index));
}

/// A second argument is the result where only the last part of the path is missing.
Value value_by_path(const Call& c) {
  const std::string_view path = c.text(1);
  if (path.empty()) throw illegal_argument("Missing path");
  if (path.ends_with('.')) throw illegal_argument("Trailing '.' in path [{}]", path);
  Value value = c[0];
  for (std::size_t start = 0, depth = 0; start < path.size(); ++depth) {
    c.meter().spend();
    const std::size_t end = std::min(path.find('.', start), path.size());
    const auto member = member_at(c, value, path, path.substr(start, end - start), depth);
    if (!member && c.size() == 3 && end == path.size()) return c[2];
    if (!member) throw illegal_argument("Could not find value at path [{}]", path);
    value = *member;
    start = end + 1;
  }
  return value;
}

constexpr Builtin path_table[] = {{"getByPath/1|getByPath/2", sequence_types | types(Type::map), value_by_path}};

}  // namespace

void add_paths(Package& package) { package.tables.emplace_back(path_table); }

}  // namespace troupe::painless
