#pragma once

// The classes of `java.util` that are neither collections nor streams.

#include "search/script/library/library.hpp"

namespace troupe::painless {

// One for each file of the folder.
void add_arrays(Package& package);
void add_bit_sets(Package& package);
void add_random_numbers(Package& package);
void add_string_joiners(Package& package);

}  // namespace troupe::painless
