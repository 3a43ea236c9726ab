#include <algorithm>

#include "base/error.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

struct PathHierarchy {
  /// The tokens of "/a/b" are "/a" and "/a/b"; in reverse, "/a/b", "a/b" and "b".
  void operator()(TokenStream& stream) const {
    const std::string_view text = stream.text();
    std::vector<std::size_t> cuts{0};
    for (std::size_t at = 1; at < text.size(); pace_at(++at)) {
      if (text[reverse ? at - 1 : at] == delimiter) push_paced(cuts, at);
    }
    if (text.empty() || skip >= cuts.size()) return;
    push_paced(cuts, text.size());
    const std::span<const std::size_t> kept(cuts.data() + (reverse ? 0 : skip), cuts.size() - skip);
    std::size_t bytes = 0;
    for (std::size_t i = 1; i < kept.size(); ++i) {
      reverse ? stream.add(kept[i - 1], kept.back()) : stream.add(kept.front(), kept[i]);
      bytes += stream.tokens.back().term_size;
      if (bytes > TokenStream::max_bytes) throw illegal_argument("A path has too many parts: [{}]", cuts.size() - 1);
    }
    for_each_piece(stream.bytes().first(text.size()),
                   [&](std::span<char> piece) { std::ranges::replace(piece, delimiter, replacement); });
  }

  char delimiter;
  char replacement;
  std::size_t skip;
  bool reverse;
};

}  // namespace

Tokenizer path_hierarchy_tokenizer(const StepOptions& options) {
  const std::string delimiter = options.text("delimiter", "/");
  const std::string replacement = options.text("replacement", delimiter);
  if (delimiter.size() != 1 || replacement.size() != 1) {
    throw illegal_argument("[delimiter] and [replacement] of [{}] must each be one ASCII character", options.name);
  }
  return {PathHierarchy{delimiter[0], replacement[0], options.count("skip", 0), options.flag("reverse")}};
}

}  // namespace troupe::analysis
