#include <algorithm>

#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

/// Gives each position of a graph the length of the longest path to it, so that side paths come to lie on each other.
void flatten_positions(TokenStream& stream) {
  std::uint32_t count = stream.position_count;
  for (const TokenSlot& token : stream.paced(stream.tokens))
    count = std::max(count, token.position + token.position_length);
  std::vector<std::uint32_t> depth(count + 1);
  auto token = stream.tokens.begin();
  for (std::uint32_t position = 0; position <= count; ++position) {
    stream.tick();
    // Nothing leads to the position after a hole.
    if (position > 0 && depth[position] == 0) depth[position] = depth[position - 1] + 1;
    for (; token != stream.tokens.end() && token->position == position; ++token, stream.tick()) {
      std::uint32_t& end = depth[position + token->position_length];
      end = std::max(end, depth[position] + 1);
    }
  }
  for (TokenSlot& each : stream.paced(stream.tokens)) {
    each.position_length = depth[each.position + each.position_length] - depth[each.position];
    each.position = depth[each.position];
  }
  stable_sort_paced(stream.tokens, {}, &TokenSlot::position);
  stream.removed.clear();
  // Where a filter has dropped tokens, a path may end deeper than the last position does.
  stream.position_count = std::ranges::max(depth);
}

/// Tokens that start at one position get the latest of their start offsets, and those that end at one the earliest of
/// their end offsets: so each word of a synonym points at the word of the text that it lies on.
void narrow_offsets(TokenStream& stream) {
  std::vector<std::uint32_t> starts(stream.position_count + 1, 0);
  std::vector<std::uint32_t> ends(stream.position_count + 1, UINT32_MAX);
  for (const TokenSlot& token : stream.paced(stream.tokens)) {
    starts[token.position] = std::max(starts[token.position], token.start);
    std::uint32_t& end = ends[token.position + token.position_length];
    end = std::min(end, token.end);
  }
  std::uint32_t start = 0;
  for (TokenSlot& token : stream.paced(stream.tokens)) {
    token.start = start = std::max(start, starts[token.position]);
    token.end = std::max(start, ends[token.position + token.position_length]);
  }
}

}  // namespace

TokenFilter flatten_graph_filter(const StepOptions& /*options*/) {
  return {[](TokenStream& stream) {
    flatten_positions(stream);
    narrow_offsets(stream);
  }};
}

}  // namespace troupe::analysis
