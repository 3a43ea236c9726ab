#include "search/aggregations/buckets/ranges.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/one_or_many.hpp"
#include "search/aggregations/buckets/starts.hpp"
#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {

std::vector<GivenRange> take_ranges(Definition& definition) {
  std::vector<GivenRange> ranges;
  const Json* given = definition.fields.take("ranges");
  const std::span<const Json> listed = given == nullptr ? std::span<const Json>() : one_or_many(*given);
  const std::uint64_t limit = max_buckets(definition.context.cluster_settings());
  if (listed.size() > limit) throw too_many_buckets(limit, listed.size());
  for (const Json& range : paced(listed, 8)) {
    JsonFields fields(range, "range");
    GivenRange& added = ranges.emplace_back(GivenRange{fields.take_string("key")});
    if (const Json* from = fields.take("from")) added.from = *from;
    if (const Json* to = fields.take("to")) added.to = *to;
    if (definition.type == "ip_range") added.mask = fields.take_string("mask");
    fields.finish();
  }
  if (ranges.empty()) throw illegal_argument("No [ranges] specified for the [{}] aggregation", definition.name);
  return ranges;
}

void sort_ranges(std::vector<NumberRange>& ranges) {
  for (const NumberRange& range : ranges) {
    if (std::isnan(range.from) || std::isnan(range.to)) throw illegal_argument("The ends of a range must be numbers");
  }
  sort_paced(ranges, [](const NumberRange& a, const NumberRange& b) {
    return std::tie(a.from, a.to, a.given) < std::tie(b.from, b.to, b.given);
  });
}

RangeCollector::RangeCollector(ShardScope& scope, const Aggregation& aggregation, std::span<const NumberRange> ranges)
    : SlotCollector(scope, aggregation, ranges.size()) {
  ranges_.reserve(ranges.size());
  for (const NumberRange& range : ranges)
    ranges_.push_back({static_cast<double>(range.from), static_cast<double>(range.to)});
  grow(reach_, ranges_.size());
  grow(last_taken_, ranges_.size(), UINT64_MAX);
  for (std::size_t i = 0; i < ranges_.size(); ++i)
    reach_[i] = i == 0 ? ranges_[i].to : std::max(reach_[i - 1], ranges_[i].to);
  for (std::size_t i = 1; i < ranges_.size(); ++i) disjoint_ &= reach_[i - 1] <= ranges_[i].from;
}

// Numbers come in any order, so nothing here branches on them.
void RangeCollector::distribute_once(const Block& block, std::span<const double> numbers, BucketId limit) {
  grow(found_once_, numbers.size());
  grow(docs_once_, numbers.size());
  const std::span<const DocId> docs = block.docs();
  const Ends* const ranges = ranges_.data();
  const std::uint32_t slots = slots_;
  std::uint32_t size = 0;
  for (std::uint32_t place = 0; place < numbers.size(); ++place) {
    const double number = numbers[place];
    const std::uint32_t slot = last_start_up_to(slots, number, [ranges](std::uint32_t at) { return ranges[at].from; });
    found_once_[size] = block.owner_at(place) * slots + slot;
    docs_once_[size] = docs[place];
    size +=
        static_cast<std::uint32_t>(number >= ranges[slot].from) & static_cast<std::uint32_t>(number < ranges[slot].to);
  }
  if (size != 0) buckets_.add(Block(block.origin(), {docs_once_.data(), size}, found_once_.data(), limit));
}

void RangeCollector::distribute(const Block& block, const Values<double>& numbers) {
  const BucketId limit = buckets_.slot_limit(block, slots_);
  if (disjoint_ && numbers.places == nullptr) return distribute_once(block, numbers.values, limit);
  const std::uint64_t first_doc = std::exchange(docs_seen_, docs_seen_ + block.size());
  constexpr std::size_t most_listed = 1 << 16;
  const auto add_found = [&] {
    buckets_.add(block, {found_, places_.data()}, limit);
    found_.clear();
    places_.clear();
  };
  Pacer pacer;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double number = numbers.values[i];
    const std::uint32_t place = numbers.place(i);
    // Where ranges overlap, a block's documents times their ranges may be far too many to list at once.
    if (found_.size() >= most_listed && place != places_.back()) add_found();
    for (std::size_t slot = std::ranges::upper_bound(reach_, number) - reach_.begin();
         slot < slots_ && ranges_[slot].from <= number; ++slot, pacer.tick()) {
      if (number >= ranges_[slot].to || std::exchange(last_taken_[slot], first_doc + place) == first_doc + place)
        continue;
      found_.push_back(block.owner_at(place) * slots_ + slot);
      places_.push_back(place);
    }
  }
  add_found();
}

ResultsPtr reduce_number_ranges(Reduction& reduction, const Aggregation& aggregation, const Rows& rows,
                                const std::vector<NumberRange>& ranges, bool keyed, const ValueFormatPtr& format) {
  std::vector<std::string> labels;
  std::vector<std::string> ends;
  for (const NumberRange& range : ranges) {
    const auto text = [&](double end) { return std::isinf(end) ? "*" : format->format_double(end).as_string(); };
    const auto from = static_cast<double>(range.from);
    const auto to = static_cast<double>(range.to);
    labels.push_back(range.given->key ? *range.given->key : text(from) + '-' + text(to));
    JsonWriter members;
    if (!std::isinf(from)) write_number(members, "from", from, format);
    if (!std::isinf(to)) write_number(members, "to", to, format);
    ends.push_back(members.take());
    reduction.pacer.tick(32);
  }
  auto results = std::make_unique<RangeResults>(aggregation.type, keyed, std::move(labels), std::move(ends));
  reduction.reduce_slots(aggregation, rows, ranges.size(), *results);
  return results;
}

}  // namespace troupe::aggs
