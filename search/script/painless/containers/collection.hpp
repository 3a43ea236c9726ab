#pragma once

// Java's `Collection` and `List`. A class implements a few primitive operations, and the library builds all methods on
// those. By default, an operation that would change something is unsupported.

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "search/script/painless/object.hpp"

namespace troupe::painless {

using Values = std::pmr::vector<Value>;
using ValueTest = absl::FunctionRef<bool(Value)>;
struct MapNode;

constexpr Types sequence_types = types(Type::list, Type::field, Type::sequence);
constexpr Types collection_types = sequence_types | types(Type::set, Type::collection);
constexpr bool is_sequence(Type type) { return (types(type) & sequence_types) != 0; }
constexpr bool is_collection(Type type) { return (types(type) & collection_types) != 0; }

[[noreturn]] void fail_unsupported(const Object& changed);
[[noreturn]] void fail_changed();
[[noreturn]] void fail_no_element();
/// Throws `exception` unless `index` is below `size`.
std::size_t checked_index(std::int64_t index, std::size_t size, const ErrorKind& exception = index_out_of_bounds);

/// The state of an iterator. Each class of collection uses the members that it needs.
struct Position {
  /// What `changes()` gave when the iterator began, or last changed the collection itself.
  std::size_t changes = 0;
  std::int64_t next = 0;
  /// Negative unless an item has been read, and has not been removed since.
  std::int64_t last = -1;
  MapNode* next_node = nullptr;
  MapNode* last_node = nullptr;
  /// Items that have moved behind the iterator before it could read them.
  Values* passed = nullptr;
};

class Collection : public Object {
 public:
  /// One of `collection_types`.
  virtual Type value_type() const = 0;
  Value value() const { return Value::of_object(value_type(), this); }

  virtual std::size_t size() const = 0;
  /// Counts the changes that break an iterator.
  virtual std::size_t changes() const = 0;
  void check_unchanged(const Position& position) const {
    if (position.changes != changes()) fail_changed();
  }

  virtual Position begin(Meter& /*meter*/) const { return {changes()}; }
  virtual bool has_next(const Position& position) const = 0;
  virtual Value next(Position& position, Meter& meter) const = 0;
  /// Removes the item that `next` gave last.
  virtual void remove_last(Position& position, Meter& meter);

  virtual bool contains(Value item, Meter& meter) const;
  // These return whether the collection changed.
  virtual bool add(Value item, Meter& meter);
  virtual bool remove(Value item, Meter& meter);
  virtual bool remove_if(ValueTest unwanted, Meter& meter);
  virtual void clear(Meter& meter);
  /// Whether even a change that would do nothing is refused, as by `Collections.unmodifiableList`.
  virtual bool sealed() const { return false; }

  /// Tests the items in turn, up to the first that passes.
  bool any(ValueTest test, Meter& meter) const;
  void each(absl::FunctionRef<void(Value)> visit, Meter& meter) const;
  std::vector<Value> snapshot(Meter& meter) const;

  /// Lists equal lists and sets equal sets; any other collection equals only itself.
  bool equals(const Object& other, Meter& meter) const override;
  std::int32_t hash_code(Meter& meter) const override;
  void print(std::string& out, Meter& meter) const override;

 protected:
  ~Collection() = default;
};

/// A collection whose items have an index.
class Sequence : public Collection {
 public:
  Type value_type() const override { return Type::sequence; }

  // These two check the index.
  virtual Value at(std::int64_t index) const = 0;
  virtual Value replace(std::int64_t index, Value item);
  // The callers of these two check the indices.
  virtual void insert(std::size_t index, std::span<const Value> added, Meter& meter);
  virtual void erase(std::size_t from, std::size_t to, Meter& meter);
  /// Breaks iterators, as sorting an `ArrayList` does.
  virtual void count_reordering() {}
  /// What an index out of bounds throws.
  virtual const ErrorKind& index_exception() const { return index_out_of_bounds; }

  bool has_next(const Position& position) const override { return static_cast<std::size_t>(position.next) != size(); }
  Value next(Position& position, Meter& meter) const override;
  void remove_last(Position& position, Meter& meter) override;
  bool add(Value item, Meter& meter) override;
  bool remove_if(ValueTest unwanted, Meter& meter) override;
  void clear(Meter& meter) override { erase(0, size(), meter); }

 protected:
  ~Sequence() = default;
};

/// These throw for any other value.
Collection& as_collection(Value value);
Sequence& as_sequence(Value value);

}  // namespace troupe::painless
