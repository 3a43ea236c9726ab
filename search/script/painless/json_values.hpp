#pragma once

#include "base/json.hpp"
#include "search/script/painless/containers/hash_map.hpp"

namespace troupe::painless {

struct Conversion {
  Heap& heap;
  Meter& meter;
  /// Only the document that `_update` changes keeps the order of its members.
  Map::Order order = Map::Order::hash;
  /// If set, the value is for many runs, and its strings point into the JSON.
  Lasting* lasting = nullptr;
};

Value from_json(const Json& json, const Conversion& to);
/// Throws for a value that JSON cannot hold.
Json to_json(Value value, Meter& meter);

}  // namespace troupe::painless
