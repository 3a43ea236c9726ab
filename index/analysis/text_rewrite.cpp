#include "index/analysis/text_rewrite.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"
#include "index/analysis/token_stream.hpp"

namespace troupe {

void TextRewrite::replace(std::size_t start, std::size_t end, std::string_view replacement) {
  append_paced(output_, input_.substr(copied_, start - copied_));
  // The characters pair off in order; those that the replacement has over stand for the last one replaced.
  for (std::size_t at = 0, from = start; at < replacement.size(); at = utf8::advance(replacement, at)) {
    anchor(output_.size() + at, from);
    if (const std::size_t next = utf8::advance(input_, from); next < end) from = next;
  }
  append_paced(output_, replacement);
  anchor(output_.size(), end);
  copied_ = end;
  if (output_.size() > TokenStream::max_bytes) {
    throw illegal_argument("A character filter made more than [{}] bytes of one value", TokenStream::max_bytes);
  }
  checkpoint();
}

std::string TextRewrite::finish() {
  append_paced(output_, input_.substr(copied_));
  return std::move(output_);
}

void TextRewrite::anchor(std::size_t output, std::size_t input) {
  const Anchor last = anchors_.empty() ? Anchor{0, 0} : anchors_.back();
  if (last.input + (output - last.output) == input) return;
  if (anchors_.size() >= TokenStream::max_tokens) {
    throw illegal_argument("A character filter changed one value in more than [{}] places", TokenStream::max_tokens);
  }
  push_paced(anchors_, {static_cast<std::uint32_t>(output), static_cast<std::uint32_t>(input)});
}

std::uint32_t TextRewrite::input_offset(std::uint32_t output_offset) const {
  const auto after = std::ranges::upper_bound(anchors_, output_offset, {}, &Anchor::output);
  return after == anchors_.begin() ? output_offset : after[-1].input + (output_offset - after[-1].output);
}

}  // namespace troupe
