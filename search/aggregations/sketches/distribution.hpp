#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::aggs {

/// A summary of many numbers, as a bounded list of clusters. It is a t-digest, whose clusters are small towards both
/// ends of the order, or an HDR histogram, whose clusters are narrow next to their value.
class Distribution {
 public:
  struct Method {
    /// An HDR histogram if not negative.
    int significant_digits = -1;
    double compression = 100;

    bool hdr() const { return significant_digits >= 0; }
  };

  struct Cluster {
    /// The mean in a t-digest, the lower edge in a histogram.
    double value = 0;
    double count = 0;
  };

  explicit Distribution(Method method) : method_(method) {}

  /// Throws a 400 for a number that the method cannot hold.
  void add(double value) {
    if (!can_hold(value)) refuse(value);
    if (singles_.size() >= most_singles_) settle();
    singles_.push_back(value);
  }
  void add(std::span<const double> values);
  void add(double value, double count);
  std::string serialize();
  /// Throws a 400 for bytes that `serialize` cannot have given.
  void merge(std::string_view serialized);
  /// Takes out as many numbers as `part` has, each from the nearest cluster. That is exact while the clusters are.
  void remove(std::span<const Cluster> part);

  /// Ascending.
  std::span<const Cluster> clusters();
  /// Both give NaN if there are no numbers.
  double percentile(double percent);
  double percent_up_to(double value);

 private:
  /// A t-digest merges nothing while it has no more clusters than this, and is exact.
  std::size_t room() const;
  bool can_hold(double value) const { return method_.hdr() ? value >= 0 && value < INFINITY : !std::isnan(value); }
  [[noreturn]] void refuse(double value) const;
  /// Puts all that was added in order, and joins what the method lets it.
  void settle();
  /// For a histogram: makes clusters of the single numbers by counting, unless they lie too far apart.
  void count_singles();
  void join_clusters();
  /// The bits of a double that tell apart the clusters of a histogram.
  int mantissa_bits() const;
  double hdr_edge(double value) const;
  double hdr_percentile(double percent) const;

  Method method_;
  std::vector<Cluster> clusters_;
  /// So many of the clusters, from the first, are in order.
  std::size_t settled_ = 0;
  /// Numbers that are in no cluster yet, nor in the total. They are sorted many at a time.
  std::vector<double> singles_;
  std::size_t most_singles_ = method_.hdr() ? 32768 : 8192;
  double total_ = 0;
};

}  // namespace troupe::aggs
