#include "search/script/painless/callable.hpp"

#include <algorithm>

namespace troupe::painless {
namespace {

constexpr FunctionType function_table[] = {
    {{"java.util.Comparator", ""}, 2, {Type::def, Type::def}, Type::int32},
    {{"java.time.temporal.TemporalQuery", ""}, 1, {Type::def}, Type::def},
    {{"java.time.temporal.TemporalAdjuster", ""}, 1, {Type::def}, Type::def},
    {{"java.util.function.Function", ""}, 1, {Type::def}, Type::def},
    {{"java.util.function.UnaryOperator", "Function"}, 1, {Type::def}, Type::def},
    {{"java.util.function.BiFunction", ""}, 2, {Type::def, Type::def}, Type::def},
    {{"java.util.function.BinaryOperator", "BiFunction"}, 2, {Type::def, Type::def}, Type::def},
    {{"java.util.function.Predicate", ""}, 1, {Type::def}, Type::boolean},
    {{"java.util.function.BiPredicate", ""}, 2, {Type::def, Type::def}, Type::boolean},
    {{"java.util.function.Consumer", ""}, 1, {Type::def}, Type::null},
    {{"java.util.function.BiConsumer", ""}, 2, {Type::def, Type::def}, Type::null},
    {{"java.util.function.Supplier", ""}, 0, {}, Type::def},
    {{"java.util.function.BooleanSupplier", ""}, 0, {}, Type::boolean},
    {{"java.util.function.IntSupplier", ""}, 0, {}, Type::int32},
    {{"java.util.function.IntConsumer", ""}, 1, {Type::int32}, Type::null},
    {{"java.util.function.IntPredicate", ""}, 1, {Type::int32}, Type::boolean},
    {{"java.util.function.IntFunction", ""}, 1, {Type::int32}, Type::def},
    {{"java.util.function.IntUnaryOperator", ""}, 1, {Type::int32}, Type::int32},
    {{"java.util.function.IntBinaryOperator", ""}, 2, {Type::int32, Type::int32}, Type::int32},
    {{"java.util.function.ToIntFunction", ""}, 1, {Type::def}, Type::int32},
    {{"java.util.function.ToIntBiFunction", ""}, 2, {Type::def, Type::def}, Type::int32},
    {{"java.util.function.ObjIntConsumer", ""}, 2, {Type::def, Type::int32}, Type::null},
    {{"java.util.function.IntToLongFunction", ""}, 1, {Type::int32}, Type::int64},
    {{"java.util.function.IntToDoubleFunction", ""}, 1, {Type::int32}, Type::float64},
    {{"java.util.function.LongSupplier", ""}, 0, {}, Type::int64},
    {{"java.util.function.LongConsumer", ""}, 1, {Type::int64}, Type::null},
    {{"java.util.function.LongPredicate", ""}, 1, {Type::int64}, Type::boolean},
    {{"java.util.function.LongFunction", ""}, 1, {Type::int64}, Type::def},
    {{"java.util.function.LongUnaryOperator", ""}, 1, {Type::int64}, Type::int64},
    {{"java.util.function.LongBinaryOperator", ""}, 2, {Type::int64, Type::int64}, Type::int64},
    {{"java.util.function.ToLongFunction", ""}, 1, {Type::def}, Type::int64},
    {{"java.util.function.ToLongBiFunction", ""}, 2, {Type::def, Type::def}, Type::int64},
    {{"java.util.function.ObjLongConsumer", ""}, 2, {Type::def, Type::int64}, Type::null},
    {{"java.util.function.LongToIntFunction", ""}, 1, {Type::int64}, Type::int32},
    {{"java.util.function.LongToDoubleFunction", ""}, 1, {Type::int64}, Type::float64},
    {{"java.util.function.DoubleSupplier", ""}, 0, {}, Type::float64},
    {{"java.util.function.DoubleConsumer", ""}, 1, {Type::float64}, Type::null},
    {{"java.util.function.DoublePredicate", ""}, 1, {Type::float64}, Type::boolean},
    {{"java.util.function.DoubleFunction", ""}, 1, {Type::float64}, Type::def},
    {{"java.util.function.DoubleUnaryOperator", ""}, 1, {Type::float64}, Type::float64},
    {{"java.util.function.DoubleBinaryOperator", ""}, 2, {Type::float64, Type::float64}, Type::float64},
    {{"java.util.function.ToDoubleFunction", ""}, 1, {Type::def}, Type::float64},
    {{"java.util.function.ToDoubleBiFunction", ""}, 2, {Type::def, Type::def}, Type::float64},
    {{"java.util.function.ObjDoubleConsumer", ""}, 2, {Type::def, Type::float64}, Type::null},
    {{"java.util.function.DoubleToIntFunction", ""}, 1, {Type::float64}, Type::int32},
    {{"java.util.function.DoubleToLongFunction", ""}, 1, {Type::float64}, Type::int64},
};

}  // namespace

std::span<const FunctionType> function_types() { return function_table; }

const FunctionType* find_function_type(std::string_view spelling) {
  const auto found =
      std::ranges::find_if(function_table, [&](const FunctionType& type) { return type.java.spelling() == spelling; });
  return found == std::end(function_table) ? nullptr : found;
}

const ObjectClass& Callable::java_class() const {
  static constexpr ObjectClass lambda_class{"org.opensearch.painless.Lambda", ""};
  return type == nullptr ? lambda_class : type->java;
}

}  // namespace troupe::painless
