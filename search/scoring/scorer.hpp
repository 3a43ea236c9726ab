#pragma once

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

/// Documents of one window, ascending, with their scores. Not initialised.
struct ScoredDocs {
  std::span<const DocId> doc_span() const { return {docs.data(), size}; }
  /// Drops the documents that score below `min_score`, which is not negative, and so those that do not match.
  void keep_at_least(float min_score);
  /// Drops the documents that are not in `window`.
  void keep_within(const DocWindow& window);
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

  /// No document of the window that starts at `base` scores more.
  virtual float max_score(DocId /*base*/) { return unbounded_score; }
  /// Replaces `out` with those of `candidates` that match and score at least `min_score`, which is not negative.
  /// The scores are exactly those of `score`.
  virtual void top(const DocWindow& candidates, float min_score, ScoredDocs& out);
};

using ScorerPtr = std::unique_ptr<Scorer>;

/// A scorer whose matches all score the same: only `match` needs writing.
class ConstantScorer : public Scorer {
 public:
  explicit ConstantScorer(float score) : score_(score) {}

  void score(std::span<const DocId> docs, float* scores) override;
  float max_score(DocId /*base*/) override { return score_; }
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override;

 private:
  float score_;
};

}  // namespace troupe
