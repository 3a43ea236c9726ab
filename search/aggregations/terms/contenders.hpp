// The threshold algorithm within a pool, for terms that are weighed by a value. It spares the pool from merging the
// entries of all terms, where few are heavy.
#pragma once

#include <optional>

#include "search/aggregations/terms/term_row.hpp"

namespace troupe::aggs {

/// On the shard: gives the table its `weights` and `floors`, if its plan and its size make those useful.
void weigh_entries(TermTable& table);

/// For each share, the entries of the terms that may win, given that the shares are all there is. None if that cannot
/// be told, or spares little.
std::optional<std::vector<TermRow::Positions>> contending_entries(const TermPlan& plan,
                                                                  std::span<const TermRow::Share> shares);

}  // namespace troupe::aggs
