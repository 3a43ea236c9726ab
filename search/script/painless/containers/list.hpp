#pragma once

#include "search/script/painless/containers/collection.hpp"
#include "search/script/painless/containers/lasting.hpp"

namespace troupe::painless {

inline constexpr ObjectClass array_list_class{"java.util.ArrayList",
                                              "AbstractList AbstractCollection List RandomAccess Collection Iterable"};

/// A `Type::list`: an `ArrayList`, or an array.
class List final : public Sequence {
 public:
  explicit List(Heap& heap) : items(&heap) {}

  const ObjectClass& java_class() const override { return array_list_class; }
  Type value_type() const override { return Type::list; }
  std::size_t size() const override { return items.size(); }
  std::size_t changes() const override { return changes_; }

  Value at(std::int64_t index) const override { return items[checked(index)]; }
  Value replace(std::int64_t index, Value item) override;
  void insert(std::size_t index, std::span<const Value> added, Meter& meter) override;
  void erase(std::size_t from, std::size_t to, Meter& meter) override;
  void count_reordering() override { ++changes_; }
  const ErrorKind& index_exception() const override;
  bool equals(const Object& other, Meter& meter) const override;

  /// To be changed directly only before a script has seen the list.
  Values items;
  /// Set if this is a part of `params`.
  Lasting* lasting = nullptr;
  /// For an array: the type of its elements.
  Type element = Type::def;
  bool array = false;

 private:
  std::size_t checked(std::int64_t index) const {
    return static_cast<std::size_t>(index) < items.size() ? index
                                                          : checked_index(index, items.size(), index_exception());
  }

  std::size_t changes_ = 0;
};

inline Value make_list(Heap& heap, std::span<const Value> items = {}) {
  const Value list = heap.make<List>(Type::list, heap);
  list.as<List>().items.assign(items.begin(), items.end());
  return list;
}

/// `element` is a primitive type, `string` or `def`.
inline Value make_array(Heap& heap, Type element, std::span<const Value> items = {}) {
  const Value array = make_list(heap, items);
  array.as<List>().array = true;
  array.as<List>().element = element;
  return array;
}

}  // namespace troupe::painless
