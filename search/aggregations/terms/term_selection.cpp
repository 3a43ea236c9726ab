// `TermRow::best`.

#include <algorithm>
#include <cmath>

#include "base/pacing.hpp"
#include "search/aggregations/terms/term_row.hpp"

namespace troupe::aggs {

/// Gathers the terms that come before its floor. When it has twice as many as are wanted it keeps the better half, of
/// which the last is the new floor. Soon nearly all terms fail one comparison, with the floor's weight.
class TermRow::Selection {
 public:
  Selection(const TermRow& row, std::uint32_t wanted)
      : row_(row),
        criteria_(row.plan_.order.criteria),
        ordered_below_(row.keys_.ordered_below()),
        wanted_(wanted),
        room_(std::max<std::size_t>(2 * wanted_, 32)) {}

  void scan_list() {
    const auto scan = [&](auto weight_at) {
      paced_for(row_.limit(), [&](std::uint32_t at) {
        if (!(weight_at(at) < floor_.weight) && row_.eligible(at)) offer(at);
      });
    };
    const double sign = criteria_.front().descending ? 1 : -1;
    if (criteria_.front().by == By::key) return scan([](std::uint32_t) { return 0.0; });
    if (criteria_.front().by == By::value)
      return scan([sign, values = row_.values_.front().data()](std::uint32_t at) { return sign * values[at]; });
    scan([sign, counts = row_.counts_.data()](std::uint32_t at) {
      return sign * static_cast<double>(static_cast<std::int64_t>(counts[at]));
    });
  }

  /// An array has no values but counts. It is read in the order of the keys, so that a term which ties with the floor
  /// loses, and whole strides are passed over that have no count within a range.
  void scan_array() {
    constexpr std::uint32_t stride = 64;
    const std::uint32_t strides = (row_.limit() + stride - 1) / stride;
    for (std::uint32_t step = 0; step < strides; ++step, pacer_.tick()) {
      const std::uint32_t from = stride * (criteria_.back().descending ? strides - 1 - step : step);
      const std::uint32_t to = std::min<std::uint64_t>(row_.limit(), std::uint64_t{from} + stride);
      const auto [least, most] = open_counts(to <= ordered_below_ && floor_.at < ordered_below_);
      if (least > most) continue;
      const auto is_open = [low = static_cast<std::uint32_t>(least), span = static_cast<std::uint32_t>(most - least)](
                               std::uint32_t count) { return count - low <= span ? 1U : 0U; };
      const std::uint32_t* const counts = row_.tallies_.data() + from;
      if (to - from == stride) {
        unsigned any = 0;
        for (std::size_t i = 0; i < stride; ++i) any |= is_open(counts[i]);
        if (any == 0) continue;
      }
      for (std::uint32_t at = from; at < to; ++at) {
        if (is_open(counts[at - from]) != 0) offer(at);
      }
    }
  }

  Positions take() {
    if (kept_.size() > wanted_) cut();
    sort_paced(kept_, [this](const Ranked& a, const Ranked& b) { return before(a, b); });
    Positions positions(kept_.size());
    std::ranges::transform(kept_, positions.begin(), &Ranked::at);
    return positions;
  }

 private:
  using By = BucketOrder::Criterion::By;

  struct Ranked {
    /// Never NaN.
    double weight = -INFINITY;
    std::uint32_t at = 0;
  };

  std::pair<std::int64_t, std::int64_t> open_counts(bool ties_lose) const {
    auto least = std::max<std::int64_t>(row_.plan_.min_doc_count, 1);
    auto most = static_cast<std::int64_t>(std::min<std::uint64_t>(row_.plan_.max_doc_count, UINT32_MAX));
    if (!has_floor_) return {least, most};
    const std::int64_t floor = row_.tallies_[floor_.at];
    const int margin = ties_lose ? 1 : 0;
    if (criteria_.front().by == By::key) return {least, ties_lose ? 0 : most};
    return criteria_.front().descending ? std::pair(floor + margin, most) : std::pair(least, floor - margin);
  }

  void offer(std::uint32_t at) {
    const double weight = criteria_.front().by == By::key ? 0 : row_.weight(at);
    const Ranked term{std::isnan(weight) ? -INFINITY : weight, at};
    if (has_floor_ && !before(term, floor_)) return;
    kept_.push_back(term);
    if (kept_.size() == room_) cut();
  }

  void cut() {
    const auto last = kept_.begin() + static_cast<std::ptrdiff_t>(wanted_ - 1);
    std::nth_element(kept_.begin(), last, kept_.end(),
                     pacing([this](const Ranked& a, const Ranked& b) { return before(a, b); }, pacer_));
    floor_ = *last;
    has_floor_ = true;
    kept_.resize(wanted_);
  }

  bool before(const Ranked& a, const Ranked& b) const {
    if (a.weight != b.weight) return a.weight > b.weight;
    const auto key_less = [&](std::uint32_t x, std::uint32_t y) {
      const Code first = row_.code(x);
      const Code second = row_.code(y);
      return std::max(first, second) < ordered_below_ ? first < second : row_.keys_.less(first, second);
    };
    return row_.plan_.order.before(
        a.at, b.at, key_less, [&](std::uint32_t at) { return row_.count(at); },
        [&](std::uint32_t at, std::size_t value) { return row_.values_[value][at]; });
  }

  const TermRow& row_;
  std::span<const BucketOrder::Criterion> criteria_;
  Code ordered_below_;
  std::size_t wanted_;
  std::size_t room_;
  std::vector<Ranked> kept_;
  Ranked floor_;
  bool has_floor_ = false;
  Pacer pacer_;
};

TermRow::Positions TermRow::best(std::uint32_t count) {
  if (limit() == 0) return {};
  values();
  Selection selection(*this, count);
  dense() ? selection.scan_array() : selection.scan_list();
  return selection.take();
}

}  // namespace troupe::aggs
