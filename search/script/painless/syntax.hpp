#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "search/script/painless/arithmetic.hpp"
#include "search/script/painless/classes.hpp"
#include "search/script/script.hpp"

namespace troupe::painless {

class Object;
struct Builtin;
struct Method;

/// The variables that a script is given.
enum class Input : std::uint8_t {
  params,
  doc,
  score,
  value,
  ctx,
  values,
  interval,
  /// Null unless a score is being explained.
  explanation,
  state,
  states,
  /// `params._source` and `params._fields`.
  source,
  stored_fields,
};
constexpr int input_count = 12;

/// What the member of `params` called `name` stands for in a script that reads a document.
std::optional<Input> document_param(std::string_view name);

/// What a node does, and with which operands.
enum class Kind : std::uint8_t {
  constant,
  /// By `slot`: a place in the frame, an `Input`, or a place in `Program::fields`.
  local,
  input,
  field,
  negate,
  /// `op` on two operands; with `flag`, they are compared as objects, so an `int` never equals a `long`.
  binary,
  /// Condition, then, else. `!`, `&&` and `||` are parsed into this.
  conditional,
  elvis,
  /// To `checked`, or else to `type`; `flag` is set if the cast is written.
  cast,
  instance_of,
  /// Target and value, combined by `op` if there is one. With `flag`, it gives the target's old value.
  /// `method` is the setter of a member.
  assign,
  /// Of a receiver. `constant` is the name; `flag` is set for `?.`. A call has arguments after its receiver.
  member,
  method_call,
  index,
  /// `constant` is the signature.
  builtin_call,
  /// Of the function at `slot`.
  function_call,
  list,
  /// Keys and values in turn.
  map,
  /// Of elements of type `constant.type`: its dimensions, or with `flag`, its elements.
  array,
  /// The one at `slot` of `Program::lambdas`; the operands are the locals that it captures.
  lambda,
  /// The one at `slot` of `Program::references`; `constant` is the method's name, and the operand, if any, its
  /// receiver.
  method_reference,

  /// With `flag`, the assignments of a declaration, which have no value.
  block,
  /// A condition and a statement for the `if` and each `else if`, then the statement of the `else`.
  branch,
  /// Condition, body, step; with `flag`, the body runs before the first test.
  loop,
  /// Local, collection, body.
  for_each,
  /// `return`, `break`, `continue` and `throw`.
  leave,
  stop,
  skip,
  raise,
  /// `try`: the body, then a local and a handler for each `catch`.
  attempt,
};

constexpr bool is_statement(Kind kind) { return kind >= Kind::block; }

struct Node {
  const Node& operator[](std::size_t index) const { return *operands[index]; }

  Kind kind = Kind::constant;
  /// A primitive, `string`, `null` or `def`.
  Type type = Type::def;
  Op op = Op::none;
  bool flag = false;
  std::uint32_t slot = 0;
  /// In bytes of the source.
  std::uint32_t offset = 0;
  std::uint32_t depth = 1;
  /// The number of nodes from here down.
  std::uint32_t weight = 1;
  Value constant;
  /// The class of the value, where the script says it.
  const Class* declared = nullptr;
  const Class* checked = nullptr;
  const Method* method = nullptr;
  const Builtin* builtin = nullptr;
  std::vector<Node*> operands;
};

inline bool is_input(const Node& node, Input input) {
  return node.kind == Kind::input && node.slot == static_cast<std::uint32_t>(input);
}

struct Function {
  std::string name;
  std::vector<const Class*> parameters;
  const Class* result = nullptr;
  std::uint32_t frame_size = 0;
  const Node* body = nullptr;
  /// Of a lambda: the slots for the values that it captures.
  std::vector<std::uint32_t> captured;
};

/// What `owner::name` calls, by the number of its arguments.
struct Reference {
  /// The first that is not null.
  struct Target {
    const Function* function = nullptr;
    const Builtin* builtin = nullptr;
    const Method* method = nullptr;
  };

  std::array<Target, 3> targets;
};

/// A compiled script. Immutable; thread-safe.
struct Program {
  bool reads(Input input) const { return inputs[static_cast<int>(input)]; }

  std::string source;
  Function main;
  std::vector<Function> functions;
  std::deque<Function> lambdas;
  std::vector<Reference> references;
  /// The names in `doc['name']`.
  std::vector<std::string> fields;
  std::array<bool, input_count> inputs{};
  /// Whether `params` also holds `_source` and its like.
  bool has_document_params = false;
  /// Whether it reads the clock or draws random numbers.
  bool unrepeatable = false;

  /// What the nodes point to.
  std::deque<Node> nodes;
  /// Each once, so equal literals are the same, as in Java.
  std::set<std::string> texts;
  std::deque<Class> arrays;
  std::vector<std::shared_ptr<const Object>> patterns;
};

/// Throws a `script_exception`.
std::shared_ptr<const Program> compile(std::string source, ScriptUse use);

/// The `script_exception` for a `cause` at `offset` bytes into `source`. `stage` is "compile" or "runtime".
Error script_error(std::string_view stage, std::string_view source, std::size_t offset, Error cause);

}  // namespace troupe::painless
