#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "search/script/painless/arithmetic.hpp"
#include "search/script/painless/classes.hpp"
#include "search/script/script.hpp"

namespace troupe::painless {

struct Builtin;
struct Method;

/// The variables that a script is given.
enum class Input : std::uint8_t { params, doc, score, value, ctx, values, interval, source, stored_fields };
constexpr int input_count = 9;

/// What a node does, and with which operands.
enum class Kind : std::uint8_t {
  constant,
  /// By `slot`: a place in the frame, an `Input`, or a place in `Program::fields`.
  local,
  input,
  field,
  negate,
  /// `op` on two operands.
  binary,
  /// Condition, then, else. `!`, `&&` and `||` are parsed into this.
  conditional,
  elvis,
  /// To `type`; `flag` is set if the cast is written. With `checked`, it only checks.
  cast,
  instance_of,
  /// Target and value, combined by `op` if there is one. With `flag`, it gives the target's old value.
  assign,
  /// Of a receiver. `constant` is the name; `flag` is set for `?.`. A call has arguments after its receiver.
  member,
  method_call,
  index,
  builtin_call,
  /// Of the function at `slot`.
  function_call,
  list,
  /// Keys and values in turn.
  map,
  /// Of elements of type `constant.type`: its dimensions, or with `flag`, its elements.
  array,
  /// Parameters, which are locals of the enclosing frame, then the body.
  lambda,
  /// `Class::method`; `constant` is "Class.method".
  method_reference,

  /// With `flag`, the assignments of a declaration, which have no value.
  block,
  /// Condition, then, else.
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
  /// `try`: the body, then a constant with the exception's name, a local and a handler for each `catch`.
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
  std::optional<Class> checked;
  const Method* method = nullptr;
  const Builtin* builtin = nullptr;
  std::vector<Node*> operands;
};

struct Function {
  std::string name;
  std::vector<Type> parameters;
  Type result = Type::def;
  std::uint32_t frame_size = 0;
  const Node* body = nullptr;
};

/// A compiled script. Immutable; thread-safe.
struct Program {
  bool reads(Input input) const { return inputs[static_cast<int>(input)]; }

  std::string source;
  Function main;
  std::vector<Function> functions;
  /// The names in `doc['name']`.
  std::vector<std::string> fields;
  std::array<bool, input_count> inputs{};
  /// Whether it reads the clock or draws random numbers.
  bool unrepeatable = false;

  /// What the nodes point to.
  std::deque<Node> nodes;
  std::deque<std::string> texts;
  std::vector<std::shared_ptr<const void>> patterns;
};

/// Throws a `script_exception`.
std::shared_ptr<const Program> compile(std::string source, ScriptUse use);

/// The `script_exception` for a `cause` at `offset` bytes into `source`. `stage` is "compile" or "runtime".
Error script_error(std::string_view stage, std::string_view source, std::size_t offset, Error cause);

}  // namespace troupe::painless
