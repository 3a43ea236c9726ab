#include "search/aggregations/terms/paged_merge.hpp"

#include "search/aggregations/framework/key_merge.hpp"

namespace troupe::aggs {
namespace {

struct PagedRow {
  std::uint32_t row = 0;
  /// The shards that have terms beyond `frontier`: their rows of the first results, and their current pages.
  std::vector<Part> sources;
  std::vector<Part> pages;
  /// All terms up to this one were passed on; none at the start.
  std::optional<std::string> frontier{};
  std::uint32_t passed = 0;
};

bool has_more(const Part& page) { return page.table->summaries[page.index].more; }

/// A total is known up to the earliest end of a page that has a sequel. What lies beyond is asked for again.
void merge_row(const TermPlan& plan, PagedRow& row, MergedTerms& merged, Pacer& pacer) {
  KeyMerge merge(row.pages, plan.pages_descend());
  const std::string* last = nullptr;
  for (const Part& page : row.pages) {
    if (!has_more(page)) continue;
    const std::string& end = page.table->keys[page.end() - 1];
    if (last == nullptr || merge.precedes(end, *last)) last = &end;
  }
  const auto satisfied = [&] { return plan.first_keys_win() && row.passed == plan.size; };
  while (merge.peek() != nullptr && !satisfied() && (last == nullptr || !merge.precedes(*last, *merge.peek()))) {
    const std::string& key = *merge.peek();
    const std::uint64_t doc_count = merge.take(&merged.parts);
    pacer.tick(row.pages.size());
    if (!plan.allows_count(doc_count)) {
      merged.parts.drop_row();
      continue;
    }
    merged.parts.close_row();
    merged.terms.push_back({key, doc_count});
    merged.rows.push_back(row.row);
    ++row.passed;
  }

  std::vector<Part> remaining;
  for (std::size_t i = 0; i < row.pages.size() && !satisfied(); ++i) {
    if (has_more(row.pages[i]) || merge.position(i) != row.pages[i].end()) remaining.push_back(row.sources[i]);
  }
  row.sources = std::move(remaining);
  if (last != nullptr) row.frontier = *last;
}

}  // namespace

void merge_pages(Reduction& reduction, const Aggregation& aggregation, const TermPlan& plan, const Rows& first,
                 std::span<const std::uint32_t> which, const std::function<void(MergedTerms&)>& take) {
  std::vector<PagedRow> open;
  open.reserve(which.size());
  for (const std::uint32_t row : which) {
    const std::vector<Part> parts(first[row].begin(), first[row].end());
    open.push_back({row, parts, parts});
  }
  // Unless they were leaders, the first results are the first pages.
  for (bool have_pages = plan.weighing() == Weighing::none; !open.empty(); have_pages = false) {
    reduction.exchange(aggregation).paged = true;
    Round round(reduction, aggregation, AggregationQuestion::Kind::page_of_terms);
    if (!have_pages) {
      std::vector<Round::Ticket> tickets;
      for (const PagedRow& row : open) {
        AggregationQuestion::Item item{.limit = plan.page_size(open.size()), .whole = first[row.row].size() == 1};
        if (row.frontier) item.keys.push_back(*row.frontier);
        for (const Part& source : row.sources) tickets.push_back(round.add(source, item));
      }
      round.run();
      auto ticket = tickets.begin();
      for (PagedRow& row : open) {
        row.pages.resize(row.sources.size());
        for (Part& page : row.pages) page = round.answer(*ticket++);
      }
    }
    MergedTerms merged;
    for (PagedRow& row : open) merge_row(plan, row, merged, reduction.pacer);
    take(merged);
    std::erase_if(open, [](const PagedRow& row) { return row.sources.empty(); });
  }
}

}  // namespace troupe::aggs
