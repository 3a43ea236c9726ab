#pragma once

#include <absl/functional/function_ref.h>
#include <optional>
#include <vector>

#include "search/query/geo/distance.hpp"
#include "search/script/blocks/block_plan.hpp"
#include "search/script/functions/decay_curve.hpp"
#include "search/script/painless/document_fields.hpp"
#include "search/script/painless/machine.hpp"

namespace troupe::painless {

/// What is known of an expression while a plan is made.
struct Operand {
  enum class Form : std::uint8_t {
    /// A plan cannot compute it.
    unknown,
    constant,
    /// Of a primitive `type`, or of `Type::date` or `Type::instant`, as milliseconds.
    lanes,
    /// Numbers whose types differ among the documents, as doubles: good only where Java would make them doubles.
    numbers,
    /// Strings, by their numbers in the plan's `texts`.
    text,
    /// `doc['name']`, and for a keyword, its first value.
    field,
    term,
  };

  static Operand of(Value value) { return {Form::constant, value.type, value}; }
  static Operand of(bool value) { return of(Value::of_bool(value)); }
  static Operand of(Type type, const Lanes& lanes) { return {Form::lanes, type, {}, &lanes}; }

  bool known() const { return form != Form::unknown; }
  bool is(bool truth) const { return form == Form::constant && type == Type::boolean && (constant.bits != 0) == truth; }
  bool operator==(const Operand& other) const {
    return form == other.form && type == other.type && constant.bits == other.constant.bits &&
           constant.size == other.constant.size && lanes == other.lanes && field == other.field;
  }

  Form form = Form::unknown;
  /// `Type::def` unless it is a constant or lanes.
  Type type = Type::def;
  Value constant;
  const Lanes* lanes = nullptr;
  FieldValues* field = nullptr;
};

/// All that an expression's value depends on, beside constants.
struct Inputs {
  std::vector<const Lanes*> keys;
  /// Counts of a field's values, of which the keys hold only the first.
  std::vector<const Lanes*> counts;
};

/// Appends the steps of a plan, and folds what is constant. An operation that it lacks gives an unknown operand.
class PlanBuilder {
 public:
  /// `value_type` is that of `_value`, or `Type::null`.
  PlanBuilder(BlockPlan& plan, Machine& machine, Type value_type)
      : plan_(plan), machine_(machine), value_type_(value_type) {}

  const TextTable& texts() const { return plan_.texts; }

  // plan_builder.cpp
  Operand binary(Op op, const Operand& a, const Operand& b);
  Operand negate(const Operand& a);
  /// As `convert`, to a primitive type.
  Operand cast(const Operand& a, Type to, bool written = false);
  Operand select(const Operand& condition, const Operand& yes, const Operand& no);
  Operand both(const Operand& a, const Operand& b) { return select(a, b, Operand::of(false)); }
  Operand either(const Operand& a, const Operand& b) { return select(a, Operand::of(true), b); }
  Operand negation(const Operand& a) { return select(a, Operand::of(false), Operand::of(true)); }
  /// Calls a builtin whose result is primitive, once for each document, or for each run of them with the same `key`.
  Operand call(const Builtin& builtin, const std::vector<Operand>& arguments, const Lanes* key = nullptr);
  /// The curve at the absolute value of a double.
  Operand decay(const DecayCurve& curve, const Operand& distance);
  /// The hours since 1970 of a date.
  const Lanes& hours_of(const Operand& date);
  /// Leaves to the interpreter the documents on the current path for which `condition` holds.
  void give_up_if(const Operand& condition) { undecided_ = either(undecided_, both(path, condition)); }
  /// What `plan` gives. If that is unknown, all that it has added is taken back.
  Operand attempt(absl::FunctionRef<Operand()> plan);
  /// Returns whether the plan decides any document.
  bool finish(const Operand& result);

  // plan_inputs.cpp
  Operand scores();
  Operand values();
  Operand value_count(FieldValues& field);
  Operand first_value(FieldValues& field);
  /// Whether a keyword's first value is `text`: a comparison of ordinals.
  Operand term_equals(FieldValues& field, std::string_view text);
  /// Whether any of its values is.
  Operand holds_term(FieldValues& field, std::string_view text);
  /// In metres, from a geo_point's first value to a constant place.
  Operand distance(FieldValues& field, DistanceType type, double lat, double lon);
  void add_field(FieldValues& field, Inputs& inputs);
  /// For an expression that treats alike all first values of a keyword but `texts`.
  void add_listed(FieldValues& field, std::span<const std::string_view> texts, Inputs& inputs);

  // plan_memo.cpp
  /// What `compute` gives for a lane, with the machine at its document. It is called about once for each combination
  /// of the inputs. `wanted` is a primitive type, `Type::string`, or `Type::def` for any number.
  Operand memoized(Inputs inputs, Type wanted, std::function<Value(std::size_t)> compute);

  /// The documents that reach the code being planned.
  Operand path = Operand::of(true);

 private:
  struct Loaded {
    FieldValues* field;
    Operand count;
    /// As the column holds it; 0 where there is none.
    const Lanes* first;
  };

  Lanes& new_register() { return plan_.registers.emplace_back(); }
  const Lanes& lanes_of(const Operand& operand);
  using Kernel = void(std::int64_t*, const std::int64_t*, const std::int64_t*, const std::int64_t*, std::size_t);
  using RangeRule = std::function<ValueRange(ValueRange, ValueRange, ValueRange)>;
  Operand add_step(Type type, Kernel* kernel, RangeRule rule, const Operand& a, const Operand& b = {},
                   const Operand& c = {});
  /// Unknown unless the builtin is a `RealFunction`.
  Operand call_real(const Builtin& builtin, const std::vector<Operand>& arguments);
  Operand as_text(const Operand& a);
  Loaded load(FieldValues& field);

  BlockPlan& plan_;
  Machine& machine_;
  Type value_type_;
  Operand undecided_ = Operand::of(false);
  std::vector<Loaded> loaded_;
};

}  // namespace troupe::painless
