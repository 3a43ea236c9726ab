// `Optional`, `OptionalInt`, `OptionalLong` and `OptionalDouble`.

#include "search/script/library/streams/stream.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass optional_class{"java.util.Optional", ""};
constexpr ObjectClass optional_int_class{"java.util.OptionalInt", ""};
constexpr ObjectClass optional_long_class{"java.util.OptionalLong", ""};
constexpr ObjectClass optional_double_class{"java.util.OptionalDouble", ""};
constexpr const char* optionals = "Optional OptionalInt OptionalLong OptionalDouble";

class Optional final : public Object {
 public:
  static constexpr std::string_view java_name = optional_class.name;

  Optional(Type element, Value value) : element(element), value(value) {}

  const ObjectClass& java_class() const override {
    if (element == Type::def) return optional_class;
    return element == Type::int32   ? optional_int_class
           : element == Type::int64 ? optional_long_class
                                    : optional_double_class;
  }
  bool equals(const Object& other, Meter& meter) const override {
    return &other.java_class() == &java_class() &&
           painless::equals(value, static_cast<const Optional&>(other).value, meter);
  }
  std::int32_t hash_code(Meter& meter) const override { return painless::hash_code(value, meter); }
  void print(std::string& out, Meter& meter) const override {
    out += java_class().spelling();
    out += value.is_null() ? ".empty" : "[";
    if (value.is_null()) return;
    append_text(value, out, meter);
    out += ']';
  }

  Type element;
  Value value;
};

Value held(const Call& c) { return c[0].as<Optional>().value; }
Value as_element(const Call& c, Value value) { return convert(value, c[0].as<Optional>().element); }

/// Of the argument, or of nothing.
template <Type element>
Value new_optional(const Call& c) {
  if (c.size() == 1 && c[0].is_null()) fail_cast(c[0], "the value of an Optional");
  return make_optional(c.heap(), element, c.size() == 0 ? Value{} : convert(c[0], element));
}

Value required_value(const Call& c) {
  if (held(c).is_null()) fail(no_such_element_exception, "No value present");
  return held(c);
}

Value value_or_else(const Call& c) {
  const Value other = as_element(c, c[1]);
  return held(c).is_null() ? other : held(c);
}

/// The receiver if it is empty, and otherwise what `then` makes of the result of the argument on its value.
Value unless_empty(const Call& c, absl::FunctionRef<Value(Value)> then) {
  c.function(1);
  return held(c).is_null() ? c[0] : then(c.invoke(1, {held(c)}));
}

constexpr Builtin optional_table[] = {
    {"Optional.of/1|Optional.empty/0", no_receiver, new_optional<Type::def>},
    {"OptionalInt.of/1|OptionalInt.empty/0", no_receiver, new_optional<Type::int32>},
    {"OptionalLong.of/1|OptionalLong.empty/0", no_receiver, new_optional<Type::int64>},
    {"OptionalDouble.of/1|OptionalDouble.empty/0", no_receiver, new_optional<Type::float64>},
    {"Optional.ofNullable/1", no_receiver, [](const Call& c) { return make_optional(c.heap(), Type::def, c[0]); }},

    {"get/0", "Optional", required_value},
    {"getAsInt/0", "OptionalInt", required_value, Type::int32},
    {"getAsLong/0", "OptionalLong", required_value, Type::int64},
    {"getAsDouble/0", "OptionalDouble", required_value, Type::float64},
    {"isPresent/0", optionals, [](const Call& c) { return Value::of_bool(!held(c).is_null()); }, Type::boolean},
    {"ifPresent/1", optionals,
     [](const Call& c) {
       if (!held(c).is_null()) c.invoke(1, {held(c)});
       return Value{};
     }},
    {"orElse/1", "Optional", value_or_else},
    {"orElse/1", "OptionalInt", value_or_else, Type::int32},
    {"orElse/1", "OptionalLong", value_or_else, Type::int64},
    {"orElse/1", "OptionalDouble", value_or_else, Type::float64},
    {"orElseGet/1", optionals,
     [](const Call& c) { return held(c).is_null() ? as_element(c, c.invoke(1, {})) : held(c); }},
    {"orElseThrow/1", optionals,
     [](const Call& c) {
       if (held(c).is_null()) c.machine.raise(c.invoke(1, {}));
       return held(c);
     }},

    {"map/1", "Optional",
     [](const Call& c) {
       return unless_empty(c, [&](Value made) { return make_optional(c.heap(), Type::def, made); });
     }},
    {"flatMap/1", "Optional",
     [](const Call& c) {
       return unless_empty(c, [&](Value made) {
         return object_value(Call{c.machine, {&made, 1}}.object<Optional>(0));
       });
     }},
    {"filter/1", "Optional",
     [](const Call& c) {
       return unless_empty(c, [&](Value passes) {
         return convert(passes, Type::boolean).bits != 0 ? c[0] : make_optional(c.heap(), Type::def, {});
       });
     }},
};

}  // namespace

void add_optionals(Package& package) {
  package.tables.emplace_back(optional_table);
  package.classes.insert(package.classes.end(),
                         {&optional_class, &optional_int_class, &optional_long_class, &optional_double_class});
}

Value make_optional(Heap& heap, Type element, Value value) { return make_object<Optional>(heap, element, value); }

}  // namespace troupe::painless
