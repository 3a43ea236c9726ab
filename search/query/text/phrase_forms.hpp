#pragma once

// The ways in which `weigh_phrase` looks for a phrase. Those that may not suit one return null.

#include <vector>

#include "search/query/text/phrase.hpp"

namespace troupe {

/// By the field's own terms.
WeightPtr weigh_slots(const SearchedField& field, std::vector<PhraseSlot> slots, const PhraseOptions& options,
                      Scoring scoring);
/// By the subfields that hold the field's shingles or prefixes.
WeightPtr weigh_by_subfields(const SearchedField& field, const std::vector<PhraseSlot>& slots,
                             const PhraseOptions& options, Scoring scoring);
/// A graph without slop, as one span in which each part is any of its readings.
WeightPtr weigh_graph_as_span(const SearchedField& field, Tokens graph, const PhraseOptions& options, Scoring scoring);

}  // namespace troupe
