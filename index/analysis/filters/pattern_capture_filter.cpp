#include <algorithm>
#include <deque>

#include "base/error.hpp"
#include "index/analysis/steps.hpp"
#include "index/patterns/regex_matcher.hpp"

namespace troupe::analysis {
namespace {

/// The groups that one pattern captures in a term: by match, and then by number.
class Captures {
 public:
  /// With `skips_whole`, the term itself is none.
  Captures(const JavaRegex& regex, std::string_view term, bool skips_whole)
      : matcher_(regex, term),
        groups_(regex.group_count()),
        group_(groups_),
        skipped_size_(skips_whole ? term.size() : 0) {
    advance();
  }

  /// The greatest number once there are no more.
  std::size_t start() const { return has_ended_ ? SIZE_MAX : matcher_.start(group_); }
  std::size_t size() const { return matcher_.end(group_) - matcher_.start(group_); }
  bool has_ended() const { return has_ended_; }

  void advance() {
    do {
      if (++group_ <= groups_) continue;
      has_ended_ = groups_ == 0 || !matcher_.next();
      group_ = 1;
    } while (!has_ended_ && (size() == 0 || size() == skipped_size_));
  }

 private:
  RegexMatcher matcher_;
  std::size_t groups_;
  std::size_t group_;
  std::size_t skipped_size_;
  bool has_ended_ = false;
};

/// Of the patterns' next captures, that which starts first comes first. Each keeps the position and offsets of `token`.
void push_captures(std::span<const JavaRegex> patterns, bool preserve_original, const TokenSlot& token,
                   TokenStream& stream) {
  const std::size_t before = stream.tokens.size();
  if (preserve_original) stream.push(token);
  std::deque<Captures> captures;
  for (const JavaRegex& pattern : patterns) {
    stream.tick(token.term_size);
    captures.emplace_back(pattern, stream.term(token), preserve_original);
  }
  for (;;) {
    stream.tick(16 * captures.size());
    Captures& first = *std::ranges::min_element(captures, {}, &Captures::start);
    if (first.has_ended()) break;
    TokenSlot piece = token;
    piece.term_at += first.start();
    piece.term_size = first.size();
    stream.push(piece);
    first.advance();
  }
  if (stream.tokens.size() == before) stream.push(token);
}

}  // namespace

TokenFilter pattern_capture_filter(const StepOptions& options) {
  std::vector<JavaRegex> patterns;
  if (const Json* const given = options.settings.find("patterns")) {
    for (const std::string& pattern : given->as_strings()) {
      checkpoint();
      patterns.emplace_back(pattern, 0);
    }
  }
  if (patterns.empty())
    throw illegal_argument("required setting 'patterns' is missing for token filter [{}]", options.name);
  return {[patterns = std::move(patterns), preserve = options.flag("preserve_original", true)](TokenStream& stream) {
    for (const TokenSlot& token : stream.paced(stream.take_tokens())) push_captures(patterns, preserve, token, stream);
  }};
}

}  // namespace troupe::analysis
