#pragma once

// What the files of `java.util`'s collections share with each other and with streams.

#include "search/script/library/functions.hpp"

namespace troupe::painless {

/// Those of the views that cannot change their size, some of which allow a change that would do nothing.
inline constexpr ObjectClass list_view_class{"java.util.Collections.ListView", "List Collection Iterable"};
inline constexpr ObjectClass read_only_map_class{"java.util.Collections.UnmodifiableMap", "Map"};

/// The argument at `index`, for a method that may change it. Throws if it is sealed.
Collection& changing(const Call& call, std::size_t index = 0);
Sequence& changing_list(const Call& call, std::size_t index = 0);
Dictionary& changing_map(const Call& call, std::size_t index = 0);

/// If the one argument is a capacity, which Java takes but Painless does not, sizes `map` by it and returns true.
bool take_capacity(const Call& call, Dictionary& map);
/// Returns whether `target` changed.
bool add_all(Collection& target, const Collection& added, Meter& meter);
/// Overwrites the first items of `list`.
void replace_items(Sequence& list, std::span<const Value> items, Meter& meter);
/// Sorts the list that is the first argument by the second.
Value sort_list(const Call& call);
/// As `Map.merge`.
Value merge_into(Dictionary& map, Value key, Value value, Value function, Machine& machine);

class Iterator : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.Iterator";

  const ObjectClass& java_class() const override;
  virtual bool has_next() = 0;
  virtual Value next(Meter& meter) = 0;
  virtual void remove(Meter& /*meter*/) { fail_unsupported(*this); }

 protected:
  ~Iterator() = default;
};

Value make_iterator(const Call& call, Collection& items);
/// From the last item to the first.
Value make_descending_iterator(const Call& call, Sequence& items);
Value make_list_iterator(const Call& call, Sequence& items, std::size_t start);

// One for each file of the folder.
void add_algorithms(Package& package);
void add_deques(Package& package);
void add_iterables(Package& package);
void add_iterators(Package& package);
void add_list_views(Package& package);
void add_lists(Package& package);
void add_map_traversals(Package& package);
void add_map_views(Package& package);
void add_maps(Package& package);
void add_paths(Package& package);
void add_priority_queues(Package& package);
void add_read_only_views(Package& package);
void add_sorted_collections(Package& package);

}  // namespace troupe::painless
