// `LinkedList`, `ArrayDeque` and `Stack`.

#include <algorithm>
#include <deque>

#include "search/script/library/collections/collections.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass linked_list_class{
    "java.util.LinkedList",
    "AbstractSequentialList AbstractList AbstractCollection List Deque Queue Collection Iterable"};
constexpr ObjectClass array_deque_class{"java.util.ArrayDeque", "AbstractCollection Deque Queue Collection Iterable"};
constexpr ObjectClass stack_class{"java.util.Stack",
                                  "Vector AbstractList AbstractCollection List RandomAccess Collection Iterable"};

class Deque final : public Sequence {
 public:
  Deque(Heap& heap, const ObjectClass& kind) : kind_(kind), items_(&heap) {}

  const ObjectClass& java_class() const override { return kind_; }
  Type value_type() const override { return &kind_ == &array_deque_class ? Type::collection : Type::sequence; }
  std::size_t size() const override { return items_.size(); }
  std::size_t changes() const override { return changes_; }
  bool has_next(const Position& position) const override {
    return &kind_ == &stack_class ? Sequence::has_next(position) : static_cast<std::size_t>(position.next) < size();
  }
  const ErrorKind& index_exception() const override {
    return &kind_ == &stack_class ? array_index_out_of_bounds_exception : Sequence::index_exception();
  }

  Value at(std::int64_t index) const override { return items_[checked_index(index, size(), index_exception())]; }
  Value replace(std::int64_t index, Value item) override {
    return std::exchange(items_[checked_index(index, size(), index_exception())], item);
  }
  void insert(std::size_t index, std::span<const Value> added, Meter& meter) override {
    if (&kind_ == &array_deque_class && std::ranges::any_of(added, &Value::is_null))
      fail_cast({}, "an item of a queue");
    if (added.empty()) return;
    meter.spend((std::min(index, size() - index) + added.size()) / 4);
    items_.insert(items_.begin() + index, added.begin(), added.end());
    ++changes_;
  }
  void erase(std::size_t from, std::size_t to, Meter& meter) override {
    meter.spend(std::min(from, size() - to) / 4);
    items_.erase(items_.begin() + from, items_.begin() + to);
    ++changes_;
  }

 private:
  const ObjectClass& kind_;
  std::pmr::deque<Value> items_;
  std::size_t changes_ = 0;
};

Deque& deque_of(const Call& c) { return c[0].as<Deque>(); }

/// The argument, if any, is what to copy.
Value new_deque(const Call& c, const ObjectClass& kind) {
  auto& deque = make_object<Deque>(c.heap(), c.heap(), kind).as<Deque>();
  if (c.size() == 1) add_all(deque, c.collection(0), c.meter());
  return deque.value();
}

enum class End { first, last };
enum class Absence { null, no_such_element, empty_stack };

template <End end>
Value offer_at(const Call& c) {
  deque_of(c).insert(end == End::first ? 0 : deque_of(c).size(), c.arguments.last(1), c.meter());
  return Value::of_bool(true);
}

template <End end>
Value add_at(const Call& c) {
  offer_at<end>(c);
  return {};
}

template <End end, Absence absence>
Value peek_at(const Call& c) {
  const auto size = static_cast<std::int64_t>(deque_of(c).size());
  if (size != 0) return deque_of(c).at(end == End::first ? 0 : size - 1);
  if (absence == Absence::empty_stack) fail(empty_stack_exception, "the stack is empty");
  if (absence == Absence::no_such_element) fail_no_element();
  return {};
}

template <End end, Absence absence>
Value poll_at(const Call& c) {
  const Value item = peek_at<end, absence>(c);
  const std::size_t size = deque_of(c).size();
  const std::size_t place = end == End::first ? 0 : size - 1;
  if (size != 0) deque_of(c).erase(place, place + 1, c.meter());
  return item;
}

/// How far from the end the last occurrence of the argument is, counting from 1; -1 if there is none.
std::int64_t distance_from_end(const Call& c) {
  const auto size = static_cast<std::int64_t>(deque_of(c).size());
  for (std::int64_t distance = 1; distance <= size; ++distance) {
    if (equals(c[1], deque_of(c).at(size - distance), c.meter())) return distance;
  }
  return -1;
}

Value remove_last_occurrence(const Call& c) {
  Deque& deque = deque_of(c);
  const Position start{deque.changes()};
  const std::int64_t distance = distance_from_end(c);
  deque.check_unchanged(start);
  if (distance > 0) deque.erase(deque.size() - distance, deque.size() - distance + 1, c.meter());
  return Value::of_bool(distance > 0);
}

constexpr Builtin deque_table[] = {
    {"new LinkedList/0|new LinkedList/1", no_receiver, [](const Call& c) { return new_deque(c, linked_list_class); }},
    {"new ArrayDeque/0|new ArrayDeque/1", no_receiver, [](const Call& c) { return new_deque(c, array_deque_class); }},
    {"new Stack/0", no_receiver, [](const Call& c) { return new_deque(c, stack_class); }},
    {"clone/0", "Deque Stack", [](const Call& c) { return new_deque(c, deque_of(c).java_class()); }},

    {"addFirst/1|push/1", "Deque", add_at<End::first>},
    {"addLast/1", "Deque", add_at<End::last>},
    {"offerFirst/1", "Deque", offer_at<End::first>, Type::boolean},
    {"offerLast/1|offer/1", "Deque", offer_at<End::last>, Type::boolean},
    {"getFirst/0|element/0", "Deque", peek_at<End::first, Absence::no_such_element>},
    {"getLast/0", "Deque", peek_at<End::last, Absence::no_such_element>},
    {"peekFirst/0|peek/0", "Deque", peek_at<End::first, Absence::null>},
    {"peekLast/0", "Deque", peek_at<End::last, Absence::null>},
    {"removeFirst/0|remove/0|pop/0", "Deque", poll_at<End::first, Absence::no_such_element>},
    {"removeLast/0", "Deque", poll_at<End::last, Absence::no_such_element>},
    {"pollFirst/0|poll/0", "Deque", poll_at<End::first, Absence::null>},
    {"pollLast/0", "Deque", poll_at<End::last, Absence::null>},
    {"removeFirstOccurrence/1", "Deque",
     [](const Call& c) { return Value::of_bool(deque_of(c).remove(c[1], c.meter())); }, Type::boolean},
    {"removeLastOccurrence/1", "Deque", remove_last_occurrence, Type::boolean},
    {"descendingIterator/0", "Deque", [](const Call& c) { return make_descending_iterator(c, deque_of(c)); }},

    {"push/1", "Stack", [](const Call& c) { return offer_at<End::last>(c), c[1]; }},
    {"peek/0", "Stack", peek_at<End::last, Absence::empty_stack>},
    {"pop/0", "Stack", poll_at<End::last, Absence::empty_stack>},
    {"empty/0", "Stack", [](const Call& c) { return Value::of_bool(deque_of(c).size() == 0); }, Type::boolean},
    {"search/1", "Stack", [](const Call& c) { return Value::of_int(distance_from_end(c)); }, Type::int32},
};

}  // namespace

void add_deques(Package& package) {
  package.tables.emplace_back(deque_table);
  package.classes.insert(package.classes.end(), {&linked_list_class, &array_deque_class, &stack_class});
}

}  // namespace troupe::painless
