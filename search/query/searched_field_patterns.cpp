#include <algorithm>

#include "base/utf8.hpp"
#include "search/query/searched_field.hpp"

namespace troupe {
namespace {

/// For a wildcard or a regular expression, in which `text` is then taken literally.
std::string escape_pattern(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (std::string_view(R"(\*?+.|&~#@<>"()[]{})").find(byte) != std::string_view::npos) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

}  // namespace

std::string normalize_pattern(const Analyzer* analyzer, std::string_view pattern, std::string_view signs) {
  if (analyzer == nullptr) return std::string(pattern);
  const std::string stops = std::string(signs) + '\\';
  std::string normal;
  for (std::size_t offset = 0; offset < pattern.size();) {
    const std::size_t stop = std::min(pattern.find_first_of(stops, offset), pattern.size());
    if (stop > offset) normal += analyzer->normalize(pattern.substr(offset, stop - offset));
    if (stop == pattern.size()) break;
    offset = stop + 1;
    if (pattern[stop] == '\\' && offset < pattern.size()) utf8::next(pattern, offset);
    normal += pattern.substr(stop, offset - stop);
  }
  return normal;
}

const Analyzer* SearchedField::normalizer() const { return is_text() ? nullptr : type_->search_analyzer(); }

WeightPtr SearchedField::expand(const TermExpansion& terms, TermRewrite rewrite, Scoring scoring,
                                std::string_view shown) const {
  // OpenSearch finds these by their values, and so knows no terms to rank.
  if (!type_->traits().indexed || type_->type_name() == "wildcard") rewrite = {};
  return terms.weigh(*shard_, *type_, rewrite, scoring, fmt::format("{}:{}", name(), shown));
}

WeightPtr SearchedField::prefix(std::string_view prefix, const PatternOptions& options, Scoring scoring) const {
  if (is_index_name()) return index_named(std::string(prefix) + '*', options.ignore_case, scoring.boost);
  require_strings("prefix");
  const std::string start = type_->term(prefix);
  if (WeightPtr weight = prefix_by_subfield(start, options, scoring)) return weight;
  require_expensive_queries(*shard_, "[prefix] queries",
                            " For optimised prefix queries on text fields please enable [index_prefixes].");
  if (options.ignore_case || options.rewrite.method != TermRewrite::Method::constant)
    return expand(TermExpansion(prefix_pattern(start, options.ignore_case)), options.rewrite, scoring, start + '*');
  count_clauses(*shard_);
  return term_range_weight(*shard_, name(), prefix_range(start), scoring.boost, name() + ':' + start + '*');
}

WeightPtr SearchedField::prefix_by_subfield(const std::string& start, const PatternOptions& options,
                                            Scoring scoring) const {
  const std::optional<SearchedField> prefixes = indexed_prefixes(start);
  if (!prefixes) return nullptr;
  const bool of_words = type_->type_name() == "text";
  const bool scored = options.rewrite.method != TermRewrite::Method::constant || prefixes->name() == name() ||
                      (options.rewrite.blended && !of_words);
  WeightPtr weight = options.ignore_case ? prefixes->value_in_any_case(start, scoring)
                     : scored            ? prefixes->token(start, scoring)
                                         : constant_weight(prefixes->token(start, Scoring::none()), scoring.boost);
  if (!of_words) return weight;
  return highlighted_as(std::move(weight),
                        selected_terms_weight(name(), prefix_pattern(start, options.ignore_case), scoring.boost, {}));
}

std::optional<SearchedField> SearchedField::whole_subfield(const std::string& name) const {
  std::optional<SearchedField> subfield = name.empty() ? std::nullopt : find(*shard_, name);
  const auto is_whole = [&](const SegmentView& view) {
    const SegmentField* const own = view.segment->field(type_->name());
    const SegmentField* const other = view.segment->field(name);
    return own == nullptr || (other != nullptr && other->presence().count() == own->presence().count());
  };
  return subfield && std::ranges::all_of(shard_->snapshot().segments(), is_whole) ? subfield : std::nullopt;
}

std::optional<SearchedField> SearchedField::indexed_prefixes(std::string_view prefix) const {
  const FieldTraits& traits = type_->traits();
  if (traits.prefix_field.empty()) return std::nullopt;
  const std::size_t length = utf8::length(prefix);
  if (length < traits.shortest_prefix || length > traits.longest_prefix) return std::nullopt;
  return whole_subfield(traits.prefix_field);
}

WeightPtr SearchedField::wildcard(std::string_view pattern, const PatternOptions& options, Scoring scoring) const {
  if (is_index_name()) return index_named(pattern, options.ignore_case, scoring.boost);
  require_strings("wildcard");
  if (type_->type_name() != "wildcard") require_expensive_queries(*shard_, "[wildcard] queries");
  const std::string whole =
      escape_pattern(type_->traits().term_prefix) + normalize_pattern(normalizer(), pattern, "*?");
  return expand(TermExpansion(wildcard_pattern(whole, options.ignore_case)), options.rewrite, scoring, whole);
}

WeightPtr SearchedField::regexp(std::string_view pattern, const PatternOptions& options, Scoring scoring) const {
  check_regexp_length(*shard_, pattern);
  require_strings("regexp");
  if (type_->type_name() != "wildcard") require_expensive_queries(*shard_, "[regexp] queries");
  std::string whole = normalize_pattern(normalizer(), pattern, "");
  if (owned_) {
    // On its own first, so that a stray bracket cannot reach beyond the key.
    regexp_pattern(whole, options.flags, options.ignore_case, options.max_states);
    whole = escape_pattern(type_->traits().term_prefix) + '(' + whole + ')';
  }
  return expand(TermExpansion(regexp_pattern(whole, options.flags, options.ignore_case, options.max_states)),
                options.rewrite, scoring, '/' + whole + '/');
}

WeightPtr SearchedField::fuzzy(std::string_view word, const FuzzyOptions& options, Scoring scoring) const {
  require_strings("fuzzy");
  require_expensive_queries(*shard_, "[fuzzy] queries");
  const std::string term = type_->term(word);
  const std::uint32_t edits = options.fuzziness.edits_for(word);
  const std::uint32_t fixed = utf8::length(type_->traits().term_prefix) + options.prefix_length;
  const TermRewrite blended{TermRewrite::Method::top_terms_blended, options.max_expansions};
  return expand(TermExpansion(FuzzyTerms(term, edits, fixed, options.transpositions)),
                options.rewrite.value_or(blended), scoring, fmt::format("{}~{}", term, edits));
}

}  // namespace troupe
