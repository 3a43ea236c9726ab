// The `plain` highlighter: fragments of about one size, cut between tokens and ranked by their distinct terms' boosts.

#include <algorithm>
#include <set>

#include "base/pacing.hpp"
#include "search/fetch/highlight/highlighter.hpp"

namespace troupe {
namespace {

/// Decides before which tokens a new fragment starts.
class PlainFragmenter {
 public:
  PlainFragmenter(const MatchedText& value, const HighlightField& options) : value_(value), options_(options) {
    for (const TokenMatch& match : paced(value.matches)) {
      if (match.phrase_start != TokenMatch::alone)
        phrases_.insert({value.tokens[match.token].term, match.phrase_start, match.phrase_end});
    }
  }

  /// Is asked once for each token that overlaps none before it, except the first.
  bool starts_at(std::size_t index) {
    const Token& token = value_.tokens[index];
    const bool by_span = options_.fragmenter == "span";
    if (options_.fragment_count == 0 || (by_span && within_phrase(index))) return false;
    const std::int64_t size = options_.fragment_size;
    if (token.end < size * count_ || (by_span && value_.text.size() - std::int64_t{token.end} < size / 2)) return false;
    ++count_;
    return true;
  }

 private:
  /// The position leaves out the first token, and so lags by one, as Lucene's does.
  bool within_phrase(std::size_t index) {
    position_ += value_.tokens[index].position - value_.tokens[index - 1].position;
    if (position_ < phrase_end_) return true;
    const std::string_view term = value_.tokens[index].term;
    const auto phrase = phrases_.lower_bound({term, position_, 0});
    if (phrase != phrases_.end() && std::get<0>(*phrase) == term && std::get<1>(*phrase) == position_) {
      phrase_end_ = std::get<2>(*phrase) + 1;
    }
    return false;
  }

  const MatchedText& value_;
  const HighlightField& options_;
  /// Each word of each occurrence of a phrase, with the positions that the occurrence spans.
  std::set<std::tuple<std::string_view, std::int64_t, std::int64_t>> phrases_;
  std::int64_t count_ = 1;
  std::int64_t position_ = -1;
  std::int64_t phrase_end_ = -1;
};

/// All of a value's fragments that hold a match, in their order.
std::vector<Fragment> cut_plain_fragments(const MatchedText& value, const HighlightField& options) {
  std::vector<const TokenMatch*> matched(value.tokens.size());
  for (const TokenMatch& match : paced(value.matches)) {
    if (matched[match.token] == nullptr) matched[match.token] = &match;
  }
  PlainFragmenter fragmenter(value, options);
  std::vector<Fragment> fragments = {{&value.text}};
  std::set<std::string_view> terms;
  // Tokens that overlap form a group, whose matches share one mark.
  std::int32_t group_end = 0;
  std::int32_t shown_end = 0;
  bool group_marked = false;
  Pacer pacer;
  for (std::size_t i = 0; i < value.tokens.size(); ++i, pacer.tick()) {
    const Token& token = value.tokens[i];
    const Mark mark{static_cast<std::int32_t>(token.start), static_cast<std::int32_t>(token.end)};
    if (i == 0 || mark.start >= group_end) {
      if (i != 0 && fragmenter.starts_at(i)) {
        fragments.back().end = shown_end;
        push_paced(fragments, {&value.text, shown_end});
        terms.clear();
      }
      shown_end = mark.end;
      group_marked = false;
    }
    group_end = std::max(group_end, mark.end);
    if (matched[i] == nullptr) continue;
    Fragment& fragment = fragments.back();
    if (!std::exchange(group_marked, true)) push_paced(fragment.marks, mark);
    shown_end = fragment.marks.back().end = std::max(fragment.marks.back().end, mark.end);
    if (terms.insert(token.term).second) fragment.score += matched[i]->boost;
  }
  fragments.back().end = value.text.size();
  std::erase_if(fragments, [](const Fragment& fragment) { return fragment.marks.empty(); });
  return fragments;
}

/// The start of a value, up to the last token that ends within `size`.
std::vector<Fragment> leading_tokens(const MatchedText& value, std::int32_t size) {
  std::int32_t end = 0;
  for (const Token& token : paced(value.tokens)) {
    if (std::int64_t{token.end} > size) break;
    end = static_cast<std::int32_t>(token.end);
  }
  if (end == 0) return {};
  return {{&value.text, 0, end}};
}

}  // namespace

std::vector<Fragment> plain_fragments(std::span<const MatchedText> values, const HighlightField& options,
                                      bool /*tokenized*/) {
  std::vector<Fragment> fragments;
  for (const MatchedText& value : paced(values)) {
    if (value.matches.empty()) continue;
    std::vector<Fragment> own = cut_plain_fragments(value, options);
    sort_by_score(own);
    for (Fragment& fragment : paced(own)) push_paced(fragments, std::move(fragment));
    checkpoint();
  }
  if (fragments.empty()) return leading_tokens(values.front(), options.no_match_size);
  if (options.by_score) sort_by_score(fragments);
  if (options.fragment_count != 0 && std::ssize(fragments) > options.fragment_count)
    fragments.resize(options.fragment_count);
  return fragments;
}

}  // namespace troupe
