#pragma once

#include <functional>

#include "search/aggregations/terms/term_row.hpp"

namespace troupe::aggs {

/// The question whose answer starts the merge of `row_count` rows, with an item for one of them: the leaders, or the
/// first page.
AggregationQuestion first_question(const TermPlan& plan, std::size_t row_count, std::uint32_t source_count);

/// The same, with an item for each of `owners`.
AggregationQuestion first_question(const TermPlan& plan, Owners owners, std::uint32_t source_count);

/// Answers a question about leading, heavy or named terms, or about a page. It spells the terms into `table`, which
/// has none yet.
void answer_about_terms(const AggregationQuestion& question, KeySpace& keys,
                        const std::function<TermRow&(const AggregationQuestion::Item&)>& row_of,
                        AggregationTable& table);

}  // namespace troupe::aggs
