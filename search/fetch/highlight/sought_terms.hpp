#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fiber.hpp"
#include "base/hash_tables.hpp"
#include "index/analysis/analyzer.hpp"
#include "search/scoring/weight.hpp"

namespace troupe {

/// A token that a query looks for.
struct TokenMatch {
  static constexpr std::uint32_t alone = UINT32_MAX;

  /// Its place among the tokens.
  std::uint32_t token = 0;
  /// Which of the query's terms, phrases and patterns found it, counted in the query's order.
  std::uint32_t clause = 0;
  float boost = 1;
  bool by_pattern = false;
  /// In a phrase, the positions of this occurrence's first and last words.
  std::uint32_t phrase_start = alone;
  std::uint32_t phrase_end = alone;
};

/// What a query looks for in one field, or in any. `QueryTerms` fills it in.
class SoughtTerms {
 public:
  bool empty() const { return clause_count_ == 0; }
  /// In token order. A token that several clauses find is there several times; words of a phrase only where it occurs.
  std::vector<TokenMatch> find(std::span<const Token> tokens) const;

 private:
  friend class QueryTerms;

  struct Clause {
    std::uint32_t number = 0;
    float boost = 1;
  };
  struct Phrase {
    Clause clause;
    std::span<const PhraseSlot> slots;
    std::uint32_t slop = 0;
  };

  Clause next_clause(float boost) { return {clause_count_++, boost}; }
  void add_term(std::string_view term, float boost);

  std::uint32_t clause_count_ = 0;
  HashMap<std::string, Clause> terms_;
  std::vector<Phrase> phrases_;
  std::vector<std::pair<Clause, const StretchRule*>> spans_;
  std::vector<std::pair<Clause, std::function<bool(std::string_view)>>> patterns_;
};

/// Sorts what a query looks for by field, in one visit however many fields are highlighted. The weight must outlive it.
class QueryTerms : private TermVisitor {
 public:
  // Ask for these first. They stay where they are, and are empty until `collect`.
  const SoughtTerms& in_field(const std::string& name) { return by_field_[name]; }
  const SoughtTerms& in_any_field() { return anywhere_ ? *anywhere_ : anywhere_.emplace(); }

  void collect(const Weight& query) { query.visit(*this); }

 private:
  void term(std::string_view field, std::string_view term, float boost) override;
  void phrase(std::string_view field, std::span<const PhraseSlot> slots, std::uint32_t slop, float boost) override;
  void pattern(std::string_view field, std::function<bool(std::string_view)> accepts, float boost) override;
  void spans(const StretchRule& rule, float boost) override;
  void boosted(const Weight& inner, float boost) override;

  /// Those that were asked for, of the field's own and that for any field.
  absl::InlinedVector<SoughtTerms*, 2> concerned(std::string_view field);

  std::map<std::string, SoughtTerms, std::less<>> by_field_;
  std::optional<SoughtTerms> anywhere_;
  float outer_boost_ = 1;
  Pacer pacer_;
};

}  // namespace troupe
