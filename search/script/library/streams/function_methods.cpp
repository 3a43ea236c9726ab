// The methods of the interfaces of `java.util.function`.

#include "search/script/library/streams/stream.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr const char* predicates = "Predicate BiPredicate IntPredicate LongPredicate DoublePredicate";
constexpr const char* composable = "Function IntUnaryOperator LongUnaryOperator DoubleUnaryOperator";

/// Its interface converts the arguments and the result.
Value call_receiver(const Call& c) { return c.machine.invoke(c[0], c.arguments.subspan(1)); }

/// The interface of what is composed from the receiver: a `UnaryOperator` gives a mere `Function`.
const FunctionType& composed_type(const Call& c) {
  const FunctionType& type = *c[0].as<Callable>().type;
  return type.java.supertypes.empty() ? type : *find_function_type(type.java.supertypes);
}

Value chained(const Call& c, Value first, Value second) {
  return make_function(c, composed_type(c), [&machine = c.machine, first, second](Arguments arguments) {
    return machine.invoke(second, {machine.invoke(first, arguments)});
  });
}

Value both_consumers(const Call& c) {
  return make_function(c, composed_type(c),
                       [&machine = c.machine, first = c[0], second = c.function(1)](Arguments arguments) {
                         machine.invoke(first, arguments);
                         return machine.invoke(second, arguments);
                       });
}

/// The argument is not asked once the receiver has answered `decisive`.
template <bool decisive>
Value both_predicates(const Call& c) {
  return make_function(c, composed_type(c),
                       [&machine = c.machine, first = c[0], second = c.function(1)](Arguments arguments) {
                         const Value answer = machine.invoke(first, arguments);
                         return (answer.bits != 0) == decisive ? answer : machine.invoke(second, arguments);
                       });
}

Value negated_predicate(const Call& c) {
  return make_function(c, composed_type(c), [&machine = c.machine, test = c[0]](Arguments arguments) {
    return Value::of_bool(machine.invoke(test, arguments).bits == 0);
  });
}

Value identity_of(const Call& c, std::string_view type) {
  return make_function(c, *find_function_type(type), [](Arguments arguments) { return arguments[0]; });
}

template <bool greatest>
Value extreme_operator(const Call& c) {
  return make_function(c, *find_function_type("BinaryOperator"), [order = Order::required(c, 0)](Arguments pair) {
    return order.extreme(pair[0], pair[1], greatest);
  });
}

constexpr Builtin function_method_table[] = {
    {"apply/1", "Function IntFunction LongFunction DoubleFunction", call_receiver},
    {"apply/2", "BiFunction", call_receiver},
    {"test/1", "Predicate IntPredicate LongPredicate DoublePredicate", call_receiver, Type::boolean},
    {"test/2", "BiPredicate", call_receiver, Type::boolean},
    {"accept/1", "Consumer IntConsumer LongConsumer DoubleConsumer", call_receiver},
    {"accept/2", "BiConsumer ObjIntConsumer ObjLongConsumer ObjDoubleConsumer", call_receiver},
    {"get/0", "Supplier", call_receiver},
    {"getAsBoolean/0", "BooleanSupplier", call_receiver, Type::boolean},
    {"getAsInt/0", "IntSupplier", call_receiver, Type::int32},
    {"getAsLong/0", "LongSupplier", call_receiver, Type::int64},
    {"getAsDouble/0", "DoubleSupplier", call_receiver, Type::float64},
    {"applyAsInt/1", "ToIntFunction IntUnaryOperator LongToIntFunction DoubleToIntFunction", call_receiver,
     Type::int32},
    {"applyAsLong/1", "ToLongFunction LongUnaryOperator IntToLongFunction DoubleToLongFunction", call_receiver,
     Type::int64},
    {"applyAsDouble/1", "ToDoubleFunction DoubleUnaryOperator IntToDoubleFunction LongToDoubleFunction", call_receiver,
     Type::float64},
    {"applyAsInt/2", "ToIntBiFunction IntBinaryOperator", call_receiver, Type::int32},
    {"applyAsLong/2", "ToLongBiFunction LongBinaryOperator", call_receiver, Type::int64},
    {"applyAsDouble/2", "ToDoubleBiFunction DoubleBinaryOperator", call_receiver, Type::float64},
    {"compare/2", "Comparator", call_receiver, Type::int32},

    {"andThen/1", composable, [](const Call& c) { return chained(c, c[0], c.function(1)); }},
    {"andThen/1", "BiFunction", [](const Call& c) { return chained(c, c[0], c.function(1)); }},
    {"andThen/1", "Consumer BiConsumer IntConsumer LongConsumer DoubleConsumer", both_consumers},
    {"compose/1", composable, [](const Call& c) { return chained(c, c.function(1), c[0]); }},
    {"and/1", predicates, both_predicates<false>},
    {"or/1", predicates, both_predicates<true>},
    {"negate/0", predicates, negated_predicate},

    {"Function.identity/0", no_receiver, [](const Call& c) { return identity_of(c, "Function"); }},
    {"UnaryOperator.identity/0", no_receiver, [](const Call& c) { return identity_of(c, "UnaryOperator"); }},
    {"IntUnaryOperator.identity/0", no_receiver, [](const Call& c) { return identity_of(c, "IntUnaryOperator"); }},
    {"LongUnaryOperator.identity/0", no_receiver, [](const Call& c) { return identity_of(c, "LongUnaryOperator"); }},
    {"DoubleUnaryOperator.identity/0", no_receiver,
     [](const Call& c) { return identity_of(c, "DoubleUnaryOperator"); }},
    {"BinaryOperator.minBy/1", no_receiver, extreme_operator<false>},
    {"BinaryOperator.maxBy/1", no_receiver, extreme_operator<true>},
    {"Predicate.isEqual/1", no_receiver,
     [](const Call& c) {
       return make_function(c, *find_function_type("Predicate"),
                            [&meter = c.meter(), wanted = c[0]](Arguments arguments) {
                              return Value::of_bool(equals(wanted, arguments[0], meter));
                            });
     }},
};

}  // namespace

void add_function_methods(Package& package) {
  package.tables.emplace_back(function_method_table);
  for (const FunctionType& type : function_types()) package.classes.push_back(&type.java);
}

}  // namespace troupe::painless
