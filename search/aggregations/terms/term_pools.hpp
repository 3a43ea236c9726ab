// Where shards have the same codes for the same keys, they hand all that they have counted to their node, by pointer.
// Those with the same codes are a pool, whose tables add up by arithmetic. To the coordinator a pool is one source of
// terms. If it is the only one, and in the coordinator's process, the winners are simply picked from it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "search/aggregations/terms/term_row.hpp"

namespace troupe::aggs {

/// The terms that the shards of one search have handed to this process. The request must be alive while it is used.
class TermPools {
 public:
  TermPools();
  TermPools(const TermPools&) = delete;
  TermPools& operator=(const TermPools&) = delete;
  ~TermPools();

  /// Takes what is `counted` from each table of `part`, and leaves its handle and its pool there.
  void keep(AggregationPart& part);
  /// The same, for a part that is to cross the wire. Tables that are tiny get their first terms instead of a pool, as
  /// asking for those would cost more than they do.
  void keep_for_wire(AggregationPart& part);

  /// For a question with a handle.
  AggregationTable answer(const AggregationQuestion& question);
  /// Merges the rows that `item` names. They are then gone from the pool.
  TermRow take_row(std::uint32_t handle, const AggregationQuestion::Item& item, TermRow::Wanted wanted);

 private:
  struct Held;

  /// Tables are spelt out as long as their cells fit `tiny_cells`.
  void keep(AggregationTable& table, std::size_t& tiny_cells);
  void answer(const AggregationQuestion& question, AggregationTable& table);
  Held& held(std::uint32_t handle) { return *held_.at(handle - 1); }

  std::vector<std::unique_ptr<Held>> held_;
  /// By aggregation and signature.
  std::map<std::pair<const void*, std::string>, std::uint64_t> pools_;
};

}  // namespace troupe::aggs
