#include "search/script/library/library.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/painless/document_fields.hpp"
#include "search/script/painless/machine.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

/// A negative index counts from the end.
std::int64_t place_in(const Sequence& list, Value index) {
  const std::int64_t place = convert(index, Type::int32).bits;
  return place < 0 ? place + static_cast<std::int64_t>(list.size()) : place;
}

Sequence& indexed(Value receiver) {
  if (!is_sequence(receiver.type)) {
    throw illegal_argument("Attempting to address a non-array-like type [{}] as an array.", class_name(receiver));
  }
  return receiver.as<Sequence>();
}

Value negated(Value value) {
  if (!is_real(value.type)) return calculate(Op::subtract, Value::of_int(0), value);
  return Value::of_bits(value.type, value.bits ^ INT64_MIN);
}

[[noreturn]] void fail_null(std::string_view name) {
  fail(null_pointer_exception, fmt::format("Cannot use [{}] of a value that is null", name));
}

}  // namespace

Value Machine::evaluate(const Node& node) {
  switch (node.kind) {
    case Kind::constant:
      return node.constant;
    case Kind::local:
      return local(node.slot);
    case Kind::input:
      return read_input(static_cast<Input>(node.slot));
    case Kind::field:
      at_ = node.offset;
      return Value::of_object(Type::field, &field(node.slot));
    case Kind::negate: {
      const Value operand = evaluate(node[0]);
      at_ = node.offset;
      return negated(as_operand(operand, Type::int64));
    }
    case Kind::binary: {
      const Value left = evaluate(node[0]);
      return operate(node, left, evaluate(node[1]));
    }
    case Kind::conditional:
      return evaluate(node[evaluate(node[0]).bits != 0 ? 1 : 2]);
    case Kind::elvis: {
      const Value left = evaluate(node[0]);
      return left.is_null() ? evaluate(node[1]) : left;
    }
    case Kind::cast:
      return evaluate_cast(node);
    case Kind::instance_of:
      return Value::of_bool(node.checked->has_instance(evaluate(node[0])));
    case Kind::assign:
      return assign(node);
    case Kind::member:
    case Kind::index: {
      const Value receiver = evaluate(node[0]);
      const Value value = read(node, receiver, node.kind == Kind::index ? evaluate(node[1]) : node.constant);
      return node.type == Type::def ? value : convert(value, node.type);
    }
    case Kind::method_call:
    case Kind::builtin_call:
      return call(node);
    case Kind::function_call:
      return call_function(node);
    case Kind::lambda:
    case Kind::method_reference:
      return make_closure(node);
    default:
      return make_collection(node);
  }
}

Value Machine::operate(const Node& node, Value left, Value right) {
  const Op op = node.op;
  at_ = node.offset;
  const bool as_objects = node.flag && is_equality(op);
  if (!as_objects && operand_type(op, left.type, right.type) != Type::null) return calculate(op, left, right);
  // Two big numbers are equal only as `equals` says, which heeds their scale.
  const int objects = static_cast<int>(left.type == Type::object) + static_cast<int>(right.type == Type::object);
  if (!as_objects && (is_equality(op) ? objects == 1 : objects > 0)) {
    if (const auto order = is_comparison(op) ? exact_order(left, right, meter) : std::nullopt) {
      return calculate(op, Value::of_int(*order), Value::of_int(0));
    }
    const Value a = as_operand(left, right.type);
    const Value b = as_operand(right, left.type);
    if (operand_type(op, a.type, b.type) != Type::null) return calculate(op, a, b);
  }
  if (op == Op::equal || op == Op::not_equal) return Value::of_bool(equals(left, right, meter) == (op == Op::equal));
  if (is_equality(op)) return Value::of_bool(is_same(left, right) == (op == Op::identical));
  if (op == Op::add && (node.type == Type::string || left.type == Type::string || right.type == Type::string)) {
    if (left.type != Type::string) left = heap.copy(to_text(left, meter));
    const Value joined = heap.concatenate(left.text(), to_text(right, meter));
    meter.spend(joined.bits == left.bits ? 0 : joined.size / 64);
    return joined;
  }
  return calculate(op, left, right);
}

Value Machine::evaluate_cast(const Node& node) {
  const Value value = evaluate(node[0]);
  at_ = node.offset;
  if (node.checked != nullptr) return node.checked->take(value, node.flag);
  if (node.flag && node.type == Type::string && value.type == Type::character) return heap.copy(to_text(value, meter));
  return convert(value, node.type, node.flag);
}

Value Machine::combine(const Node& assignment, Value old, Value value) {
  value = operate(assignment, old, value);
  if (is_number(value.type)) old = as_operand(old, value.type);
  // A compound assignment keeps the type of its target, even that of a `def`.
  if (value.type != old.type && !old.is_null()) {
    if (!is_number(old.type) || !is_number(value.type)) fail_cast(value, class_name(old));
    value = cast_number(value, old.type);
  }
  return value;
}

Value Machine::assign(const Node& node) {
  const Node& target = node[0];
  const bool is_local = target.kind == Kind::local;
  const Value receiver = is_local ? Value{} : evaluate(target[0]);
  const Value key = target.kind == Kind::index ? evaluate(target[1]) : target.constant;
  const Value old = node.op == Op::none ? Value{} : is_local ? local(target.slot) : read(target, receiver, key);
  Value value = evaluate(node[1]);
  if (node.op != Op::none) value = combine(node, old, value);
  if (is_local) {
    local(target.slot) = value;
  } else {
    at_ = target.offset;
    write(node, receiver, key, value);
  }
  return node.flag ? old : value;
}

Value Machine::read(const Node& access, Value receiver, Value key) {
  at_ = access.offset;
  if (receiver.is_null() && access.flag) return {};
  if (receiver.is_null()) fail_null(to_text(key, meter));
  // A getter comes before a key of the same name, so `map.empty` asks whether the map is empty.
  if (const Builtin* getter = access.method == nullptr ? nullptr : access.method->of(receiver)) {
    return getter->run({*this, {&receiver, 1}});
  }
  if (receiver.type == Type::map) return receiver.as<Dictionary>().get(key, meter);
  if (receiver.type == Type::document) {
    return Value::of_object(Type::field, &document->field(Call{*this, {&key, 1}}.text(0)));
  }
  if (access.kind == Kind::member) {
    throw illegal_argument("dynamic getter [{}, {}] not found", class_name(receiver), key.text());
  }
  const Sequence& list = indexed(receiver);
  return list.at(place_in(list, key));
}

void Machine::write(const Node& assignment, Value receiver, Value key, Value value) {
  if (receiver.is_null()) fail_null(to_text(key, meter));
  if (receiver.type == Type::map) {
    receiver.as<Dictionary>().put(key, value, meter);
  } else if (assignment[0].kind == Kind::member) {
    const Builtin* setter = assignment.method == nullptr ? nullptr : assignment.method->of(receiver);
    if (setter == nullptr)
      throw illegal_argument("dynamic setter [{}, {}] not found", class_name(receiver), key.text());
    const std::array arguments = {receiver, value};
    setter->run({*this, arguments});
  } else {
    Sequence& list = indexed(receiver);
    // Constants are `int`s, and fit into the arrays of narrower types that the compiler does not know of.
    if (receiver.type == Type::list) value = convert(value, receiver.as<List>().element, value.type == Type::int32);
    list.replace(place_in(list, key), value);
  }
}

Value Machine::call(const Node& node) {
  std::array<Value, max_arguments> arguments;
  const std::size_t count = node.operands.size();
  for (std::size_t i = 0; i < std::min(count, max_arguments); ++i) {
    arguments[i] = evaluate(node[i]);
    if (i == 0 && node.flag && arguments[0].is_null()) return {};
  }
  at_ = node.offset;
  if (count > max_arguments) throw illegal_argument("no method takes [{}] arguments", count - 1);
  if (node.builtin != nullptr) return node.builtin->run({*this, {arguments.data(), count}});
  return call_method(node.method, node.constant.text(), {arguments.data(), count});
}

Value Machine::call_method(const Method* method, std::string_view name, std::span<Value> arguments) {
  if (arguments.empty() || arguments[0].is_null()) fail_null(name);
  const Builtin* builtin = method == nullptr ? nullptr : method->of(arguments[0]);
  if (builtin == nullptr) {
    throw illegal_argument("dynamic method [{}, {}/{}] not found", class_name(arguments[0]), name,
                           arguments.size() - 1);
  }
  if (observer) observer(*builtin, name, arguments.size() - 1);
  return builtin->run({*this, arguments});
}

Value Machine::make_collection(const Node& node) {
  if (node.kind == Kind::map) {
    Map& map = make_map(heap);
    for (std::size_t i = 0; i < node.operands.size(); i += 2) {
      const Value key = evaluate(node[i]);
      map.put(key, evaluate(node[i + 1]), meter);
    }
    return map.value();
  }
  const Value value = make_list(heap);
  auto& list = value.as<List>();
  list.items.reserve(node.operands.size());
  for (const Node* operand : node.operands) list.items.push_back(evaluate(*operand));
  if (node.kind == Kind::list) return value;
  at_ = node.offset;
  if (!node.flag) return make_dimensions(node.constant.type, list.items);
  list.array = true;
  list.element = node.constant.type;
  return value;
}

Value Machine::make_dimensions(Type element, std::span<const Value> dimensions) {
  const std::int64_t length = dimensions.front().bits;
  if (length < 0) fail(negative_array_size_exception, std::to_string(length));
  const Value value = make_array(heap, dimensions.size() == 1 ? element : Type::def);
  auto& list = value.as<List>();
  list.items.reserve(length);
  const Value zero = is_primitive(element) ? Value::of_bits(element, 0) : Value{};
  for (std::int64_t i = 0; i < length; ++i) {
    meter.spend();
    list.items.push_back(dimensions.size() == 1 ? zero : make_dimensions(element, dimensions.subspan(1)));
  }
  return value;
}

}  // namespace troupe::painless
