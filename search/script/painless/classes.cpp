#include "search/script/painless/classes.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <map>

#include "search/script/library/library.hpp"
#include "search/script/painless/limits.hpp"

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
    classes[class_name(type).substr(std::string_view("java.lang.").size())] = {Type::def, types(type)};
  }
  classes["String"] = {Type::string, types(Type::string)};
  add("def Object", object_types);
  add("Number", number_types | types(Type::big_integer));
  add("CharSequence", types(Type::string, Type::builder));
  add("StringBuilder StringBuffer", types(Type::builder));
  add("ArrayList LinkedList", types(Type::list));
  add("List", types(Type::list, Type::field));
  add("Set HashSet LinkedHashSet TreeSet", types(Type::set));
  add("Collection Iterable", types(Type::list, Type::field, Type::set));
  add("Map HashMap LinkedHashMap TreeMap", types(Type::map, Type::document));
  add("Map.Entry", types(Type::entry));
  add("Iterator", types(Type::iterator));
  add("Stream", types(Type::stream));
  add("Optional", types(Type::optional));
  add("ZonedDateTime Instant LocalDate LocalDateTime Date", types(Type::date));
  add("Duration", types(Type::duration));
  add("ZoneId ZoneOffset", types(Type::zone));
  add("DayOfWeek Month ChronoUnit", types(Type::enumerator));
  add("DateTimeFormatter", types(Type::formatter));
  add("Pattern", types(Type::pattern));
  add("Matcher", types(Type::matcher));
  add("GeoPoint", types(Type::geo_point));
  add("Exception RuntimeException ArithmeticException ClassCastException IllegalArgumentException "
      "IllegalStateException IndexOutOfBoundsException NoSuchElementException NullPointerException "
      "NumberFormatException UnsupportedOperationException DateTimeParseException",
      types(Type::exception));
  for (const std::string_view name : library_class_names()) classes.emplace(name, Class{Type::def, 0});
  for (auto& [name, known] : classes) known.spelling = name;
  return classes;
}

}  // namespace

bool Class::has_instance(Value value) const {
  if ((types(value.type) & instances) != 0) return true;
  return value.type == Type::object && value.as<Object>().java_class().is_a(spelling);
}

std::optional<Class> find_class(std::string_view name) {
  static const auto classes = make_classes();
  const auto found = classes.find(name);
  return found == classes.end() ? std::nullopt : std::optional(found->second);
}

std::string exception_name(std::string_view class_name) {
  std::string name;
  for (const char c : class_name) {
    if (absl::ascii_isupper(c) && !name.empty()) name += '_';
    name += absl::ascii_tolower(c);
  }
  return name;
}

bool catches(std::string_view caught, std::string_view thrown) {
  if (thrown == limit_error || thrown == "stack_overflow_error") return false;
  if (caught == "illegal_argument_exception" && thrown == "number_format_exception") return true;
  return thrown.ends_with(caught) || (caught == "runtime_exception" && thrown != "exception");
}

}  // namespace troupe::painless
