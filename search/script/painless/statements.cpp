#include <optional>
#include <utility>

#include "search/script/library/library.hpp"
#include "search/script/painless/activation.hpp"
#include "search/script/painless/exceptions.hpp"

namespace troupe::painless {

Value Machine::result(Value otherwise) { return execute(*program().main.body) == Flow::leave ? returned_ : otherwise; }

Value Machine::body_result(const Function& function) {
  return function.result->take(execute(*function.body) == Flow::leave ? returned_ : Value{}, false);
}

Machine::Flow Machine::execute(const Node& node) {
  switch (node.kind) {
    case Kind::block:
      for (const Node* statement : node.operands) {
        if (const Flow flow = execute(*statement); flow != Flow::next) return flow;
      }
      return Flow::next;
    case Kind::branch:
      for (std::size_t i = 1; i < node.operands.size(); i += 2) {
        if (evaluate(node[i - 1]).bits != 0) return execute(node[i]);
      }
      return execute(*node.operands.back());
    case Kind::loop:
      return execute_loop(node);
    case Kind::for_each:
      return execute_for_each(node);
    case Kind::leave:
      returned_ = evaluate(node[0]);
      return Flow::leave;
    case Kind::stop:
      return Flow::stop;
    case Kind::skip:
      return Flow::skip;
    case Kind::raise: {
      const Value thrown = evaluate(node[0]);
      at_ = node[0].offset;
      raise(thrown);
    }
    case Kind::attempt:
      return execute_attempt(node);
    default:
      evaluate(node);
      return Flow::next;
  }
}

void Machine::raise(Value exception) {
  thrown_ = &Call{*this, {&exception, 1}}.object<Exception>(0);
  throw thrown_->error();
}

void Machine::count_iteration(const Node& loop) {
  at_ = loop.offset;
  if (++iterations_ > max_loop_iterations) {
    fail(limit_error, "The maximum number of statements that can be executed in a loop has been reached.");
  }
  meter.spend(loop.weight);
}

Machine::Flow Machine::execute_loop(const Node& node) {
  for (bool untested = node.flag; untested || evaluate(node[0]).bits != 0; untested = false) {
    count_iteration(node);
    const Flow flow = execute(node[1]);
    if (flow == Flow::leave) return flow;
    if (flow == Flow::stop) break;
    execute(node[2]);
  }
  return Flow::next;
}

Machine::Flow Machine::execute_for_each(const Node& node) {
  const Value collection = evaluate(node[1]);
  at_ = node[1].offset;
  if (!is_collection(collection.type)) {
    if (collection.is_null()) fail_cast(collection, "java.lang.Iterable");
    throw illegal_argument("Cannot iterate over [{}]", class_name(collection));
  }
  const auto& items = collection.as<Collection>();
  for (Position position = items.begin(meter); items.has_next(position);) {
    count_iteration(node);
    const Value item = node[0].declared->take(items.next(position, meter), true);
    local(node[0].slot) = item;
    const Flow flow = execute(node[2]);
    if (flow == Flow::leave) return flow;
    if (flow == Flow::stop) break;
  }
  return Flow::next;
}

Machine::Flow Machine::execute_attempt(const Node& node) {
  // The handler runs after the `catch` block, in which a fiber must not reach a checkpoint.
  std::unique_ptr<Error> failure;
  try {
    return execute(node[0]);
  } catch (const Error& error) {
    if (error.status != 400) throw;
    failure = std::make_unique<Error>(error);
  }
  constexpr std::size_t steps_of_a_throw = 1000;
  meter.spend(steps_of_a_throw);
  const ExceptionClass* type = exception_class_of(*failure);
  for (std::size_t i = 1; type != nullptr && i < node.operands.size(); i += 2) {
    if (!type->is_a(node[i].declared->spelling)) continue;
    const Exception* thrown = std::exchange(thrown_, nullptr);
    const bool own = thrown != nullptr && &thrown->type == type;
    local(node[i].slot) = own ? object_value(*thrown) : make_object<Exception>(heap, *type, heap.copy(failure->reason));
    return execute(node[i + 1]);
  }
  throw std::move(*failure);
}

Value Machine::call_function(const Node& node) {
  const Function& function = program().functions[node.slot];
  at_ = node.offset;
  const Activation activation(*this, *function.body);
  const std::size_t frame = stack_.size();
  for (const Node* argument : node.operands) {
    const Value value = evaluate(*argument);
    stack_.push_back(value);
  }
  stack_.resize(frame + function.frame_size);
  frame_ = frame;
  iterations_ = 0;
  return body_result(function);
}

}  // namespace troupe::painless
