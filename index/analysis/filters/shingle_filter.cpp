#include <algorithm>

#include "base/error.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

/// A token, or a filler for a hole.
struct ShingleWord {
  TokenSlot token;
  bool filler = false;
};

/// Takes the stream's tokens, with at most `per_hole` fillers in each hole.
std::vector<ShingleWord> take_words(TokenStream& stream, std::uint32_t per_hole) {
  std::vector<ShingleWord> words;
  std::uint32_t next = 0;
  const auto fill = [&](std::uint32_t position, std::uint32_t offset) {
    if (position <= next) return;
    make_room(words, per_hole);
    words.insert(words.end(), std::min(position - next, per_hole), {{.start = offset, .end = offset}, true});
  };
  for (const TokenSlot& token : stream.paced(stream.take_tokens_to_move())) {
    fill(token.position, token.start);
    push_paced(words, {token});
    next = token.position + 1;
  }
  fill(stream.position_count, stream.end_offset);
  return words;
}

TokenSlot join_words(TokenStream& stream, std::span<const ShingleWord> words, std::string_view separator,
                     std::string_view filler) {
  stream.scratch.clear();
  for (const ShingleWord& word : words) {
    if (&word != words.data()) append_paced(stream.scratch, separator);
    append_paced(stream.scratch, word.filler ? filler : stream.term(word.token));
  }
  const std::uint32_t start = words.front().token.start;
  TokenSlot shingle{.position = words.front().token.position,
                    .start = start,
                    .end = std::max(start, words.back().token.end),
                    .type = TokenType::shingle};
  stream.set_term(shingle, stream.scratch);
  return shingle;
}

struct Shingler {
  void operator()(TokenStream& stream) const {
    const std::vector<ShingleWord> words = take_words(stream, max - 1);
    const bool singles = unigrams || (unigrams_if_no_shingles && words.size() < min);
    std::uint32_t position = 0;
    for (std::size_t first = 0; first < words.size(); ++first) {
      const std::size_t before = stream.tokens.size();
      bool only_fillers = true;
      stream.tick();
      for (std::uint32_t size = 1; size <= max && first + size <= words.size(); ++size) {
        only_fillers = only_fillers && words[first + size - 1].filler;
        if (only_fillers || (size == 1 ? !singles : size < min)) continue;
        TokenSlot token = size == 1 ? words[first].token : join_words(stream, {&words[first], size}, separator, filler);
        token.position = position;
        token.position_length = singles ? size : size - min + 1;
        stream.push(token);
      }
      if (stream.tokens.size() > before) ++position;
    }
    stream.position_count = position;
  }

  std::uint32_t min;
  std::uint32_t max;
  bool unigrams;
  bool unigrams_if_no_shingles;
  std::string separator;
  std::string filler;
};

/// Makes a shingle of one size for each path from a token.
class FixedShingler {
 public:
  FixedShingler(TokenStream& stream, std::uint32_t size, bool pad, std::string_view filler)
      : stream_(stream),
        tokens_(stream.take_tokens_to_move()),
        size_(size),
        filler_(filler),
        position_count_(stream.position_count + (pad ? size - 1 : 0)) {}

  void run() {
    for (const TokenSlot& token : tokens_) {
      words_.assign(1, {token});
      extend(token);
    }
  }

 private:
  void extend(const TokenSlot& last) {
    if (words_.size() == size_) return stream_.push(join_words(stream_, words_, " ", filler_));
    stream_.tick();
    const std::uint32_t end = last.position + last.position_length;
    const auto next = std::ranges::lower_bound(tokens_, end, {}, &TokenSlot::position);
    const std::uint32_t hole = (next == tokens_.end() ? std::max(position_count_, end) : next->position) - end;
    const std::size_t count = std::min<std::size_t>(words_.size() + hole, size_);
    words_.resize(count, {last, true});
    if (count == size_) return extend(last);
    for (auto token = next; token != tokens_.end() && token->position == next->position; ++token) {
      words_.resize(count);
      words_.push_back({*token});
      extend(*token);
    }
  }

  TokenStream& stream_;
  std::span<const TokenSlot> tokens_;
  std::uint32_t size_;
  std::string_view filler_;
  std::uint32_t position_count_;
  std::vector<ShingleWord> words_;
};

}  // namespace

TokenFilter shingle_filter(const StepOptions& options) {
  constexpr std::uint32_t longest = 32;
  const std::uint32_t min = options.count("min_shingle_size", 2, 2, longest);
  Shingler shingler{min,
                    options.count("max_shingle_size", 2, min, longest),
                    options.flag("output_unigrams", true),
                    options.flag("output_unigrams_if_no_shingles"),
                    options.text("token_separator", " "),
                    options.text("filler_token", "_")};
  const std::int64_t limit = options.index_settings.integer("index.max_shingle_diff", 3);
  if (const std::uint32_t difference = shingler.max - min + (shingler.unigrams ? 1 : 0); difference > limit) {
    throw illegal_argument(
        "In Shingle TokenFilter the difference between max_shingle_size and min_shingle_size (and +1 if outputting "
        "unigrams) must be less than or equal to: [{}] but was [{}]. This limit can be set by changing the "
        "[index.max_shingle_diff] index level setting.",
        limit, difference);
  }
  const Stacking stacking = shingler.unigrams || shingler.max > min ? Stacking::overlaps : Stacking::none;
  return {.apply = std::move(shingler), .stacking = stacking};
}

TokenFilter fixed_shingles(std::uint32_t size, bool pad, std::string filler) {
  return {
      [size, pad, filler = std::move(filler)](TokenStream& stream) { FixedShingler(stream, size, pad, filler).run(); }};
}

}  // namespace troupe::analysis
