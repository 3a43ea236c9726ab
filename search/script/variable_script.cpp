#include "search/script/variable_script.hpp"

#include "search/script/painless/json_values.hpp"
#include "search/script/painless/machine.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe {

using painless::Input;
using painless::Type;
using painless::Value;

struct VariableScript::State : painless::Machine {
  using Machine::Machine;

  /// Within a run: gives the script a copy of `ctx`.
  Value offer(const Json& ctx, SourceOrder source_order) {
    using Order = painless::Map::Order;
    // Parts of `params` become parts of the document, which the script may go on to change.
    if (program().reads(Input::params)) input(Input::params) = painless::from_json(script().params(), {heap, meter});
    const Order order = source_order == SourceOrder::kept ? Order::insertion : Order::hash;
    return input(Input::ctx) = painless::from_json(ctx, {heap, meter, order});
  }
};

VariableScript::VariableScript(const Script& script) : state_(std::make_unique<State>(script)) {}
VariableScript::~VariableScript() = default;

void VariableScript::set(std::string_view name, double value) { state_->set_param(name, Value::of_double(value)); }
void VariableScript::set(std::string_view name, std::int64_t value) { state_->set_param(name, Value::of_long(value)); }
void VariableScript::set_null(std::string_view name) { state_->set_param(name, {}); }

std::optional<double> VariableScript::number() {
  return state_->run([&] {
    const Value result = state_->result();
    return result.is_null() ? std::nullopt : std::optional(convert(result, Type::float64).real());
  });
}

bool VariableScript::test() {
  if (state_->script().is_expression()) return number() == 1;
  return state_->run([&] { return convert(state_->result(Value::of_bool(false)), Type::boolean).bits != 0; });
}

std::string VariableScript::text() {
  return state_->run([&] { return to_text(state_->result(), state_->meter); });
}

double VariableScript::over_window(std::span<const double> values) {
  return state_->run([&] {
    auto& window = (state_->input(Input::values) = make_array(state_->heap, Type::float64)).as<painless::List>();
    window.items.reserve(values.size());
    for (const double value : values) window.items.push_back(Value::of_double(value));
    return convert(state_->result(Value::of_double(0)), Type::float64).real();
  });
}

bool VariableScript::accepts_interval(std::int32_t start, std::int32_t end, std::int32_t gaps) {
  return state_->run([&] {
    state_->input(Input::interval) = state_->heap.make<painless::Interval>(Type::interval, start, end, gaps);
    return convert(state_->result(Value::of_bool(false)), Type::boolean).bits != 0;
  });
}

void VariableScript::update(Json& ctx, SourceOrder source_order) {
  ctx = state_->run([&] {
    const Value context = state_->offer(ctx, source_order);
    state_->result();
    return to_json(context, state_->meter);
  });
}

bool VariableScript::holds_for(const Json& ctx) {
  painless::Lasting guard{.run_heap = state_->heap, .refusal = "A condition cannot change [ctx]."};
  return state_->run([&] {
    // It gets a copy of `params` of its own, which must not come to point into `ctx`.
    state_->offer(Json(), SourceOrder::hashed);
    state_->input(Input::ctx) =
        painless::from_json(ctx, {.heap = state_->heap, .meter = state_->meter, .lasting = &guard});
    return convert(state_->result(Value::of_bool(false)), Type::boolean).bits != 0;
  });
}

}  // namespace troupe
