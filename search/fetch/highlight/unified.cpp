// The `unified` highlighter: passages of whole sentences, ranked by BM25 as if each were a document.

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/pacing.hpp"
#include "search/fetch/highlight/highlighter.hpp"
#include "search/fetch/highlight/text_breaks.hpp"

namespace troupe {
namespace {

/// Cuts a passage around each match that the passage before it does not hold.
class PassageCutter {
 public:
  PassageCutter(const Utf16Text& text, const HighlightField& options, bool whole) : text_(text) {
    if (whole) return;
    const bool by_word = options.boundary_scanner == BoundaryScanner::word;
    breaks_ = by_word ? TextBreaks::words(text.units()) : TextBreaks::sentences(text.units());
    limit_ = by_word ? 0 : options.fragment_size;
  }

  Fragment around(std::int32_t match_start) {
    if (!breaks_) return {&text_, 0, text_.size()};
    const std::int64_t within = match_start + 1;
    if (within < window_end_) {
      start_ = end_;
    } else {
      start_ = breaks_->before(within);
      window_end_ = breaks_->after(match_start);
      for (Pacer pacer; window_end_ < text_.size() && breaks_->after(window_end_) - start_ <= limit_; pacer.tick(2))
        window_end_ = breaks_->after(window_end_);
    }
    end_ = window_end_;
    if (limit_ > 0 && end_ - start_ > limit_) shorten(within);
    return {&text_, start_, end_};
  }

 private:
  /// A sentence that is too long is cut between words. What precedes the match gets the room first.
  void shorten(std::int64_t within) {
    if (!words_) words_ = TextBreaks::words(text_.units());
    if (within - limit_ > start_) start_ = std::max(start_, words_->before(within - limit_));
    const std::int64_t reach = std::max(within, start_ + limit_);
    if (reach < window_end_) end_ = std::min(window_end_, words_->after(reach));
  }

  const Utf16Text& text_;
  std::optional<TextBreaks> breaks_;
  std::optional<TextBreaks> words_;
  std::int64_t limit_ = 0;
  /// The end of the sentences that the last passage, [start_, end_), was cut from.
  std::int32_t window_end_ = 0;
  std::int32_t start_ = 0;
  std::int32_t end_ = 0;
};

/// What is counted as one word: a term, or all the terms of one pattern.
using PassageWord = std::pair<std::string_view, std::uint32_t>;
using PassageWordCounts = std::map<PassageWord, std::uint32_t>;

/// A fragment, with what its score is made of.
struct Passage {
  Fragment fragment;
  /// Within the field's values, joined by one character.
  std::int64_t field_offset = 0;
  PassageWordCounts words;
};

float score_passage(const Passage& passage, const PassageWordCounts& in_field, std::int64_t field_length) {
  constexpr float k1 = 1.2F;
  constexpr float b = 0.75F;
  constexpr float typical_length = 87;
  const float passage_count = 1 + static_cast<float>(field_length) / typical_length;
  const auto length = static_cast<float>(passage.fragment.end - passage.fragment.start);
  const float saturation = k1 * (1 - b + b * (length / typical_length));
  double score = 0;
  for (const auto& [word, count] : passage.words) {
    const float rarity = (k1 + 1) * static_cast<float>(std::log(1 + (passage_count + 0.5) / (in_field.at(word) + 0.5)));
    score += static_cast<float>(count) / (static_cast<float>(count) + saturation) * rarity;
  }
  const float earliness =
      1 + 1 / static_cast<float>(std::log(static_cast<double>(passage.field_offset) + typical_length));
  return static_cast<float>(score * earliness);
}

void append_passages(const MatchedText& value, PassageCutter cutter, std::int64_t value_offset,
                     std::vector<Passage>& out) {
  std::int32_t covered = 0;
  std::optional<std::pair<std::uint32_t, PassageWord>> previous;
  Pacer pacer;
  for (const TokenMatch& match : value.matches) {
    pacer.tick(4);
    const Token& token = value.tokens[match.token];
    const Mark mark{static_cast<std::int32_t>(token.start), static_cast<std::int32_t>(token.end)};
    const PassageWord word = match.by_pattern ? PassageWord({}, match.clause) : PassageWord(token.term, 0);
    if (mark.start >= mark.end || previous == std::pair(match.token, word)) continue;
    previous = {match.token, word};
    if (mark.start >= covered) {
      Fragment fragment = cutter.around(mark.start);
      covered = fragment.end;
      push_paced(out, {fragment, value_offset + fragment.start});
    }
    push_paced(out.back().fragment.marks, mark);
    ++out.back().words[word];
  }
}

/// The start of the first value, up to the end of the word that `size` falls in.
std::vector<Fragment> leading_words(std::span<const MatchedText> values, std::int32_t size) {
  const auto first = std::ranges::find_if(values, [](const MatchedText& value) { return value.text.size() != 0; });
  if (size == 0 || first == values.end()) return {};
  return {{&first->text, 0, TextBreaks::words(first->text.units()).after(size)}};
}

void trim_fragment(Fragment& fragment) {
  const std::u16string_view units = fragment.text->units();
  const std::int32_t first = fragment.marks.empty() ? fragment.end : fragment.marks.front().start;
  const std::int32_t last = fragment.marks.empty() ? 0 : fragment.marks.back().end;
  while (fragment.start < first && units[fragment.start] <= ' ') ++fragment.start;
  while (fragment.end > std::max(last, fragment.start) && units[fragment.end - 1] <= ' ') --fragment.end;
}

/// Keeps the best `count`, in their order. Of two that are equal the later is better.
void keep_best_passages(std::vector<Passage>& passages, std::size_t count) {
  if (passages.size() <= count) return;
  sort_paced(passages, std::greater(), [](const Passage& p) { return std::pair(p.fragment.score, p.field_offset); });
  passages.resize(count);
  sort_paced(passages, {}, &Passage::field_offset);
}

}  // namespace

std::vector<Fragment> unified_fragments(std::span<const MatchedText> values, const HighlightField& options,
                                        bool tokenized) {
  std::vector<Passage> passages;
  std::int64_t offset = 0;
  for (const MatchedText& value : paced(values, 16)) {
    const bool whole = options.fragment_count == 0 || !tokenized;
    if (!value.matches.empty()) append_passages(value, {value.text, options, whole}, offset, passages);
    offset += value.text.size() + 1;
  }
  PassageWordCounts in_field;
  for (const Passage& passage : paced(passages, 4)) {
    for (const auto& [word, count] : passage.words) in_field[word] += count;
  }
  for (Passage& passage : paced(passages, 4)) passage.fragment.score = score_passage(passage, in_field, offset - 1);
  if (options.fragment_count != 0) keep_best_passages(passages, options.fragment_count);

  std::vector<Fragment> fragments =
      passages.empty() ? leading_words(values, options.no_match_size) : std::vector<Fragment>();
  for (Passage& passage : paced(passages, 4)) push_paced(fragments, std::move(passage.fragment));
  std::ranges::for_each(fragments, trim_fragment);
  std::erase_if(fragments, [](const Fragment& fragment) { return fragment.start == fragment.end; });
  if (options.by_score) sort_by_score(fragments);
  return fragments;
}

}  // namespace troupe
