#include "actors/services/stats/copy_reports.hpp"

namespace troupe {
namespace {

void add_copies(std::span<const CopyReport> copies, bool primaries_only, ShardFigures& sum) {
  for (const CopyReport& copy : copies) {
    if (copy.primary || !primaries_only) sum += copy.figures;
  }
}

}  // namespace

ShardFigures CopyReports::sum(const IndexEntry& index, bool primaries_only) const {
  ShardFigures sum;
  add_copies(of(index), primaries_only, sum);
  return sum;
}

ShardFigures CopyReports::sum_of_all(bool primaries_only) const {
  ShardFigures sum;
  for (const auto& [name, copies] : by_index) add_copies(copies, primaries_only, sum);
  return sum;
}

}  // namespace troupe
