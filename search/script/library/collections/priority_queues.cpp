// `PriorityQueue`: a binary heap. Its text and its iterator show where the items lie, so they move as Java's do.

#include <algorithm>

#include "search/script/library/collections/collections.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass priority_queue_class{"java.util.PriorityQueue",
                                           "AbstractQueue AbstractCollection Queue Collection Iterable"};

class PriorityQueue final : public Collection {
 public:
  PriorityQueue(Heap& heap, Order order) : heap_(heap), order_(order), items_(&heap) {}

  const ObjectClass& java_class() const override { return priority_queue_class; }
  Type value_type() const override { return Type::collection; }
  std::size_t size() const override { return items_.size(); }
  std::size_t changes() const override { return changes_; }

  bool has_next(const Position& position) const override {
    return static_cast<std::size_t>(position.next) < size() ||
           (position.passed != nullptr && !position.passed->empty());
  }

  Value next(Position& position, Meter& /*meter*/) const override {
    check_unchanged(position);
    if (!has_next(position)) fail_no_element();
    if (static_cast<std::size_t>(position.next) < size()) return items_[position.last = position.next++];
    const Value item = position.passed->front();
    position.passed->erase(position.passed->begin());
    position.last = std::ranges::find_if(items_, [&](Value held) { return is_same(held, item); }) - items_.begin();
    order_.machine.meter.spend(size() / 4);
    return item;
  }

  void remove_last(Position& position, Meter& /*meter*/) override {
    check_unchanged(position);
    if (position.last < 0) fail(misuse, "the iterator has no item to remove");
    const Value moved = items_.back();
    const bool in_order = position.last + 1 == position.next;
    const bool rose = remove_at(std::exchange(position.last, -1));
    if (in_order && rose) {
      if (position.passed == nullptr) position.passed = &make_list(heap_).as<List>().items;
      position.passed->push_back(moved);
    } else if (in_order) {
      --position.next;
    }
    position.changes = changes_;
  }

  bool add(Value item, Meter& /*meter*/) override {
    if (item.is_null()) fail_cast(item, "an item of a queue");
    if (items_.empty() && order_.comparator.is_null()) order_(item, item);
    ++changes_;
    const std::size_t place = risen_place(size(), item);
    items_.emplace_back();
    rise(size() - 1, place, item);
    return true;
  }

  bool remove_if(ValueTest unwanted, Meter& meter) override {
    const Position start{changes_};
    const Meter::Copy copy(meter, size());
    std::vector<Value> kept;
    each([&](Value item) { unwanted(item) ? void() : kept.push_back(item); }, meter);
    check_unchanged(start);
    if (kept.size() == size()) return false;
    ++changes_;
    items_.assign(kept.begin(), kept.end());
    for (std::size_t i = size() / 2; i-- > 0;) sink(i, items_[i]);
    return true;
  }

  Value peek() const { return items_.empty() ? Value{} : items_.front(); }
  Value poll() {
    const Value first = peek();
    if (!items_.empty()) remove_at(0);
    return first;
  }

 private:
  /// Throws if the comparator changes the queue.
  int compare(Value a, Value b) const {
    const Position start{changes_};
    const int sign = order_(a, b);
    check_unchanged(start);
    return sign;
  }

  std::size_t risen_place(std::size_t place, Value item) const {
    while (place > 0 && compare(item, items_[(place - 1) / 2]) < 0) place = (place - 1) / 2;
    return place;
  }

  void rise(std::size_t from, std::size_t to, Value item) {
    for (; from != to; from = (from - 1) / 2) items_[from] = items_[(from - 1) / 2];
    items_[to] = item;
  }

  /// Returns where `item` ends up.
  std::size_t sink(std::size_t place, Value item) {
    for (std::size_t child = 0; (child = 2 * place + 1) < size(); place = child) {
      if (child + 1 < size() && compare(items_[child], items_[child + 1]) > 0) ++child;
      if (compare(item, items_[child]) <= 0) break;
      items_[place] = items_[child];
    }
    items_[place] = item;
    return place;
  }

  /// The last item fills the gap. Returns whether it then rose above it.
  bool remove_at(std::size_t place) {
    checked_index(static_cast<std::int64_t>(place), size());
    ++changes_;
    const Value moved = items_.back();
    items_.pop_back();
    if (place == size() || sink(place, moved) != place) return false;
    const std::size_t risen = risen_place(place, moved);
    rise(place, risen, moved);
    return risen != place;
  }

  Heap& heap_;
  Order order_;
  Values items_;
  std::size_t changes_ = 0;
};

Value queued_item(Value item) {
  if (item.is_null()) fail_no_element();
  return item;
}

constexpr Builtin priority_queue_table[] = {
    {"new PriorityQueue/0|new PriorityQueue/1", no_receiver,
     [](const Call& c) { return c.heap().make<PriorityQueue>(Type::collection, c.heap(), Order::of(c, 0)); }},
    {"offer/1", "PriorityQueue", [](const Call& c) { return Value::of_bool(c.collection(0).add(c[1], c.meter())); },
     Type::boolean},
    {"peek/0", "PriorityQueue", [](const Call& c) { return c[0].as<PriorityQueue>().peek(); }},
    {"poll/0", "PriorityQueue", [](const Call& c) { return c[0].as<PriorityQueue>().poll(); }},
    {"element/0", "PriorityQueue", [](const Call& c) { return queued_item(c[0].as<PriorityQueue>().peek()); }},
    {"remove/0", "PriorityQueue", [](const Call& c) { return queued_item(c[0].as<PriorityQueue>().poll()); }},
};

}  // namespace

void add_priority_queues(Package& package) {
  package.tables.emplace_back(priority_queue_table);
  package.classes.push_back(&priority_queue_class);
}

}  // namespace troupe::painless
