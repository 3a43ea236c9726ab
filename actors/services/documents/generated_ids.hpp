#pragma once

#include <cstddef>
#include <string>

namespace troupe {

constexpr std::size_t generated_id_bytes = 20;

/// `count` new ids, one after another in one string. They are safe in a URL, and those of one process ascend, so that
/// a segment stores little more than their last byte. Thread-safe.
std::string generate_ids(std::size_t count);

}  // namespace troupe
