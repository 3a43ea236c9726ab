#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/segment/segment.hpp"
#include "search/scoring/explanation.hpp"
#include "search/scoring/scorer.hpp"
#include "search/scoring/term_selector.hpp"

namespace troupe {

struct StretchRule;
class Weight;

/// One place in a phrase, and the terms that may stand there.
struct PhraseSlot {
  bool accepts(std::string_view term) const;

  std::uint32_t position = 0;
  std::vector<std::string> terms;
  /// For a slot of very many terms, it chooses them; `terms` are then those of them that count for the phrase's idf.
  TermSelectorPtr selector;
};

/// Is told what a query looks for in text, outside its negations, and with what boost. Highlighting is built on it.
/// What it is given stays valid as long as the weight.
class TermVisitor {
 public:
  virtual ~TermVisitor() = default;
  virtual void term(std::string_view field, std::string_view term, float boost) = 0;
  virtual void phrase(std::string_view field, std::span<const PhraseSlot> slots, std::uint32_t slop, float boost) = 0;
  virtual void pattern(std::string_view field, std::function<bool(std::string_view)> accepts, float boost) = 0;
  /// The rule's terms, where they lie within its stretches.
  virtual void spans(const StretchRule& rule, float boost) = 0;
  /// What `inner` looks for, with its boosts multiplied.
  virtual void boosted(const Weight& inner, float boost) = 0;
};

/// A query bound to one shard: its fields resolved, its text analysed, its statistics and boost fixed.
/// The `ShardContext` that it was made with must outlive it, and it must outlive its scorers.
class Weight {
 public:
  virtual ~Weight() = default;

  /// Null if nothing in the segment can match.
  virtual ScorerPtr scorer(const SegmentView& segment) const = 0;
  /// In Lucene's query syntax, as `_validate/query` and `explain` show it.
  virtual std::string describe() const = 0;
  /// By default, the document's score under `describe()`.
  virtual Explanation explain(const SegmentView& segment, DocId doc) const;
  virtual void visit(TermVisitor& /*visitor*/) const {}
  /// The weight that matches and scores for one that only changes what is shown.
  virtual const Weight& underlying() const { return *this; }

  /// The score of one document, or `no_match`.
  float score_of(const SegmentView& segment, DocId doc) const;
};

using WeightPtr = std::shared_ptr<const Weight>;

}  // namespace troupe
