#include "bench/load/comparison.hpp"

#include <cmath>

namespace troupe::bench {
namespace {

double sum_over_loads(const Run& run, const std::string& figure) {
  double sum = 0;
  for (const Row& row : run.rows) sum += row.kind == Row::Kind::load ? row.figure(figure).value_or(0) : 0;
  return sum;
}

}  // namespace

std::optional<double> slowdown(const Outcome& outcome, const Row& row) {
  const Row* first = outcome.runs.front().find(row.name);
  if (first == nullptr || first == &row || !first->figure("p50_ms") || !row.figure("p50_ms")) return std::nullopt;
  return *row.figure("p50_ms") / *first->figure("p50_ms");
}

std::optional<Comparison> Comparison::of(const Outcome& outcome, const Run& other) {
  Comparison found;
  double logarithms = 0;
  for (const Row& row : other.rows) {
    const auto ratio = row.kind == Row::Kind::operation ? slowdown(outcome, row) : std::nullopt;
    if (!ratio) continue;
    if (found.operations == 0 || *ratio < found.worst.ratio) found.worst = {row.name, *ratio};
    if (*ratio > found.best.ratio) found.best = {row.name, *ratio};
    logarithms += std::log(*ratio);
    ++found.operations;
  }
  if (found.operations == 0) return std::nullopt;
  const Run& first = outcome.runs.front();
  found.geometric_mean = std::exp(logarithms / found.operations);
  found.ingest = sum_over_loads(other, "seconds") / sum_over_loads(first, "seconds");
  found.disk_mb = sum_over_loads(first, "disk_mb");
  found.other_disk_mb = sum_over_loads(other, "disk_mb");
  return found;
}

}  // namespace troupe::bench
