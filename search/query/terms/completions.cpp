#include "search/query/terms/completions.hpp"

#include <absl/container/btree_set.h>

#include "base/fiber.hpp"

namespace troupe {
namespace {

/// OpenSearch's default for `max_expansions`.
constexpr std::size_t usual_completions = 50;

using Completions = absl::btree_set<std::string>;

/// Offers each segment's terms with the prefix in order, until `take` returns false for one.
template <class Take>
void offer_completions(const ShardContext& shard, const FieldType& field, std::string_view prefix, const Take& take) {
  Pacer pacer;
  for (const SegmentView& view : shard.snapshot().segments()) {
    const SegmentField* const stored = view.segment->field(field.name());
    if (stored == nullptr) continue;
    auto cursor = stored->terms().at_least(prefix);
    for (; cursor.valid() && cursor.term().starts_with(prefix) && take(cursor.term()); cursor.next()) pacer.tick(4);
  }
}

Completions first_completions(const ShardContext& shard, const FieldType& field, const PhraseSlot& typed,
                              std::size_t count) {
  Completions terms;
  for (const std::string& prefix : typed.terms) {
    offer_completions(shard, field, prefix, [&](std::string_view term) {
      if (terms.size() == count && term >= *terms.rbegin()) return false;
      terms.emplace(term);
      if (terms.size() > count) terms.erase(std::prev(terms.end()));
      return true;
    });
  }
  return terms;
}

/// Each prefix gives a term unless the limit is passed already, so there may be one too many.
Completions limited_completions(const ShardContext& shard, const FieldType& field, const PhraseSlot& typed,
                                std::size_t limit) {
  Completions terms;
  for (auto prefix = typed.terms.begin(); prefix != typed.terms.end() && terms.size() <= limit; ++prefix) {
    bool full = false;
    offer_completions(shard, field, *prefix, [&](std::string_view term) {
      if (full) return false;
      terms.emplace(term);
      full = terms.size() >= limit;
      return true;
    });
  }
  return terms;
}

}  // namespace

PhraseSlot completed_slot(const ShardContext& shard, const FieldType& field, const PhraseSlot& typed,
                          std::optional<std::uint32_t> max_expansions) {
  const Completions terms = max_expansions ? limited_completions(shard, field, typed, *max_expansions)
                                           : first_completions(shard, field, typed, usual_completions + 1);
  PhraseSlot slot{typed.position, {terms.begin(), terms.end()}};
  if (terms.size() <= usual_completions) return slot;
  if (!max_expansions) slot.terms.pop_back();
  slot.selector = max_expansions ? listed_terms(slot.terms) : terms_with_prefixes(typed.terms);
  return slot;
}

}  // namespace troupe
