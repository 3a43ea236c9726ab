#pragma once

#include "search/script/blocks/plan_builder.hpp"

namespace troupe::painless {

/// What an expression reads beside constants and `params`.
struct Reach {
  bool constant() const { return keyword == nullptr && !other; }

  FieldValues* keyword = nullptr;
  /// Anything but one keyword field, or it is opaque.
  bool other = false;
  /// It has an effect, or depends on what no lanes hold.
  bool opaque = false;
};

/// The fields and the locals of a script, at the statement that is being planned.
class PlanScope {
 public:
  PlanScope(Machine& machine, const TextTable& texts)
      : locals(machine.program().main.frame_size), machine_(machine), texts_(texts) {}

  /// Whether it is an input that differs among documents.
  static bool varies(const Node& node) {
    return node.kind == Kind::input && !is_input(node, Input::params) && !is_input(node, Input::explanation);
  }
  /// Null if it cannot be read.
  FieldValues* field_at(std::uint32_t slot);
  /// That of `doc['name']`, or of `doc[name]` with a constant name; otherwise null.
  FieldValues* field_of(const Node& node);
  Reach reach_of(const Node& node);
  /// Interprets `node`, which is not opaque, for the machine's document, with the locals of a lane.
  std::function<Value(std::size_t)> interpreter(const Node& node) const;
  /// Of a node whose reach is constant. Unknown if it fails, or if the value would not outlive the run.
  Operand fold(const Node& node);

  std::vector<Operand> locals;

 private:
  void add_reach(const Node& node, Reach& reach);

  Machine& machine_;
  const TextTable& texts_;
};

}  // namespace troupe::painless
