#pragma once

// Functions that the library makes or keeps, and the orders that comparators give.

#include <span>

#include "search/script/library/library.hpp"
#include "search/script/painless/callable.hpp"

namespace troupe::painless {

using Arguments = std::span<const Value>;

/// A function of the interface `type` that calls `body(Arguments)`, which may own no memory.
template <class Body>
Value make_function(const Call& call, const FunctionType& type, Body body) {
  class Composed final : public Callable {
   public:
    Composed(const FunctionType* implemented, Body body) : body_(body) { type = implemented; }
    Value call(Machine& machine, Arguments arguments) const override {
      const Meter::Level level(machine.meter);
      machine.meter.spend();
      return body_(arguments);
    }

   private:
    Body body_;
  };
  return call.heap().template make<Composed>(Type::function, &type, body);
}

const FunctionType& comparator_type();

/// The order of a `Comparator`, or if that is null, the natural one.
struct Order {
  /// By the argument at `index`, which may be null or absent.
  static Order of(const Call& call, std::size_t index);
  /// By the argument at `index`, which must be a comparator.
  static Order required(const Call& call, std::size_t index);

  int operator()(Value a, Value b) const;
  /// The comparator of the opposite order.
  Value reversed(const Call& call) const;
  /// The greater or the lesser of two; `a` if they are equal.
  Value extreme(Value a, Value b, bool greatest) const;

  Machine& machine;
  Value comparator;
};

/// A stable sort that stays within bounds whatever `order` answers.
void sort_values(std::span<Value> values, const Order& order);

}  // namespace troupe::painless
