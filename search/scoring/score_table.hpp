#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "search/scoring/scorer.hpp"

namespace troupe {

/// The matches of a query in one segment, with their scores, for a query of too many terms to keep a cursor open on
/// each. Such a query reads its terms one after another, for a batch of many windows at a time. A batch is found when a
/// scorer first reaches it, and is kept for all scorers of the table.
class ScoreTable {
 public:
  struct Match {
    DocId doc;
    float score;
  };
  /// Appends the matches from `from` on, in order, and returns where it stopped: the end of a window, past `from`.
  using FindBatch = std::function<DocId(DocId from, std::vector<Match>& out)>;

  /// `cost` is that of its scorers.
  ScoreTable(DocId doc_count, std::uint64_t cost, FindBatch find_batch);

  /// The table must outlive it.
  ScorerPtr scorer();

 private:
  class Reader;

  /// The matches from `from` up to `to`, excluded, which lie in one window. Valid until the next call.
  std::span<const Match> between(DocId from, DocId to);
  DocId first_from(DocId from);

  struct Batch {
    DocId end;
    std::vector<Match> matches;
  };
  /// The matches of the batch that covers `doc`, from it on.
  std::span<const Match> rest_of_batch(DocId doc);

  DocId doc_count_;
  std::uint64_t cost_;
  FindBatch find_batch_;
  std::vector<Batch> batches_;
};

}  // namespace troupe
