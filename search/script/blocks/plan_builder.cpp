#include "search/script/blocks/plan_builder.hpp"

#include <bit>

#include "base/time/civil_time.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/numbers/real_function.hpp"
#include "search/script/library/time/temporal_object.hpp"

namespace troupe::painless {
namespace {

using Form = Operand::Form;

/// Applies `function` to each lane. Groups of a fixed size let the compiler use vectors without a scalar tail; the
/// lanes past `count` hold harmless leftovers.
template <std::int64_t (*function)(std::int64_t, std::int64_t, std::int64_t)>
void each_lane(std::int64_t* __restrict out, const std::int64_t* a, const std::int64_t* b, const std::int64_t* c,
               std::size_t count) {
  constexpr std::size_t group = 4;
  for (std::size_t start = 0; start < count; start += group) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < group; ++i) out[start + i] = function(a[start + i], b[start + i], c[start + i]);
  }
}

template <Op op, Type type>
std::int64_t binary_lane(std::int64_t a, std::int64_t b, std::int64_t /*unused*/) {
  if constexpr (type == Type::float64) {
    const auto left = std::bit_cast<double>(a);
    const auto right = std::bit_cast<double>(b);
    return is_comparison(op) ? comparison_result(op, left, right)
                             : std::bit_cast<std::int64_t>(real_result(op, left, right));
  } else {
    return is_comparison(op) ? comparison_result(op, a, b) : integer_result(op, a, b, type == Type::int64);
  }
}

template <Type from, Type to>
std::int64_t cast_lane(std::int64_t a, std::int64_t /*unused*/, std::int64_t /*unused*/) {
  return cast_number(Value::of_bits(from, a), to).bits;
}

std::int64_t hour_lane(std::int64_t millis, std::int64_t /*unused*/, std::int64_t /*unused*/) {
  return floor_div(millis, 3'600'000);
}

std::int64_t select_lane(std::int64_t condition, std::int64_t yes, std::int64_t no) {
  return no ^ ((yes ^ no) & -condition);
}

/// An `int` is compared, and its bits are combined, as a `long` is.
template <Type type>
auto* binary_kernel(Op op) {
  constexpr Type wide = type == Type::int32 ? Type::int64 : type;
  switch (op) {  // clang-format off
    case Op::add: return each_lane<binary_lane<Op::add, type>>;
    case Op::subtract: return each_lane<binary_lane<Op::subtract, type>>;
    case Op::multiply: return each_lane<binary_lane<Op::multiply, type>>;
    case Op::divide: return each_lane<binary_lane<Op::divide, type>>;
    case Op::remainder: return each_lane<binary_lane<Op::remainder, type>>;
    case Op::bit_and: return each_lane<binary_lane<Op::bit_and, Type::int64>>;
    case Op::bit_or: return each_lane<binary_lane<Op::bit_or, Type::int64>>;
    case Op::bit_xor: return each_lane<binary_lane<Op::bit_xor, Type::int64>>;
    case Op::less: return each_lane<binary_lane<Op::less, wide>>;
    case Op::less_equal: return each_lane<binary_lane<Op::less_equal, wide>>;
    case Op::greater: return each_lane<binary_lane<Op::greater, wide>>;
    case Op::greater_equal: return each_lane<binary_lane<Op::greater_equal, wide>>;
    case Op::equal: return each_lane<binary_lane<Op::equal, wide>>;
    default: return each_lane<binary_lane<Op::not_equal, wide>>;
  }  // clang-format on
}

template <Type from>
auto* cast_kernel(Type to) {
  switch (to) {  // clang-format off
    case Type::int32: return each_lane<cast_lane<from, Type::int32>>;
    case Type::int64: return each_lane<cast_lane<from, Type::int64>>;
    case Type::float32: return each_lane<cast_lane<from, Type::float32>>;
    default: return each_lane<cast_lane<from, Type::float64>>;
  }  // clang-format on
}

}  // namespace

const Lanes& PlanBuilder::lanes_of(const Operand& operand) {
  if (operand.lanes != nullptr) return *operand.lanes;
  Lanes& filled = new_register();
  filled.fill(operand.constant.bits);
  if (is_primitive(operand.type)) filled.range = ValueRange::of(operand.constant.widened());
  if (operand.type == Type::int64) filled.range = cast_range(Type::int64, filled.range);
  return filled;
}

Operand PlanBuilder::add_step(Type type, Kernel* kernel, RangeRule rule, const Operand& a, const Operand& b,
                              const Operand& c) {
  const Lanes& first = lanes_of(a);
  const Lanes& second = b.known() ? lanes_of(b) : first;
  const Lanes& third = c.known() ? lanes_of(c) : first;
  Lanes& out = new_register();
  plan_.steps.emplace_back([&, kernel](const Block& block) {
    kernel(out.data(), first.data(), second.data(), third.data(), block.docs.size());
  });
  plan_.range_steps.emplace_back(
      [&, rule = std::move(rule)](float /*score*/) { out.range = rule(first.range, second.range, third.range); });
  return Operand::of(type, out);
}

Operand PlanBuilder::binary(Op op, const Operand& a, const Operand& b) {
  if (is_shift(op) || op >= Op::identical) return {};
  const auto type_beside = [](const Operand& operand, const Operand& other) {
    return operand.form == Form::numbers && other.type == Type::float64 ? Type::float64 : operand.type;
  };
  const Type type = operand_type(op, type_beside(a, b), type_beside(b, a));
  if (type == Type::null) return {};
  const Operand left = cast(a, type);
  const Operand right = cast(b, type);
  if (is_integral(type) && (op == Op::divide || op == Op::remainder)) {
    give_up_if(binary(Op::equal, right, Operand::of(Value::of_int(0))));
  } else if (left.form == Form::constant && right.form == Form::constant) {
    return Operand::of(calculate(op, left.constant, right.constant));
  }
  const Type result = is_comparison(op) ? Type::boolean : type;
  const auto rule = [op, type](ValueRange x, ValueRange y, ValueRange /*unused*/) {
    return binary_range(op, type, x, y);
  };
  if (type == Type::int32) return add_step(result, binary_kernel<Type::int32>(op), rule, left, right);
  if (!is_real(type)) return add_step(result, binary_kernel<Type::int64>(op), rule, left, right);
  return cast(add_step(is_comparison(op) ? result : Type::float64, binary_kernel<Type::float64>(op), rule, left, right),
              result, true);
}

Operand PlanBuilder::negate(const Operand& a) {
  if (!is_real(a.type)) return binary(Op::subtract, Operand::of(Value::of_int(0)), a);
  const auto rule = [](ValueRange x, ValueRange /*unused*/, ValueRange /*unused*/) {
    return ValueRange{-x.high, -x.low};
  };
  return add_step(a.type, binary_kernel<Type::int64>(Op::bit_xor), rule, a, Operand::of(Value::of_long(INT64_MIN)));
}

Operand PlanBuilder::cast(const Operand& a, Type to, bool written) {
  if (a.type == to) return a;
  if (a.form == Form::numbers && to == Type::float64) return Operand::of(to, *a.lanes);
  if (!is_number(a.type) || !is_number(to) || to < Type::int32 || !(written || widens(a.type, to))) return {};
  if (a.form == Form::constant) return Operand::of(cast_number(a.constant, to));
  if (is_real(a.type) == is_real(to) && a.type < to) return Operand::of(to, *a.lanes);
  const auto rule = [to](ValueRange x, ValueRange /*unused*/, ValueRange /*unused*/) { return cast_range(to, x); };
  return add_step(to, is_real(a.type) ? cast_kernel<Type::float64>(to) : cast_kernel<Type::int64>(to), rule, a);
}

Operand PlanBuilder::as_text(const Operand& a) {
  if (a.form != Form::constant || a.type != Type::string) return a.form == Form::text ? a : Operand{};
  return {Form::text, Type::def, {}, &lanes_of(Operand::of(Value::of_long(plan_.texts.number_of(a.constant.text()))))};
}

Operand PlanBuilder::select(const Operand& condition, const Operand& yes, const Operand& no) {
  if (condition.is(true) || yes == no) return yes;
  if (condition.is(false)) return no;
  if (yes.is(true) && no.is(false)) return condition;
  const auto choose = [&](Type type, const Operand& a, const Operand& b) {
    return add_step(type, each_lane<select_lane>, select_range, condition, a, b);
  };
  if (yes.type == no.type && is_primitive(yes.type)) return choose(yes.type, yes, no);
  const bool textual = yes.form == Form::text || yes.type == Type::string;
  const Operand a = textual ? as_text(yes) : cast(yes, Type::float64);
  const Operand b = textual ? as_text(no) : cast(no, Type::float64);
  if (!a.known() || !b.known()) return {};
  return {textual ? Form::text : Form::numbers, Type::def, {}, choose(Type::def, a, b).lanes};
}

Operand PlanBuilder::call_real(const Builtin& builtin, const std::vector<Operand>& arguments) {
  const RealFunction* function = nullptr;
  for (const std::span<const RealFunction> table : {math_functions(), score_functions()}) {
    for (const RealFunction& entry : table) function = entry.builtin.run == builtin.run ? &entry : function;
  }
  if (function == nullptr) return {};
  const Operand first = cast(arguments.front(), Type::float64);
  const Operand second = arguments.size() == 1 ? Operand::of(Value::of_double(0)) : cast(arguments[1], Type::float64);
  if (!first.known() || !second.known()) return {};
  const Lanes& a = lanes_of(first);
  const Lanes& b = lanes_of(second);
  Lanes& out = new_register();
  plan_.steps.emplace_back([&, apply = function->apply](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i)
      out[i] = std::bit_cast<std::int64_t>(apply(std::bit_cast<double>(a[i]), std::bit_cast<double>(b[i])));
  });
  plan_.range_steps.emplace_back([&, function](float /*score*/) {
    using Monotone = RealFunction::Monotone;
    const bool monotone = function->monotone == Monotone::everywhere ||
                          (function->monotone == Monotone::from_zero && a.range.low >= 0 && b.range.low >= 0);
    const auto [low, high] = monotone ? range_by_corners(a.range, b.range, function->apply) : ValueRange{};
    // The C library's functions are monotone only to within their rounding.
    out.range = {low - std::fabs(low) * 1e-13, high + std::fabs(high) * 1e-13};
  });
  return Operand::of(Type::float64, out);
}

Operand PlanBuilder::decay(const DecayCurve& curve, const Operand& distance) {
  if (!distance.known()) return {};
  const Lanes& distances = lanes_of(distance);
  Lanes& out = new_register();
  if (std::isnormal(curve.rate) && (curve.rate > 0) == (curve.shape == DecayShape::linear)) out.range = {0, 1};
  plan_.steps.emplace_back([&, curve](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i)
      out[i] = std::bit_cast<std::int64_t>(curve.at(std::fabs(std::bit_cast<double>(distances[i]))));
  });
  return Operand::of(Type::float64, out);
}

const Lanes& PlanBuilder::hours_of(const Operand& date) {
  const auto unknown = [](ValueRange /*x*/, ValueRange /*y*/, ValueRange /*z*/) { return ValueRange{}; };
  return *add_step(Type::int64, each_lane<hour_lane>, unknown, date).lanes;
}

Operand PlanBuilder::call(const Builtin& builtin, const std::vector<Operand>& arguments, const Lanes* key) {
  if (const Operand real = call_real(builtin, arguments); real.known()) return real;
  const auto usable = [](const Operand& a) { return a.form == Form::constant || a.form == Form::lanes; };
  if (!is_primitive(builtin.result) || builtin.unrepeatable || !std::ranges::all_of(arguments, usable)) return {};
  Lanes& out = new_register();
  Lanes& failed = new_register();
  plan_.steps.emplace_back([&out, &failed, &builtin, arguments, key, &machine = machine_](const Block& block) {
    std::array<Value, max_arguments> values;
    std::array<std::optional<TemporalObject>, max_arguments> moments;
    for (std::size_t lane = 0; lane < block.docs.size(); ++lane) {
      if (key != nullptr && lane > 0 && (*key)[lane] == (*key)[lane - 1]) {
        out[lane] = out[lane - 1];
        failed[lane] = failed[lane - 1];
        continue;
      }
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Operand& argument = arguments[i];
        values[i] =
            argument.lanes == nullptr ? argument.constant : Value::of_bits(argument.type, (*argument.lanes)[lane]);
        if (!is_moment(argument.type)) continue;
        values[i] =
            object_value(moments[i].emplace(kind_in_lanes(argument.type), Instant::from_millis(values[i].bits)));
      }
      try {
        out[lane] = builtin.run({machine, {values.data(), arguments.size()}}).bits;
        failed[lane] = 0;
      } catch (const Error&) {
        failed[lane] = 1;
      }
    }
  });
  give_up_if(Operand::of(Type::boolean, failed));
  return Operand::of(builtin.result, out);
}

Operand PlanBuilder::attempt(absl::FunctionRef<Operand()> plan) {
  const auto size_before = [](auto& list) { return [&list, size = list.size()] { list.resize(size); }; };
  const std::tuple restorers{size_before(plan_.steps), size_before(plan_.window_steps), size_before(plan_.range_steps),
                             size_before(plan_.registers), size_before(loaded_)};
  const Operand undecided = undecided_;
  const Operand planned = plan();
  if (planned.known()) return planned;
  std::apply([](const auto&... restore) { (restore(), ...); }, restorers);
  undecided_ = undecided;
  return {};
}

bool PlanBuilder::finish(const Operand& result) {
  if (!result.known() || undecided_.is(true)) return false;
  plan_.result = &lanes_of(result);
  plan_.undecided = undecided_.lanes;
  return true;
}

}  // namespace troupe::painless
