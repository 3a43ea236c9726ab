#include "search/script/blocks/plan_scope.hpp"

#include <map>

#include "search/script/library/library.hpp"
#include "search/script/library/time/temporal_object.hpp"

namespace troupe::painless {
namespace {

void find_locals(const Node& node, const std::vector<Operand>& locals, std::map<std::uint32_t, Operand>& out) {
  if (node.kind == Kind::local) out[node.slot] = locals[node.slot];
  for (const Node* operand : node.operands) find_locals(*operand, locals, out);
}

Value value_in_lane(const Operand& operand, std::size_t lane, Heap& heap, const TextTable& texts) {
  if (operand.form == Operand::Form::term) return operand.field->at(0);
  if (operand.form == Operand::Form::field) return Value::of_object(Type::field, operand.field);
  if (operand.lanes == nullptr) return operand.constant;
  const std::int64_t bits = (*operand.lanes)[lane];
  if (operand.form == Operand::Form::text) return Value::of_text(texts[bits]);
  if (!is_moment(operand.type)) return Value::of_bits(operand.type, bits);
  return make_object<TemporalObject>(heap, kind_in_lanes(operand.type), Instant::from_millis(bits));
}

}  // namespace

FieldValues* PlanScope::field_at(std::uint32_t slot) {
  try {
    return &machine_.field(slot);
  } catch (const Error&) {
    return nullptr;
  }
}

FieldValues* PlanScope::field_of(const Node& node) {
  if (node.kind == Kind::field) return field_at(node.slot);
  if (node.kind != Kind::index || !is_input(node[0], Input::doc) || !reach_of(node[1]).constant()) return nullptr;
  try {
    machine_.begin_run();
    const Value field = interpreter(node)(0);
    return field.type == Type::field ? &field.as<FieldValues>() : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

Reach PlanScope::reach_of(const Node& node) {
  Reach reach;
  add_reach(node, reach);
  reach.other |= reach.opaque;
  return reach;
}

void PlanScope::add_reach(const Node& node, Reach& reach) {
  machine_.meter.begin_run();
  machine_.meter.spend(2);
  if (FieldValues* field = node.kind == Kind::local ? locals[node.slot].field : field_of(node)) {
    if (field->constant()) return;
    reach.other |= !field->textual() || (reach.keyword != nullptr && reach.keyword != field);
    if (field->textual()) reach.keyword = field;
    return;
  }
  if (node.kind == Kind::local) {
    const Operand& local = locals[node.slot];
    reach.other |= local.form != Operand::Form::constant;
    reach.opaque |= !local.known() || local.form == Operand::Form::numbers;
  } else if (varies(node)) {
    (is_input(node, Input::score) || is_input(node, Input::value) ? reach.other : reach.opaque) = true;
  }
  // Lanes do not keep a string's identity.
  const bool identity = node.kind == Kind::binary && node.op >= Op::identical;
  reach.opaque |= identity || node.kind == Kind::field || node.kind == Kind::assign || node.kind == Kind::lambda ||
                  node.kind == Kind::function_call || node.kind == Kind::method_reference ||
                  (node.builtin != nullptr && node.builtin->unrepeatable);
  if (node.kind == Kind::index && is_input(node[0], Input::doc)) {
    reach.opaque = true;
    return;
  }
  for (const Node* operand : node.operands) add_reach(*operand, reach);
}

std::function<Value(std::size_t)> PlanScope::interpreter(const Node& node) const {
  std::map<std::uint32_t, Operand> used;
  find_locals(node, locals, used);
  return [&machine = machine_, &texts = texts_, &node, used = std::move(used)](std::size_t lane) {
    for (const auto& [slot, local] : used) machine.local(slot) = value_in_lane(local, lane, machine.heap, texts);
    return machine.evaluate(node);
  };
}

Operand PlanScope::fold(const Node& node) {
  try {
    machine_.begin_run();
    const Value value = interpreter(node)(0);
    const bool lasting = value.type < Type::string ||
                         ((value.type <= Type::map || value.type == Type::object) && !machine_.heap.holds(value));
    return lasting ? Operand::of(value) : Operand{};
  } catch (const Error&) {
    return {};
  }
}

}  // namespace troupe::painless
