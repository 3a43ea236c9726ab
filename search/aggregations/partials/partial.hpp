#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "search/aggregations/framework/aggregation.hpp"

namespace troupe::aggs {

struct Part;

/// What some documents add up to, in a form that can be combined with that of others.
struct Partial {
  /// Takes back what `to_json` gave.
  static Partial from_json(const Json& json);
  Json to_json() const;
  bool operator==(const Partial&) const = default;

  std::uint64_t docs = 0;
  /// The same, with each document weighed by its `_doc_count`.
  std::uint64_t doc_count = 0;
  /// One state for each metric: see `PartialMetric`. None without documents.
  std::vector<std::string> metrics{};
};

/// The arithmetic of partials, for a list of metrics that all have a partial form.
class PartialMetrics {
 public:
  explicit PartialMetrics(std::span<const AggregationPtr> metrics);

  /// The states of a shard's bucket, whose sub-aggregations are the metrics.
  std::vector<std::string> states_of(const Part& bucket) const;
  Partial sum(std::span<const Partial> partials) const;
  /// `whole` has more documents than `part`.
  Partial without(const Partial& whole, const Partial& part) const;
  /// An object of the metrics' values.
  Json show(const Partial& partial) const;
  /// As near as can be told from what `show` gave.
  Partial from_shown(const Json& shown, std::uint64_t doc_count) const;

 private:
  std::vector<std::string> names_;
  std::vector<PartialMetricPtr> forms_;
};

}  // namespace troupe::aggs
