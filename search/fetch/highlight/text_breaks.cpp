#include "search/fetch/highlight/text_breaks.hpp"

#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <array>

#include "base/pacing.hpp"

namespace troupe {
namespace {

bool is_any_of(UChar32 c, std::u32string_view set) { return set.find(c) != std::u32string_view::npos; }
bool has_category(UChar32 c, std::uint32_t mask) { return (U_GET_GC_MASK(c) & mask) != 0; }
bool is_between(UChar32 c, UChar32 first, UChar32 last) { return c >= first && c <= last; }

/// A function from characters to their classes, with a table for ASCII.
class Classifier {
 public:
  explicit Classifier(std::uint32_t (*classify)(UChar32)) : classify_(classify) {
    for (UChar32 c = 0; c < std::ssize(ascii_); ++c) ascii_[c] = classify(c);
  }

  std::uint32_t operator()(UChar32 c) const { return c < std::ssize(ascii_) ? ascii_[c] : classify_(c); }

 private:
  std::uint32_t (*classify_)(UChar32);
  std::array<std::uint32_t, 128> ascii_{};
};

/// Walks a text by the classes of its characters, each a set of bits. One without any class belongs to the one before.
class ClassCursor {
 public:
  ClassCursor(std::u16string_view text, const Classifier& classify) : text_(text), classify_(&classify) { advance(); }

  std::int32_t offset() const { return offset_; }
  bool at_end() const { return classes_ == 0; }
  bool at(std::uint32_t classes) const { return (classes_ & classes) != 0; }

  void advance() {
    const auto size = static_cast<std::int32_t>(text_.size());
    for (classes_ = 0, offset_ = next_; classes_ == 0 && next_ < size; offset_ = classes_ == 0 ? next_ : offset_) {
      pace_at(next_);
      UChar32 c = 0;
      U16_NEXT(text_.data(), next_, size, c);
      classes_ = (*classify_)(c);
    }
  }

  bool take(std::uint32_t classes) {
    if (!at(classes)) return false;
    advance();
    return true;
  }

  /// Advances to a later character of any of `classes`, or to the end.
  void skip_to(std::uint32_t classes) {
    do {
      for (; next_ < std::ssize(text_) && text_[next_] < 0x80 && ((*classify_)(text_[next_]) & classes) == 0; ++next_)
        pace_at(next_);
      advance();
    } while (!at_end() && !at(classes));
  }

  /// Whether there was any.
  bool take_all(std::uint32_t classes) {
    const bool any = at(classes);
    while (at(classes)) advance();
    return any;
  }

 private:
  std::u16string_view text_;
  const Classifier* classify_;
  std::int32_t offset_ = 0;
  std::int32_t next_ = 0;
  std::uint32_t classes_ = 0;
};

namespace sentence {

enum Class : std::uint32_t {
  lowercase = 1 << 0,
  other_letter = 1 << 1,
  space = 1 << 2,
  opener = 1 << 3,
  closer = 1 << 4,
  terminator = 1 << 5,
  period = 1 << 6,
  danda = 1 << 7,
  paragraph = 1 << 8,
  other = 1 << 9,
};

std::uint32_t classify(UChar32 c) {
  if (has_category(c, U_GC_L_MASK)) return has_category(c, U_GC_LL_MASK) ? lowercase : other_letter;
  if (has_category(c, U_GC_ZS_MASK) || is_any_of(c, U"\t\r\f\n\u2028")) return space;
  if (has_category(c, U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) return 0;
  if (has_category(c, U_GC_PE_MASK | U_GC_PF_MASK)) return closer;
  if (has_category(c, U_GC_N_MASK) || c == ',') return other;
  if (is_any_of(c, U"\"'")) return opener | closer;
  if (is_any_of(c, U"!?。！？")) return terminator;
  if (is_any_of(c, U".．")) return period;
  if (is_any_of(c, U"।॥")) return danda;
  return c == U'\u2029' ? paragraph : opener;
}

/// Takes periods and what belongs to them. They end a sentence before a space and a letter that is not lowercase, or
/// before signs and any letter. If only signs are left, the sentence ends before them, and they make one of their own.
bool take_periods(ClassCursor& text, bool at_start) {
  const ClassCursor periods = text;
  bool signs = false;
  for (; text.at(period | closer); text.advance()) signs = text.at(opener);
  if (text.take_all(space)) {
    if (text.at(other_letter)) return true;
    signs = false;
  }
  ClassCursor ahead = text;
  const bool more_signs = ahead.take_all(opener);
  if (more_signs && ahead.at_end()) {
    if (!at_start) text = periods;
    return true;
  }
  return (signs || more_signs) && ahead.at(lowercase | other_letter);
}

void take_one(ClassCursor& text) {
  const std::int32_t start = text.offset();
  for (Pacer pacer; !text.at_end() && !text.take(paragraph); pacer.tick()) {
    if (text.take(terminator)) {
      text.take_all(terminator | period | closer);
      text.take_all(space);
      text.take(paragraph);
      return;
    }
    if (text.take(danda)) {
      text.take_all(space);
      return;
    }
    if (!text.at(period)) {
      text.skip_to(paragraph | terminator | danda | period);
    } else if (take_periods(text, text.offset() == start)) {
      return;
    }
  }
}

}  // namespace sentence

namespace word {

enum Class : std::uint32_t {
  letter = 1 << 0,
  digit = 1 << 1,
  mark = 1 << 2,
  within_word = 1 << 3,
  within_number = 1 << 4,
  before_number = 1 << 5,
  after_number = 1 << 6,
  space = 1 << 7,
  carriage_return = 1 << 8,
  line_end = 1 << 9,
  kanji = 1 << 10,
  katakana = 1 << 11,
  hiragana = 1 << 12,
  danda = 1 << 13,
  other = 1 << 14,
};

std::uint32_t classify_sign(UChar32 c) {
  std::uint32_t classes = other;
  if (has_category(c, U_GC_PD_MASK | U_GC_PC_MASK) || is_any_of(c, U"‧\"'.")) classes |= within_word;
  if (is_any_of(c, U"\"',٫.")) classes |= within_number;
  if ((has_category(c, U_GC_SC_MASK) && c != U'¢') || is_any_of(c, U"#.")) classes |= before_number;
  if (is_any_of(c, U"%&¢٪‰‱")) classes |= after_number;
  if (is_any_of(c, U"\n\f\u2028\u2029")) classes |= line_end;
  if (is_any_of(c, U"।॥")) classes |= danda;
  return c == '\r' ? carriage_return : classes;
}

std::uint32_t classify(UChar32 c) {
  if (c == U'々' || is_between(c, 0x4E00, 0x9FA5) || is_between(c, 0xF900, 0xFA2D)) return kanji;
  if (is_between(c, U'ァ', U'ヺ') || is_any_of(c, U"ヽヾ")) return katakana;
  if (is_between(c, U'ぁ', U'ゔ') || is_any_of(c, U"ゝゞ")) return hiragana;
  if (is_between(c, 0x3099, 0x309C) || is_any_of(c, U"・ー")) return katakana | hiragana;
  if (has_category(c, U_GC_L_MASK | U_GC_MC_MASK)) return letter;
  if (has_category(c, U_GC_N_MASK)) return digit;
  if (has_category(c, U_GC_ZS_MASK) || c == '\t') return space;
  if (has_category(c, U_GC_MN_MASK | U_GC_ME_MASK)) return mark;
  return has_category(c, U_GC_CF_MASK) ? 0 : classify_sign(c);
}

/// Takes characters of `body`, with single ones of `joiner` between them.
bool take_joined(ClassCursor& text, std::uint32_t body, std::uint32_t joiner) {
  if (!text.at(body)) return false;
  while (true) {
    text.take_all(body | mark);
    ClassCursor ahead = text;
    if (!ahead.take(joiner) || !ahead.at(body)) return true;
    text = ahead;
  }
}

/// Words and numbers that touch are one.
bool take_alphanumeric(ClassCursor& text) {
  if (ClassCursor ahead = text; ahead.take(before_number) && ahead.at(digit)) text = ahead;
  if (!text.at(letter | digit)) return false;
  while (true) {
    if (take_joined(text, letter, within_word)) text.take(danda);
    if (!take_joined(text, digit, within_number) || text.take(after_number)) return true;
  }
}

void take_one(ClassCursor& text) {
  if (take_alphanumeric(text)) return;
  if (text.at(space | carriage_return | line_end)) {
    text.take_all(space | mark);
    text.take(carriage_return);
    text.take(line_end);
    return;
  }
  // The longest of: one character with its marks, and a run of one Japanese script.
  const ClassCursor start = text;
  text.advance();
  text.take_all(mark);
  for (const Class script : {kanji, katakana, hiragana}) {
    if (ClassCursor run = start; run.take_all(script) && run.offset() > text.offset()) text = run;
  }
}

}  // namespace word

std::vector<std::int32_t> find_breaks(std::u16string_view text, const Classifier& classify,
                                      void (*take_one)(ClassCursor&)) {
  std::vector<std::int32_t> offsets;
  offsets.reserve(std::min<std::size_t>(text.size() / 2 + 2, 256));
  offsets.push_back(0);
  ClassCursor cursor(text, classify);
  for (Pacer pacer; offsets.back() < std::ssize(text); pacer.tick(4)) {
    take_one(cursor);
    push_paced(offsets, cursor.offset());
  }
  return offsets;
}

}  // namespace

TextBreaks TextBreaks::sentences(std::u16string_view text) {
  static const Classifier classify(sentence::classify);
  return TextBreaks(find_breaks(text, classify, sentence::take_one));
}

TextBreaks TextBreaks::words(std::u16string_view text) {
  static const Classifier classify(word::classify);
  return TextBreaks(find_breaks(text, classify, word::take_one));
}

std::int32_t TextBreaks::before(std::int64_t offset) const {
  const auto at = std::lower_bound(offsets_.begin(), offsets_.end(), offset);
  return at == offsets_.begin() ? 0 : *(at - 1);
}

std::int32_t TextBreaks::after(std::int64_t offset) const {
  const auto at = std::upper_bound(offsets_.begin(), offsets_.end(), offset);
  return at == offsets_.end() ? offsets_.back() : *at;
}

}  // namespace troupe
