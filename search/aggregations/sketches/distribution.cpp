#include "search/aggregations/sketches/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "base/bitset.hpp"
#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/number_text.hpp"
#include "search/aggregations/framework/growth.hpp"
#include "search/aggregations/sketches/sort_numbers.hpp"

namespace troupe::aggs {
namespace {

/// In a t-digest, a lone number covers its whole rank, and a larger cluster is a point at its middle. Between those,
/// values are taken to rise evenly. These give the ranks that a cluster covers, from the count of numbers before it.
double first_rank(double before, const Distribution::Cluster& cluster) {
  return cluster.count == 1 ? before : before + cluster.count / 2;
}
double last_rank(double before, const Distribution::Cluster& cluster) {
  return cluster.count == 1 ? before + 1 : before + cluster.count / 2;
}

/// An infinite end has no neighbourhood, so the nearer end stands for what lies between.
double interpolate(double from, double to, double share) {
  return std::isinf(from) || std::isinf(to) ? (share < 0.5 ? from : to) : std::lerp(from, to, share);
}

}  // namespace

int Distribution::mantissa_bits() const {
  constexpr int by_digits[] = {0, 4, 7, 10, 14, 17};
  return by_digits[method_.significant_digits];
}

double Distribution::hdr_edge(double value) const {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value + 0.0) & ~low_bits(52 - mantissa_bits()));
}

std::size_t Distribution::room() const {
  return static_cast<std::size_t>(10 * std::clamp(method_.compression, 10.0, 1e5));
}

void Distribution::refuse(double value) const {
  throw illegal_argument("The value [{}] cannot be recorded in {}", java_text(value),
                         method_.hdr() ? "an HDR histogram, which takes no negative or infinite values" : "a t-digest");
}

void Distribution::add(std::span<const double> values) {
  for (const double value : values) {
    if (!can_hold(value)) refuse(value);
  }
  if (singles_.size() >= most_singles_) settle();
  singles_.insert(singles_.end(), values.begin(), values.end());
}

void Distribution::add(double value, double count) {
  if (!can_hold(value)) refuse(value);
  if (clusters_.size() >= std::max(room(), 2 * settled_)) settle();
  clusters_.push_back({method_.hdr() ? hdr_edge(value) : value, count});
  total_ += count;
}

void Distribution::count_singles() {
  const int shift = 52 - mantissa_bits();
  const auto edge_of = [shift](double value) { return std::bit_cast<std::uint64_t>(value + 0.0) >> shift; };
  // Zero lies far from all others, and wraps around here.
  std::uint64_t below = UINT64_MAX;
  std::uint64_t last = 0;
  for (const double value : singles_) {
    below = std::min(below, edge_of(value) - 1);
    last = std::max(last, edge_of(value));
  }
  if (last == 0 || last - below > 4 * singles_.size()) return;
  std::vector<std::uint32_t> counts(last - below + 1);
  for (const double value : singles_) ++counts[std::max(edge_of(value), below) - below];
  for (std::uint64_t at = 0; at < counts.size(); ++at) {
    if (counts[at] == 0) continue;
    clusters_.push_back({at == 0 ? 0 : std::bit_cast<double>((below + at) << shift), static_cast<double>(counts[at])});
  }
  total_ += static_cast<double>(singles_.size());
  singles_.clear();
}

void Distribution::settle() {
  if (settled_ == clusters_.size() && singles_.empty()) return;
  if (method_.hdr()) count_singles();
  const auto by_value = [](const Cluster& a, const Cluster& b) { return a.value < b.value; };
  const auto added = clusters_.begin() + static_cast<std::ptrdiff_t>(settled_);
  if (!std::is_sorted(added, clusters_.end(), by_value)) std::sort(added, clusters_.end(), by_value);
  std::inplace_merge(clusters_.begin(), added, clusters_.end(), by_value);
  settled_ = 0;

  if (method_.hdr()) std::ranges::transform(singles_, singles_.begin(), [&](double value) { return hdr_edge(value); });
  sort_numbers(singles_);
  std::size_t old = clusters_.size();
  clusters_.resize(old + singles_.size());
  Cluster* const all = clusters_.data();
  for (std::size_t left = singles_.size(); left != 0; --left) {
    const double value = singles_[left - 1];
    for (; old != 0 && all[old - 1].value > value; --old) all[old + left - 1] = all[old - 1];
    all[old + left - 1] = {value, 1};
  }
  total_ += static_cast<double>(singles_.size());
  singles_.clear();

  join_clusters();
  most_singles_ = std::max(most_singles_, 2 * settled_);
}

void Distribution::join_clusters() {
  // Dunning's scale k2: at quantile q a cluster may hold a share proportional to q(1 - q).
  const double total = total_;
  const double fineness = static_cast<double>(room()) / 2;
  const double share = total <= static_cast<double>(room()) ? 0 : (4 * std::log(total / fineness) + 24) / fineness;
  const double scale = share / total;
  const bool hdr = method_.hdr();
  Cluster* const all = clusters_.data();
  const std::size_t size = clusters_.size();
  std::size_t joined = 0;
  double before = 0;
  for (std::size_t i = 0; i < size;) {
    const double first = all[i].value;
    const double most = scale * before * (total - before);
    double count = all[i].count;
    double excess = 0;
    for (++i; i < size; ++i) {
      const Cluster next = all[i];
      const double distance = next.value - first;
      const double after = total - before - (count + next.count);
      if (hdr || !std::isfinite(distance)) {
        if (next.value != first) break;
      } else if (count + next.count <= std::min(most, scale * after * (total - after))) {
        excess += distance * next.count;
      } else {
        break;
      }
      count += next.count;
    }
    all[joined++] = {excess == 0 ? first : std::min(first + excess / count, all[i - 1].value), count};
    before += count;
  }
  clusters_.resize(settled_ = joined);
}

std::span<const Distribution::Cluster> Distribution::clusters() {
  settle();
  return clusters_;
}

std::string Distribution::serialize() {
  const std::span<const Cluster> all = clusters();
  return {reinterpret_cast<const char*>(all.data()), all.size_bytes()};
}

void Distribution::merge(std::string_view serialized) {
  const auto damaged = [] { return illegal_argument("the sketch of a distribution is damaged"); };
  if (serialized.size() % sizeof(Cluster) != 0) throw damaged();
  settle();
  for (std::size_t at = 0; at < serialized.size(); at += sizeof(Cluster)) {
    const auto cluster = load<Cluster>(serialized.data() + at);
    if (!(cluster.count >= 1 && cluster.count <= 0x1p53) || cluster.count != std::floor(cluster.count)) throw damaged();
    if (!can_hold(cluster.value)) refuse(cluster.value);
    clusters_.push_back({method_.hdr() ? hdr_edge(cluster.value) : cluster.value, cluster.count});
    total_ += cluster.count;
  }
}

void Distribution::remove(std::span<const Cluster> part) {
  std::multimap<double, double> left;
  for (const auto& [value, count] : clusters()) left.emplace_hint(left.end(), value, count);
  Pacer pacer;
  for (auto [value, count] : part) {
    for (; count > 0 && !left.empty(); pacer.tick(4)) {
      auto nearest = left.lower_bound(value);
      if (nearest == left.end() ||
          (nearest != left.begin() && value - std::prev(nearest)->first < nearest->first - value))
        --nearest;
      const double taken = std::min(count, nearest->second);
      count -= taken;
      total_ -= taken;
      nearest->second -= taken;
      if (nearest->second == 0) left.erase(nearest);
    }
  }
  clusters_.clear();
  for (const auto& [value, count] : left) clusters_.push_back({value, count});
  settled_ = clusters_.size();
}

// HdrHistogram reports the greatest value of a cluster, in steps of its narrowest cluster.
double Distribution::hdr_percentile(double percent) const {
  const double wanted = std::max(1.0, std::ceil(std::nextafter(percent, 0) / 100 * total_));
  auto found = clusters_.begin();
  for (double seen = found->count; seen < wanted && found + 1 != clusters_.end(); seen += found->count) ++found;
  if (percent == 0 || found->value == 0) return found->value;
  const auto width = [&](double edge) { return std::ldexp(1, std::ilogb(edge) - mantissa_bits()); };
  return found->value + (width(found->value) - width(clusters_[clusters_.front().value == 0 ? 1 : 0].value));
}

double Distribution::percentile(double percent) {
  if (clusters().empty()) return NAN;
  if (method_.hdr()) return hdr_percentile(percent);
  const double rank = percent / 100 * total_;
  double before = 0;
  for (std::size_t i = 0; i + 1 < clusters_.size(); before += clusters_[i++].count) {
    const double left = last_rank(before, clusters_[i]);
    const double right = first_rank(before + clusters_[i].count, clusters_[i + 1]);
    if (rank < left) return clusters_[i].value;
    if (rank < right) return interpolate(clusters_[i].value, clusters_[i + 1].value, (rank - left) / (right - left));
  }
  return clusters_.back().value;
}

double Distribution::percent_up_to(double value) {
  if (clusters().empty()) return NAN;
  if (method_.hdr()) value = hdr_edge(value);
  double before = 0;
  std::size_t next = 0;
  while (next < clusters_.size() && clusters_[next].value < value) before += clusters_[next++].count;
  double equal = 0;
  for (std::size_t i = next; i < clusters_.size() && clusters_[i].value == value; ++i) equal += clusters_[i].count;

  double rank = before + (method_.hdr() ? equal : equal / 2);
  if (!method_.hdr() && equal == 0 && next != 0 && next != clusters_.size()) {
    const Cluster& left = clusters_[next - 1];
    const Cluster& right = clusters_[next];
    if (std::isfinite(left.value) && std::isfinite(right.value)) {
      rank = std::lerp(last_rank(before - left.count, left), first_rank(before, right),
                       (value - left.value) / (right.value - left.value));
    }
  }
  return rank / total_ * 100;
}

}  // namespace troupe::aggs
