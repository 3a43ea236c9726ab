#include "search/query/terms/term_pattern.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "index/segment/segment_field.hpp"
#include "search/query/terms/regexp_syntax.hpp"
#include "search/query/terms/skip_to_branch.hpp"

namespace troupe {
namespace {

/// A deterministic automaton. Its letters are runs of code points that it treats alike.
class TermAutomaton final : public TermPattern {
 public:
  TermAutomaton(ExpressionPool& pool, ExpressionPool::Id root, std::size_t max_states) : letters_(pool.alphabet()) {
    for (char32_t code = 0; code < ascii_letters_.size(); ++code) ascii_letters_[code] = search_letter(code);
    std::vector<ExpressionPool::Id> expressions;
    std::unordered_map<ExpressionPool::Id, State> states;
    const auto state_of = [&](ExpressionPool::Id id) {
      const auto [entry, added] = states.try_emplace(id, expressions.size());
      if (added) expressions.push_back(id);
      return entry->second;
    };
    state_of(ExpressionPool::nothing);
    state_of(ExpressionPool::any_text);
    start_ = state_of(root);
    for (State state = 0; state < expressions.size(); ++state) {
      if (state > max_states + settled) {
        throw Error(400, "too_complex_to_determinize_exception",
                    fmt::format("Determinizing the pattern would require more than {} states.", max_states));
      }
      accepting_.push_back(pool.accepts_empty(expressions[state]));
      for (const char32_t code : letters_) next_.push_back(state_of(pool.derivative(expressions[state], code)));
    }
    for (char32_t code = 0; code < ascii_letters_.size(); ++code) idle_[code] = step(start_, code) == start_;
    // A pattern that begins with some letters finds its terms by seeking.
    if (step(start_, utf8::last_code_point) != dead) pool.find_required(root, required_);
  }

  bool accepts(std::string_view term) const override { return accepting_[run(term)]; }

  Reading read_start_of(std::string_view text) const override {
    State state = start_;
    std::size_t offset = 0;
    while (offset < text.size() && state != dead && !accepting_[state]) state = step(state, utf8::next(text, offset));
    return {accepting_[state], state == dead || accepting_[state] ? std::optional(offset) : std::nullopt};
  }

  void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    select_among(terms, nullptr, take);
  }

  void select_in(const SegmentField& field, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    const bool indexed = !required_.empty() && field.terms().size() >= fewest_indexed_terms;
    const TermGrams* const grams = indexed ? field.derived<TermGrams>() : nullptr;
    if (grams == nullptr) return select(field.terms(), take);
    const Bitset groups = grams->groups_with(required_);
    select_among(field.terms(), &groups, take);
  }

 private:
  using State = std::uint32_t;
  /// The two states that no character leaves: nothing matches from the first, and everything from the second.
  static constexpr State dead = 0;
  static constexpr State settled = 1;

  struct Step {
    State from;
    std::uint32_t offset;
    char32_t code = 0;
  };

  std::uint32_t search_letter(char32_t code) const {
    return std::upper_bound(letters_.begin(), letters_.end(), code) - letters_.begin() - 1;
  }
  std::uint32_t letter(char32_t code) const { return code < 128 ? ascii_letters_[code] : search_letter(code); }
  State step(State state, char32_t code) const { return next_[state * letters_.size() + letter(code)]; }

  State run(std::string_view term) const {
    State state = start_;
    for (std::size_t offset = 0; offset < term.size() && state > settled;) {
      // Unlike steps, these tests do not wait for each other.
      if (state == start_) {
        while (offset + 1 < term.size() && idle_[static_cast<unsigned char>(term[offset])]) ++offset;
      }
      state = step(state, utf8::next(term, offset));
    }
    return state;
  }

  /// `groups` are those of `TermGrams` that may hold a match; null for all.
  void select_among(const TermDictionary& terms, const Bitset* groups,
                    const std::function<void(TermDictionary::Cursor&)>& take) const {
    std::vector<Step> trail;
    Pacer pacer;
    for (TermDictionary::Cursor cursor = terms.at(0); cursor.valid();) {
      pacer.tick(1 + cursor.term().size() / 8);
      const Ordinal group = cursor.ordinal() / TermGrams::group_size;
      if (groups != nullptr && !groups->test(group)) {
        cursor.seek(static_cast<Ordinal>(groups->next(group) * TermGrams::group_size));
      } else if (const State state = run(cursor.term()); state != dead) {
        if (accepting_[state]) take(cursor);
        cursor.next();
      } else if (!leave_dead_end(cursor, trail)) {
        return;
      }
    }
  }

  /// Moves to the next term that turns off the current one with a character that the automaton takes; false if none
  /// can. `trail` is working memory.
  bool leave_dead_end(TermDictionary::Cursor& cursor, std::vector<Step>& trail) const {
    trail.clear();
    std::size_t offset = 0;
    for (State state = start_; state != dead; state = step(state, trail.back().code)) {
      Step& taken = trail.emplace_back(Step{state, static_cast<std::uint32_t>(offset)});
      taken.code = utf8::next(cursor.term(), offset);
    }
    for (auto at = trail.rbegin(); at != trail.rend(); ++at) {
      if (at->code == utf8::last_code_point) continue;
      for (std::size_t other = letter(at->code + 1); other < letters_.size(); ++other) {
        if (next_[at->from * letters_.size() + other] == dead) continue;
        skip_to_branch(cursor, at->offset, std::max<char32_t>(letters_[other], at->code + 1));
        return true;
      }
    }
    return false;
  }

  std::vector<char32_t> letters_;
  std::array<std::uint8_t, 128> ascii_letters_{};
  std::vector<State> next_;
  std::vector<bool> accepting_;
  State start_ = dead;
  /// The bytes that lead from the start back to it.
  std::array<bool, 256> idle_{};
  RequiredTexts required_;
};

/// `text` followed by `rest`. With `wildcards`, `*`, `?` and the backslash have their meaning in `text`.
TermPatternPtr spelled_pattern(std::string_view text, bool wildcards, bool ignore_case, ExpressionPool::Id rest) {
  ExpressionPool pool;
  std::vector<ExpressionPool::Id> parts;
  for (std::size_t offset = 0; offset < text.size();) {
    char32_t code = utf8::next(text, offset);
    if (wildcards && code == '*') {
      if (parts.empty() || parts.back() != ExpressionPool::any_text) parts.push_back(ExpressionPool::any_text);
    } else if (wildcards && code == '?') {
      parts.push_back(ExpressionPool::any_character);
    } else {
      if (wildcards && code == '\\' && offset < text.size()) code = utf8::next(text, offset);
      parts.push_back(pool.character(code, ignore_case));
    }
  }
  parts.push_back(rest);
  return std::make_shared<TermAutomaton>(pool, pool.sequence(parts), default_max_states + parts.size());
}

}  // namespace

TermPatternPtr regexp_pattern(std::string_view pattern, int flags, bool ignore_case, std::uint32_t max_states) {
  ExpressionPool pool;
  return std::make_shared<TermAutomaton>(pool, parse_regexp_syntax(pool, pattern, flags, ignore_case), max_states);
}

TermPatternPtr wildcard_pattern(std::string_view pattern, bool ignore_case) {
  return spelled_pattern(pattern, true, ignore_case, ExpressionPool::empty_text);
}

TermPatternPtr prefix_pattern(std::string_view prefix, bool ignore_case) {
  return spelled_pattern(prefix, false, ignore_case, ExpressionPool::any_text);
}

TermPatternPtr caseless_pattern(std::string_view term) {
  return spelled_pattern(term, false, true, ExpressionPool::empty_text);
}

}  // namespace troupe
