#include "search/aggregations/partials/partial_metric.hpp"

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "base/number_text.hpp"
#include "search/aggregations/sketches/distinct_sketch.hpp"

namespace troupe::aggs {
namespace {

Json finite_or_null(double number) { return std::isfinite(number) ? Json(number) : Json(); }

/// The numbers of a shard's row.
class PartialStatistic final : public PartialMetric {
 public:
  PartialStatistic(std::string property, KeptStatistics kept) : property_(std::move(property)), kept_(kept) {}

  std::string of(const Part& row) const override { return write(kept_.merge({&row, 1})); }

  std::string merge(std::span<const std::string_view> states) const override { return write(read(states)); }

  std::string without(std::string_view whole, std::string_view part) const override {
    Statistics rest = read({&whole, 1});
    const Statistics taken = read({&part, 1});
    rest.count -= taken.count;
    rest.sum.add({-taken.sum.sum, -taken.sum.error});
    return write(rest);
  }

  Json show(std::string_view state) const override {
    const double number = read({&state, 1}).property(property_, false, 0).value_or(NAN);
    return property_ == "count" && std::abs(number) < 0x1p63 ? Json(static_cast<std::int64_t>(number))
                                                             : finite_or_null(number);
  }

  // An average is taken to be of one value for each document.
  std::string from_shown(const Json& shown, double docs) const override {
    if (!shown.is_number()) return {};
    const double number = shown.as_double();
    const bool average = property_ == "avg";
    return write(
        {.count = average ? docs : number, .sum = {average ? number * docs : number}, .min = number, .max = number});
  }

 private:
  Statistics read(std::span<const std::string_view> states) const {
    Statistics merged;
    std::vector<double> numbers(kept_.width());
    for (const std::string_view state : states) {
      if (state.empty()) continue;
      if (state.size() != numbers.size() * sizeof(double))
        throw illegal_argument("the state of a [{}] is damaged", property_);
      state.copy(reinterpret_cast<char*>(numbers.data()), state.size());
      kept_.add(numbers.data(), merged);
    }
    return merged;
  }

  std::string write(const Statistics& statistics) const {
    std::vector<double> numbers;
    kept_.append(statistics, numbers);
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)};
  }

  std::string property_;
  KeptStatistics kept_;
};

/// A count that the result is known to reach, then a `DistinctSketch`.
class PartialCardinality final : public PartialMetric {
 public:
  explicit PartialCardinality(std::uint32_t threshold) : threshold_(threshold) {}

  std::string of(const Part& row) const override { return write(0, row.table->sketches[row.index]); }

  std::string merge(std::span<const std::string_view> states) const override {
    DistinctSketch merged(threshold_);
    std::uint64_t least = 0;
    for (const std::string_view state : states) least = std::max(least, read(state, merged));
    return write(least, merged.serialize());
  }

  std::string without(std::string_view whole, std::string_view /*part*/) const override { return std::string(whole); }

  Json show(std::string_view state) const override {
    DistinctSketch sketch(threshold_);
    const std::uint64_t least = read(state, sketch);
    return std::max(least, sketch.estimate());
  }

  std::string from_shown(const Json& shown, double /*docs*/) const override {
    return shown.is_integer() ? write(shown.as_unsigned(), {}) : std::string();
  }

 private:
  static std::uint64_t read(std::string_view state, DistinctSketch& sketch) {
    if (state.empty()) return 0;
    if (state.size() < sizeof(std::uint64_t)) throw illegal_argument("the state of a [cardinality] is damaged");
    sketch.merge(state.substr(sizeof(std::uint64_t)));
    return load<std::uint64_t>(state.data());
  }

  static std::string write(std::uint64_t least, std::string_view sketch) {
    std::string state;
    append_fixed(state, least);
    return state.append(sketch);
  }

  std::uint32_t threshold_;
};

/// A `Distribution`.
class PartialPercentiles final : public PartialMetric {
 public:
  PartialPercentiles(Distribution::Method method, std::vector<double> percents, bool keyed)
      : method_(method), percents_(std::move(percents)), keyed_(keyed) {}

  std::string of(const Part& row) const override { return row.table->sketches[row.index]; }

  std::string merge(std::span<const std::string_view> states) const override { return read(states).serialize(); }

  std::string without(std::string_view whole, std::string_view part) const override {
    Distribution rest = read({&whole, 1});
    rest.remove(read({&part, 1}).clusters());
    return rest.serialize();
  }

  Json show(std::string_view state) const override {
    Distribution distribution = read({&state, 1});
    Json values;
    for (const double percent : percents_) {
      Json value = finite_or_null(distribution.percentile(percent));
      if (keyed_) {
        values[java_text(percent)] = std::move(value);
      } else {
        values.push_back(Json::object({{"key", percent}, {"value", std::move(value)}}));
      }
    }
    return values;
  }

  // Each percentile stands for the documents whose rank is nearer to it than to another.
  std::string from_shown(const Json& shown, double docs) const override {
    Distribution distribution(method_);
    double placed = 0;
    for (std::size_t i = 0; i < percents_.size(); ++i) {
      const bool listed = shown.is_array() && i < shown.items().size();
      const Json* value = listed ? shown.items()[i].find("value") : shown.find(java_text(percents_[i]));
      const double share = i + 1 == percents_.size() ? 1 : (percents_[i] + percents_[i + 1]) / 200;
      const double count = std::round(share * docs) - placed;
      if (value == nullptr || !value->is_number() || count < 1) continue;
      distribution.add(value->as_double(), count);
      placed += count;
    }
    return distribution.serialize();
  }

 private:
  Distribution read(std::span<const std::string_view> states) const {
    Distribution merged(method_);
    for (const std::string_view state : states) {
      merged.merge(state);
      checkpoint();
    }
    return merged;
  }

  Distribution::Method method_;
  std::vector<double> percents_;
  bool keyed_;
};

}  // namespace

PartialMetricPtr partial_statistic(std::string property, KeptStatistics kept) {
  return std::make_shared<PartialStatistic>(std::move(property), kept);
}
PartialMetricPtr partial_cardinality(std::uint32_t threshold) {
  return std::make_shared<PartialCardinality>(threshold);
}
PartialMetricPtr partial_percentiles(Distribution::Method method, std::vector<double> percents, bool keyed) {
  return std::make_shared<PartialPercentiles>(method, std::move(percents), keyed);
}

}  // namespace troupe::aggs
