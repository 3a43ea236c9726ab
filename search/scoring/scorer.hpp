#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "index/codec/doc_window.hpp"

namespace troupe {

/// The score of a document that does not match. Real scores are never negative.
constexpr float no_match = -1;
constexpr float unbounded_score = std::numeric_limits<float>::infinity();

/// Documents, ascending, with their scores: at most as many as a window has. Not initialised.
struct ScoredDocs {
  std::span<const DocId> doc_span() const { return {docs.data(), size}; }
  /// Drops the documents that score below `min_score`, which is not negative, and so those that do not match.
  void keep_at_least(float min_score);
  /// Drops the documents that are not in `window`.
  void keep_within(const DocWindow& window);
  /// Keeps the documents that are `wanted`.
  template <class Predicate>
  void keep_if(const Predicate& wanted) {
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < size; ++i) {
      const DocId doc = docs[i];
      docs[kept] = doc;
      scores[kept] = scores[i];
      kept += wanted(doc) ? 1 : 0;
    }
    size = kept;
  }
  /// The score of each of `wanted`, which ascend and include all of these; `no_match` for the others.
  void scores_of(std::span<const DocId> wanted, float* out) const;

  DocBuffer docs;
  std::array<float, DocWindow::size + 64> scores;
  std::uint32_t size = 0;
};

/// What a query did on a shard, for `profile`.
struct WorkCounters {
  /// Documents whose score, sort key or positions were read.
  std::uint64_t docs_visited = 0;
  /// Windows, and blocks of postings or columns, that a bound decided without their being read.
  std::uint64_t blocks_skipped = 0;
};

/// A search for the best documents of a stretch of a segment: see `Scorer::prospect`.
struct Prospect {
  DocId from;
  DocId to;
  /// Null if all documents are live.
  const Bitset* live;
  /// What a document must score, if it is no earlier than the one given. It rises as the search goes on.
  absl::FunctionRef<double(DocId)> needed;
  /// Takes some live documents, each with a value in the place of its score. It may change the list.
  absl::FunctionRef<void(ScoredDocs&)> take;
  /// For the lists.
  ScoredDocs& room;
};

/// A query on one segment. It works on a window of documents at a time, so a virtual call is paid per window.
///
/// Windows may come in any order, and more than once. Deleted documents are the caller's concern. A scorer that spends
/// long on a window calls `checkpoint()`. Only `match` and `score` need writing; the rest make a scorer faster.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// Keeps those of `docs` that match. They all exist in the segment.
  virtual void match(DocWindow& docs) = 0;
  /// The score of each of `docs`, or `no_match`. They are not empty, ascend, and lie in one window.
  virtual void score(std::span<const DocId> docs, float* scores) = 0;

  /// About how many documents match. Conjunctions ask the lowest first.
  virtual std::uint64_t cost() const { return UINT32_MAX; }
  /// No document from `from` up to the one returned matches; `no_more_docs` if none from there on does.
  virtual DocId next_candidate(DocId from) { return from; }
  /// Adds to `out` those of `candidates` that match; it may add other matches of the window too.
  virtual void add_matches(const DocWindow& candidates, DocWindow& out);
  /// As `match`, but it may keep documents that do not match where telling them apart is slow.
  virtual void approximate(DocWindow& docs) { match(docs); }
  /// Whether `approximate` keeps more than `match`.
  virtual bool approximates() const { return false; }
  /// The number of matches in the segment, deleted documents included, if that is known without visiting them.
  virtual std::optional<std::uint32_t> count() const { return std::nullopt; }

  /// At least this many root documents of the segment match, deleted ones included.
  virtual std::uint32_t least_count() const { return 0; }

  /// No document of the window that starts at `base` scores more.
  virtual float max_score(DocId /*base*/) { return unbounded_score; }
  /// Replaces `out` with those of `candidates` that match and score at least `min_score`, which is not negative.
  /// The scores are exactly those of `score`.
  virtual void top(const DocWindow& candidates, float min_score, ScoredDocs& out);

  // The best hits of terms, and of what combines them, are found without windows: the strongest term's documents come
  // first, wherever they lie, so that the score to beat is soon high and the other terms are hardly read.

  /// As `score`, but the documents may lie in any windows.
  virtual void score_anywhere(std::span<const DocId> docs, float* scores);
  /// No document of the segment scores more.
  virtual float best_score() { return unbounded_score; }
  virtual bool can_prospect() const { return false; }
  /// Hands over each match that scores what is needed, at least once with a value that is not below its score. It may
  /// also hand over documents that do not match, and any document several times.
  virtual void prospect(const Prospect& /*search*/) {}
};

using ScorerPtr = std::unique_ptr<Scorer>;

/// A scorer whose matches all score the same: only `match` needs writing.
class ConstantScorer : public Scorer {
 public:
  explicit ConstantScorer(float score) : score_(score) {}

  void score(std::span<const DocId> docs, float* scores) override;
  float max_score(DocId /*base*/) override { return score_; }
  float best_score() override { return score_; }
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override;

 private:
  float score_;
};

}  // namespace troupe
