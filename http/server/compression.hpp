#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/memory_budget.hpp"

namespace troupe {

/// Inflates gzip or zlib data. Throws a 413 as soon as the result passes `max_bytes`, and a 400 if it is damaged.
std::string inflate_body(std::string_view compressed, std::size_t max_bytes, MemoryCharge& memory);
std::string gzip(std::string_view bytes);
/// Whether an Accept-Encoding header allows gzip.
bool accepts_gzip(std::string_view accept_encoding);

}  // namespace troupe
