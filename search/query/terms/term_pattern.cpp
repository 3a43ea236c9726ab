#include "search/query/terms/term_pattern.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/error.hpp"
#include "base/utf8.hpp"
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
  }

  bool accepts(std::string_view term) const override {
    State state = start_;
    for (std::size_t offset = 0; offset < term.size() && state > settled;) {
      state = step(state, utf8::next(term, offset));
    }
    return accepting_[state];
  }

  bool accepts_start_of(std::string_view text) const override {
    State state = start_;
    for (std::size_t offset = 0; offset < text.size() && state != dead && !accepting_[state];) {
      state = step(state, utf8::next(text, offset));
    }
    return accepting_[state];
  }

  void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    std::vector<Step> trail;
    Pacer pacer;
    for (TermDictionary::Cursor cursor = terms.at(0); cursor.valid();) {
      const std::string_view term = cursor.term();
      pacer.tick(1 + term.size() / 8);
      trail.clear();
      State state = start_;
      for (std::size_t offset = 0; offset < term.size() && state > settled;) {
        Step& taken = trail.emplace_back(Step{state, static_cast<std::uint32_t>(offset)});
        taken.code = utf8::next(term, offset);
        state = step(state, taken.code);
      }
      if (state != dead) {
        if (accepting_[state]) take(cursor);
        cursor.next();
      } else if (!leave_dead_end(cursor, trail)) {
        return;
      }
    }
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

  /// Moves to the next term that turns off `trail` with a character that the automaton takes; false if none can.
  bool leave_dead_end(TermDictionary::Cursor& cursor, const std::vector<Step>& trail) const {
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
