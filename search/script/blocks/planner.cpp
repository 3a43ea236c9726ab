// The planner executes a script symbolically: the values are operands, and a branch narrows the path. Whatever it
// cannot express makes the documents on that path undecided, so it is always right and at worst no faster.

#include "search/script/blocks/planner.hpp"

#include <absl/strings/ascii.h>
#include <algorithm>

#include "search/script/blocks/plan_scope.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/script_decay.hpp"
#include "search/script/library/time/temporal_object.hpp"
#include "search/script/painless/containers/hash_map.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

/// Larger scripts would need more registers than are worth their memory.
constexpr std::uint32_t heaviest_planned = 400;
constexpr std::size_t most_whole_fields = 8;

/// As an aggregation or a sort takes it. Null and collections stay as they are.
Value shown_as_text(Machine& machine, Value value) {
  if (value.is_null() || is_collection(value.type)) return value;
  return machine.heap.copy(well_formed(to_text(value, machine.meter)));
}

/// Whether a call on a date of a field gives the same throughout an hour.
bool is_hourly_getter(const Node& node) {
  static const auto getters = [] {
    std::vector<const Method*> found;
    for (std::string name :
         {"hour", "dayOfWeek", "dayOfWeekEnum", "dayOfMonth", "dayOfYear", "month", "monthValue", "year"}) {
      found.push_back(find_getter(name));
      name[0] = absl::ascii_toupper(name[0]);
      found.push_back(find_method(fmt::format("get{}/0", name)));
    }
    found.push_back(find_method("toLocalDate/0"));
    return found;
  }();
  return (node.kind == Kind::member || node.kind == Kind::method_call) && node.method != nullptr &&
         std::ranges::find(getters, node.method) != getters.end();
}

/// The strings among a map's keys or a list's items; none for any other value.
std::optional<std::vector<std::string_view>> listed_texts(Value holder, Meter& meter) {
  std::vector<std::string_view> texts;
  const auto add = [&](Value item) {
    if (item.type == Type::string) texts.push_back(item.text());
  };
  if (holder.type == Type::list) {
    std::ranges::for_each(holder.as<List>().items, add);
  } else if (holder.type == Type::map && dynamic_cast<const Map*>(&holder.as<Dictionary>()) != nullptr) {
    meter.begin_run();
    holder.as<Dictionary>().each([&](MapNode& node) { add(node.key); }, meter);
  } else {
    return std::nullopt;
  }
  return texts;
}

class Planner {
  using Form = Operand::Form;

 public:
  Planner(BlockPlan& plan, Machine& machine, const PlanGoal& goal)
      : machine_(machine), build_(plan, machine, goal.value), scope_(machine, plan.texts), goal_(goal) {}

  bool plan_statements() {
    execute(*machine_.program().main.body);
    const Node last{.constant = goal_.otherwise};
    if (!goal_.otherwise.is_null() && goal_.result != Type::string) leave(last);
    give_up();
    return build_.finish(result_);
  }

  bool plan_whole() {
    const Program& program = machine_.program();
    if (program.unrepeatable || goal_.result == Type::int64) return false;
    for (const Node& node : program.nodes) {
      if (std::ranges::any_of(node.operands, [](const Node* operand) { return PlanScope::varies(*operand); }))
        return false;
    }
    Inputs inputs;
    for (std::uint32_t slot = 0; slot < program.fields.size(); ++slot) {
      FieldValues* field = scope_.field_at(slot);
      if (field == nullptr || inputs.keys.size() == most_whole_fields) return false;
      if (!field->constant()) build_.add_field(*field, inputs);
    }
    const auto run = [&machine = machine_, goal = goal_](std::size_t /*lane*/) {
      const Value result = machine.result(goal.otherwise);
      return goal.result == Type::string ? shown_as_text(machine, result) : result;
    };
    return build_.finish(build_.memoized(std::move(inputs), wanted_result(), run));
  }

 private:
  Type wanted_result() const { return is_number(goal_.result) ? Type::def : goal_.result; }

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
    std::vector<Operand> other_locals = scope_.locals;
    build_.path = build_.both(path, condition);
    plan_side(node[at + 1]);
    const Operand other_path = std::exchange(build_.path, build_.both(path, build_.negation(condition)));
    std::swap(scope_.locals, other_locals);
    if (at + 3 == node.operands.size()) {
      plan_side(node[at + 2]);
    } else if (!build_.path.is(false)) {
      fork(node, plan_side, at + 2);
    }
    for (std::size_t i = 0; i < scope_.locals.size() && !other_path.is(false); ++i) {
      scope_.locals[i] =
          build_.path.is(false) ? other_locals[i] : build_.select(condition, other_locals[i], scope_.locals[i]);
    }
    build_.path = build_.either(other_path, build_.path);
  }

  void leave(const Node& node) {
    if (build_.path.is(false)) return;
    // Each side is converted to the result on its own, since their types may differ.
    if (node.kind == Kind::conditional && (node.type == Type::def || node.type == Type::string))
      return fork(node, [&](const Node& side) { leave(side); });
    const Operand value = goal_.result == Type::string ? memoize(node, Type::string, true)
                                                       : build_.cast(lower(node, wanted_result()), goal_.result, true);
    if (!value.known()) return give_up();
    // The first result may fill all lanes: each of the others is overwritten or undecided.
    result_ = result_.known() ? build_.select(build_.path, value, result_) : value;
    build_.path = Operand::of(false);
  }

  void assign(const Node& node) {
    const Operand old = scope_.locals[node[0].slot];
    Operand value = lower(node[1], Type::def);
    if (node.op != Op::none)
      value = is_primitive(old.type) ? build_.cast(build_.binary(node.op, old, value), old.type, true) : Operand{};
    if (!value.known()) return give_up();
    scope_.locals[node[0].slot] = value;
  }

  /// `wanted` is what the user of the value takes: `boolean`, or `def` for a number.
  Operand lower(const Node& node, Type wanted) {
    if (node.kind == Kind::constant) return Operand::of(node.constant);
    if (node.kind == Kind::local) return scope_.locals[node.slot];
    const Reach reach = scope_.reach_of(node);
    if (reach.constant()) return scope_.fold(node);
    if (reach.other || is_direct(node)) {
      const Operand value = build_.attempt([&] { return lower_parts(node, wanted); });
      if (value.known()) return value;
    }
    return memoize(node, is_primitive(node.type) || node.type == Type::string ? node.type : wanted, false);
  }

  /// Leaves `node` to the interpreter, once for each combination of what it reads.
  Operand memoize(const Node& node, Type wanted, bool as_text) {
    if (finding_inputs_ || scope_.reach_of(node).opaque) return {};
    return build_.attempt([&] {
      Inputs inputs;
      finding_inputs_ = true;
      const bool found = find_inputs(node, inputs);
      finding_inputs_ = false;
      if (!found) return Operand{};
      auto compute = scope_.interpreter(node);
      if (as_text) {
        compute = [&machine = machine_, plain = compute](std::size_t lane) {
          return shown_as_text(machine, plain(lane));
        };
      }
      return build_.memoized(std::move(inputs), wanted, std::move(compute));
    });
  }

  /// The largest parts of `node` that lanes can hold have the fewest combinations.
  bool find_inputs(const Node& node, Inputs& inputs) {
    const Reach reach = scope_.reach_of(node);
    if (reach.constant()) return true;
    if (FieldValues* field = node.kind == Kind::local ? scope_.locals[node.slot].field : scope_.field_of(node)) {
      build_.add_field(*field, inputs);
      return true;
    }
    if (reach.keyword == nullptr) {
      const Operand part = build_.attempt([&] {
        const Operand value = lower(node, Type::def);
        return value.form == Form::lanes || value.form == Form::text ? value : Operand{};
      });
      if (part.known()) inputs.keys.push_back(part.lanes);
      if (part.known() || node.operands.empty()) return part.known();
      if (is_hourly_getter(node)) {
        const Operand date = build_.attempt([&] { return lower(node[0], Type::def); });
        if (date.type == Type::date) {
          inputs.keys.push_back(&build_.hours_of(date));
          return true;
        }
      }
    }
    const std::size_t done = add_lookup(node, inputs) ? 2 : 0;
    return std::all_of(node.operands.begin() + done, node.operands.end(),
                       [&](const Node* operand) { return find_inputs(*operand, inputs); });
  }

  /// Whether `node` looks a keyword's first value up in a constant map or list, which tells only a few terms apart.
  bool add_lookup(const Node& node, Inputs& inputs) {
    static constexpr std::array<std::string_view, 5> lookups = {"get", "getOrDefault", "containsKey", "contains",
                                                                "indexOf"};
    const bool by_method = node.kind == Kind::method_call && node.operands.size() > 1 &&
                           std::ranges::find(lookups, node.constant.text()) != lookups.end();
    if ((!by_method && node.kind != Kind::index) || !scope_.reach_of(node[0]).constant()) return false;
    FieldValues* const field = first_term_of(node[1]);
    if (field == nullptr) return false;
    const auto texts = listed_texts(lower(node[0], Type::def).constant, machine_.meter);
    if (texts) build_.add_listed(*field, *texts, inputs);
    return texts.has_value();
  }

  /// The keyword whose first value `node` is, or null.
  FieldValues* first_term_of(const Node& node) {
    if (node.kind == Kind::local)
      return scope_.locals[node.slot].form == Form::term ? scope_.locals[node.slot].field : nullptr;
    FieldValues* const field = first_value_of(node);
    return field != nullptr && field->textual() && !field->constant() ? field : nullptr;
  }

  /// The field whose `value` the node reads, or null.
  FieldValues* first_value_of(const Node& node) {
    const bool is_access = node.kind == Kind::member || node.kind == Kind::method_call;
    return is_access && accessor_of(node) == Accessor::value ? named_field(node[0]) : nullptr;
  }

  FieldValues* named_field(const Node& node) {
    if (node.kind != Kind::local) return scope_.field_of(node);
    return scope_.locals[node.slot].form == Form::field ? scope_.locals[node.slot].field : nullptr;
  }

  /// Whether an expression on a keyword needs only ordinals and counts, which is cheaper than a table of its terms.
  bool is_direct(const Node& node) {
    if (scope_.field_of(node) != nullptr) return true;
    const auto simple = [&](const Node* operand) {
      return scope_.reach_of(*operand).keyword == nullptr || is_direct(*operand);
    };
    if (node.kind == Kind::member || node.kind == Kind::method_call) {
      const bool of_field = named_field(node[0]) != nullptr;
      if (of_field ? accessor_of(node) == Accessor::other : node.constant.text() != "equals") return false;
    } else if (node.kind == Kind::binary) {
      if (node.op == Op::add) return false;
    } else if (node.kind != Kind::local && node.kind != Kind::conditional && node.kind != Kind::cast) {
      return false;
    }
    return std::ranges::all_of(node.operands, simple);
  }

  Operand lower_parts(const Node& node, Type wanted) {
    if (FieldValues* field = scope_.field_of(node)) return {.form = Form::field, .field = field};
    switch (node.kind) {
      case Kind::input:
        if (is_input(node, Input::score)) return build_.scores();
        return is_input(node, Input::value) ? build_.values() : Operand{};
      case Kind::negate:
        return build_.negate(lower(node[0], Type::def));
      case Kind::binary:
        return node.flag ? Operand{} : lower_binary(node.op, node[0], node[1]);
      case Kind::conditional:
        return lower_conditional(node, wanted);
      case Kind::cast: {
        const Operand value = lower(node[0], node.type == Type::boolean ? Type::boolean : Type::def);
        if (node.checked != nullptr) return lower_check(*node.checked, value, node.flag);
        if (node.type == Type::string && is_text(value)) return value;
        return is_primitive(node.type) ? build_.cast(value, node.type, node.flag) : Operand{};
      }
      case Kind::member:
      case Kind::method_call:
        return lower_method(node);
      case Kind::builtin_call:
        if (const std::optional<ScriptDecay> decay = constant_decay(node)) return lower_decay(*decay, node[4]);
        return lower_call(*node.builtin, node, {});
      default:
        return {};
    }
  }

  static bool is_text(const Operand& value) { return value.form == Form::term || value.form == Form::text; }

  Operand lower_check(const Class& wanted, const Operand& value, bool written) {
    if (wanted.boxed != Type::def) return build_.cast(value, wanted.boxed, written);
    const Type type = value.form == Form::field ? Type::field : is_text(value) ? Type::string : value.type;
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

  enum class Accessor { value, size, empty, contains, other };

  static Accessor accessor_of(const Node& node) {
    const Builtin* builtin = node.method == nullptr ? nullptr : node.method->of(Type::field);
    if (builtin == find_method("getValue/0")->of(Type::field)) return Accessor::value;
    if (builtin == find_method("size/0")->of(Type::field)) return Accessor::size;
    if (node.method == find_method("contains/1")) return Accessor::contains;
    return builtin == find_method("isEmpty/0")->of(Type::field) ? Accessor::empty : Accessor::other;
  }

  Operand lower_method(const Node& node) {
    if (node.method == nullptr) return {};
    const Operand receiver = lower(node[0], Type::def);
    if (receiver.form == Form::field) {
      const Accessor accessor = accessor_of(node);
      if (accessor == Accessor::value) return build_.first_value(*receiver.field);
      if (accessor == Accessor::other) return lower_distance(node, *receiver.field);
      if (accessor == Accessor::contains) {
        const Operand sought = lower(node[1], Type::def);
        if (!receiver.field->textual() || sought.form != Form::constant || sought.type != Type::string) return {};
        return build_.holds_term(*receiver.field, sought.constant.text());
      }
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
    if (builtin == nullptr) return {};
    if (receiver.type == Type::date && is_hourly_getter(node))
      return build_.call(*builtin, {receiver}, &build_.hours_of(receiver));
    return lower_call(*builtin, node, {receiver});
  }

  Operand lower_distance(const Node& node, FieldValues& field) {
    const bool arc = node.method == find_method("arcDistance/2");
    if (field.type().family() != FieldFamily::geo_point || (!arc && node.method != find_method("planeDistance/2")))
      return {};
    const Operand lat = build_.cast(lower(node[1], Type::def), Type::float64);
    const Operand lon = build_.cast(lower(node[2], Type::def), Type::float64);
    if (lat.form != Form::constant || lon.form != Form::constant) return {};
    return build_.distance(field, arc ? DistanceType::arc : DistanceType::plane, lat.constant.real(),
                           lon.constant.real());
  }

  /// None unless the call is of a decay whose curve is the same for all documents.
  std::optional<ScriptDecay> constant_decay(const Node& node) {
    std::array<Value, 4> settings;
    if (node.operands.size() != settings.size() + 1) return std::nullopt;
    for (std::size_t i = 0; i < settings.size(); ++i) {
      const Operand setting = scope_.reach_of(node[i]).constant() ? lower(node[i], Type::def) : Operand{};
      if (!setting.known()) return std::nullopt;
      settings[i] = setting.constant;
    }
    try {
      return ScriptDecay::read(*node.builtin, {machine_, settings});
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  Operand lower_decay(const ScriptDecay& decay, const Node& argument) {
    if (decay.over == ScriptDecay::Over::places) {
      FieldValues* const field = first_value_of(argument);
      if (field == nullptr || field->type().family() != FieldFamily::geo_point) return {};
      return build_.decay(decay.curve, build_.distance(*field, DistanceType::arc, decay.place.lat, decay.place.lon));
    }
    Operand value = lower(argument, Type::def);
    if (decay.over == ScriptDecay::Over::dates)
      value = value.type == Type::date ? Operand::of(Type::int64, *value.lanes) : Operand{};
    return build_.decay(decay.curve, build_.binary(Op::subtract, value, Operand::of(Value::of_double(decay.number))));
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
  PlanScope scope_;
  PlanGoal goal_;
  Operand result_;
  bool finding_inputs_ = false;
};

}  // namespace

std::unique_ptr<BlockPlan> plan_statements(Machine& machine, const PlanGoal& goal) {
  if (machine.program().main.body->weight > heaviest_planned) return nullptr;
  auto plan = std::make_unique<BlockPlan>();
  return Planner(*plan, machine, goal).plan_statements() ? std::move(plan) : nullptr;
}

std::unique_ptr<BlockPlan> plan_whole(Machine& machine, const PlanGoal& goal) {
  auto plan = std::make_unique<BlockPlan>();
  return Planner(*plan, machine, goal).plan_whole() ? std::move(plan) : nullptr;
}

}  // namespace troupe::painless
