// The `fvh` highlighter: fragments centred on their matches. A phrase is one match, and each clause has its own tag.

#include <algorithm>
#include <optional>

#include "base/pacing.hpp"
#include "search/fetch/highlight/highlighter.hpp"
#include "search/fetch/highlight/text_breaks.hpp"

namespace troupe {
namespace {

/// A term or a phrase where it occurs. Words that are neighbours share a mark.
struct Occurrence {
  std::int32_t start() const { return marks.front().start; }
  std::int32_t end() const { return marks.back().end; }

  std::vector<Mark> marks;
  float boost = 1;
  std::uint32_t last_position = 0;
};

/// In their order. Those that overlap are one.
std::vector<Occurrence> find_occurrences(const MatchedText& value, std::size_t limit) {
  std::vector<Occurrence> found;
  Pacer pacer;
  std::int64_t phrase_end = -1;
  for (const TokenMatch& match : value.matches) {
    pacer.tick(4);
    const Token& token = value.tokens[match.token];
    const Mark mark{static_cast<std::int32_t>(token.start), static_cast<std::int32_t>(token.end), match.clause};
    const bool in_phrase = token.position <= phrase_end;
    if (found.empty() || (!in_phrase && mark.start >= found.back().end())) {
      if (found.size() == limit) break;
      push_paced(found, {{mark}, match.boost});
    } else if (mark.start < found.back().end() || token.position <= found.back().last_position + 1) {
      found.back().marks.back().end = std::max(found.back().end(), mark.end);
    } else {
      found.back().marks.push_back(mark);
    }
    found.back().last_position = token.position;
    if (match.phrase_end != TokenMatch::alone) phrase_end = std::max<std::int64_t>(phrase_end, match.phrase_end);
  }
  return found;
}

/// Moves the ends of fragments outwards, to where the `boundary_scanner` finds a boundary.
class FragmentWidener {
 public:
  FragmentWidener(const Utf16Text& text, const HighlightField& options)
      : text_(text), chars_(options.boundary_chars), max_scan_(options.boundary_max_scan) {
    if (options.boundary_scanner == BoundaryScanner::word) breaks_ = TextBreaks::words(text.units());
    if (options.boundary_scanner == BoundaryScanner::sentence) breaks_ = TextBreaks::sentences(text.units());
  }

  std::int32_t start(std::int32_t offset) const {
    if (breaks_) return breaks_->before(offset);
    std::int32_t at = offset;
    for (; at > 0 && offset - at < max_scan_; --at) {
      if (is_boundary(at - 1)) return at;
    }
    return at == 0 ? 0 : offset;
  }

  std::int32_t end(std::int64_t offset) const {
    if (offset >= text_.size()) return text_.size();
    if (breaks_) return breaks_->after(offset);
    for (auto at = static_cast<std::int32_t>(offset); at - offset < max_scan_; ++at) {
      if (at == text_.size() || is_boundary(at)) return at;
    }
    return static_cast<std::int32_t>(offset);
  }

 private:
  bool is_boundary(std::int32_t at) const {
    pacer_.tick(1 + chars_.size() / 32);
    return chars_.units().find(text_.units()[at]) != std::u16string_view::npos;
  }

  const Utf16Text& text_;
  Utf16Text chars_;
  std::int32_t max_scan_;
  std::optional<TextBreaks> breaks_;
  mutable Pacer pacer_;
};

/// A fragment's room is centred as if the values were one text, so it may begin as far back as `covered`.
void append_vector_fragments(const MatchedText& value, const HighlightField& options, std::int64_t& covered,
                             std::vector<Fragment>& out) {
  const std::vector<Occurrence> occurrences = find_occurrences(value, options.phrase_limit);
  const FragmentWidener widener(value.text, options);
  const std::int64_t size = options.fragment_count == 0 ? INT64_MAX / 4 : options.fragment_size;
  for (auto next = occurrences.begin(); next != occurrences.end();) {
    if (next == occurrences.begin()) covered = std::min<std::int64_t>(covered, 0);
    if (next->start() < covered) {
      ++next;
      continue;
    }
    const std::int64_t first = next->start();
    const std::int64_t reach =
        std::max<std::int64_t>(next->end(), std::max(first - options.fragment_margin, covered) + size);
    Fragment fragment{&value.text};
    for (; next != occurrences.end() && next->end() <= reach; ++next) {
      pace_at(next - occurrences.begin());
      fragment.score += next->boost;
      fragment.marks.insert(fragment.marks.end(), next->marks.begin(), next->marks.end());
    }
    const std::int64_t length = fragment.marks.back().end - first;
    const std::int64_t start = std::max(covered, first - std::max<std::int64_t>(0, (size - length) / 2));
    covered = start + std::max(length, size);
    fragment.start = widener.start(static_cast<std::int32_t>(std::max<std::int64_t>(start, 0)));
    fragment.end = widener.end(covered);
    push_paced(out, std::move(fragment));
    checkpoint();
  }
}

}  // namespace

std::vector<Fragment> vector_fragments(std::span<const MatchedText> values, const HighlightField& options,
                                       bool /*tokenized*/) {
  std::vector<Fragment> fragments;
  std::int64_t covered = 0;
  for (const MatchedText& value : paced(values, 16)) {
    if (!value.matches.empty()) append_vector_fragments(value, options, covered, fragments);
    covered -= value.text.size() + 1;
  }
  if (fragments.empty() && options.no_match_size > 0) {
    const Utf16Text& text = values.front().text;
    return {{&text, 0, FragmentWidener(text, options).end(options.no_match_size)}};
  }
  if (options.fragment_count == 0) return fragments;
  if (options.by_score) sort_by_score(fragments);
  if (std::ssize(fragments) > options.fragment_count) fragments.resize(options.fragment_count);
  return fragments;
}

}  // namespace troupe
