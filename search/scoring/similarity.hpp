#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "base/settings.hpp"
#include "index/codec/impacts.hpp"
#include "index/mapping/field_type.hpp"
#include "search/scoring/explanation.hpp"
#include "search/scoring/statistics.hpp"

namespace troupe {

/// Whether a term scores more for occurring several times in a field. A match_only_text keeps its frequencies only
/// with the positions that its phrases run on.
inline bool counts_repeats(const FieldType& field) { return field.type_name() != "match_only_text"; }

/// How one field of one shard is scored: BM25, LegacyBM25 or boolean. Every step rounds as Lucene's does.
class Similarity {
 public:
  /// `name` is the mapping's `similarity`; empty for the index's default. Throws a 400 for one that is not supported.
  Similarity(const Settings& index_settings, std::string_view name, const FieldStatistics& field);

 private:
  friend class TermScoring;
  enum class Kind { bm25, legacy_bm25, boolean };

  float idf(const TermStatistics& term) const;

  Kind kind_ = Kind::bm25;
  float k1_ = 1.2F;
  float b_ = 0.75F;
  std::uint64_t doc_count_;
  float average_length_;
  /// By norm: 1 / (k1 * (1 - b + b * length / average length)).
  std::array<float, 256> inverse_norms_;
};

/// Turns a frequency and a norm into the score of one term or phrase. The similarity must outlive it.
class TermScoring {
 public:
  /// For a query whose scores nobody reads: all are zero.
  TermScoring();
  /// The idf is summed over `terms`.
  TermScoring(const Similarity& similarity, float boost, std::vector<TermStatistics> terms);

  /// The norm of a document; `norms` is `SegmentField::norms()`.
  static std::uint8_t norm_of(const std::uint8_t* norms, DocId doc) { return norms == nullptr ? 1 : norms[doc]; }

  float score(float freq, std::uint8_t norm) const { return saturate(freq * inverse_norms_[norm]); }
  /// The score of each document, or `no_match` where its frequency is 0.
  void score(std::span<const DocId> docs, const std::uint32_t* freqs, const std::uint8_t* norms, float* out) const;
  /// What no frequency passes.
  float max_score() const { return weight_; }

  /// Scores grow with `strength`, so bounds are compared by it and only the greatest is turned into a score.
  float strength(const Impacts& impacts) const {
    if (impacts.pairs[0].freq == Impacts::any_freq) return std::numeric_limits<float>::infinity();
    float most = 0;
    for (const auto [freq, norm] : impacts.pairs)
      most = std::max(most, static_cast<float>(freq) * inverse_norms_[norm]);
    return most;
  }
  float saturate(float strength) const { return weight_ - weight_ / (1 + strength); }

  /// `query` describes what was matched, and `freq` how often.
  Explanation explain(std::string_view query, DocId doc, Explanation freq, std::uint8_t norm) const;

 private:
  const Similarity* similarity_ = nullptr;
  const float* inverse_norms_;
  std::vector<TermStatistics> terms_;
  float boost_ = 0;
  float idf_ = 0;
  float weight_ = 0;
};

}  // namespace troupe
