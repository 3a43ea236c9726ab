// Phrases on a search_as_you_type field, and on a text field with `index_phrases` or `index_prefixes`.

#include <algorithm>

#include "search/query/positions/spans.hpp"
#include "search/query/text/phrase_forms.hpp"

namespace troupe {
namespace {

using PhraseSlots = std::vector<PhraseSlot>;

/// Each run of `size` slots as one, with a term for each choice among theirs.
PhraseSlots shingled(ShardContext& shard, const PhraseSlots& slots, std::size_t size) {
  PhraseSlots shingles;
  for (std::uint32_t first = 0; first + size <= slots.size(); ++first) {
    std::vector<std::string> terms = slots[first].terms;
    for (const PhraseSlot& slot : std::span(slots).subspan(first + 1, size - 1)) {
      if (terms.size() * slot.terms.size() > max_clause_count(shard)) throw too_many_clauses(shard);
      for (const std::string& start : std::exchange(terms, {})) {
        for (const std::string& word : slot.terms) terms.push_back(fmt::format("{} {}", start, word));
      }
    }
    shingles.push_back({first, std::move(terms)});
  }
  return shingles;
}

/// The last word as a term of the prefixes' subfield; null if it is not there.
WeightPtr weigh_with_indexed_prefix(const SearchedField& field, const PhraseSlots& slots, Scoring scoring) {
  std::optional<SearchedField> prefixes;
  for (const std::string& term : slots.back().terms) {
    prefixes = field.indexed_prefixes(term);
    if (!prefixes) return nullptr;
  }
  if (!prefixes) return nullptr;
  count_clauses(field.shard());
  if (slots.size() == 1) return synonym_weight(field.shard(), prefixes->type(), slots[0].terms, scoring);
  std::vector<StretchRule> parts;
  std::vector<std::int32_t> spaces;
  std::uint32_t end = slots[0].position;
  for (const PhraseSlot& slot : slots) {
    parts.push_back(StretchRule::of_terms((&slot == &slots.back() ? *prefixes : field).type(), slot.terms));
    spaces.push_back(static_cast<std::int32_t>(slot.position - std::exchange(end, slot.position + 1)));
  }
  return span_weight(field.shard(), field.type(), span_sequence(std::move(parts), std::move(spaces)), scoring);
}

/// Without a removed word before or among them.
bool has_no_holes(const PhraseSlots& slots) { return slots.back().position + 1 == slots.size(); }

WeightPtr weigh_as_you_type(const SearchedField& field, const PhraseSlots& slots, const PhraseOptions& options,
                            Scoring scoring) {
  if (field.type().traits().shingle_size > 1)
    return options.last_is_prefix ? weigh_with_indexed_prefix(field, slots, scoring) : nullptr;
  if (!has_no_holes(slots)) return nullptr;
  for (std::size_t size = std::min<std::size_t>(slots.size(), 4); size > 1; --size) {
    const auto subfield = SearchedField::find(field.shard(), fmt::format("{}._{}gram", field.name(), size));
    if (!subfield) continue;
    PhraseSlots shingles = shingled(field.shard(), slots, size);
    if (WeightPtr weight = weigh_as_you_type(*subfield, shingles, options, scoring)) return weight;
    return weigh_slots(*subfield, std::move(shingles), options, scoring);
  }
  return nullptr;
}

WeightPtr weigh_indexed_text(const SearchedField& field, const PhraseSlots& slots, const PhraseOptions& options,
                             Scoring scoring) {
  if (options.last_is_prefix) return weigh_with_indexed_prefix(field, slots, scoring);
  if (slots.size() < 2 || !has_no_holes(slots)) return nullptr;
  const std::optional<SearchedField> pairs = field.whole_subfield(field.type().traits().phrase_field);
  return pairs ? weigh_slots(*pairs, shingled(field.shard(), slots, 2), options, scoring) : nullptr;
}

}  // namespace

WeightPtr weigh_by_subfields(const SearchedField& field, const std::vector<PhraseSlot>& slots,
                             const PhraseOptions& options, Scoring scoring) {
  const FieldTraits& traits = field.type().traits();
  if (options.slop > 0 || (traits.prefix_field.empty() && traits.phrase_field.empty())) return nullptr;
  if (traits.type_name != "text") return weigh_as_you_type(field, slots, options, scoring);
  WeightPtr weight = weigh_indexed_text(field, slots, options, scoring);
  if (weight == nullptr) return nullptr;
  return highlighted_as(std::move(weight),
                        weigh_slots(field, slots, {0, options.last_is_prefix}, {scoring.boost, false}));
}

}  // namespace troupe
