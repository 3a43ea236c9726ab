#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "search/query/searched_field.hpp"
#include "search/query/text/token_graph.hpp"

namespace troupe {

bool has_positions(const SearchedField& field);
/// Throws unless the field is text. `query` is such as "phrase".
void require_text(const SearchedField& field, std::string_view query);
/// The same, for text with positions.
void require_positions(const SearchedField& field, std::string_view query);

struct PhraseOptions {
  std::uint32_t slop = 0;
  bool last_is_prefix = false;
  /// How many terms the prefix may stand for; by default, all.
  std::optional<std::uint32_t> max_expansions;
};

/// The documents that hold the tokens, which may be a graph, as a phrase.
WeightPtr weigh_phrase(const SearchedField& field, Tokens tokens, const PhraseOptions& options, Scoring scoring);

}  // namespace troupe
