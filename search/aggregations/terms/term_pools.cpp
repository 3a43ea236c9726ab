#include "search/aggregations/terms/term_pools.hpp"

#include <atomic>
#include <random>

#include "search/aggregations/terms/term_answers.hpp"

namespace troupe::aggs {
namespace {

/// No other pool has it, on any node.
std::uint64_t new_pool_number() {
  static std::atomic<std::uint64_t> last = [] {
    std::random_device entropy;
    return std::uint64_t{entropy()} << 31 ^ entropy();
  }();
  return ++last;
}

std::size_t cell_count(const TermTable& table) {
  std::size_t cells = table.codes.size();
  for (const TermTable::Tally& tally : table.tallies)
    cells += (tally.dense ? tally.cells.size() : tally.total) + tally.pieces.size() * many_terms;
  return cells;
}

}  // namespace

struct TermPools::Held {
  std::shared_ptr<TermTable> table;
  /// By owner: those that were asked about, with all that was merged into them.
  std::map<BucketId, TermRow> rows{};
};

TermPools::TermPools() = default;
TermPools::~TermPools() = default;

void TermPools::keep(AggregationPart& part) {
  std::size_t none = 0;
  for (AggregationTable& table : part.tables) keep(table, none);
}

void TermPools::keep_for_wire(AggregationPart& part) {
  std::size_t tiny_cells = 1024;
  for (AggregationTable& table : part.tables) keep(table, tiny_cells);
}

void TermPools::keep(AggregationTable& table, std::size_t& tiny_cells) {
  for (AggregationTable& child : table.children) keep(child, tiny_cells);
  if (table.counted == nullptr) return;
  const TermTable& counted = *held_.emplace_back(new Held{std::move(table.counted)})->table;
  table.handle = held_.size();
  table.held_here = true;
  // Sketches may be large, however few.
  const std::size_t cells = tiny_cells == 0 || counted.plan->order.has_values()
                                ? SIZE_MAX
                                : cell_count(counted) + 8 * table.owners.size() + 1;
  if (cells <= tiny_cells) {
    tiny_cells -= cells;
    AggregationQuestion question = first_question(*counted.plan, std::exchange(table.owners, {}), 2);
    question.handle = table.handle;
    return answer(question, table);
  }
  std::uint64_t& pool = pools_[{counted.plan, counted.space->signature()}];
  if (pool == 0) pool = new_pool_number();
  table.pool = pool;
}

TermRow TermPools::take_row(std::uint32_t handle, const AggregationQuestion::Item& item, TermRow::Wanted wanted) {
  TermTable& first = *held(handle).table;
  std::vector<TermRow::Share> shares{{&first, item.owner}};
  for (const auto& [other, owner] : item.merged) shares.push_back({held(other).table.get(), owner});
  return {*first.plan, *first.space, shares, wanted};
}

void TermPools::answer(const AggregationQuestion& question, AggregationTable& table) {
  Held& asked = held(question.handle);
  const auto row_of = [&](const AggregationQuestion::Item& item) -> TermRow& {
    if (const auto found = asked.rows.find(item.owner); found != asked.rows.end()) return found->second;
    return asked.rows.emplace(item.owner, take_row(question.handle, item, TermRow::Wanted::all)).first->second;
  };
  answer_about_terms(question, *asked.table->space, row_of, table);
}

AggregationTable TermPools::answer(const AggregationQuestion& question) {
  AggregationTable table{.handle = question.handle, .held_here = true};
  answer(question, table);
  return table;
}

}  // namespace troupe::aggs
