#include "index/patterns/backtracker.hpp"

#include <absl/strings/ascii.h>

#include "base/wtf8.hpp"
#include "index/patterns/java_regex.hpp"
#include "index/patterns/letter_case.hpp"

namespace troupe::regex {
namespace {

constexpr std::size_t max_open_choices = 1 << 20;
constexpr std::size_t max_remembered_bits = 1 << 27;
constexpr std::uint64_t steps_before_remembering = 1000;

}  // namespace

Backtracker::Backtracker(const Program& program, std::string_view text)
    : program_(program),
      text_(text),
      steps_(program.outline.pattern, text.size()),
      boundaries_(text, steps_),
      group_registers_(2 * (std::size_t{1} + program.outline.group_count)),
      registers_(program.registers) {
  if (text.size() > INT32_MAX) steps_.give_up();
  // A match leaves a choice for each register that it assigns.
  choices_.reserve(std::min<std::size_t>(2 * program.registers, 256));
}

bool Backtracker::search(std::size_t from, std::size_t last_match_end) {
  begin(false, last_match_end);
  if (program_.starts_at_text_start) return from == 0 && attempt(0);
  for (at_ = from;; wtf8::next(text_, at_)) {
    steps_.spend();
    if (is_viable(0)) {
      const std::size_t start = at_;
      if (attempt(start)) return true;
      at_ = start;
      if (program_.leading_run) skip(program_.outline.sets[*program_.leading_run], unbounded);
    }
    if (at_ == text_.size()) return false;
  }
}

bool Backtracker::match(bool whole, std::size_t last_match_end) {
  begin(whole, last_match_end);
  return attempt(0);
}

void Backtracker::begin(bool whole, std::size_t last_match_end) {
  whole_ = whole;
  boundaries_.last_match_end = last_match_end;
  std::fill_n(registers_.begin(), group_registers_, no_offset);
  choices_.erase(choices_.begin(), choices_.end());
  failures_.clear();
  steps_.spend(1 + group_registers_ / 16);
  const std::size_t bits = program_.memories * (text_.size() + 1);
  remembers_after_ =
      bits == 0 || bits > max_remembered_bits ? UINT64_MAX : steps_.spent() + steps_before_remembering + bits / 64;
}

[[gnu::flatten]] bool Backtracker::attempt(std::size_t start) {
  at_ = start;
  next_ = 0;
  for (;;) {
    steps_.spend();
    const Instruction& instruction = program_.code[next_++];
    if (instruction.op == Instruction::Op::accept && (!whole_ || at_ == text_.size())) break;
    if (!execute(instruction) && !backtrack()) return false;
  }
  registers_[0] = start;
  registers_[1] = at_;
  return true;
}

inline bool Backtracker::execute(const Instruction& instruction) {
  using Op = Instruction::Op;
  const std::uint32_t index = instruction.index;
  const auto jump_if = [&](bool condition) {
    if (condition) next_ = instruction.target;
    return true;
  };
  switch (instruction.op) {
    case Op::text: {
      const std::string_view wanted(program_.texts.data() + instruction.least, instruction.most - instruction.least);
      if (wanted.size() == 1) return at_ < text_.size() && text_[at_++] == wanted[0];
      steps_.spend(wanted.size() / 32);
      if (!text_.substr(at_).starts_with(wanted)) return false;
      at_ += wanted.size();
      return true;
    }
    case Op::set:
      return at_ < text_.size() && program_.outline.sets[index].contains(wtf8::next(text_, at_));
    case Op::run:
      return run(instruction);
    case Op::grapheme:
      if (at_ == text_.size()) return false;
      at_ = boundaries_.grapheme_end(at_);
      return true;
    case Op::anchor:
      return boundaries_.holds(instruction.anchor, instruction.flags, at_);
    case Op::backreference:
      return repeat_group(instruction);
    case Op::split:
      instruction.greed == Greed::lazy ? split(instruction.target, next_) : split(next_, instruction.target);
      return true;
    case Op::jump:
      return jump_if(true);
    case Op::remember:
      return steps_.spent() < remembers_after_ || remember(index);
    case Op::store_position:
      assign(index, at_);
      return true;
    case Op::close_group:
      assign(2 * instruction.least, registers_[index]);
      assign(2 * instruction.least + 1, at_);
      return true;
    case Op::clear_count:
      assign(index, 0);
      return true;
    case Op::count:
      assign(index, registers_[index] + 1);
      return true;
    case Op::jump_if_count_below:
      return jump_if(registers_[index] < instruction.least);
    case Op::jump_unless_count_below:
      return jump_if(registers_[index] >= instruction.least);
    case Op::jump_if_at_stored:
      return jump_if(registers_[index] == at_);
    case Op::mark:
      // Nothing comes back to between a mark and its cut, so these registers need no restoring.
      registers_[index] = at_;
      registers_[index + 1] = choices_.size();
      return true;
    case Op::cut:
      cut(registers_[index + 1]);
      return true;
    case Op::return_to_mark:
      at_ = registers_[index];
      return true;
    case Op::require_mark:
      return at_ == registers_[index];
    case Op::step_back:
      return step_back(instruction.least, instruction.most - instruction.least);
    default:
      return false;
  }
}

bool Backtracker::backtrack() {
  while (!choices_.empty()) {
    const Choice choice = choices_.back();
    choices_.pop_back();
    steps_.spend();
    at_ = choice.position;
    next_ = choice.index;
    switch (choice.kind) {
      case Choice::Kind::resume:
        return true;
      case Choice::Kind::restore:
        registers_[choice.index] = choice.value;
        break;
      case Choice::Kind::shorter_run:
        at_ = std::max<std::size_t>(wtf8::previous(text_, at_), choice.value);
        if (give_back(choice.value)) return true;
        break;
      case Choice::Kind::longer_run:
        if (skip(program_.outline.sets[program_.code[next_ - 1].index], 1) == 1 && take_more(choice.value - 1)) {
          return true;
        }
        break;
      case Choice::Kind::further_back:
        if (step_back(1, choice.value - 1)) return true;
        break;
      case Choice::Kind::note_failure:
        failures_[at_ * program_.memories + choice.index] = true;
    }
  }
  return false;
}

inline bool Backtracker::run(const Instruction& instruction) {
  const CharacterSet& set = program_.outline.sets[instruction.index];
  if (instruction.least > 0 && skip(set, instruction.least) < instruction.least) return false;
  const std::uint32_t optional = instruction.most - instruction.least;
  if (instruction.greed == Greed::lazy) return take_more(optional);
  const std::size_t floor = at_;
  skip(set, optional);
  return instruction.greed == Greed::possessive || give_back(floor);
}

bool Backtracker::give_back(std::size_t floor) {
  for (; !is_viable(next_); at_ = std::max(wtf8::previous(text_, at_), floor)) {
    if (at_ == floor) return false;
    steps_.spend();
  }
  if (at_ > floor) push(Choice::Kind::shorter_run, next_, floor);
  return true;
}

bool Backtracker::take_more(std::uint32_t left) {
  const CharacterSet& set = program_.outline.sets[program_.code[next_ - 1].index];
  for (; !is_viable(next_); --left) {
    if (left == 0 || skip(set, 1) == 0) return false;
  }
  if (left > 0) push(Choice::Kind::longer_run, next_, left);
  return true;
}

bool Backtracker::step_back(std::uint32_t now, std::uint32_t later) {
  for (; now > 0; --now) {
    if (at_ == 0) return false;
    steps_.spend();
    at_ = wtf8::previous(text_, at_);
  }
  if (later > 0) push(Choice::Kind::further_back, next_, later);
  return true;
}

bool Backtracker::repeat_group(const Instruction& instruction) {
  const auto folded = [flags = instruction.flags](UChar32 code) -> UChar32 {
    if ((flags & RegexFlag::case_insensitive) == 0) return code;
    if ((flags & RegexFlag::unicode_case) != 0) return folded_case(code);
    return code < 128 ? absl::ascii_tolower(code) : code;
  };
  const std::size_t first_register = std::size_t{2} * instruction.index;
  if (registers_[first_register] == no_offset) return false;
  for (std::size_t from = registers_[first_register]; from < registers_[first_register + 1];) {
    steps_.spend();
    if (at_ == text_.size() || folded(wtf8::next(text_, at_)) != folded(wtf8::next(text_, from))) return false;
  }
  return true;
}

bool Backtracker::remember(std::uint32_t memory) {
  if (failures_.empty()) failures_.resize(program_.memories * (text_.size() + 1));
  if (failures_[at_ * program_.memories + memory]) return false;
  push(Choice::Kind::note_failure, memory);
  return true;
}

inline void Backtracker::split(std::uint32_t preferred, std::uint32_t other) {
  next_ = is_viable(preferred) ? preferred : other;
  if (next_ != other && is_viable(other)) push(Choice::Kind::resume, other);
}

void Backtracker::cut(std::size_t height) {
  steps_.spend(choices_.size() - height);
  // A failure further on must still take back what the groups got.
  const auto is_spent = [&](const Choice& choice) {
    return choice.kind != Choice::Kind::restore || choice.index >= group_registers_;
  };
  choices_.erase(std::remove_if(choices_.begin() + height, choices_.end(), is_spent), choices_.end());
}

inline std::uint32_t Backtracker::skip(const CharacterSet& set, std::uint32_t most) {
  constexpr std::uint32_t piece = 4096;
  const std::string_view text = text_;
  for (std::uint32_t done = 0;;) {
    const std::uint32_t wanted = std::min(most - done, piece);
    std::size_t at = at_;
    const std::size_t ascii_end = std::min<std::size_t>(text.size(), at + wanted);
    while (at < ascii_end && static_cast<unsigned char>(text[at]) < 128 &&
           set.ascii[static_cast<unsigned char>(text[at])])
      ++at;
    std::uint32_t count = at - at_;
    for (std::size_t after = at; count < wanted && at < text.size() && set.contains(wtf8::next(text, after)); ++count) {
      at = after;
    }
    at_ = at;
    done += count;
    steps_.spend(count);
    if (count < piece) return done;
  }
}

inline void Backtracker::push(Choice::Kind kind, std::uint32_t index, std::size_t value) {
  if (choices_.size() == max_open_choices) steps_.give_up();
  // In place: copying a choice that has just been put together stalls the processor.
  Choice& choice = choices_.emplace_back();
  choice.kind = kind;
  choice.index = index;
  choice.position = at_;
  choice.value = value;
}

inline void Backtracker::assign(std::uint32_t index, std::size_t value) {
  push(Choice::Kind::restore, index, registers_[index]);
  registers_[index] = value;
}

}  // namespace troupe::regex
