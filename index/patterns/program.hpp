#pragma once

// A pattern as instructions for a machine that backtracks. It has a position in the text and numbered registers, of
// which the first hold where each group starts and ends.

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "index/patterns/tree.hpp"

namespace troupe::regex {

struct Instruction {
  enum class Op : std::uint8_t {
    /// The bytes of `Program::texts` from `least` to `most`.
    text,
    /// One member of the set `index`, or from `least` to `most` of them.
    set,
    run,
    grapheme,
    anchor,
    /// What the group `index` holds.
    backreference,

    /// Goes on, and if that fails, to `target`; the other way round if it is lazy.
    split,
    jump,
    /// Fails at once where going on from here has failed before. `index` counts these.
    remember,

    // These use the register `index`.
    store_position,
    /// Gives the group `least` the text from the stored position on.
    close_group,
    clear_count,
    count,
    jump_if_count_below,
    jump_unless_count_below,
    jump_if_at_stored,

    /// Notes the position and the open choices in two registers from `index` on. The construct ends before `target`.
    mark,
    /// Gives up the choices made since the mark.
    cut,
    return_to_mark,
    require_mark,
    /// Goes back `least` characters, and if that fails one more, up to `most`.
    step_back,

    fail,
    accept,
  };

  Op op = Op::fail;
  Greed greed = Greed::greedy;
  Anchor anchor = Anchor::text_start;
  /// Of a mark: what follows the construct is matched from the same position.
  bool looks_around = false;
  int flags = 0;
  std::uint32_t index = 0;
  std::uint32_t target = 0;
  std::uint32_t least = 0;
  std::uint32_t most = 0;
};

/// Bytes, and `end_of_text`.
using NextBytes = std::bitset<257>;
constexpr std::size_t end_of_text = 256;

struct Program {
  Outline outline;
  std::vector<Instruction> code;
  std::string texts;
  std::uint32_t registers = 0;

  // The shortcuts, which change no result.

  /// For each instruction: the machine can only get from it to a match if one of these comes next.
  std::vector<NextBytes> viable;
  /// The number of `remember` instructions to heed.
  std::uint32_t memories = 0;
  bool starts_at_text_start = false;
  /// The set, if a match starts with any number of its members. Where none starts at one, none starts at those after
  /// it.
  std::optional<std::uint32_t> leading_run;
};

/// Without shortcuts.
Program compile(const Tree& tree);
void add_shortcuts(Program& program, const Node& root);

}  // namespace troupe::regex
