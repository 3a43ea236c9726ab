#include <utility>

#include "index/patterns/program.hpp"

namespace troupe::regex {
namespace {

class Compiler {
 public:
  explicit Compiler(const Outline& outline) {
    program_.outline = outline;
    program_.registers = 2 * (outline.group_count + 1);
  }

  Program whole(const Node& root) && {
    emit(root);
    add({.op = Op::accept});
    program_.viable.assign(here(), NextBytes().set());
    return std::move(program_);
  }

 private:
  using Op = Instruction::Op;
  using Kind = Node::Kind;

  std::uint32_t here() const { return program_.code.size(); }
  std::uint32_t add(const Instruction& instruction) {
    program_.code.push_back(instruction);
    return here() - 1;
  }
  void aim_here(const std::vector<std::uint32_t>& jumps) {
    for (const std::uint32_t jump : jumps) program_.code[jump].target = here();
  }
  std::uint32_t new_registers(std::uint32_t count) {
    return std::exchange(program_.registers, program_.registers + count);
  }

  void emit(const Node& node) {
    switch (node.kind) {
      case Kind::sequence:
      case Kind::line_break:
        for (const Node& part : node.parts) emit(part);
        break;
      case Kind::choice:
        emit_choice(node);
        break;
      case Kind::text:
        emit_text(node.text);
        break;
      case Kind::set:
        add({.op = Op::set, .index = node.index});
        break;
      case Kind::grapheme:
        add({.op = Op::grapheme});
        break;
      case Kind::anchor:
        add({.op = Op::anchor, .anchor = node.anchor, .flags = node.flags});
        break;
      case Kind::backreference:
        add({.op = std::cmp_less_equal(node.index, program_.outline.group_count) ? Op::backreference : Op::fail,
             .flags = node.flags,
             .index = node.index});
        break;
      case Kind::capture:
        emit_capture(node);
        break;
      case Kind::atomic:
      case Kind::ahead:
      case Kind::behind:
        emit_marked(node);
        break;
      case Kind::repeat:
        emit_repeat(node);
    }
  }

  void emit_text(std::string_view text) {
    const auto start = static_cast<std::uint32_t>(program_.texts.size());
    program_.texts += text;
    add({.op = Op::text, .least = start, .most = static_cast<std::uint32_t>(program_.texts.size())});
  }

  void emit_choice(const Node& node) {
    std::vector<std::uint32_t> exits;
    for (std::size_t i = 0; i + 1 < node.parts.size(); ++i) {
      const std::uint32_t split = add({.op = Op::split});
      emit(node.parts[i]);
      exits.push_back(add({.op = Op::jump}));
      aim_here({split});
    }
    emit(node.parts.back());
    aim_here(exits);
  }

  /// Until the group closes, a backreference sees what it held before.
  void emit_capture(const Node& node) {
    const std::uint32_t start = new_registers(1);
    add({.op = Op::store_position, .index = start});
    emit(node.parts[0]);
    add({.op = Op::close_group, .index = start, .least = node.index});
  }

  void emit_marked(const Node& node) {
    const Node& body = node.parts[0];
    const bool behind = node.kind == Kind::behind;
    const std::uint32_t mark = new_registers(2);
    std::vector<std::uint32_t> exits{add({.op = Op::mark, .looks_around = node.kind != Kind::atomic, .index = mark})};
    if (node.negated) exits.push_back(add({.op = Op::split}));
    if (behind) add({.op = Op::step_back, .least = body.shortest, .most = body.longest});
    emit_under(behind, body);
    if (behind) add({.op = Op::require_mark, .index = mark});
    add({.op = Op::cut, .index = mark});
    if (node.negated) {
      add({.op = Op::fail});
    } else if (node.kind == Kind::ahead) {
      add({.op = Op::return_to_mark, .index = mark});
    }
    aim_here(exits);
  }

  void emit_repeat(const Node& node) {
    const Node& body = node.parts[0];
    if (body.kind == Kind::set) {
      add({.op = Op::run, .greed = node.greed, .index = body.index, .least = node.least, .most = node.most});
    } else if (node.least == 0 && node.most == 1) {
      const std::uint32_t split = add({.op = Op::split, .greed = node.greed});
      emit(body);
      aim_here({split});
    } else {
      emit_loop(node);
    }
  }

  /// An iteration that matches the empty text is the last, however few there were.
  void emit_loop(const Node& node) {
    const Node& body = node.parts[0];
    const bool counted = node.least > 1 || node.most != unbounded;
    const bool may_be_empty = body.shortest == 0;
    const std::uint32_t count = new_registers(counted ? 1 : 0);
    const std::uint32_t start = new_registers(may_be_empty ? 1 : 0);
    std::vector<std::uint32_t> entries;
    std::vector<std::uint32_t> exits;

    if (counted) add({.op = Op::clear_count, .index = count});
    if (!counted && node.least == 1) entries.push_back(add({.op = Op::jump}));
    const std::uint32_t head = here();
    if (counted) entries.push_back(add({.op = Op::jump_if_count_below, .index = count, .least = node.least}));
    if (node.most != unbounded) {
      exits.push_back(add({.op = Op::jump_unless_count_below, .index = count, .least = node.most}));
    } else if (!registers_decide_) {
      add({.op = Op::remember, .index = memories_++});
    }
    exits.push_back(add({.op = Op::split, .greed = node.greed}));

    aim_here(entries);
    if (counted) add({.op = Op::count, .index = count});
    if (may_be_empty) add({.op = Op::store_position, .index = start});
    emit_under(registers_decide_ || counted || may_be_empty, body);
    if (may_be_empty) exits.push_back(add({.op = Op::jump_if_at_stored, .index = start}));
    add({.op = Op::jump, .target = head});
    aim_here(exits);
  }

  void emit_under(bool registers_decide, const Node& node) {
    const bool outer = std::exchange(registers_decide_, registers_decide);
    emit(node);
    registers_decide_ = outer;
  }

  Program program_;
  std::uint32_t memories_ = 0;
  /// Whether getting from here to the next cut or to a match depends on a loop's or a look-behind's registers, so that
  /// a failure at one position says nothing of the next visit.
  bool registers_decide_ = false;
};

}  // namespace

Program compile(const Tree& tree) { return Compiler(tree.outline).whole(tree.root); }

}  // namespace troupe::regex
