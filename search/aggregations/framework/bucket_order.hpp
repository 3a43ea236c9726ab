#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "search/aggregations/framework/path.hpp"
#include "search/aggregations/framework/results.hpp"

namespace troupe::aggs {

/// The `order` of an aggregation's buckets. It is total: its last criterion, and no other, is the key.
struct BucketOrder {
  struct Criterion {
    enum class By { count, key, value };

    By by = By::key;
    bool descending = false;
    // For a value. Only single buckets lie between the sub-aggregation `child` and `target`, which may be the same.
    const Aggregation* child = nullptr;
    const Aggregation* target = nullptr;
    std::string property{};
    Path path{};
  };

  /// What a bucket is ordered by.
  struct Standing {
    std::string key;
    std::uint64_t doc_count = 0;
    /// One for each criterion that is a value.
    std::vector<double> values{};
  };

  static BucketOrder by_key() { return {{{Criterion::By::key}}}; }
  static BucketOrder by_count(bool descending = true) { return {{{Criterion::By::count, descending}, {}}}; }
  static BucketOrder parse(const Json& json, const Siblings& children);

  /// A bucket's `Standing::values`, from the results below it.
  std::vector<double> values(const Level& children, std::uint32_t bucket) const;
  // The tables of an order are the children of one: for each criterion that is a value, one from its target's
  // `Collector::build_for_order`.
  bool has_values() const { return std::ranges::any_of(criteria, &Criterion::target); }
  AggregationTable combine(std::span<const RowMoves> parts, std::uint32_t size) const;
  /// For each of the tables, the value of each row.
  std::vector<std::vector<double>> values(const AggregationTable& tables) const;

  /// NaN comes last in either direction.
  bool before(const Standing& a, const Standing& b) const;
  /// The same for any kind of bucket. `value_of` takes one, and the number of a criterion among those that are values.
  template <class Bucket, class KeyLess, class CountOf, class ValueOf>
  bool before(const Bucket& a, const Bucket& b, KeyLess key_less, CountOf count_of, ValueOf value_of) const {
    std::size_t value = 0;
    for (const Criterion& criterion : criteria) {
      if (criterion.by == Criterion::By::key) return criterion.descending ? key_less(b, a) : key_less(a, b);
      if (criterion.by == Criterion::By::count) {
        if (count_of(a) != count_of(b)) return (count_of(a) < count_of(b)) != criterion.descending;
        continue;
      }
      const double x = value_of(a, value);
      const double y = value_of(b, value++);
      if (std::isnan(x) != std::isnan(y)) return std::isnan(y);
      if (x < y || y < x) return (x < y) != criterion.descending;
    }
    return false;
  }

  std::vector<Criterion> criteria;
};

}  // namespace troupe::aggs
