#include "search/script/painless/value.hpp"

#include <array>

#include "search/script/painless/object.hpp"

namespace troupe::painless {
namespace {

constexpr std::array<std::string_view, static_cast<int>(Type::def) + 1> class_names = {
    "null",
    "java.lang.Boolean",
    "java.lang.Byte",
    "java.lang.Short",
    "java.lang.Character",
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.Float",
    "java.lang.Double",
    "java.lang.String",
    "java.util.ArrayList",
    "java.util.HashMap",
    "java.util.function.Function",
    "org.opensearch.index.fielddata.ScriptDocValues",
    "java.util.Set",
    "java.util.List",
    "java.util.Collection",
    "java.time.ZonedDateTime",
    "java.time.Instant",
    "org.opensearch.common.geo.GeoPoint",
    "java.util.Map",
    "org.opensearch.index.query.IntervalFilterScript.Interval",
    "java.lang.Object",
    "def"};

}  // namespace

std::string_view class_name(Type type) { return class_names[static_cast<int>(type)]; }

std::string_view class_name(Value value) {
  return is_object(value.type) ? value.as<Object>().java_class().name : class_name(value.type);
}

std::string_view type_name(Type type) {
  static constexpr std::array<std::string_view, 9> primitives = {"null", "boolean", "byte",  "short", "char",
                                                                 "int",  "long",    "float", "double"};
  return is_primitive(type) ? primitives[static_cast<int>(type)] : class_name(type);
}

void fail_cast(Value value, std::string_view wanted) {
  if (value.is_null()) fail(null_pointer_exception, fmt::format("Cannot use null as {}", wanted));
  fail(class_cast_exception, fmt::format("Cannot cast {} to {}", class_name(value), wanted));
}

}  // namespace troupe::painless
