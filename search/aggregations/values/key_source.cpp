#include "search/aggregations/values/key_source.hpp"

#include "index/segment/shared_ordinals.hpp"
#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/values/number_keys.hpp"
#include "search/aggregations/values/ordinal_keys.hpp"
#include "search/aggregations/values/term_keys.hpp"

namespace troupe::aggs {

KeySourcePtr value_keys(BoundValues values, TermCodes terms) {
  if (values.numeric()) return number_keys(std::move(values));
  const bool has_ordinals = values.script == nullptr && !values.spells_numbers;
  if (terms == TermCodes::spelt || !has_ordinals) return string_keys(std::move(values));
  return ordinal_keys(std::move(values), terms == TermCodes::shared);
}

std::optional<std::uint32_t> own_ordinal(const SegmentOrdinals& segment, const KeySpace& keys, Code code) {
  Ordinal first = 0;
  for (Ordinal end = segment.size(); first < end;) {
    const Ordinal middle = first + (end - first) / 2;
    if (keys.less(segment[middle], code)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first < segment.size() && segment[first] == code ? std::optional(first) : std::nullopt;
}

std::string parse_key(const BoundValues& values, const Json& value) {
  if (!values.numeric()) return values.format->parse_term(value);
  if (value.is_integer()) return number_key(value.as_long());
  const std::int64_t now = values.scope.shard.now_millis();
  if (values.type != number_values) return number_key(values.format->parse_long(value, false, now));
  const bool formatted = value.is_string() && !values.format->raw();
  return number_key(formatted ? values.format->parse_double(value, false, now) : wide_number(value));
}

Json plain_key(std::string_view key, ValueStyle::Kind kind) {
  const WideNumber number = key_number(key);
  if (kind == ValueStyle::Kind::real) return static_cast<double>(number);
  return number < 0 ? Json(static_cast<std::int64_t>(number)) : Json(static_cast<std::uint64_t>(number));
}

Json format_key(std::string_view key, ValueStyle::Kind kind, const ValueFormat& format) {
  if (kind == ValueStyle::Kind::term) return format.format_term(key);
  Json plain = plain_key(key, kind);
  if (format.raw()) return plain;
  return plain.is_integer() ? format.format_long(plain.as_long()) : format.format_double(plain.as_double());
}

Values<Code> distinct_codes(Values<Code> codes, std::vector<std::uint32_t>& places) {
  if (codes.places == nullptr) return codes;
  grow(places, codes.size());
  Code* const values = codes.values.data();
  std::size_t size = 0;
  for (std::size_t from = 0, to = 0; from < codes.size(); from = to) {
    const std::uint32_t place = codes.places[from];
    while (to < codes.size() && codes.places[to] == place) ++to;
    if (!std::is_sorted(values + from, values + to)) std::sort(values + from, values + to);
    for (std::size_t i = from; i < to; ++i) {
      if (i != from && values[i] == values[size - 1]) continue;
      values[size] = values[i];
      places[size++] = place;
    }
  }
  return {codes.values.first(size), places.data()};
}

}  // namespace troupe::aggs
