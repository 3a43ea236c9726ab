#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "index/analysis/step_options.hpp"

namespace troupe {

/// Rules in Solr's format: "a, b" makes phrases equivalent, and "a => b" replaces one. The phrases are analysed by the
/// steps before the filter, so that they meet the text in the same form.
///
/// It takes memory in proportion to the rules' text: each word is kept once, each phrase is a node of a trie of words,
/// and the inputs of a rule share its list of outputs.
class SynonymMap {
 public:
  /// The words live as long as the map.
  using Phrase = absl::InlinedVector<std::string_view, 2>;

  struct Match {
    /// Distinct, in the order of the rules; empty if no rule applies.
    std::vector<Phrase> outputs;
    bool keep_original = false;
    std::size_t length = 1;
  };

  /// Throws a 400 for a bad rule, unless `lenient` is set.
  explicit SynonymMap(const StepOptions& options);
  SynonymMap(const SynonymMap&) = delete;
  SynonymMap& operator=(const SynonymMap&) = delete;

  /// The longest phrase with a rule that `tokens` start with.
  Match longest_match(TokenStream& stream, std::span<const TokenSlot> tokens) const;

 private:
  using Id = std::uint32_t;
  static constexpr Id none = UINT32_MAX;

  /// A phrase: that of `parent`, and one word more. The first node is the empty phrase.
  struct Node {
    Id parent = none;
    Id word = none;
    /// The latest rule that has it as an input.
    Id use = none;
  };

  /// One rule, as it applies to one of its inputs.
  struct Use {
    /// A range of `outputs_`.
    Id begin = 0;
    Id end = 0;
    /// Where the input itself stands in that range, if the rule lists equivalents.
    Id own = none;
    /// The use before this one, of the same input.
    Id earlier = none;
  };

  std::vector<Id> add_phrases(const Analyzer& analyzer, std::string_view list, bool lenient);
  Id add_phrase(std::vector<std::string> words);
  void add_rule(std::span<const Id> inputs, std::span<const Id> outputs, bool equivalent);
  Phrase phrase_of(Id node) const;
  void gather_outputs(TokenStream& stream, Id node, Match& match) const;

  std::deque<std::string> words_;
  absl::btree_map<std::string_view, Id> word_ids_;
  std::vector<Node> nodes_{1};
  /// By parent and word.
  absl::btree_map<std::pair<Id, Id>, Id> children_;
  std::vector<Id> outputs_;
  std::vector<Use> uses_;
};

}  // namespace troupe
