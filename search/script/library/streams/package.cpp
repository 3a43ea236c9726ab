#include "search/script/library/streams/stream.hpp"

namespace troupe::painless {

Package stream_package() {
  Package package;
  for (const auto add : {add_stream_sources, add_stream_steps, add_stream_ends, add_collectors, add_optionals,
                         add_statistics, add_comparators, add_function_methods}) {
    add(package);
  }
  return package;
}

}  // namespace troupe::painless
