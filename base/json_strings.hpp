#pragma once

#include <iterator>
#include <string_view>

#include "base/json.hpp"
#include "base/pacing.hpp"

namespace troupe {

/// The items of an array, from any number of strings.
template <class Strings>
Json::Array json_strings(const Strings& strings) {
  Json::Array items;
  items.reserve(std::size(strings));
  for (const std::string_view text : paced(strings)) items.emplace_back(text);
  return items;
}

}  // namespace troupe
