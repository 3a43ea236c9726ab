#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/fiber.hpp"
#include "search/query/terms/term_grams.hpp"

namespace troupe {

/// Regular expressions over code points, with intersection and complement, and their Brzozowski derivatives.
///
/// Expressions are kept in a normal form in which equal ones have the same id. That leaves an expression with finitely
/// many derivatives, which are the states of its automaton. All methods throw a 400 once the work passes a fixed bound.
class ExpressionPool {
 public:
  using Id = std::uint32_t;
  static constexpr Id nothing = 0;
  static constexpr Id empty_text = 1;
  static constexpr Id any_character = 2;
  static constexpr Id any_text = 3;
  static constexpr std::uint32_t unbounded = UINT32_MAX;

  ExpressionPool();

  Id range(char32_t first, char32_t last);
  /// With `ignore_case`, an ASCII letter stands for both of its cases.
  Id character(char32_t code, bool ignore_case);
  Id sequence(const std::vector<Id>& parts);
  Id any_of(const std::vector<Id>& parts);
  Id all_of(const std::vector<Id>& parts);
  Id complement(Id of);
  Id repeat(Id part, std::uint32_t least, std::uint32_t most);

  bool accepts_empty(Id id) const { return nodes_[id].accepts_empty; }
  /// What may follow `code` in the texts of `id`.
  Id derivative(Id id, char32_t code);
  /// The sorted starts of the runs of code points that no expression tells apart. The first is 0.
  std::vector<char32_t> alphabet() const;
  /// Adds what every text of `id` holds.
  void find_required(Id id, RequiredTexts& out) const;

 private:
  enum class Kind : std::uint8_t { nothing, empty_text, range, pair, any_of, all_of, complement, repeat };

  struct Shape {
    Kind kind;
    /// The ends of a range, or the counts of a repeat.
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    /// The first part of a pair is no pair. Those of `any_of` and `all_of` are sorted.
    std::vector<Id> parts;

    auto operator<=>(const Shape&) const = default;  // NOLINT(modernize-use-nullptr): the compiler's own `!= 0`
  };

  struct Node {
    const Shape* shape;
    bool accepts_empty;
    /// How deep `derivative` recurses.
    std::uint32_t depth;
  };

  Id intern(Shape shape, bool accepts_empty);
  Id pair(Id first, Id second);
  /// `parts` without `neutral` and duplicates, and with those of the same kind opened up.
  std::vector<Id> flatten(Kind kind, const std::vector<Id>& parts, Id neutral);
  void spend(std::size_t work);
  /// The folded bytes of an expression that is one character, in one case or in both.
  std::optional<std::string> spelling(Id id) const;

  std::map<Shape, Id> ids_;
  std::vector<Node> nodes_;
  std::size_t work_ = 0;
  Pacer pacer_;
};

}  // namespace troupe
