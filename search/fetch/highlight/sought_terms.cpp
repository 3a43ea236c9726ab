#include "search/fetch/highlight/sought_terms.hpp"

#include <algorithm>

#include "base/pacing.hpp"
#include "search/query/positions/stretch_rule.hpp"

namespace troupe {
namespace {

/// Finds a phrase as Lucene's highlighters do, by a span query: without slop the words are in order, and with it they
/// may come in any. The holes that stop words leave count as slop.
class PhraseFinder {
 public:
  PhraseFinder(std::span<const Token> tokens, std::span<const PhraseSlot> slots) : tokens_(tokens) {
    for (const PhraseSlot& slot : slots) {
      std::vector<std::uint32_t>& found = places_.emplace_back();
      for (std::uint32_t i = 0; i < tokens.size(); ++i) {
        pacer_.tick(slot.selector != nullptr ? 2 : slot.terms.size());
        if (slot.accepts(tokens[i].term)) found.push_back(i);
      }
    }
    cursors_.resize(slots.size());
    exact_width_ = slots.back().position - slots.front().position;
  }

  void find(std::uint32_t clause, float boost, std::uint32_t slop, std::vector<TokenMatch>& out) {
    if (std::ranges::any_of(places_, [](const auto& found) { return found.empty(); })) return;
    while (slop != 0 || put_in_order()) {
      pacer_.tick(places_.size());
      std::size_t first = 0;
      std::uint32_t last_position = 0;
      for (std::size_t slot = 0; slot < places_.size(); ++slot) {
        if (position(slot) < position(first)) first = slot;
        last_position = std::max(last_position, position(slot));
      }
      if (last_position - position(first) <= exact_width_ + slop) {
        for (std::size_t slot = 0; slot < places_.size(); ++slot) {
          push_paced(out, {token(slot), clause, boost, false, position(first), last_position});
        }
      }
      if (!advance(first)) return;
    }
  }

 private:
  std::uint32_t token(std::size_t slot) const { return places_[slot][cursors_[slot]]; }
  std::uint32_t position(std::size_t slot) const { return tokens_[token(slot)].position; }
  bool advance(std::size_t slot) { return ++cursors_[slot] < places_[slot].size(); }

  bool put_in_order() {
    for (std::size_t slot = 1; slot < places_.size(); ++slot) {
      while (position(slot) <= position(slot - 1)) {
        pacer_.tick();
        if (!advance(slot)) return false;
      }
    }
    return true;
  }

  std::span<const Token> tokens_;
  /// For each slot, the tokens that may stand there, and the one under consideration.
  std::vector<std::vector<std::uint32_t>> places_;
  std::vector<std::size_t> cursors_;
  std::uint64_t exact_width_ = 0;
  Pacer pacer_;
};

/// The terms of a subfield of prefixes stand for the words that start with them, in the field above it.
bool holds_prefixes(const FieldType& field) { return field.type_name() == "prefix"; }
std::string_view field_of_words(const FieldType& field) {
  return std::string_view(field.name()).substr(0, holds_prefixes(field) ? field.name().rfind('.') : std::string::npos);
}

/// The rule's terms, where they lie within one of its stretches.
void find_spans(std::span<const Token> tokens, const StretchRule& rule, std::uint32_t clause, float boost,
                std::vector<TokenMatch>& out) {
  Pacer pacer;
  const auto for_each_place = [&](const FieldType& field, const std::string& term, const auto& take) {
    const bool is_prefix = holds_prefixes(field);
    for (std::uint32_t i = 0; i < tokens.size(); ++i, pacer.tick()) {
      if (is_prefix ? tokens[i].term.starts_with(term) : tokens[i].term == term)
        take(i, static_cast<std::int32_t>(tokens[i].position));
    }
  };
  const Stretches stretches = rule.find([&](const FieldType& field, const std::string& term, Stretches& found) {
    for_each_place(field, term, [&](std::uint32_t, std::int32_t position) {
      found.push_back({position, position + 1});
    });
  });
  rule.for_each_term([&](const FieldType& field, const std::string& term) {
    // Both ascend, so a stretch that ends before one token ends before the next.
    auto around = stretches.begin();
    for_each_place(field, term, [&](std::uint32_t token, std::int32_t position) {
      while (around != stretches.end() && around->end <= position) ++around;
      if (around == stretches.end() || around->start > position) return;
      push_paced(out, {token, clause, boost, false, static_cast<std::uint32_t>(std::max(around->start, 0)),
                       static_cast<std::uint32_t>(around->end - 1)});
    });
  });
}

}  // namespace

void SoughtTerms::add_term(std::string_view term, float boost) {
  const auto [known, is_new] = terms_.try_emplace(std::string(term));
  if (is_new) known->second.number = clause_count_++;
  known->second.boost = boost;
}

absl::InlinedVector<SoughtTerms*, 2> QueryTerms::concerned(std::string_view field) {
  pacer_.tick(2);
  absl::InlinedVector<SoughtTerms*, 2> found;
  if (const auto own = by_field_.find(field); own != by_field_.end()) found.push_back(&own->second);
  if (anywhere_ && field != meta_field::id) found.push_back(&*anywhere_);
  return found;
}

void QueryTerms::term(std::string_view field, std::string_view term, float boost) {
  for (SoughtTerms* sought : concerned(field)) sought->add_term(term, boost * outer_boost_);
}

void QueryTerms::phrase(std::string_view field, std::span<const PhraseSlot> slots, std::uint32_t slop, float boost) {
  if (slots.empty()) return;
  for (SoughtTerms* sought : concerned(field))
    sought->phrases_.push_back({sought->next_clause(boost * outer_boost_), slots, slop});
}

void QueryTerms::pattern(std::string_view field, std::function<bool(std::string_view)> accepts, float boost) {
  for (SoughtTerms* sought : concerned(field))
    sought->patterns_.emplace_back(sought->next_clause(boost * outer_boost_), accepts);
}

// Where all of the rule's terms lie, they count within its stretches; elsewhere each counts by itself.
void QueryTerms::spans(const StretchRule& rule, float boost) {
  std::optional<absl::InlinedVector<SoughtTerms*, 2>> whole;
  if (rule.field != nullptr && !holds_prefixes(*rule.field)) whole.emplace();
  rule.for_each_term([&](const FieldType& field, const std::string&) {
    const auto here = concerned(field_of_words(field));
    if (!whole) whole = here;
    const auto is_elsewhere = [&](const SoughtTerms* sought) { return std::ranges::count(here, sought) == 0; };
    whole->erase(std::remove_if(whole->begin(), whole->end(), is_elsewhere), whole->end());
  });
  if (!whole) return;
  for (SoughtTerms* sought : *whole) sought->spans_.emplace_back(sought->next_clause(boost * outer_boost_), &rule);
  rule.for_each_term([&](const FieldType& field, const std::string& text) {
    for (SoughtTerms* sought : concerned(field.name())) {
      if (std::ranges::count(*whole, sought) == 0) sought->add_term(text, boost * outer_boost_);
    }
  });
}

void QueryTerms::boosted(const Weight& inner, float boost) {
  const float before = std::exchange(outer_boost_, outer_boost_ * boost);
  inner.visit(*this);
  outer_boost_ = before;
}

std::vector<TokenMatch> SoughtTerms::find(std::span<const Token> tokens) const {
  std::vector<TokenMatch> matches;
  Pacer pacer;
  for (std::uint32_t i = 0; i < tokens.size(); ++i) {
    pacer.tick(1 + 4 * patterns_.size());
    if (const auto found = terms_.find(tokens[i].term); found != terms_.end())
      push_paced(matches, {i, found->second.number, found->second.boost});
    for (const auto& [clause, accepts] : patterns_) {
      if (accepts(tokens[i].term)) push_paced(matches, {i, clause.number, clause.boost, true});
    }
  }
  if (phrases_.empty() && spans_.empty()) return matches;
  for (const auto& [clause, slots, slop] : paced(phrases_, 32))
    PhraseFinder(tokens, slots).find(clause.number, clause.boost, slop, matches);
  for (const auto& [clause, rule] : paced(spans_, 32)) find_spans(tokens, *rule, clause.number, clause.boost, matches);
  stable_sort_paced(matches, {}, &TokenMatch::token);
  return matches;
}

}  // namespace troupe
