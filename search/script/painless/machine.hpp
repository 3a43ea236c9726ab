#pragma once

#include <absl/cleanup/cleanup.h>

#include <array>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "search/script/painless/objects.hpp"
#include "search/script/painless/syntax.hpp"
#include "search/script/painless/unit_index.hpp"

namespace troupe::painless {

class DocumentFields;
class Exception;
class FieldValues;

/// Interprets one program, any number of times. It defines what a script means: the block evaluator is tested against
/// it, and hands it the documents that it cannot decide. For one actor at a time.
class Machine {
 public:
  explicit Machine(Script script);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const Program& program() const { return script_.program(); }
  const Script& script() const { return script_; }
  Value& input(Input which) { return inputs_[static_cast<int>(which)]; }
  /// Sets a member of `params` for all runs to come. `value` is a primitive or null.
  /// It also takes back what runs have changed in `params`.
  void set_param(std::string_view name, Value value);

  /// Whether a run has changed `params`. Later runs see the change.
  bool params_changed() const { return lasting_.changed; }

  /// Begins a run, which ends the values of the last, and calls `body`. A failure in it becomes a `script_exception`.
  template <class Body>
  auto run(Body&& body) {
    begin_run();
    lasting_.locked = false;
    const absl::Cleanup lock = [this] { lasting_.locked = true; };
    try {
      return body();
    } catch (const Error& error) {
      if (error.status != 400) throw;
      throw script_error("runtime", program().source, at_, error);
    }
  }

  // These are for use within a run. They throw the Java exception itself.

  /// For a run that may not change `params`.
  void begin_run();
  /// Runs the whole program. One that ends without `return` gives `otherwise`: the zero of the type that is asked for.
  Value result(Value otherwise = {});
  Value read_input(Input which) {
    return which >= Input::source && input(which).is_null() ? load_input(which) : input(which);
  }
  Value evaluate(const Node& node);
  Value& local(std::uint32_t slot) { return stack_[frame_ + slot]; }
  /// Calls a lambda or a method reference.
  Value invoke(Value function, std::span<const Value> arguments);
  Value invoke(Value function, std::initializer_list<Value> arguments) {
    return invoke(function, std::span(arguments));
  }
  /// Throws an `Exception`.
  [[noreturn]] void raise(Value exception);
  FieldValues& field(std::uint32_t slot);

  /// What `make` returns, made once for each `key` and kept as long as the machine: time zones, date formats.
  template <class Make>
  const auto& cached(const std::string& key, Make&& make) {
    using T = decltype(make());
    std::shared_ptr<const void>& slot = cache_slot(key);
    if (!slot) slot = std::make_shared<const T>(make());
    return *static_cast<const T*>(slot.get());
  }

  Heap heap;
  Meter meter;
  UnitIndex units{meter};
  /// Null unless the script is given `doc`.
  DocumentFields* document = nullptr;
  /// If set, it is told of each call of a method, by its name and its number of arguments.
  std::function<void(const Builtin&, std::string_view, std::size_t)> observer;

 private:
  /// How a statement ended.
  enum class Flow { next, stop, skip, leave };
  class Activation;
  class Closure;

  // statements.cpp
  Flow execute(const Node& node);
  Flow execute_loop(const Node& node);
  Flow execute_for_each(const Node& node);
  Flow execute_attempt(const Node& node);
  void count_iteration(const Node& loop);
  Value call_function(const Node& node);
  Value body_result(const Function& function);

  // closures.cpp
  Value make_closure(const Node& node);
  Value call_with(const Function& function, std::span<const Value> arguments, const Value* captured);

  // expressions.cpp
  Value operate(const Node& node, Value left, Value right);
  Value evaluate_cast(const Node& node);
  Value assign(const Node& node);
  Value combine(const Node& assignment, Value old, Value value);
  Value read(const Node& access, Value receiver, Value key);
  void write(const Node& assignment, Value receiver, Value key, Value value);
  Value call(const Node& node);
  Value call_method(const Method* method, std::string_view name, std::span<Value> arguments);
  Value make_collection(const Node& node);
  Value make_dimensions(Type element, std::span<const Value> dimensions);

  // machine.cpp
  void load_params();
  /// One of those that each run reads from the document.
  Value load_input(Input which);
  std::shared_ptr<const void>& cache_slot(const std::string& key);

  Script script_;
  /// Holds `params`, which outlive the runs.
  Heap lasting_heap_;
  Lasting lasting_{heap};
  std::array<Value, input_count> inputs_;
  std::vector<FieldValues*> fields_;
  std::map<std::string, std::shared_ptr<const void>> cache_;

  std::vector<Value> stack_;
  std::size_t frame_ = 0;
  std::uint32_t call_depth_ = 0;
  std::uint32_t iterations_ = 0;
  Value returned_;
  /// The exception in flight, if the script itself threw it.
  const Exception* thrown_ = nullptr;
  /// Where in the source the last operation that may fail stands.
  std::uint32_t at_ = 0;
};

}  // namespace troupe::painless
