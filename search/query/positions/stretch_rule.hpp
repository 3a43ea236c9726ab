#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/scoring/weights.hpp"

namespace troupe {

/// The positions [start, end) of a text, where a span or an interval query matches.
struct Stretch {
  std::int32_t length() const { return end - start; }

  std::int32_t start;
  std::int32_t end;
  /// How loose the match is: the positions within it that none of its parts covers.
  std::int32_t gaps = 0;
};

/// By start, then by end.
using Stretches = std::vector<Stretch>;

/// Finds the stretches of a document: those of some terms, or those that its parts' stretches combine to.
struct StretchRule {
  /// Which of the parts a document needs stretches of.
  enum class Needs { any, all, first };
  /// Appends to `out`. It is only called if the parts that are needed have stretches.
  using Combine = std::function<void(std::span<const Stretches> parts, Stretches& out)>;

  /// Each position of any of the terms. The field has positions. `pattern` is what the terms were expanded from, if
  /// anything.
  static StretchRule of_terms(const FieldType& field, std::vector<std::string> terms, std::string pattern = {});
  /// `name` is what explanations call the rule.
  static StretchRule of_parts(std::string name, Needs needs, std::vector<StretchRule> parts, Combine combine);

  bool needs_part(std::size_t index) const { return needs == Needs::all || (needs == Needs::first && index == 0); }
  /// In a text of which `add_term` appends the stretches of a term.
  Stretches find(const std::function<void(const FieldType&, const std::string& term, Stretches& out)>& add_term) const;
  /// Without `expansions`, a pattern stands in the place of its terms.
  std::string describe(bool expansions = true) const;
  /// Calls `visit` with the field and text of each term that takes part in matches.
  void for_each_term(const std::function<void(const FieldType&, const std::string&)>& visit) const;

  /// Null unless this is a rule of terms.
  const FieldType* field = nullptr;
  std::vector<std::string> terms;
  /// For a rule of terms, their pattern or nothing.
  std::string name;
  Needs needs = Needs::any;
  std::vector<StretchRule> parts;
  Combine combine;
  /// For intervals: the positions that the rule adds to those of its parts.
  std::int32_t padding = 0;
  /// For intervals: whether it is several stretches of its one part.
  bool repeats = false;
};

/// All stretches of all parts.
void merge_stretches(std::span<const Stretches> parts, Stretches& out);

/// How a stretch lies to another.
enum class StretchRelation { containing, contained_by, overlapping, before, after };
/// Keeps the stretches of the first part that have, or with `negated` lack, the relation to one of the second. For
/// `overlapping`, they count as longer by `before` and `after`.
StretchRule::Combine related_stretches(StretchRelation relation, bool negated, std::int32_t before = 0,
                                       std::int32_t after = 0);

/// Whether the gaps within each part's stretches count as gaps of what encloses them. Empty if none do.
using LooseParts = std::vector<bool>;

/// Walks one stretch of each part at a time, always moving on from the earliest. `visit` gets the stretch that
/// encloses them, whose `gaps` are its length less theirs.
void sweep_stretches(std::span<const Stretches> parts, const LooseParts& loose,
                     const std::function<void(Stretch)>& visit);

/// For each stretch of the first part, gives `visit` the stretch from it through the next one of each further part,
/// without overlaps. The part at `i` starts at least `spaces[i]` positions later, which are not counted as gaps.
void chain_stretches(std::span<const Stretches> parts, std::span<const std::int32_t> spaces, const LooseParts& loose,
                     const std::function<void(Stretch)>& visit);

}  // namespace troupe
