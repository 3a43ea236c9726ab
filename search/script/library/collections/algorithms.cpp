// The algorithms of `Collections`.

#include <algorithm>

#include "search/script/library/collections/collections.hpp"
#include "search/script/library/collections/map_views.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

template <bool greatest>
Value extreme_item(const Call& c) {
  const Collection& items = c.collection(0);
  const Order order = Order::of(c, 1);
  Position position = items.begin(c.meter());
  Value best = items.next(position, c.meter());
  while (items.has_next(position)) {
    const Value item = items.next(position, c.meter());
    const int sign = order(item, best);
    if (greatest ? sign > 0 : sign < 0) best = item;
  }
  return best;
}

Value binary_search_in(const Call& c) {
  const Sequence& list = c.sequence(0);
  const Order order = Order::of(c, 2);
  std::int64_t low = 0;
  for (auto high = static_cast<std::int64_t>(list.size()) - 1; low <= high;) {
    const std::int64_t middle = (low + high) / 2;
    const int sign = order(list.at(middle), c[1]);
    if (sign == 0) return Value::of_int(middle);
    sign < 0 ? low = middle + 1 : high = middle - 1;
  }
  return Value::of_int(-low - 1);
}

/// Lets `change` rearrange a copy of the list that is the first argument, and writes that back.
Value rearranged(const Call& c, absl::FunctionRef<void(std::vector<Value>&)> change) {
  std::vector<Value> items = c.sequence(0).snapshot(c.meter());
  if (items.size() < 2) return {};
  change(items);
  replace_items(c.sequence(0), items, c.meter());
  return {};
}

Value rotated(const Call& c) {
  const std::int64_t distance = c.integer(1);
  const auto size = static_cast<std::int64_t>(c.sequence(0).size());
  if (size == 0 || distance % size == 0) return {};
  return rearranged(c, [&](std::vector<Value>& items) {
    std::rotate(items.begin(), items.end() - (distance % size + size) % size, items.end());
  });
}

Value copied_into(const Call& c) {
  const std::vector<Value> items = c.sequence(1).snapshot(c.meter());
  if (items.size() > c.sequence(0).size()) fail(index_out_of_bounds, "Source does not fit in dest");
  replace_items(c.sequence(0), items, c.meter());
  return {};
}

Value replaced_equal(const Call& c) {
  Sequence& list = c.sequence(0);
  bool found = false;
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(list.size()); ++i) {
    if (!equals(c[1], list.at(i), c.meter())) continue;
    list.replace(i, c[2]);
    found = true;
  }
  return Value::of_bool(found);
}

template <bool last>
Value place_of_part(const Call& c) {
  const Meter::Copy copy(c.meter(), c.sequence(0).size() + c.sequence(1).size());
  const std::vector<Value> whole = c.sequence(0).snapshot(c.meter());
  const std::vector<Value> part = c.sequence(1).snapshot(c.meter());
  if (part.empty()) return Value::of_int(last ? whole.size() : 0);
  const auto equal = [&](Value a, Value b) { return equals(b, a, c.meter()); };
  const auto found = last ? std::find_end(whole.begin(), whole.end(), part.begin(), part.end(), equal)
                          : std::search(whole.begin(), whole.end(), part.begin(), part.end(), equal);
  return Value::of_int(found == whole.end() ? -1 : found - whole.begin());
}

Value are_disjoint(const Call& c) {
  const Collection* searched = &c.collection(1);
  const Collection* listed = &c.collection(0);
  if (c[0].type == Type::set || (c[1].type != Type::set && listed->size() > searched->size())) {
    std::swap(searched, listed);
  }
  return Value::of_bool(!listed->any([&](Value item) { return searched->contains(item, c.meter()); }, c.meter()));
}

constexpr Builtin algorithm_table[] = {
    {"Collections.sort/1|Collections.sort/2", no_receiver, sort_list},
    {"Collections.max/1|Collections.max/2", no_receiver, extreme_item<true>},
    {"Collections.min/1|Collections.min/2", no_receiver, extreme_item<false>},
    {"Collections.binarySearch/2|Collections.binarySearch/3", no_receiver, binary_search_in, Type::int32},
    {"Collections.indexOfSubList/2", no_receiver, place_of_part<false>, Type::int32},
    {"Collections.lastIndexOfSubList/2", no_receiver, place_of_part<true>, Type::int32},
    {"Collections.disjoint/2", no_receiver, are_disjoint, Type::boolean},
    {"Collections.frequency/2", no_receiver,
     [](const Call& c) {
       std::int64_t count = 0;
       c.collection(0).each([&](Value item) { count += equals(c[1], item, c.meter()) ? 1 : 0; }, c.meter());
       return Value::of_int(count);
     },
     Type::int32},

    {"Collections.addAll/2", no_receiver,
     [](const Call& c) { return Value::of_bool(add_all(c.collection(0), c.sequence(1), c.meter())); }, Type::boolean},
    {"Collections.copy/2", no_receiver, copied_into},
    {"Collections.fill/2", no_receiver,
     [](const Call& c) {
       return replace_items(c.sequence(0), std::vector(c.sequence(0).size(), c[1]), c.meter()), Value{};
     }},
    {"Collections.replaceAll/3", no_receiver, replaced_equal, Type::boolean},
    {"Collections.reverse/1", no_receiver,
     [](const Call& c) { return rearranged(c, [](std::vector<Value>& items) { std::ranges::reverse(items); }); }},
    {"Collections.rotate/2", no_receiver, rotated},
    {"Collections.swap/3", no_receiver,
     [](const Call& c) {
       Sequence& list = c.sequence(0);
       list.replace(c.integer(1), list.replace(c.integer(2), list.at(c.integer(1))));
       return Value{};
     }},
    {"Collections.newSetFromMap/1", no_receiver,
     [](const Call& c) {
       if (c.map(0).size() != 0) throw illegal_argument("Map is non-empty");
       return MapView::make(c.heap(), c.map(0), MapView::Part::items, key_set_class).value();
     }},
};

}  // namespace

void add_algorithms(Package& package) { package.tables.emplace_back(algorithm_table); }

}  // namespace troupe::painless
