// The planner executes a script symbolically: the values are operands, and a branch narrows the path. Whatever it
// cannot express makes the documents on that path undecided, so it is always right and at worst no faster.

#include "search/script/blocks/planner.hpp"

#include <algorithm>

#include "search/script/blocks/plan_builder.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/time/temporal_object.hpp"

namespace troupe::painless {
namespace {

/// Larger scripts would need more registers than are worth their memory.
constexpr std::uint32_t heaviest_planned = 400;

/// What an expression reads beside constants and `params`.
struct Reach {
  void add(FieldValues& field) {
    if (field.constant()) return;
    other |= !field.textual() || (keyword != nullptr && keyword != &field);
    keyword = &field;
  }

  FieldValues* keyword = nullptr;
  /// Anything but one keyword field, or it has an effect.
  bool other = false;
};

class Planner {
  using Form = Operand::Form;

 public:
  Planner(BlockPlan& plan, Machine& machine, Type value, Type result, Value otherwise)
      : machine_(machine),
        build_(plan, machine),
        locals_(machine.program().main.frame_size),
        value_type_(value),
        result_type_(result),
        otherwise_(otherwise) {}

  bool plan_statements() {
    execute(*machine_.program().main.body);
    if (!otherwise_.is_null()) leave(Node{.constant = otherwise_});
    give_up();
    return build_.finish(result_);
  }

  /// For a script of any form that reads one keyword and nothing else.
  bool plan_per_term() {
    const Program& program = machine_.program();
    if (program.fields.size() != 1 || program.unrepeatable || result_type_ == Type::int64) return false;
    for (const Node& node : program.nodes) {
      if (std::ranges::any_of(node.operands, [](const Node* operand) { return varies(*operand); })) return false;
    }
    FieldValues* field = field_at(0);
    if (field == nullptr || !field->textual()) return false;
    return build_.finish(build_.per_term(
        *field, wanted_result(), [&machine = machine_, otherwise = otherwise_] { return machine.result(otherwise); }));
  }

 private:
  static bool varies(const Node& node) {
    return node.kind == Kind::input && !is_input(node, Input::params) && !is_input(node, Input::explanation);
  }
  Type wanted_result() const { return result_type_ == Type::boolean ? Type::boolean : Type::def; }

  FieldValues* field_at(std::uint32_t slot) {
    try {
      return &machine_.field(slot);
    } catch (const Error&) {
      return nullptr;
    }
  }

  void give_up() {
    build_.give_up_if(Operand::of(true));
    build_.path = Operand::of(false);
  }

  void execute(const Node& node) {
    if (build_.path.is(false)) return;
    if (node.kind == Kind::block) {
      for (const Node* statement : node.operands) execute(*statement);
    } else if (node.kind == Kind::branch) {
      fork(node, [&](const Node& side) { execute(side); });
    } else if (node.kind == Kind::leave) {
      leave(node[0]);
    } else if (node.kind == Kind::assign && node[0].kind == Kind::local) {
      assign(node);
    } else {
      give_up();
    }
  }

  /// Plans each side of a branch or conditional on its own path, then joins the paths and the locals.
  /// `at` is the place of the condition among the operands.
  template <class Side>
  void fork(const Node& node, const Side& plan_side, std::size_t at = 0) {
    const Operand condition = lower(node[at], Type::boolean);
    if (condition.type != Type::boolean) return give_up();
    const Operand path = build_.path;
    std::vector<Operand> other_locals = locals_;
    build_.path = build_.both(path, condition);
    plan_side(node[at + 1]);
    const Operand other_path = std::exchange(build_.path, build_.both(path, build_.negation(condition)));
    std::swap(locals_, other_locals);
    if (at + 3 == node.operands.size()) {
      plan_side(node[at + 2]);
    } else if (!build_.path.is(false)) {
      fork(node, plan_side, at + 2);
    }
    for (std::size_t i = 0; i < locals_.size() && !other_path.is(false); ++i) {
      locals_[i] = build_.path.is(false) ? other_locals[i] : build_.select(condition, other_locals[i], locals_[i]);
    }
    build_.path = build_.either(other_path, build_.path);
  }

  void leave(const Node& node) {
    if (build_.path.is(false)) return;
    // Each side is converted to the result on its own, since their types may differ.
    if (node.kind == Kind::conditional && node.type == Type::def)
      return fork(node, [&](const Node& side) { leave(side); });
    const Operand value = build_.cast(lower(node, wanted_result()), result_type_, true);
    if (!value.known()) return give_up();
    // The first result may fill all lanes: each of the others is overwritten or undecided.
    result_ = result_.known() ? build_.select(build_.path, value, result_) : value;
    build_.path = Operand::of(false);
  }

  void assign(const Node& node) {
    const Operand old = locals_[node[0].slot];
    Operand value = lower(node[1], Type::def);
    if (node.op != Op::none)
      value = is_primitive(old.type) ? build_.cast(build_.binary(node.op, old, value), old.type, true) : Operand{};
    if (!value.known()) return give_up();
    locals_[node[0].slot] = value;
  }

  void find_reach(const Node& node, Reach& reach) {
    if (node.kind == Kind::local) {
      const Operand& local = locals_[node.slot];
      if (local.field != nullptr) reach.add(*local.field);
      reach.other |= local.field == nullptr && local.form != Form::constant;
    } else if (node.kind == Kind::field) {
      FieldValues* field = field_at(node.slot);
      if (field != nullptr) reach.add(*field);
      reach.other |= field == nullptr;
    }
    reach.other |= varies(node) || node.kind == Kind::assign || node.kind == Kind::lambda ||
                   node.kind == Kind::function_call || node.kind == Kind::method_reference ||
                   (node.builtin != nullptr && node.builtin->unrepeatable);
    for (const Node* operand : node.operands) find_reach(*operand, reach);
  }

  /// Interprets `node` for the machine's document, with the locals that are constants or come from `keyword`.
  std::function<Value()> interpreter(const Node& node, FieldValues* keyword) const {
    return [&machine = machine_, &node, keyword, locals = locals_] {
      for (std::uint32_t slot = 0; slot < locals.size(); ++slot) {
        const Operand& local = locals[slot];
        if (local.form == Form::constant) machine.local(slot) = local.constant;
        if (keyword == nullptr || local.field != keyword) continue;
        machine.local(slot) = local.form == Form::term ? keyword->at(0) : Value::of_object(Type::field, keyword);
      }
      return machine.evaluate(node);
    };
  }

  /// Unknown if it fails, or if the value would not outlive the run.
  Operand fold(const Node& node) {
    try {
      machine_.begin_run();
      const Value value = interpreter(node, nullptr)();
      const bool lasting = value.type < Type::string ||
                           ((value.type <= Type::map || value.type == Type::object) && !machine_.heap.holds(value));
      return lasting ? Operand::of(value) : Operand{};
    } catch (const Error&) {
      return {};
    }
  }

  /// `wanted` is what the user of the value takes: `boolean`, or `def` for a number.
  Operand lower(const Node& node, Type wanted) {
    if (node.kind == Kind::constant) return Operand::of(node.constant);
    if (node.kind == Kind::local) return locals_[node.slot];
    Reach reach;
    find_reach(node, reach);
    if (!reach.other && reach.keyword == nullptr) return fold(node);
    if (reach.other || is_direct(node)) return lower_parts(node, wanted);
    if (node.type == Type::string) return {};
    return build_.per_term(*reach.keyword, is_primitive(node.type) ? node.type : wanted,
                           interpreter(node, reach.keyword));
  }

  /// Whether an expression on a keyword needs only ordinals and counts, which is cheaper than a table of its terms.
  bool is_direct(const Node& node) {
    const auto simple = [&](const Node* operand) {
      Reach reach;
      find_reach(*operand, reach);
      return reach.keyword == nullptr || is_direct(*operand);
    };
    if (node.kind == Kind::member || node.kind == Kind::method_call) {
      const bool of_field =
          node[0].kind == Kind::field || (node[0].kind == Kind::local && locals_[node[0].slot].form == Form::field);
      if (of_field ? accessor_of(node) == Accessor::other : node.constant.text() != "equals") return false;
    } else if (node.kind == Kind::binary) {
      if (node.op == Op::add) return false;
    } else if (node.kind != Kind::field && node.kind != Kind::local && node.kind != Kind::conditional &&
               node.kind != Kind::cast) {
      return false;
    }
    return std::ranges::all_of(node.operands, simple);
  }

  Operand lower_parts(const Node& node, Type wanted) {
    switch (node.kind) {
      case Kind::input:
        if (static_cast<Input>(node.slot) == Input::score) return build_.scores();
        return static_cast<Input>(node.slot) == Input::value && value_type_ != Type::null ? build_.values(value_type_)
                                                                                          : Operand{};
      case Kind::field:
        return field_at(node.slot) == nullptr ? Operand{} : Operand{.form = Form::field, .field = field_at(node.slot)};
      case Kind::negate:
        return build_.negate(lower(node[0], Type::def));
      case Kind::binary:
        return node.flag ? Operand{} : lower_binary(node.op, node[0], node[1]);
      case Kind::conditional:
        return lower_conditional(node, wanted);
      case Kind::cast: {
        const Operand value = lower(node[0], node.type == Type::boolean ? Type::boolean : Type::def);
        if (node.checked != nullptr) return lower_check(*node.checked, value, node.flag);
        if (node.type == Type::string && value.form == Form::term) return value;
        return is_primitive(node.type) ? build_.cast(value, node.type, node.flag) : Operand{};
      }
      case Kind::member:
      case Kind::method_call:
        return lower_method(node);
      case Kind::builtin_call:
        return lower_call(*node.builtin, node, {});
      default:
        return {};
    }
  }

  Operand lower_check(const Class& wanted, const Operand& value, bool written) {
    if (wanted.boxed != Type::def) return build_.cast(value, wanted.boxed, written);
    const Type type = value.form == Form::field ? Type::field : value.form == Form::term ? Type::string : value.type;
    return (wanted.instances & types(type)) != 0 ? value : Operand{};
  }

  Operand lower_binary(Op op, const Node& left, const Node& right) {
    Operand a = lower(left, Type::def);
    Operand b = lower(right, Type::def);
    if (b.form == Form::term) std::swap(a, b);
    if (a.form != Form::term) return build_.binary(op, a, b);
    if (b.form != Form::constant || (op != Op::equal && op != Op::not_equal)) return {};
    const Operand equal = b.type == Type::string ? build_.term_equals(*a.field, b.constant.text()) : Operand::of(false);
    return op == Op::equal ? equal : build_.negation(equal);
  }

  Operand lower_conditional(const Node& node, Type wanted) {
    const Operand condition = lower(node[0], Type::boolean);
    if (condition.type != Type::boolean) return {};
    const Operand path = build_.path;
    build_.path = build_.both(path, condition);
    const Operand yes = condition.is(false) ? Operand{} : lower(node[1], wanted);
    build_.path = build_.both(path, build_.negation(condition));
    const Operand no = condition.is(true) ? Operand{} : lower(node[2], wanted);
    build_.path = path;
    return build_.select(condition, yes, no);
  }

  enum class Accessor { value, size, empty, other };

  static Accessor accessor_of(const Node& node) {
    const Builtin* builtin = node.method == nullptr ? nullptr : node.method->of(Type::field);
    if (builtin == find_method("getValue/0")->of(Type::field)) return Accessor::value;
    if (builtin == find_method("size/0")->of(Type::field)) return Accessor::size;
    return builtin == find_method("isEmpty/0")->of(Type::field) ? Accessor::empty : Accessor::other;
  }

  Operand lower_method(const Node& node) {
    if (node.method == nullptr) return {};
    const Operand receiver = lower(node[0], Type::def);
    if (receiver.form == Form::field) {
      const Accessor accessor = accessor_of(node);
      if (accessor == Accessor::value) return build_.first_value(*receiver.field);
      if (accessor == Accessor::other) return {};
      const Operand count = build_.value_count(*receiver.field);
      return accessor == Accessor::size ? count : build_.binary(Op::equal, count, Operand::of(Value::of_int(0)));
    }
    if (node.method == find_method("equals/1") && (receiver.form == Form::term || receiver.type == Type::string)) {
      return lower_binary(Op::equal, node[0], node[1]);
    }
    if (receiver.form != Form::lanes) return {};
    if (receiver.type == Type::date && node.method == find_method("toInstant/0")) {
      return Operand::of(Type::instant, *receiver.lanes);
    }
    const Builtin* builtin = is_moment(receiver.type)
                                 ? node.method->of(object_value(TemporalObject(kind_in_lanes(receiver.type), {})))
                                 : node.method->of(receiver.type);
    return builtin == nullptr ? Operand{} : lower_call(*builtin, node, {receiver});
  }

  /// `arguments` holds those that are lowered already.
  Operand lower_call(const Builtin& builtin, const Node& node, std::vector<Operand> arguments) {
    while (arguments.size() < node.operands.size()) {
      const Operand argument = lower(node[arguments.size()], Type::def);
      const bool takes_doubles = builtin.signatures.starts_with("Math.");
      arguments.push_back(takes_doubles ? build_.cast(argument, Type::float64) : argument);
    }
    return build_.call(builtin, arguments);
  }

  Machine& machine_;
  PlanBuilder build_;
  std::vector<Operand> locals_;
  Operand result_;
  Type value_type_;
  Type result_type_;
  Value otherwise_;
};

}  // namespace

std::unique_ptr<BlockPlan> plan_blocks(Machine& machine, Type value, Type result, Value otherwise) {
  auto plan = std::make_unique<BlockPlan>();
  if (machine.program().main.body->weight <= heaviest_planned &&
      Planner(*plan, machine, value, result, otherwise).plan_statements())
    return plan;
  plan = std::make_unique<BlockPlan>();
  return Planner(*plan, machine, value, result, otherwise).plan_per_term() ? std::move(plan) : nullptr;
}

}  // namespace troupe::painless
