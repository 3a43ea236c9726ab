#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/aggregations/terms/term_table.hpp"

namespace troupe::aggs {

/// The terms of one parent bucket, added up over some shards that have the same space of keys. A term has a position.
/// The row is either an array of counts by code, or a list in no order.
class TermRow {
 public:
  /// One shard's part. The row takes its tally, and refers to its table.
  struct Share {
    TermTable* table;
    BucketId owner;
  };
  using Positions = std::vector<std::uint32_t>;

  /// A row of which only the `best` and the counts of documents are read may lack terms that cannot be among those.
  enum class Wanted { all, best };

  /// All arguments must outlive the row.
  TermRow(const TermPlan& plan, const KeySpace& keys, std::span<const Share> shares, Wanted wanted = Wanted::all);

  const TermPlan& plan() const { return plan_; }
  std::uint64_t doc_count() const { return doc_count_; }
  /// Those of the terms whose counts the plan allows.
  std::uint64_t eligible_docs() const;
  /// Those of all its terms.
  Positions held() const;
  /// Whether it has that many terms.
  bool has_at_least(std::uint32_t count) const;
  /// Adds, with a count of 0, those of `all` that the row lacks. Before anything reads the order's values.
  void include(const std::vector<Code>& all);

  std::string key(std::uint32_t at) const { return keys_.key(code(at)); }
  Code code(std::uint32_t at) const { return dense() ? at : codes_[at]; }
  std::uint64_t count(std::uint32_t at) const { return dense() ? tallies_[at] : counts_[at]; }
  /// As `TermTable::order`, by position.
  const AggregationTable& order_tables();
  /// For each criterion that is a value, that of each position.
  const std::vector<std::vector<double>>& values();
  /// By the first criterion, if that is not the key: the heavier comes first. Only after `values`.
  double weight(std::uint32_t at) const;
  /// Whether each weight bounds what the term weighs over all shards, as the threshold algorithm needs.
  bool has_bounds();

  /// The first `count` in the plan's order, of the terms whose counts the plan allows.
  Positions best(std::uint32_t count);
  /// The terms that weigh `threshold` or more, and the weight of the heaviest other; none if they exceed `most`.
  std::optional<Positions> at_least(double threshold, std::uint32_t most, std::optional<double>& next_weight);
  /// `count` terms in the order of the plan's pages, after `after` unless that is null.
  Positions page(const std::string* after, std::uint32_t count, bool only_eligible);
  /// Of those of `wanted` that it has.
  Positions find(std::span<const Code> wanted) const;

 private:
  class Selection;

  bool dense() const { return !tallies_.empty(); }
  /// Positions are below it. In the array, those with a count of 0 hold no term.
  std::uint32_t limit() const { return dense() ? tallies_.size() : codes_.size(); }
  bool holds(std::uint32_t at) const { return !dense() || tallies_[at] != 0; }
  bool eligible(std::uint32_t at) const { return holds(at) && plan_.allows_count(count(at)); }
  void add_tallies(std::span<const Share> shares);
  void list_terms(std::span<const Share> shares, std::size_t most_terms);
  /// Last, when the row has all else.
  void add_pieces(std::span<const Share> shares, Wanted wanted);
  /// Makes a list of an array.
  void list_tallies();
  void sort_by_key();

  const TermPlan& plan_;
  const KeySpace& keys_;
  std::uint64_t doc_count_ = 0;
  std::vector<std::uint32_t> tallies_;
  std::vector<Code> codes_;
  std::vector<std::uint64_t> counts_;
  /// From the shares' entries to the positions, until the order's tables are made of them.
  std::vector<RowMoves> moves_;
  AggregationTable order_;
  std::vector<std::vector<double>> values_;
  Positions by_key_;
};

}  // namespace troupe::aggs
