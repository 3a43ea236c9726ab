#pragma once

// A stream is lazy: its last step pulls each item through the steps before it, which gives Java's order of effects.

#include <optional>

#include "search/script/library/functions.hpp"

namespace troupe::painless {

class Stream : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.stream.Stream";

  Stream(Meter& meter, Type element) : element(element), meter_(meter) {}

  const ObjectClass& java_class() const override;
  /// Makes the caller the one reader that a stream may have.
  Stream& claim();

  /// None at the end.
  std::optional<Value> next() {
    const Meter::Level level(meter_);
    meter_.spend(2);
    return pull();
  }
  /// The number of items, if it is known without reading any. Java's `count` then reads none.
  std::optional<std::int64_t> known_size() const {
    const Meter::Level level(meter_);
    return size_if_known();
  }

  /// `int32`, `int64` or `float64`, or `def` for a stream of objects.
  const Type element;

 protected:
  ~Stream() = default;
  virtual std::optional<Value> pull() = 0;
  virtual std::optional<std::int64_t> size_if_known() const = 0;

 private:
  Meter& meter_;
  bool claimed_ = false;
};

inline std::optional<std::int64_t> unknown_size() { return std::nullopt; }

/// A stream whose `next` is `pull`, and whose `known_size` is `size`. Neither may own memory.
template <class Pull, class Size = decltype(&unknown_size)>
Value make_stream(const Call& call, Type element, Pull pull, Size size = unknown_size) {
  class Step final : public Stream {
   public:
    Step(Meter& meter, Type element, Pull pull, Size size) : Stream(meter, element), pull_(pull), size_(size) {}

   private:
    std::optional<Value> pull() override { return pull_(); }
    std::optional<std::int64_t> size_if_known() const override { return size_(); }

    Pull pull_;
    Size size_;
  };
  return make_object<Step>(call.heap(), call.meter(), element, pull, size);
}

/// Claims the receiver.
inline Stream& claimed(const Call& call) { return call[0].as<Stream>().claim(); }

constexpr const char* any_stream = "BaseStream";
constexpr const char* number_streams = "IntStream LongStream DoubleStream";

/// An `Optional`, or by `element`, an `OptionalInt` or its like. It is empty if `value` is null.
Value make_optional(Heap& heap, Type element, Value value);

// One for each file of the folder.
void add_collectors(Package& package);
void add_comparators(Package& package);
void add_function_methods(Package& package);
void add_optionals(Package& package);
void add_statistics(Package& package);
void add_stream_ends(Package& package);
void add_stream_sources(Package& package);
void add_stream_steps(Package& package);

}  // namespace troupe::painless
