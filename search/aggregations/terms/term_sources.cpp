#include "search/aggregations/terms/term_sources.hpp"

#include <variant>

#include "base/hash_tables.hpp"
#include "search/aggregations/terms/term_answers.hpp"
#include "search/aggregations/terms/term_pools.hpp"

namespace troupe::aggs {
namespace {

/// The part of a source's first shard, and the rows of its others.
struct TermSource {
  Part part;
  std::vector<AggregationQuestion::HeldRow> merged{};
};

std::vector<TermSource> group_by_pool(std::span<const Part> parts) {
  std::vector<TermSource> sources;
  HashMap<std::uint64_t, std::size_t> by_pool;
  for (const Part& part : parts) {
    const std::uint64_t pool = part.table->pool;
    if (pool != 0 && part.table->owners[part.index] == no_bucket) continue;
    std::size_t at = sources.size();
    if (pool != 0 && at != 0)
      at = pool == sources.front().part.table->pool ? 0 : by_pool.try_emplace(pool, at).first->second;
    if (at == sources.size()) {
      sources.push_back({part});
    } else {
      sources[at].merged.push_back({part.table->handle, part.table->owners[part.index]});
    }
  }
  return sources;
}

}  // namespace

TermSources::TermSources(Reduction& reduction, const Aggregation& aggregation, const TermPlan& plan, const Rows& first,
                         const TakeWhole& take_whole)
    : question_(first_question(plan, first.size(), reduction.shards.size())),
      round_(reduction, aggregation, question_.kind) {
  // For each source, its first results or the ticket of those that its pool will give.
  std::vector<std::vector<std::variant<Part, Round::Ticket>>> found(first.size());
  Reduction::Exchange& exchange = reduction.exchange(aggregation);
  for (std::uint32_t row = 0; row < first.size(); ++row, reduction.pacer.tick(16)) {
    std::vector<TermSource> sources = group_by_pool(first[row]);
    for (auto& [part, merged] : sources) {
      if (part.table->pool == 0) {
        exchange.terms += part.end() - part.begin();
        found[row].emplace_back(part);
        continue;
      }
      AggregationQuestion::Item item{.owner = part.table->owners[part.index],
                                     .limit = question_.items.front().limit,
                                     .merged = std::move(merged),
                                     .whole = sources.size() == 1};
      if (item.whole && part.table->held_here && take_whole) {
        TermRow whole = reduction.pools->take_row(part.table->handle, item, TermRow::Wanted::best);
        take_whole(row, whole);
      } else {
        found[row].emplace_back(round_.add(part, std::move(item)));
      }
    }
  }
  round_.run();
  for (std::uint32_t row = 0; row < first.size(); ++row, reduction.pacer.tick()) {
    for (const auto& source : found[row]) {
      const auto* const ticket = std::get_if<Round::Ticket>(&source);
      rows_.add(ticket == nullptr ? std::get<Part>(source) : round_.answer(*ticket));
    }
    rows_.close_row();
    if (!found[row].empty()) open_.push_back(row);
  }
}

}  // namespace troupe::aggs
