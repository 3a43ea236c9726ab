#include "base/wtf8.hpp"
#include "index/patterns/program.hpp"

namespace troupe::regex {
namespace {

std::size_t first_byte(UChar32 code) {
  std::string bytes;
  wtf8::append(bytes, code);
  return static_cast<unsigned char>(bytes[0]);
}

NextBytes first_bytes(const CharacterSet& set) {
  NextBytes bytes;
  for (std::size_t i = 0; i < set.bounds.size(); i += 2) {
    const std::size_t last = first_byte(set.bounds[i + 1] - 1);
    for (std::size_t byte = first_byte(set.bounds[i]); byte <= last; ++byte) bytes.set(byte);
  }
  return bytes;
}

/// From what is known of the instructions that may follow.
NextBytes viable_bytes(const Program& program, std::size_t at, const std::vector<NextBytes>& sets) {
  using Op = Instruction::Op;
  const Instruction& instruction = program.code[at];
  const std::vector<NextBytes>& viable = program.viable;
  switch (instruction.op) {
    case Op::text:
      return NextBytes().set(static_cast<unsigned char>(program.texts[instruction.least]));
    case Op::set:
      return sets[instruction.index];
    case Op::run:
      return sets[instruction.index] | (instruction.least == 0 ? viable[at + 1] : NextBytes());
    case Op::jump:
      return viable[instruction.target];
    case Op::split:
    case Op::jump_if_count_below:
    case Op::jump_unless_count_below:
    case Op::jump_if_at_stored:
      return viable[at + 1] | viable[instruction.target];
    case Op::mark:
      return instruction.looks_around ? viable[instruction.target] : viable[at + 1];
    case Op::anchor:
    case Op::remember:
    case Op::store_position:
    case Op::close_group:
    case Op::clear_count:
    case Op::count:
      return viable[at + 1];
    default:
      // Also a cut, since to fail before one is not the same as to fail after it.
      return NextBytes().set();
  }
}

/// The node with which every match of `node` begins.
const Node& leading_node(const Node& node) {
  const bool wraps = node.kind == Node::Kind::sequence || node.kind == Node::Kind::capture;
  return wraps && !node.parts.empty() ? leading_node(node.parts[0]) : node;
}

}  // namespace

void add_shortcuts(Program& program, const Node& root) {
  std::vector<NextBytes> sets;
  sets.reserve(program.outline.sets.size());
  for (const CharacterSet& set : program.outline.sets) sets.push_back(first_bytes(set));
  // Each pass can only narrow the sets. The second does so for the ends of loops, which jump back.
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t at = program.code.size(); at-- > 0;) program.viable[at] = viable_bytes(program, at, sets);
  }

  // A run need not give back what nothing after it can take.
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    Instruction& run = program.code[at];
    if (run.op == Instruction::Op::run && run.greed == Greed::greedy &&
        (sets[run.index] & program.viable[at + 1]).none())
      run.greed = Greed::possessive;
  }

  const Node& first = leading_node(root);
  program.starts_at_text_start = first.kind == Node::Kind::anchor && first.anchor == Anchor::text_start;
  // With a backreference, what a group holds decides too.
  if (program.outline.has_backreference) return;
  program.memories = std::ranges::count(program.code, Instruction::Op::remember, &Instruction::op);
  if (first.kind == Node::Kind::repeat && first.most == unbounded && first.parts[0].kind == Node::Kind::set) {
    program.leading_run = first.parts[0].index;
  }
}

}  // namespace troupe::regex
