// The unmodifiable, empty and singleton collections of `Collections`.

#include "search/script/library/collections/collections.hpp"
#include "search/script/library/collections/list_views.hpp"
#include "search/script/library/collections/map_views.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass read_only_collection_class{"java.util.Collections.UnmodifiableCollection", "Collection Iterable"};
constexpr ObjectClass read_only_set_class{"java.util.Collections.UnmodifiableSet", "Set Collection Iterable"};

class ReadOnlyCollection final : public Collection {
 public:
  ReadOnlyCollection(const Collection& items, Type type) : items_(items), type_(type) {}

  const ObjectClass& java_class() const override {
    return type_ == Type::set ? read_only_set_class : read_only_collection_class;
  }
  Type value_type() const override { return type_; }
  bool sealed() const override { return true; }
  std::size_t size() const override { return items_.size(); }
  std::size_t changes() const override { return items_.changes(); }
  Position begin(Meter& meter) const override { return items_.begin(meter); }
  bool has_next(const Position& position) const override { return items_.has_next(position); }
  Value next(Position& position, Meter& meter) const override { return items_.next(position, meter); }
  bool contains(Value item, Meter& meter) const override { return items_.contains(item, meter); }

 private:
  const Collection& items_;
  Type type_;
};

class ReadOnlyMap final : public Dictionary {
 public:
  ReadOnlyMap(const Dictionary& map, bool sealed) : map_(map), sealed_(sealed) {}

  const ObjectClass& java_class() const override { return read_only_map_class; }
  bool sealed() const override { return sealed_; }
  std::size_t size() const override { return map_.size(); }
  std::size_t changes() const override { return map_.changes(); }
  MapNode* find(Value key, Meter& meter) const override { return map_.find(key, meter); }
  MapNode* first(Meter& meter) const override { return map_.first(meter); }
  MapNode* after(const MapNode& node, Meter& meter) const override { return map_.after(node, meter); }

 private:
  const Dictionary& map_;
  bool sealed_;
};

// What is sealed already is not wrapped again, which bounds the depth of views.

template <Type type>
Value unmodifiable_collection(const Call& c) {
  if (type == Type::set && c[0].type != type) fail_cast(c[0], class_name(type));
  if (c.collection(0).sealed() && c[0].type == type) return c[0];
  return c.heap().make<ReadOnlyCollection>(type, c.collection(0), type);
}

Value immutable_list(const Call& c, std::size_t count, Value item) {
  auto& list = make_list(c.heap()).as<List>();
  list.items.assign(count, item);
  c.meter().spend(count / 8);
  return make_list_view(c.heap(), list, ListAccess::immutable);
}

Value empty_list(const Call& c) { return immutable_list(c, 0, {}); }

/// Its key, if it has one, is the first argument, and its value the last.
Value immutable_map(const Call& c) {
  Map& map = make_map(c.heap());
  if (c.size() != 0) map.put(c[0], c.arguments.back(), c.meter());
  return c.heap().make<ReadOnlyMap>(Type::map, map, false);
}

constexpr Builtin read_only_table[] = {
    {"Collections.unmodifiableCollection/1", no_receiver, unmodifiable_collection<Type::collection>},
    {"Collections.unmodifiableSet/1", no_receiver, unmodifiable_collection<Type::set>},
    {"Collections.unmodifiableList/1", no_receiver,
     [](const Call& c) {
       return c.sequence(0).sealed() ? c[0] : make_list_view(c.heap(), c.sequence(0), ListAccess::sealed);
     }},
    {"Collections.unmodifiableMap/1", no_receiver,
     [](const Call& c) { return c.map(0).sealed() ? c[0] : c.heap().make<ReadOnlyMap>(Type::map, c.map(0), true); }},

    {"Collections.emptyList/0|Collections.EMPTY_LIST", no_receiver, empty_list},
    {"Collections.singletonList/1", no_receiver, [](const Call& c) { return immutable_list(c, 1, c[0]); }},
    {"Collections.nCopies/2", no_receiver,
     [](const Call& c) {
       if (c.integer(0) < 0) throw illegal_argument("List length = {}", c.integer(0));
       return immutable_list(c, c.integer(0), c[1]);
     }},
    {"Collections.emptyMap/0|Collections.EMPTY_MAP|Collections.singletonMap/2", no_receiver, immutable_map},
    {"Collections.emptySet/0|Collections.EMPTY_SET|Collections.singleton/1", no_receiver,
     [](const Call& c) {
       return MapView::make(c.heap(), as_dictionary(immutable_map(c)), MapView::Part::keys, key_set_class).value();
     }},
    {"Collections.emptyIterator/0|Collections.emptyListIterator/0", no_receiver,
     [](const Call& c) { return make_list_iterator(c, as_sequence(empty_list(c)), 0); }},
};

}  // namespace

void add_read_only_views(Package& package) { package.tables.emplace_back(read_only_table); }

}  // namespace troupe::painless
