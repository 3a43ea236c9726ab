#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "index/codec/column.hpp"

namespace troupe {

/// Finds the documents of a column that have a value within any of some ranges. For each part of the column's index it
/// chooses between that and a scan, by what each would cost. For one thread.
class RangeFilter {
 public:
  /// False for a value that is of no use though it lies in a range.
  using Screen = std::function<bool(std::int64_t)>;

  /// `ranges` ascend, are disjoint, and are not empty. `column` must outlive it. With a `screen`, it may leave out
  /// what that rejects.
  RangeFilter(const Column& column, std::vector<ValueBounds> ranges, Screen screen = nullptr);

  /// About how many documents match.
  std::uint64_t estimate() const { return estimate_; }
  /// The same, where the index tells it exactly.
  std::optional<std::uint32_t> count() const;

  // `skipped` counts the windows and blocks that their bounds decided.

  void keep(DocWindow& docs, std::uint64_t& skipped);
  /// No document from `from` up to the one returned matches; `no_more_docs` if none from there on does.
  DocId next_candidate(DocId from, std::uint64_t& skipped);

 private:
  struct Part {
    /// Set if the index is to answer.
    std::optional<NumberIndex::Found> found;
    /// What it has found, once that has been wanted.
    std::optional<std::vector<DocId>> docs;
  };

  /// The share of the column's values that would match if they were spread evenly.
  double even_share() const;
  /// The matches of a part that the index answers, from `doc` on.
  std::span<const DocId> listed_from(std::uint32_t part, DocId doc);
  void scan(DocWindow& docs, std::uint64_t& skipped) const;

  const Column& column_;
  std::vector<ValueBounds> ranges_;
  Screen screen_;
  std::vector<Part> parts_;
  std::uint64_t estimate_ = 0;
  bool exact_;
};

}  // namespace troupe
