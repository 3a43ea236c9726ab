// Lambdas and method references: how they become values, and how they are called.

#include <algorithm>

#include "search/script/library/library.hpp"
#include "search/script/painless/activation.hpp"
#include "search/script/painless/callable.hpp"

namespace troupe::painless {
namespace {

Error wrong_arity(std::size_t given) {
  return illegal_argument("Incorrect number of parameters for the lambda: expected [{}]", given);
}

}  // namespace

/// It holds the values that its variables had when it was made. It runs on the machine that made it, as the
/// scripts of a `scripted_metric` may hand it to each other.
class Machine::Closure final : public Callable {
 public:
  Closure(Machine& maker, const Node& node, const Value* captured) : maker_(maker), node_(node), captured_(captured) {}

  Value call(Machine& /*caller*/, std::span<const Value> arguments) const override {
    Machine& machine = maker_;
    if (node_.kind == Kind::method_reference) return call_method(machine, arguments);
    const Function& function = machine.program().lambdas[node_.slot];
    if (function.parameters.size() != arguments.size()) throw wrong_arity(arguments.size());
    return machine.call_with(function, arguments, captured_);
  }

 private:
  Value call_method(Machine& machine, std::span<const Value> arguments) const {
    const Reference& reference = machine.program().references[node_.slot];
    if (arguments.size() >= reference.targets.size()) throw wrong_arity(arguments.size());
    const Reference::Target& target = reference.targets[arguments.size()];
    if (target.function != nullptr) return machine.call_with(*target.function, arguments, nullptr);
    const Activation activation(machine, node_);
    if (target.builtin != nullptr) return target.builtin->run({machine, arguments});
    std::array<Value, max_arguments> all;
    Value* end = std::ranges::copy(arguments, std::copy_n(captured_, node_.operands.size(), all.data())).out;
    return machine.call_method(target.method, node_.constant.text(), {all.data(), end});
  }

  Machine& maker_;
  const Node& node_;
  const Value* captured_;
};

Value Machine::make_closure(const Node& node) {
  const std::size_t count = node.operands.size();
  Value* captured = count == 0 ? nullptr : std::pmr::polymorphic_allocator<Value>(&heap).allocate(count);
  for (std::size_t i = 0; i < count; ++i) std::construct_at(captured + i, evaluate(node[i]));
  const Value closure = heap.make<Closure>(Type::function, *this, node, captured);
  if (node.declared != nullptr) closure.as<Closure>().type = node.declared->function;
  return closure;
}

Value Machine::call_with(const Function& function, std::span<const Value> arguments, const Value* captured) {
  const Activation activation(*this, *function.body);
  frame_ = stack_.size();
  stack_.resize(frame_ + function.frame_size);
  iterations_ = 0;
  for (std::uint32_t i = 0; i < arguments.size(); ++i) local(i) = function.parameters[i]->take(arguments[i], false);
  for (const std::uint32_t slot : function.captured) local(slot) = *captured++;
  return body_result(function);
}

Value Machine::invoke(Value function, std::span<const Value> arguments) {
  if (function.type != Type::function) fail_cast(function, "a lambda");
  const auto& callable = function.as<Callable>();
  const FunctionType* type = callable.type;
  if (type == nullptr) return callable.call(*this, arguments);
  if (arguments.size() != type->arity) throw wrong_arity(arguments.size());
  std::array<Value, 2> converted;
  for (std::size_t i = 0; i < type->arity; ++i) converted[i] = convert(arguments[i], type->parameters[i]);
  const Value result = callable.call(*this, {converted.data(), type->arity});
  return type->result == Type::null ? Value{} : convert(result, type->result);
}

}  // namespace troupe::painless
