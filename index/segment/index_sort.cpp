#include "index/segment/index_sort.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "index/codec/term_union.hpp"
#include "index/segment/segment.hpp"

namespace troupe {
namespace {

/// A stable sort by one key. Sorting by the last key first, and so on, sorts by all with one key's values in memory.
template <class Value>
void sort_by_key(const IndexSort::Key& key, const std::vector<std::optional<Value>>& values,
                 std::vector<std::uint32_t>& order) {
  std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
    if (!values[a] || !values[b]) return key.missing_first ? !values[a] && values[b] : values[a] && !values[b];
    return key.descending ? *values[b] < *values[a] : *values[a] < *values[b];
  });
}

/// A number with no term, or a term with 0.
using EncodedValue = std::pair<std::int64_t, std::string_view>;

std::optional<EncodedValue> encoded_value(const IndexSort::Key& key, std::string_view encoded) {
  std::optional<EncodedValue> chosen;
  for (ByteReader in(encoded.data()); in.position() != encoded.data() + encoded.size();) {
    const auto kind = in.fixed<FieldEncoder::Kind>();
    const std::string_view field = in.sized();
    if (kind == FieldEncoder::Kind::text || kind == FieldEncoder::scored_keyword) in.bytes(2);
    if (kind == FieldEncoder::Kind::text) {
      for (std::uint64_t size = 0; (size = in.varint()) != 0; in.varint()) in.bytes(size - 1);
      in.varint();
      continue;
    }
    const EncodedValue value =
        kind == FieldEncoder::Kind::number ? EncodedValue(in.fixed<std::int64_t>(), {}) : EncodedValue(0, in.sized());
    if (field == key.field && (!chosen || (key.by_greatest ? *chosen < value : value < *chosen))) chosen = value;
  }
  return chosen;
}

/// For each document of the segments: a number, or its term's place among those of all segments.
std::vector<std::optional<std::int64_t>> stored_values(const IndexSort::Key& key,
                                                       std::span<const SegmentView> segments) {
  std::vector<const TermDictionary*> dictionaries;
  for (const SegmentView& view : segments) {
    const SegmentField* const field = view.segment->stored_field(key.field);
    dictionaries.push_back(field == nullptr ? nullptr : &field->terms());
  }
  std::vector<std::vector<Ordinal>> places(segments.size());
  Ordinal place = 0;
  for (TermUnion terms(dictionaries); terms.next(); ++place) {
    for (const std::uint32_t holder : terms.holders()) places[holder].push_back(place);
  }

  std::vector<std::optional<std::int64_t>> values;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const SegmentField* const field = segments[i].segment->stored_field(key.field);
    for (DocId doc = 0; doc < segments[i].segment->doc_count(); ++doc) {
      std::optional<std::int64_t>& value = values.emplace_back();
      const Column::Slice held = field == nullptr ? Column::Slice() : field->column().slice(doc);
      if (held.empty()) continue;
      value = field->column().value(key.by_greatest ? held.end - 1 : held.begin);
      if (!places[i].empty()) value = places[i][*value];
    }
  }
  return values;
}

}  // namespace

std::vector<std::uint32_t> IndexSort::order_of(std::span<const std::string_view> encoded) const {
  std::vector<std::uint32_t> order(encoded.size());
  std::iota(order.begin(), order.end(), 0);
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    std::vector<std::optional<EncodedValue>> values;
    values.reserve(encoded.size());
    for (const std::string_view fields : encoded) values.push_back(encoded_value(*key, fields));
    sort_by_key(*key, values, order);
  }
  return order;
}

std::vector<std::uint32_t> IndexSort::order_of(std::span<const SegmentView> segments) const {
  std::vector<std::uint32_t> order;
  std::uint32_t number = 0;
  for (const SegmentView& view : segments) {
    for (DocId doc = 0; doc < view.segment->doc_count(); ++doc, ++number) {
      if (view.is_live(doc)) order.push_back(number);
    }
  }
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) sort_by_key(*key, stored_values(*key, segments), order);
  return order;
}

}  // namespace troupe
