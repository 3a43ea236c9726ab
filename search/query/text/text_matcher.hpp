#pragma once

#include <string>
#include <vector>

#include "search/query/compound/open_weight.hpp"
#include "search/query/text/match_options.hpp"
#include "search/query/text/token_graph.hpp"

namespace troupe {

/// Analyses a query's text for a field, and makes the weight that the tokens stand for. Subclasses search several
/// fields as one. The field and the options must outlive it.
class TextMatcher {
 public:
  TextMatcher(const SearchedField& field, const MatchOptions& options) : field_(field), options_(options) {}
  virtual ~TextMatcher() = default;

  /// Nothing if the text has no terms.
  OpenWeight weigh(const Json& text, Scoring scoring) const;

  /// Null if the field takes the text as one value.
  const Analyzer* analyzer() const;

 protected:
  virtual Overlaps overlaps() const { return Overlaps::by_position; }
  /// A text that is not analysed.
  virtual WeightPtr whole(const Json& text, Scoring scoring) const;
  /// The tokens of one position.
  virtual OpenWeight word(Tokens alternatives, Scoring scoring) const;
  virtual WeightPtr phrase(Tokens tokens, std::uint32_t slop, bool last_is_prefix, Scoring scoring) const;

  const SearchedField& field_;
  const MatchOptions& options_;

 private:
  OpenWeight words(Tokens tokens, bool require_all, bool last_is_prefix, Scoring scoring) const;
  /// Any of the ways through a part of a graph.
  WeightPtr readings(Tokens part, bool last_is_prefix, Scoring scoring) const;
  /// The tokens of the last position, which is still being typed.
  WeightPtr unfinished_word(Tokens alternatives, Scoring scoring) const;
};

}  // namespace troupe
