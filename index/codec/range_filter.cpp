#include "index/codec/range_filter.hpp"

#include <algorithm>

#include "base/fiber.hpp"

namespace troupe {
namespace {

/// With more ranges than this, each value is looked up among them.
constexpr std::size_t most_range_scans = 8;

// Costs, in what it takes a vector scan to compare a value with one range. Those of the index are set high, because a
// scan often stops early, or is asked only about what rarer clauses have left.
constexpr std::uint64_t plain_scan_cost = 4;
constexpr std::uint64_t listed_value_cost = 64;
constexpr std::uint64_t lookup_cost = 1024;

void sort_within_part(std::vector<std::uint32_t>& indexes, std::uint32_t part) {
  constexpr std::size_t most_compared = 512;
  if (indexes.size() <= most_compared) return std::sort(indexes.begin(), indexes.end());
  Bitset places(NumberIndex::part_size);
  for (const std::uint32_t index : indexes) places.set(index % NumberIndex::part_size);
  indexes.resize(indexes.size() + 16);
  indexes.resize(expand_bits(places.words(), part * NumberIndex::part_size, indexes.data()));
}

}  // namespace

RangeFilter::RangeFilter(const Column& column, std::vector<ValueBounds> ranges, Screen screen)
    : column_(column),
      ranges_(std::move(ranges)),
      screen_(std::move(screen)),
      parts_((column.values().size() + NumberIndex::part_size - 1) / NumberIndex::part_size),
      exact_(!column.multi_valued() && !screen_) {
  const PackedValues& values = column.values();
  const std::uint64_t scan_cost = ranges_.size() > most_range_scans
                                      ? listed_value_cost
                                      : ranges_.size() * (column.dense() && values.is_narrow() ? 1 : plain_scan_cost);
  const double share = even_share();
  for (std::uint32_t number = 0; number < parts_.size(); ++number) {
    const std::uint64_t size = std::min(NumberIndex::part_size, values.size() - number * NumberIndex::part_size);
    if (!column.index().covers(number) || ranges_.size() * lookup_cost > size * scan_cost) {
      estimate_ += static_cast<std::uint64_t>(share * static_cast<double>(size));
      exact_ = false;
      continue;
    }
    NumberIndex::Found found = column.index().find(number, ranges_, values);
    estimate_ += found.listed + found.unlisted;
    if (found.unlisted == 0 && found.listed * listed_value_cost <= size * scan_cost)
      parts_[number].found = std::move(found);
  }
  estimate_ = std::min<std::uint64_t>(estimate_, column.presence().count());
}

double RangeFilter::even_share() const {
  const auto width = [](ValueBounds range) {
    return std::max(static_cast<double>(range.max) - static_cast<double>(range.min) + 1, 0.0);
  };
  const ValueBounds all = column_.bounds();
  double covered = 0;
  for (const ValueBounds range : ranges_)
    covered += width({std::max(range.min, all.min), std::min(range.max, all.max)});
  return std::min(covered / width(all), 1.0);
}

std::optional<std::uint32_t> RangeFilter::count() const {
  return exact_ ? std::optional<std::uint32_t>(estimate_) : std::nullopt;
}

std::span<const DocId> RangeFilter::listed_from(std::uint32_t number, DocId doc) {
  Part& part = parts_[number];
  if (!part.docs) {
    checkpoint();
    std::vector<std::uint32_t> indexes = column_.index().list(number, *part.found);
    if (screen_) {
      std::vector<std::int64_t> values(indexes.size());
      std::ranges::transform(indexes, values.begin(), [&](std::uint32_t index) { return column_.value(index); });
      std::size_t kept = 0;
      for (std::size_t i = 0; i < indexes.size(); ++i) {
        indexes[kept] = indexes[i];
        kept += screen_(values[i]) ? 1 : 0;
      }
      indexes.resize(kept);
    }
    sort_within_part(indexes, number);
    column_.to_docs(indexes);
    part.docs = std::move(indexes);
  }
  return {std::ranges::lower_bound(*part.docs, doc), part.docs->end()};
}

void RangeFilter::keep(DocWindow& docs, std::uint64_t& skipped) {
  const std::uint32_t first = column_.first_index(docs.base);
  const std::uint32_t end = column_.first_index(docs.end());
  DocWindow listed(docs.base);
  for (std::uint32_t part = first / NumberIndex::part_size; part * std::uint64_t{NumberIndex::part_size} < end;
       ++part) {
    if (!parts_[part].found) return scan(docs, skipped);
    for (const DocId doc : listed_from(part, docs.base)) {
      if (doc >= docs.end()) break;
      listed.set(doc);
    }
  }
  docs.intersect(listed);
}

void RangeFilter::scan(DocWindow& docs, std::uint64_t& skipped) const {
  if (ranges_.size() == 1) {
    skipped += column_.keep_range(ranges_[0], docs);
  } else if (ranges_.size() <= most_range_scans) {
    DocWindow any(docs.base);
    for (const ValueBounds range : ranges_) {
      DocWindow within = docs;
      column_.keep_range(range, within);
      any.unite(within);
    }
    docs = any;
  } else {
    column_.keep_range({ranges_.front().min, ranges_.back().max}, docs);
    column_.keep_values(docs, [&](std::int64_t value) { return any_overlaps(ranges_, {value, value}); });
  }
}

DocId RangeFilter::next_candidate(DocId from, std::uint64_t& skipped) {
  for (std::uint32_t index = column_.first_index(from); index < column_.values().size(); ++skipped) {
    const std::uint32_t part = index / NumberIndex::part_size;
    if (parts_[part].found) {
      if (const auto docs = listed_from(part, from); !docs.empty()) return docs.front();
      if (part + 1 == parts_.size()) break;
      index = (part + 1) * NumberIndex::part_size;
      from = index;
      column_.to_docs({&from, 1});
      continue;
    }
    const DocId end = DocWindow::base_of(from) + DocWindow::size;
    if (any_overlaps(ranges_, column_.bounds(from, end))) return from;
    index = column_.first_index(from = end);
  }
  return no_more_docs;
}

}  // namespace troupe
