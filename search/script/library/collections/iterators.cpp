// `Iterator` and `ListIterator`.

#include "search/script/library/collections/collections.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass iterator_class{"java.util.Iterator", ""};
constexpr ObjectClass list_iterator_class{"java.util.ListIterator", "Iterator"};

class CollectionIterator : public Iterator {
 public:
  CollectionIterator(Collection& items, Position position) : items(items), position(position) {}

  bool has_next() override { return items.has_next(position); }
  Value next(Meter& meter) override { return items.next(position, meter); }
  void remove(Meter& meter) override {
    if (items.sealed()) fail_unsupported(items);
    items.remove_last(position, meter);
  }

  Collection& items;
  Position position;

 protected:
  ~CollectionIterator() = default;
};

class ForwardIterator final : public CollectionIterator {
 public:
  using CollectionIterator::CollectionIterator;
};

/// `position.next` is the number of items that are still to come.
class DescendingIterator final : public CollectionIterator {
 public:
  using CollectionIterator::CollectionIterator;

  bool has_next() override { return position.next > 0; }
  Value next(Meter& /*meter*/) override {
    items.check_unchanged(position);
    if (!has_next()) fail_no_element();
    return static_cast<Sequence&>(items).at(position.last = --position.next);
  }
};

class ListIterator final : public CollectionIterator {
 public:
  using CollectionIterator::CollectionIterator;

  const ObjectClass& java_class() const override { return list_iterator_class; }

  void set(Value item) {
    if (position.last < 0 && !items.sealed()) fail(misuse, "the iterator has no item to replace");
    list().replace(position.last, item);
  }
  void add(Value item, Meter& meter) {
    list().insert(checked_index(position.next, items.size() + 1), {&item, 1}, meter);
    position = {items.changes(), position.next + 1};
  }

 private:
  Sequence& list() {
    if (items.sealed()) fail_unsupported(items);
    items.check_unchanged(position);
    return static_cast<Sequence&>(items);
  }
};

Value for_each_remaining(const Call& c) {
  const Value action = c.function(1);
  for (auto& iterator = c[0].as<Iterator>(); iterator.has_next();) c.machine.invoke(action, {iterator.next(c.meter())});
  return {};
}

std::int64_t next_index(const Call& c) { return c[0].as<ListIterator>().position.next; }

constexpr Builtin iterator_table[] = {
    {"iterator/0", collection_types, [](const Call& c) { return make_iterator(c, c.collection(0)); }},
    {"listIterator/0|listIterator/1", sequence_types,
     [](const Call& c) {
       const std::size_t start = c.size() == 1 ? 0 : checked_index(c.integer(1), c.sequence(0).size() + 1);
       return make_list_iterator(c, c.sequence(0), start);
     }},

    {"hasNext/0", "Iterator", [](const Call& c) { return Value::of_bool(c[0].as<Iterator>().has_next()); },
     Type::boolean},
    {"next/0", "Iterator", [](const Call& c) { return c[0].as<Iterator>().next(c.meter()); }},
    {"remove/0", "Iterator", [](const Call& c) { return c[0].as<Iterator>().remove(c.meter()), Value{}; }},
    {"forEachRemaining/1", "Iterator", for_each_remaining},

    {"hasPrevious/0", "ListIterator", [](const Call& c) { return Value::of_bool(next_index(c) != 0); }, Type::boolean},
    {"nextIndex/0", "ListIterator", [](const Call& c) { return Value::of_int(next_index(c)); }, Type::int32},
    {"previousIndex/0", "ListIterator", [](const Call& c) { return Value::of_int(next_index(c) - 1); }, Type::int32},
    {"set/1", "ListIterator", [](const Call& c) { return c[0].as<ListIterator>().set(c[1]), Value{}; }},
    {"add/1", "ListIterator", [](const Call& c) { return c[0].as<ListIterator>().add(c[1], c.meter()), Value{}; }},
};

}  // namespace

void add_iterators(Package& package) {
  package.tables.emplace_back(iterator_table);
  package.classes.insert(package.classes.end(), {&iterator_class, &list_iterator_class});
}

const ObjectClass& Iterator::java_class() const { return iterator_class; }

Value make_iterator(const Call& call, Collection& items) {
  return make_object<ForwardIterator>(call.heap(), items, items.begin(call.meter()));
}

Value make_descending_iterator(const Call& call, Sequence& items) {
  return make_object<DescendingIterator>(call.heap(), items,
                                         Position{items.changes(), static_cast<std::int64_t>(items.size())});
}

Value make_list_iterator(const Call& call, Sequence& items, std::size_t start) {
  return make_object<ListIterator>(call.heap(), items, Position{items.changes(), static_cast<std::int64_t>(start)});
}

}  // namespace troupe::painless
