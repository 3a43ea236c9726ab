#include "search/script/painless/classes.hpp"

#include <absl/strings/str_split.h>

#include <map>

#include "search/script/library/library.hpp"
#include "search/script/painless/callable.hpp"

namespace troupe::painless {
namespace {

std::map<std::string_view, Class> make_classes() {
  std::map<std::string_view, Class> classes;
  const auto add = [&](const char* names, Types instances) {
    for (const auto name : absl::StrSplit(names, ' ')) classes[{name.data(), name.size()}] = {Type::def, instances};
  };
  for (int i = static_cast<int>(Type::boolean); i <= static_cast<int>(Type::float64); ++i) {
    const auto type = static_cast<Type>(i);
    classes[type_name(type)] = {type, types(type)};
    classes[class_name(type).substr(std::string_view("java.lang.").size())] = {.instances = types(type), .boxed = type};
  }
  classes["String"] = {Type::string, types(Type::string)};
  add("def Object", object_types);
  add("Number", number_types);
  add("Comparable", number_types | types(Type::boolean, Type::character, Type::string));
  add("CharSequence", types(Type::string));
  add("ArrayList", types(Type::list));
  add("List", sequence_types);
  add("Set", types(Type::set));
  add("Collection Iterable", collection_types);
  add("Map", types(Type::map, Type::document));
  add("ZonedDateTime", types(Type::date));
  add("Instant", types(Type::instant));
  add("GeoPoint", types(Type::geo_point));
  for (const std::string_view name : library_class_names()) classes.emplace(name, Class{Type::def, 0});
  for (auto& [name, known] : classes) {
    known.spelling = name;
    known.function = find_function_type(name);
  }
  return classes;
}

}  // namespace

bool Class::has_instance(Value value) const {
  if (value.type == Type::list && instances != object_types) {
    const auto& list = value.as<List>();
    if (list.array != (element != Type::null)) return false;
    if (list.array) return list.element == element || (element == Type::def && list.element == Type::string);
  }
  if ((types(value.type) & instances) != 0) return true;
  return is_object(value.type) && value.as<Object>().java_class().is_a(spelling);
}

Value Class::take_checked(Value value, bool written) const {
  if (type != Type::def) return convert(value, type, written);
  if (value.is_null() || (types(value.type) & instances) != 0) return value;
  if (boxed != Type::def) return convert(value, boxed, written);
  if (function != nullptr && value.type == Type::function && value.as<Callable>().type == nullptr) {
    value.as<Callable>().type = function;
  }
  if (!has_instance(value)) fail_cast(value, spelling);
  return value;
}

Class Class::array() const {
  return {.instances = types(Type::list),
          .spelling = "an array",
          .element = type,
          .row = element == Type::null ? nullptr : this};
}

const Class* find_class(std::string_view name) {
  static const auto classes = make_classes();
  const auto found = classes.find(name);
  return found == classes.end() ? nullptr : &found->second;
}

}  // namespace troupe::painless
