#include "search/aggregations/terms/term_answers.hpp"

#include <cmath>

#include "base/pacing.hpp"

namespace troupe::aggs {
namespace {

using Item = AggregationQuestion::Item;

struct ChosenTerms {
  TermRow::Positions positions;
  TermsSummary summary{};
};

ChosenTerms unbounded() { return {{}, {.more = true, .cutoff = INFINITY}}; }

ChosenTerms choose_leaders(TermRow& row, const Item& item) {
  if (!row.has_bounds()) return unbounded();
  ChosenTerms leaders{row.best(item.limit + 1)};
  if (leaders.positions.size() > item.limit) {
    leaders.summary = {.more = true, .cutoff = row.weight(leaders.positions.back())};
    leaders.positions.pop_back();
  }
  return leaders;
}

ChosenTerms choose_heavy(TermRow& row, const Item& item) {
  std::optional<double> next_weight;
  std::optional<TermRow::Positions> heavy = row.at_least(item.threshold, item.limit, next_weight);
  if (!heavy) return unbounded();
  return {std::move(*heavy), {.more = next_weight.has_value(), .cutoff = next_weight.value_or(0)}};
}

ChosenTerms choose_named(TermRow& row, const Item& item, KeySpace& keys) {
  row.values();
  std::vector<Code> codes;
  for (const std::string& key : paced(item.keys, 32)) {
    if (const KeySpace::Place place = keys.place(key); place.exact) codes.push_back(place.code);
  }
  return {row.find(codes)};
}

ChosenTerms choose_page(TermRow& row, const Item& item) {
  ChosenTerms page{row.page(item.keys.empty() ? nullptr : &item.keys.front(), item.limit + 1, item.whole)};
  page.summary.more = page.positions.size() > item.limit;
  if (page.summary.more) page.positions.pop_back();
  return page;
}

}  // namespace

AggregationQuestion first_question(const TermPlan& plan, std::size_t row_count, std::uint32_t source_count) {
  using Kind = AggregationQuestion::Kind;
  if (plan.weighing() == Weighing::none) return {0, Kind::page_of_terms, {{.limit = plan.page_size(row_count)}}};
  return {0, Kind::leading_terms, {{.limit = plan.leader_count(source_count)}}};
}

AggregationQuestion first_question(const TermPlan& plan, Owners owners, std::uint32_t source_count) {
  AggregationQuestion question = first_question(plan, owners.size(), source_count);
  question.items.resize(owners.size(), Item(question.items.front()));
  for (std::size_t row = 0; row < owners.size(); ++row) question.items[row].owner = owners[row];
  return question;
}

void answer_about_terms(const AggregationQuestion& question, KeySpace& keys,
                        const std::function<TermRow&(const Item&)>& row_of, AggregationTable& table) {
  using Kind = AggregationQuestion::Kind;
  const bool pages = question.kind == Kind::page_of_terms;
  const TermPlan* plan = nullptr;
  std::vector<RowMoves> paged;
  Pacer pacer;
  for (const Item& item : question.items) {
    TermRow& row = row_of(item);
    plan = &row.plan();
    auto [positions, summary] = pages                                  ? choose_page(row, item)
                                : question.kind == Kind::leading_terms ? choose_leaders(row, item)
                                : question.kind == Kind::heavy_terms   ? choose_heavy(row, item)
                                                                       : choose_named(row, item, keys);
    const bool moves = pages && plan->order.has_values();
    if (moves) paged.push_back({&row.order_tables()});
    for (const std::uint32_t at : positions) {
      if (moves) paged.back().moves.push_back({at, static_cast<std::uint32_t>(table.keys.size())});
      if (!pages && !plan->weighs_counts()) table.numbers.push_back(row.weight(at));
      table.keys.push_back(row.key(at));
      table.counts.push_back(row.count(at));
      pacer.tick(8);
    }
    summary.doc_count = row.doc_count();
    table.summaries.push_back(summary);
    table.ends.push_back(table.keys.size());
    table.owners.push_back(item.owner);
    pacer.tick(16);
  }
  if (!paged.empty()) table.children = plan->order.combine(paged, table.keys.size()).children;
}

}  // namespace troupe::aggs
