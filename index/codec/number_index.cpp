#include "index/codec/number_index.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "base/fiber.hpp"

namespace troupe {
namespace {

/// A value is common if a part has this many of it for each of its values, or more.
constexpr std::uint32_t common_share = 64;
/// In a part that is nearly in order, a block's bounds overlap those of no more blocks than this, on average.
constexpr std::size_t most_overlaps_in_order = 8;

}  // namespace

NumberIndex::NumberIndex(const char* section, const Layout& layout)
    : section_(section), parts_(reinterpret_cast<const Part*>(section + layout.parts), layout.part_count) {}

NumberIndex::Found NumberIndex::find(std::uint32_t number, std::span<const ValueBounds> ranges,
                                     const PackedValues& values) const {
  const Part& part = parts_[number];
  const std::span fences(reinterpret_cast<const std::int64_t*>(section_ + part.fences),
                         (part.listed + fence_step - 1) / fence_step);
  const auto value_at = [&](std::uint32_t at) {
    return values[number * part_size + read_packed(section_ + part.places, at, part_bits)];
  };
  // The first entry from `low` on whose value is not `before`.
  const auto first_not = [&](std::uint32_t low, const auto& before) {
    const std::uint32_t fence = std::ranges::partition_point(fences, before) - fences.begin();
    if (fence != 0) low = std::max(low, (fence - 1) * fence_step + 1);
    for (std::uint32_t high = std::min(fence * fence_step, part.listed); low < high;) {
      const std::uint32_t middle = (low + high) / 2;
      before(value_at(middle)) ? low = middle + 1 : high = middle;
    }
    return low;
  };

  Found found;
  Pacer pacer;
  std::uint32_t end = 0;
  for (const ValueBounds range : ranges) {
    pacer.tick(8);
    const std::uint32_t first = first_not(end, [&](std::int64_t value) { return value < range.min; });
    end = first;
    if (first == part.listed || value_at(first) > range.max) continue;
    end = first_not(first + 1, [&](std::int64_t value) { return value <= range.max; });
    found.stretches.emplace_back(first, end);
    found.listed += end - first;
  }
  for (const Common& common : std::span(reinterpret_cast<const Common*>(section_ + part.commons), part.common_count)) {
    if (any_overlaps(ranges, {common.value, common.value})) found.unlisted += common.count;
  }
  return found;
}

std::vector<std::uint32_t> NumberIndex::list(std::uint32_t part, const Found& found) const {
  std::vector<std::uint32_t> indexes(found.listed);
  const char* const packed = section_ + parts_[part].places;
  auto out = indexes.begin();
  for (const auto& [first, end] : found.stretches) {
    for (std::uint32_t at = first; at < end; ++at) *out++ = part * part_size + read_packed(packed, at, part_bits);
  }
  return indexes;
}

bool NumberIndexWriter::nearly_in_order() const {
  std::vector<std::uint64_t> lows;
  std::vector<std::uint64_t> highs;
  for (std::span rest(pending_); !rest.empty();) {
    const auto block = rest.first(std::min<std::size_t>(rest.size(), PackedValues::block_size));
    const auto [low, high] = std::ranges::minmax(block, {}, &Entry::key);
    lows.push_back(low.key);
    highs.push_back(high.key);
    rest = rest.subspan(block.size());
  }
  // Each pair of blocks that do not overlap is counted once, at the higher one.
  std::ranges::sort(highs);
  std::size_t apart = 0;
  for (const std::uint64_t low : lows) apart += std::ranges::lower_bound(highs, low) - highs.begin();
  return lows.size() * lows.size() - 2 * apart <= most_overlaps_in_order * lows.size();
}

void NumberIndexWriter::write_part() {
  NumberIndex::Part& part = parts_.emplace_back();
  if (nearly_in_order()) return pending_.clear();
  boost::sort::spreadsort::integer_sort(pending_.begin(), pending_.end());
  std::vector<std::uint32_t> places;
  std::vector<std::int64_t> fences;
  std::vector<NumberIndex::Common> commons;
  for (std::size_t first = 0, end = 0; first < pending_.size(); first = end) {
    while (end < pending_.size() && pending_[end].key == pending_[first].key) ++end;
    const std::int64_t value = to_sortable(pending_[first].key);
    if ((end - first) * common_share >= pending_.size()) {
      commons.push_back({value, end - first});
      continue;
    }
    for (std::size_t at = first; at < end; ++at) {
      if (places.size() % NumberIndex::fence_step == 0) fences.push_back(value);
      places.push_back(pending_[at].place);
    }
  }
  part.places = out_.offset();
  append_packed(out_.buffer(), places, NumberIndex::part_bits);
  part.fences = out_.append_aligned(fences);
  part.commons = out_.append_aligned(commons);
  part.listed = places.size();
  part.common_count = commons.size();
  pending_.clear();
}

NumberIndex::Layout NumberIndexWriter::finish() {
  if (!pending_.empty()) write_part();
  return {out_.append_aligned(parts_), static_cast<std::uint32_t>(parts_.size())};
}

}  // namespace troupe
