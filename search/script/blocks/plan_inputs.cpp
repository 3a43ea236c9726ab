#include <bit>
#include <cstring>
#include <memory>

#include "search/scoring/shard_context.hpp"
#include "search/script/blocks/plan_builder.hpp"

namespace troupe::painless {
namespace {

/// What an expression gives for each term of a field, and in the last place, for a document without one.
class TermResults {
 public:
  explicit TermResults(std::size_t term_count) : results_(term_count + 1, pending) {}

  std::int64_t& operator[](std::size_t place) { return results_[place]; }
  std::size_t missing_place() const { return results_.size() - 1; }

  /// Two NaNs that no arithmetic yields. A `long` that equals one is left to the interpreter.
  static constexpr std::int64_t pending = INT64_MAX - 1;
  static constexpr std::int64_t failed = INT64_MAX - 2;

 private:
  std::vector<std::int64_t> results_;
};

std::int64_t term_result(Machine& machine, const std::function<Value()>& compute, Type wanted) {
  try {
    machine.begin_run();
    const Value value = compute();
    if (wanted == Type::def ? !is_number(value.type) : value.type != wanted) return TermResults::failed;
    const std::int64_t bits = wanted == Type::def ? cast_number(value, Type::float64).bits : value.bits;
    return bits == TermResults::pending ? TermResults::failed : bits;
  } catch (const Error&) {
    return TermResults::failed;
  }
}

Operand int_operand(int value) { return Operand::of(Value::of_int(value)); }

}  // namespace

Operand PlanBuilder::scores() {
  Lanes& out = new_register();
  plan_.steps.emplace_back([&out](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i)
      out[i] = Value::of_float(block.scores == nullptr ? 0 : block.scores[i]).bits;
  });
  return Operand::of(Type::float64, out);
}

Operand PlanBuilder::values(Type type) {
  Lanes& out = new_register();
  plan_.steps.emplace_back(
      [&out](const Block& block) { std::memcpy(out.data(), block.values, block.docs.size() * sizeof out[0]); });
  return Operand::of(type, out);
}

PlanBuilder::Loaded PlanBuilder::load(FieldValues& field) {
  if (const auto found = std::ranges::find(loaded_, &field, &Loaded::field); found != loaded_.end()) return *found;
  Lanes& first = new_register();
  if (field.stored() == nullptr) return loaded_.emplace_back(Loaded{&field, int_operand(0), &first});
  const Column& column = field.stored()->column();
  if (column.dense()) {
    plan_.steps.emplace_back([&column, &first](const Block& block) { column.gather(block.docs, first.data()); });
    return loaded_.emplace_back(Loaded{&field, int_operand(1), &first});
  }
  Lanes& count = new_register();
  plan_.steps.emplace_back([&column, &first, &count](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i) {
      const Column::Slice slice = column.slice(block.docs[i]);
      count[i] = slice.size();
      first[i] = slice.empty() ? 0 : column.value(slice.begin);
    }
  });
  return loaded_.emplace_back(Loaded{&field, Operand::of(Type::int32, count), &first});
}

Operand PlanBuilder::value_count(FieldValues& field) { return load(field).count; }

Operand PlanBuilder::first_value(FieldValues& field) {
  const FieldType& type = field.type();
  const Loaded loaded = load(field);
  give_up_if(binary(Op::equal, loaded.count, int_operand(0)));
  if (field.textual()) return {.form = Operand::Form::term, .field = &field};
  if (type.family() == FieldFamily::boolean) return Operand::of(Type::boolean, *loaded.first);
  if (type.is_date() && !type.traits().nanos) return Operand::of(Type::date, *loaded.first);
  if (type.family() != FieldFamily::number || type.encoding() == NumberEncoding::unsigned_integer) return {};
  if (type.encoding() == NumberEncoding::integer) return Operand::of(Type::int64, *loaded.first);
  Lanes& out = new_register();
  plan_.steps.emplace_back([&out, &first = *loaded.first, encoding = type.encoding()](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i)
      out[i] = std::bit_cast<std::int64_t>(decode_number(encoding, first[i]));
  });
  return Operand::of(Type::float64, out);
}

Operand PlanBuilder::term_equals(FieldValues& field, std::string_view text) {
  const auto ordinal = field.stored() == nullptr ? std::nullopt : field.stored()->terms().ordinal(text);
  if (!ordinal) return Operand::of(false);
  return binary(Op::equal, Operand::of(Type::int64, *load(field).first), Operand::of(Value::of_long(*ordinal)));
}

Operand PlanBuilder::per_term(FieldValues& field, Type wanted, std::function<Value()> compute) {
  const Loaded loaded = load(field);
  const std::size_t term_count = field.stored() == nullptr ? 0 : field.stored()->terms().size();
  const auto results = std::make_shared<TermResults>(term_count);
  Lanes& out = new_register();
  Lanes& failed = new_register();
  plan_.steps.emplace_back([&out, &failed, &ordinals = *loaded.first, &counts = lanes_of(loaded.count),
                            &machine = machine_, results, wanted, compute = std::move(compute)](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i) {
      // The expression may read all of a document's terms, so one that has several shares its result with no other.
      std::int64_t own = TermResults::pending;
      std::int64_t& result = counts[i] > 1 ? own : (*results)[counts[i] == 0 ? results->missing_place() : ordinals[i]];
      if (result == TermResults::pending) [[unlikely]] {
        machine.document->doc = block.docs[i];
        result = term_result(machine, compute, wanted);
      }
      failed[i] = result == TermResults::failed ? 1 : 0;
      out[i] = result == TermResults::failed ? 0 : result;
    }
  });
  give_up_if(Operand::of(Type::boolean, failed));
  return wanted == Type::def ? Operand{Operand::Form::numbers, Type::def, {}, &out} : Operand::of(wanted, out);
}

}  // namespace troupe::painless
