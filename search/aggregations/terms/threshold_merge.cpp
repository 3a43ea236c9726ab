#include "search/aggregations/terms/threshold_merge.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "base/hash_tables.hpp"
#include "search/aggregations/metrics/compensated_sum.hpp"

namespace troupe::aggs {
namespace {

/// One row's terms as far as the shards have told of them.
///
/// What is known of a term is a lower bound of its weight; with the cutoffs of the shards that were silent about it,
/// an upper bound. So the k-th greatest lower bound, τ, is one that the k-th winner reaches, and a term whose upper
/// bound is below τ, heard of or not, is no winner. Terms that can tie with τ stay in.
class Candidates {
 public:
  Candidates(const TermPlan& plan, std::span<const Part> sources, Pacer& pacer)
      : plan_(plan), sums_(plan.weighing() == Weighing::sum), summaries_(sources.size()), pacer_(pacer) {
    std::size_t leaders = 0;
    for (const Part& source : sources) leaders += source.end() - source.begin();
    numbers_.reserve(leaders);
    for (std::size_t source = 0; source < sources.size(); ++source) add(source, sources[source], true);
  }

  /// `reply` must outlive this.
  void add(std::size_t source, const Part& reply, bool has_cutoff) {
    const AggregationTable& table = *reply.table;
    if (has_cutoff) summaries_[source] = table.summaries[reply.index];
    for (std::uint32_t i = reply.begin(); i < reply.end(); ++i, pacer_.tick(2)) {
      const auto [entry, added] = numbers_.try_emplace(table.keys[i], terms_.size());
      if (added) {
        terms_.push_back({table.keys[i]});
        heard_.resize(heard_.size() + summaries_.size());
      }
      if (std::exchange(heard_[entry->second * summaries_.size() + source], 1) != 0) continue;
      Candidate& term = terms_[entry->second];
      const double weight = plan_.weighs_counts() ? static_cast<double>(table.counts[i]) : table.numbers[i];
      term.doc_count += table.counts[i];
      if (sums_) term.sum.add(weight);
      term.weight = sums_ ? term.sum.value() : std::max(term.weight, weight);
    }
    threshold_.reset();
  }

  /// Whether a shard could not bound what it left out.
  bool failed() const {
    return std::ranges::any_of(summaries_, [](const TermsSummary& s) { return s.more && s.cutoff == INFINITY; });
  }

  /// The weight from which `source` must send all terms, so that none unheard of can win; none if it has done so.
  std::optional<double> wanted_from(std::size_t source) {
    // A lone shard's leaders are in the final order, ties included.
    if (summaries_.size() == 1 && plan_.order.criteria.size() == 2 && !plan_.order.criteria.back().descending)
      return {};
    if (!summaries_[source].more) return {};
    if (!unheard_can_win_) unheard_can_win_ = upper_bound(sums_ ? 0 : -INFINITY, nullptr) >= threshold();
    if (!*unheard_can_win_) return {};
    const auto open = static_cast<double>(std::ranges::count_if(summaries_, &TermsSummary::more));
    const double wanted = sums_ ? threshold() / open / (slack * slack) : threshold();
    return summaries_[source].cutoff >= wanted ? std::optional(wanted) : std::nullopt;
  }

  /// Drops the terms that cannot win.
  void prune() {
    for (std::uint32_t term = 0; term < terms_.size(); ++term, pacer_.tick(summaries_.size())) {
      if (upper_bound(terms_[term].weight, &heard_[term * summaries_.size()]) >= threshold())
        survivors_.push_back(term);
    }
  }

  /// The survivors of which `source` may hold a part that it has not told.
  std::vector<std::string> unknown_at(std::size_t source) const {
    std::vector<std::string> keys;
    if (!summaries_[source].more) return keys;
    for (const std::uint32_t term : survivors_) {
      if (heard_[term * summaries_.size() + source] == 0) keys.emplace_back(terms_[term].key);
    }
    return keys;
  }

  void offer_survivors(Winners& winners) const {
    for (const std::uint32_t survivor : survivors_) {
      const Candidate& candidate = terms_[survivor];
      Term term{std::string(candidate.key), candidate.doc_count};
      if (!plan_.weighs_counts())
        term.values = {plan_.order.criteria.front().descending ? candidate.weight : -candidate.weight};
      winners.offer(std::move(term));
    }
  }

 private:
  struct Candidate {
    std::string_view key;
    std::uint64_t doc_count = 0;
    CompensatedSum sum{};
    double weight = -INFINITY;
  };

  /// Covers the rounding of a sum of cutoffs.
  static constexpr double slack = 1 + 1e-12;

  /// τ; minus infinity while there are too few terms.
  double threshold() {
    if (threshold_) return *threshold_;
    if (terms_.size() < plan_.size) return -INFINITY;
    std::vector<double> weights(terms_.size());
    std::ranges::transform(terms_, weights.begin(), &Candidate::weight);
    std::nth_element(weights.begin(), weights.begin() + (plan_.size - 1), weights.end(), std::greater());
    return threshold_.emplace(weights[plan_.size - 1]);
  }

  double upper_bound(double known, const char* heard) const {
    for (std::size_t source = 0; source < summaries_.size(); ++source) {
      if (!summaries_[source].more || (heard != nullptr && heard[source] != 0)) continue;
      known = sums_ ? known + summaries_[source].cutoff : std::max(known, summaries_[source].cutoff);
    }
    return sums_ ? known * slack : known;
  }

  const TermPlan& plan_;
  bool sums_;
  /// By source.
  std::vector<TermsSummary> summaries_;
  Pacer& pacer_;
  HashMap<std::string_view, std::uint32_t> numbers_;
  std::vector<Candidate> terms_;
  /// By term, then source: whether the source has told its part.
  std::vector<char> heard_;
  std::vector<std::uint32_t> survivors_;
  std::optional<double> threshold_;
  std::optional<bool> unheard_can_win_;
};

}  // namespace

std::vector<std::uint32_t> merge_by_threshold(Reduction& reduction, const Aggregation& aggregation,
                                              const TermPlan& plan, const Rows& first, std::vector<Winners>& winners) {
  using Item = AggregationQuestion::Item;
  std::vector<Candidates> rows;
  rows.reserve(first.size());
  for (std::uint32_t row = 0; row < first.size(); ++row) rows.emplace_back(plan, first[row], reduction.pacer);

  // Asks each source of each row that still has a chance what `item_for` gives, if anything.
  const auto ask = [&](Round& round, bool has_cutoffs,
                       const std::function<std::optional<Item>(Candidates&, std::size_t)>& item_for) {
    std::vector<std::tuple<Candidates*, std::size_t, Round::Ticket>> asked;
    for (std::uint32_t row = 0; row < first.size(); ++row) {
      if (rows[row].failed()) continue;
      for (std::size_t source = 0; source < first[row].size(); ++source) {
        std::optional<Item> item = item_for(rows[row], source);
        if (item) asked.emplace_back(&rows[row], source, round.add(first[row][source], std::move(*item)));
      }
    }
    round.run();
    for (const auto& [row, source, ticket] : asked) row->add(source, round.answer(ticket), has_cutoffs);
  };

  // More heavy terms than this mean that the threshold prunes too little to beat the pages.
  const auto most_heavy = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(plan.page_size(first.size()) / 4 + 16 * std::uint64_t{plan.size}, INT32_MAX));
  Round heavy(reduction, aggregation, AggregationQuestion::Kind::heavy_terms);
  ask(heavy, true, [&](Candidates& row, std::size_t source) -> std::optional<Item> {
    const std::optional<double> threshold = row.wanted_from(source);
    return threshold ? std::optional(Item{.limit = most_heavy, .threshold = *threshold}) : std::nullopt;
  });

  for (Candidates& row : rows) {
    if (!row.failed()) row.prune();
  }
  Round named(reduction, aggregation, AggregationQuestion::Kind::named_terms);
  ask(named, false, [](Candidates& row, std::size_t source) -> std::optional<Item> {
    Item item{.keys = row.unknown_at(source)};
    return item.keys.empty() ? std::nullopt : std::optional(std::move(item));
  });

  std::vector<std::uint32_t> failed;
  for (std::uint32_t row = 0; row < first.size(); ++row) {
    rows[row].failed() ? failed.push_back(row) : rows[row].offer_survivors(winners[row]);
  }
  return failed;
}

}  // namespace troupe::aggs
