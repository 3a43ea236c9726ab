#include "search/script/library/collections/collections.hpp"

namespace troupe::painless {

Package collection_package() {
  Package package;
  for (const auto add :
       {add_lists, add_list_views, add_deques, add_priority_queues, add_iterables, add_iterators, add_maps,
        add_map_traversals, add_map_views, add_sorted_collections, add_read_only_views, add_algorithms, add_paths}) {
    add(package);
  }
  return package;
}

}  // namespace troupe::painless
