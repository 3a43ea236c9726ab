#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

struct Token {
  std::string term;
  std::uint32_t position = 0;
  /// How many positions it spans; above 1 only in a graph of synonyms or shingles.
  std::uint32_t position_length = 1;
  /// Byte offsets into the text that was analysed.
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  /// Such as `<ALPHANUM>`; a string literal.
  std::string_view type;
};

/// What may share a position among an analyzer's tokens.
enum class Stacking {
  none,
  /// Other wordings of the same text, such as synonyms. One that spans several positions is a path of a graph.
  alternatives,
  /// Runs of words or characters that overlap, such as shingles. They span positions, but are searched one by one.
  overlaps,
};

struct AnalysisChain;
class TokenStream;

/// Turns UTF-8 text into terms. Immutable; thread-safe. On a fiber, long texts reach checkpoints.
class Analyzer {
 public:
  explicit Analyzer(AnalysisChain chain);

  /// Positions start at 0. `removed` gets the places of the tokens that filters took out, as far as they are known.
  std::vector<Token> analyze(std::string_view text, std::vector<Token>* removed = nullptr) const;
  /// The same into a stream that is reused, which spares all allocation.
  void analyze_into(std::string_view text, TokenStream& stream) const;
  /// What the analyzer does to a piece of a term, such as a prefix: its character-level steps alone.
  std::string normalize(std::string_view text) const;

  const AnalysisChain& chain() const { return *chain_; }
  Stacking stacking() const { return stacking_; }

 private:
  std::shared_ptr<const AnalysisChain> chain_;
  Stacking stacking_ = Stacking::none;
};

using AnalyzerPtr = std::shared_ptr<const Analyzer>;

}  // namespace troupe
