#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "search/query/exact/range_relation.hpp"
#include "search/query/limits.hpp"
#include "search/query/terms/term_expansion.hpp"
#include "search/query/terms/term_pattern.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {

struct PatternOptions {
  bool ignore_case = false;
  TermRewrite rewrite;
  /// For regular expressions.
  int flags = RegexpFlags::all;
  std::uint32_t max_states = default_max_states;
};

struct FuzzyOptions {
  Fuzziness fuzziness;
  std::uint32_t prefix_length = 0;
  std::uint32_t max_expansions = 50;
  bool transpositions = true;
  /// By default the `max_expansions` best terms, blended.
  std::optional<TermRewrite> rewrite;
};

/// A field of one shard, as queries search it: what a value, a range or a pattern matches there, whatever the field's
/// type. Each method counts its clauses, and throws a 400 if it does not suit the field. Cheap to copy.
class SearchedField {
 public:
  /// None if the name is not mapped. Knows `_index` and the keys of a flat_object.
  static std::optional<SearchedField> find(ShardContext& shard, std::string_view name);

  ShardContext& shard() const { return *shard_; }
  const FieldType& type() const { return *type_; }
  const std::string& name() const { return type_->name(); }
  bool is_text() const { return type_->family() == FieldFamily::text; }
  /// Whether its terms are words or keywords, which patterns can match.
  bool holds_strings() const;
  /// Whether a term's matches are ranked by the field's similarity, and do not all score the same.
  bool ranks_terms() const;
  /// Throws unless the field holds strings. `query` is such as "prefix".
  void require_strings(std::string_view query) const;

  /// None unless it is mapped and has all of this field's documents: older versions did not write every subfield.
  std::optional<SearchedField> whole_subfield(const std::string& name) const;
  /// The subfield that holds `prefix` as a term of its own, if there is one.
  std::optional<SearchedField> indexed_prefixes(std::string_view prefix) const;

  WeightPtr exists(float score) const;
  /// The value is normalised, but not analysed.
  WeightPtr value(const Json& value, Scoring scoring) const;
  WeightPtr value_in_any_case(const Json& value, Scoring scoring) const;
  /// A term that an analyzer has made.
  WeightPtr token(std::string term, Scoring scoring) const;
  WeightPtr any_value(std::span<const Json> values, Scoring scoring) const;
  /// Sets the range's `now_millis`.
  WeightPtr range(RangeSpec range, RangeRelation relation, Scoring scoring) const;

  // These normalise their pattern if the field is a keyword with a normalizer.

  WeightPtr prefix(std::string_view prefix, const PatternOptions& options, Scoring scoring) const;
  WeightPtr wildcard(std::string_view pattern, const PatternOptions& options, Scoring scoring) const;
  WeightPtr regexp(std::string_view pattern, const PatternOptions& options, Scoring scoring) const;
  WeightPtr fuzzy(std::string_view word, const FuzzyOptions& options, Scoring scoring) const;

 private:
  SearchedField(ShardContext& shard, const FieldType& type, FieldTypePtr owned = nullptr)
      : shard_(&shard), type_(&type), owned_(std::move(owned)) {}

  bool is_index_name() const { return name() == "_index"; }
  /// All documents if `pattern`, with `*`, fits the index's name or one of its aliases.
  WeightPtr index_named(std::string_view pattern, bool ignore_case, float score) const;
  void require_values() const;
  /// Makes `now` mean the search's time, and notes if the range uses it.
  void fix_now(RangeSpec& range) const;
  RangeSpec point_range(const Json& value) const;
  WeightPtr numbers(std::vector<ValueBounds> ranges, Scoring scoring, std::string description) const;
  WeightPtr string_term(std::string term, Scoring scoring) const;
  const Analyzer* normalizer() const;
  /// Null unless the prefixes' subfield can answer.
  WeightPtr prefix_by_subfield(const std::string& start, const PatternOptions& options, Scoring scoring) const;
  WeightPtr expand(const TermExpansion& terms, TermRewrite rewrite, Scoring scoring, std::string_view shown) const;

  ShardContext* shard_;
  const FieldType* type_;
  FieldTypePtr owned_;
};

/// The documents that have a field, any field that fits a pattern, or any field of an object.
WeightPtr any_field_exists(ShardContext& shard, std::string_view pattern, float score);

/// Matches nothing, and says why.
WeightPtr unmapped_weight(std::string_view field);

/// `pattern` with `analyzer`'s normalisation applied to all but escaped characters and the `signs` of its syntax.
std::string normalize_pattern(const Analyzer* analyzer, std::string_view pattern, std::string_view signs);

/// What `weigh` returns. If `lenient`, a value that the field cannot take matches nothing instead of throwing.
template <class Weigh>
auto leniently(bool lenient, const SearchedField& field, const Weigh& weigh) -> decltype(weigh()) {
  try {
    return weigh();
  } catch (const Error& error) {
    if (!lenient || error.status != 400 || error.is(clause_limit_error)) throw;
    return none_weight(fmt::format("failed [{}] query, caused by {}:[{}]", field.name(), error.type, error.reason));
  }
}

}  // namespace troupe
