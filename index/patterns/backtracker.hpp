#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "index/patterns/boundaries.hpp"
#include "index/patterns/program.hpp"
#include "index/patterns/step_counter.hpp"

namespace troupe::regex {

/// The offset of a group that took no part.
constexpr std::uint32_t no_offset = UINT32_MAX;

/// Runs a program on a text. The choices that are still open lie on a stack of its own, so it does not recurse.
class Backtracker {
 public:
  /// Both must outlive it. `text` is in WTF-8.
  Backtracker(const Program& program, std::string_view text);
  Backtracker(const Backtracker&) = delete;
  Backtracker& operator=(const Backtracker&) = delete;

  /// The first match that starts at `from` or later. `\G` stands for `last_match_end`.
  bool search(std::size_t from, std::size_t last_match_end);
  /// A match at the start of the text, which if `whole` must end where that does.
  bool match(bool whole, std::size_t last_match_end);

  /// After a match: the start and end of each group, in bytes.
  std::span<const std::uint32_t> groups() const { return {registers_.data(), group_registers_}; }
  std::uint64_t steps() const { return steps_.spent(); }
  /// For what is done with a match, which counts towards the same limit.
  void spend(std::size_t steps) { steps_.spend(steps); }

 private:
  /// What to do when all that came after it has failed.
  struct Choice {
    enum class Kind : std::uint8_t {
      /// Go on at the instruction `index`.
      resume,
      /// Give the register `index` the `value` again.
      restore,
      /// These three retry the instruction before `index`. `value` is the least position, or the characters left to
      /// try.
      shorter_run,
      longer_run,
      further_back,
      /// The `remember` instruction of this `index` led nowhere.
      note_failure,
    };

    Kind kind;
    std::uint32_t index;
    std::uint32_t position;
    std::uint32_t value;
  };

  void begin(bool whole, std::size_t last_match_end);
  bool attempt(std::size_t start);
  /// These move `at_` and `next_` on, or return false.
  bool execute(const Instruction& instruction);
  bool backtrack();
  bool run(const Instruction& instruction);
  bool give_back(std::size_t floor);
  bool take_more(std::uint32_t left);
  bool step_back(std::uint32_t now, std::uint32_t later);
  bool repeat_group(const Instruction& instruction);
  bool remember(std::uint32_t memory);
  void split(std::uint32_t preferred, std::uint32_t other);
  void cut(std::size_t height);

  /// Moves past as many members as there are, up to `most`, and counts them.
  std::uint32_t skip(const CharacterSet& set, std::uint32_t most);
  bool is_viable(std::uint32_t instruction) const {
    return program_.viable[instruction][at_ < text_.size() ? static_cast<unsigned char>(text_[at_]) : end_of_text];
  }
  void push(Choice::Kind kind, std::uint32_t index, std::size_t value = 0);
  void assign(std::uint32_t index, std::size_t value);

  const Program& program_;
  std::string_view text_;
  StepCounter steps_;
  Boundaries boundaries_;
  std::size_t group_registers_;
  absl::InlinedVector<std::uint32_t, 32> registers_;
  absl::InlinedVector<Choice, 32> choices_;
  /// For each `remember` instruction, the positions where it has failed. Empty until a search has proved long.
  std::vector<bool> failures_;
  std::uint64_t remembers_after_ = 0;
  bool whole_ = false;
  std::size_t at_ = 0;
  /// The instruction after the one that is being executed.
  std::uint32_t next_ = 0;
};

}  // namespace troupe::regex
