#include "search/fetch/highlight/highlighter.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/pacing.hpp"

namespace troupe {

std::string Fragment::render(const HighlightField& options) const {
  std::string out;
  constexpr std::size_t room_for_tags = 32;
  out.reserve(end - start + room_for_tags);
  std::int32_t done = start;
  const auto copy_to = [&](std::int32_t offset) {
    offset = std::clamp(offset, done, end);
    const std::string plain = text->utf8(done, offset);
    for_each_piece(std::string_view(plain), [&](std::string_view piece) {
      if (!options.html) return append_paced(out, piece);
      append_paced(
          out, absl::StrReplaceAll(
                   {piece.data(), piece.size()},
                   {{"\"", "&quot;"}, {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"'", "&#x27;"}, {"/", "&#x2F;"}}));
    });
    done = offset;
  };
  Pacer pacer;
  for (std::size_t i = 0; i < marks.size(); ++i, pacer.tick(4)) {
    Mark mark = marks[i];
    while (i + 1 < marks.size() && marks[i + 1].start < mark.end) mark.end = std::max(mark.end, marks[++i].end);
    copy_to(mark.start);
    append_paced(out, options.pre_tags[mark.tag % options.pre_tags.size()]);
    copy_to(mark.end);
    append_paced(out, options.post_tags[mark.tag % options.post_tags.size()]);
  }
  copy_to(end);
  return out;
}

void sort_by_score(std::vector<Fragment>& fragments) { stable_sort_paced(fragments, std::greater(), &Fragment::score); }

}  // namespace troupe
