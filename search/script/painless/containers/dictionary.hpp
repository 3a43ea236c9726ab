#pragma once

#include <absl/functional/function_ref.h>

#include "search/script/painless/object.hpp"

namespace troupe::painless {

/// An entry of a map. It stays where it is, and readable, even after it has been erased.
struct MapNode {
  Value key;
  Value value;
  /// For the maps that keep their order in a list.
  MapNode* before = nullptr;
  MapNode* after = nullptr;
};

/// A `Type::map`: the primitive operations of Java's `Map`. By default, those that change it are unsupported.
class Dictionary : public Object {
 public:
  Value value() const { return Value::of_object(Type::map, this); }

  virtual std::size_t size() const = 0;
  /// Counts the changes that break an iterator.
  virtual std::size_t changes() const = 0;
  // These three give null if there is none.
  virtual MapNode* find(Value key, Meter& meter) const = 0;
  virtual MapNode* first(Meter& meter) const = 0;
  virtual MapNode* after(const MapNode& node, Meter& meter) const = 0;

  /// Returns the value that the key had.
  virtual Value put(Value key, Value value, Meter& meter);
  virtual void assign(MapNode& node, Value value);
  /// `node` is in the map.
  virtual void erase(MapNode& node, Meter& meter);
  virtual void clear(Meter& meter);
  /// Whether even a change that would do nothing is refused, as by `Collections.unmodifiableMap`.
  virtual bool sealed() const { return false; }

  // The order of a `HashMap` depends on which methods filled it, so they say what they do.

  /// Before `putAll` adds `count` entries.
  virtual void prepare_for(std::size_t /*count*/, Meter& /*meter*/) {}
  /// Before `compute`, `computeIfAbsent` and `merge` look for their key.
  virtual void prepare_to_compute(Meter& /*meter*/) {}
  /// How those add a key that is absent.
  virtual void put_computed(Value key, Value value, Meter& meter) { put(key, value, meter); }

  Value get(Value key, Meter& meter) const {
    const MapNode* node = find(key, meter);
    return node == nullptr ? Value{} : node->value;
  }
  /// Returns the value that the key had.
  Value remove(Value key, Meter& meter);
  void put_all(const Dictionary& other, Meter& meter);
  /// The first entry that passes, or null. Throws if `test` adds or removes a key before the last entry.
  MapNode* find_if(absl::FunctionRef<bool(MapNode&)> test, Meter& meter) const;
  void each(absl::FunctionRef<void(MapNode&)> visit, Meter& meter) const;

  bool equals(const Object& other, Meter& meter) const override;
  std::int32_t hash_code(Meter& meter) const override;
  void print(std::string& out, Meter& meter) const override;

 protected:
  ~Dictionary() = default;
};

/// Throws for any other value.
Dictionary& as_dictionary(Value value);

}  // namespace troupe::painless
