// What every value has, and the small classes: exceptions, `Objects`, `System`, intervals.

#include <chrono>

#include "base/units.hpp"
#include "search/script/library/functions.hpp"
#include "search/script/painless/exceptions.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

Value new_exception(const Call& c, std::string_view spelling, Value message) {
  return make_object<Exception>(c.heap(), *find_exception_class(spelling), message);
}

constexpr Builtin object_table[] = {
    {"equals/1", object_types, [](const Call& c) { return Value::of_bool(equals(c[0], c[1], c.meter())); },
     Type::boolean},
    {"hashCode/0", object_types, [](const Call& c) { return Value::of_int(hash_code(c[0], c.meter())); }, Type::int32},
    {"toString/0", object_types, [](const Call& c) { return c.heap().copy(to_text(c[0], c.meter())); }, Type::string},
    {"compareTo/1", object_types,
     [](const Call& c) {
       return Value::of_int(compare_to(c[0], is_number(c[0].type) ? convert(c[1], c[0].type) : c[1]));
     },
     Type::int32},
    {"Objects.equals/2", no_receiver, [](const Call& c) { return Value::of_bool(equals(c[0], c[1], c.meter())); },
     Type::boolean},
    {"Objects.isNull/1", no_receiver, [](const Call& c) { return Value::of_bool(c[0].is_null()); }, Type::boolean},
    {"Objects.nonNull/1", no_receiver, [](const Call& c) { return Value::of_bool(!c[0].is_null()); }, Type::boolean},
    {"String.valueOf/1|Objects.toString/1", no_receiver,
     [](const Call& c) { return c.heap().copy(to_text(c[0], c.meter())); }, Type::string},
    {"Objects.toString/2", no_receiver,
     [](const Call& c) {
       return c[0].is_null() ? convert(c[1], Type::string) : c.heap().copy(to_text(c[0], c.meter()));
     },
     Type::string},
    {"Objects.hashCode/1", no_receiver, [](const Call& c) { return Value::of_int(hash_code(c[0], c.meter())); },
     Type::int32},
    {"Objects.compare/3", no_receiver,
     [](const Call& c) { return Value::of_int(is_same(c[0], c[1]) ? 0 : Order::required(c, 2)(c[0], c[1])); },
     Type::int32},
    {"Objects.requireNonNull/1|Objects.requireNonNull/2", no_receiver,
     [](const Call& c) {
       const Value message = c.size() == 2 ? convert(c[1], Type::string) : Value{};
       if (c[0].is_null()) c.machine.raise(new_exception(c, "NullPointerException", message));
       return c[0];
     }},
    // The parser puts the name of the class before the arguments. Those after the message are not kept.
    {"new Throwable", no_receiver,
     [](const Call& c) { return new_exception(c, c[0].text(), c.size() > 1 ? convert(c[1], Type::string) : Value{}); }},
    {"getMessage/0|getLocalizedMessage/0", "Exception", [](const Call& c) { return c[0].as<Exception>().message; },
     Type::string},
    {"Debug.explain/1", no_receiver,
     [](const Call& c) -> Value {
       throw Error(400, "painless_explain_error", "Debug.explain was called")
           .with("to_string", to_text(c[0], c.meter()))
           .with("java_class", class_name(c[0]));
     }},
    {"System.nanoTime/0", no_receiver,
     [](const Call&) {
       return Value::of_long(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
     },
     Type::int64, true},
    {"System.currentTimeMillis/0", no_receiver, [](const Call&) { return Value::of_long(now_millis()); }, Type::int64,
     true},
    {"getStart/0", types(Type::interval), [](const Call& c) { return Value::of_int(c[0].as<Interval>().start); }},
    {"getEnd/0", types(Type::interval), [](const Call& c) { return Value::of_int(c[0].as<Interval>().end); }},
    {"getGaps/0", types(Type::interval), [](const Call& c) { return Value::of_int(c[0].as<Interval>().gaps); }},
};

}  // namespace

std::span<const Builtin> object_builtins() { return object_table; }

}  // namespace troupe::painless
