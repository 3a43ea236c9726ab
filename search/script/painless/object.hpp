#pragma once

// A class of the library is a subclass of `Object` with an `ObjectClass`, and a table of its methods. The interpreter
// knows none of them by name.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.hpp"
#include "search/script/painless/heap.hpp"
#include "search/script/painless/limits.hpp"

namespace troupe::painless {

/// A class whose instances are `Object`s. Each is a static, and is told apart by its address.
struct ObjectClass {
  /// Whether this is, extends or implements the class that a script spells so.
  bool is_a(std::string_view spelling) const;
  /// As a script spells it: "Period", "Map.Entry".
  std::string_view spelling() const;

  /// With its package: "java.time.Period".
  std::string_view name;
  /// All of them, spelled as in a script and separated by spaces: "TemporalAmount Comparable".
  std::string_view supertypes;
};

/// Lives in a `Heap` or is static, so no destructor runs: it may own no memory but the heap's.
class Object {
 public:
  virtual const ObjectClass& java_class() const = 0;

  // Java's methods of these names. By default an object equals only itself, has no order, and has no text or hash,
  // since Java's would show an address.
  virtual bool equals(const Object& other, Meter& meter) const;
  virtual std::int32_t hash_code(Meter& meter) const;
  virtual int compare_to(const Object& other) const;
  virtual std::string to_text(Meter& meter) const;
  /// Appends the text. A class that holds other values overrides this instead, and calls `append_text` for them.
  virtual void print(std::string& out, Meter& meter) const { out += to_text(meter); }
  /// What a document or a response holds for it. Throws by default.
  virtual Json to_json(Meter& meter) const;

 protected:
  Object() = default;
  Object(const Object&) = default;
  Object& operator=(const Object&) = default;
  ~Object() = default;
};

inline Value object_value(const Object& object) { return Value::of_object(Type::object, &object); }

template <class T, class... Arguments>
Value make_object(Heap& heap, Arguments&&... arguments) {
  return object_value(*new (heap.allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...));
}

/// Null unless `value` is a `T`.
template <class T>
T* object_if(Value value) {
  return is_object(value.type) ? dynamic_cast<T*>(&value.as<Object>()) : nullptr;
}

}  // namespace troupe::painless
