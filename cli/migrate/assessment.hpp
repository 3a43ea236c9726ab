#pragma once

#include "cli/migrate/inventory.hpp"

namespace troupe {

/// Asks the target what it has already, and what it would refuse, and notes that in the inventory. Nothing changes.
void assess(Inventory& inventory, const ServerClient& target);

/// Prints what would be copied, and what not. Returns how many things are refused.
std::size_t print_assessment(const Inventory& inventory);

/// What `GET /NAME` says of an index in the target; null if there is none.
Json target_index_named(const ServerClient& target, const std::string& name);

}  // namespace troupe
