#pragma once

// MurmurHash3 for x86, of 32 bits: for where a value must land as it does in OpenSearch. Otherwise use `hash_bytes`.

#include <cstdint>
#include <string_view>

namespace troupe {

std::int32_t murmur3(std::string_view bytes, std::uint32_t seed);
/// Of a UTF-8 text as UTF-16 units, low byte first, with seed 0.
std::int32_t murmur3_as_utf16(std::string_view text);

}  // namespace troupe
