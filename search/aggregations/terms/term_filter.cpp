#include "search/aggregations/terms/term_filter.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/murmur3.hpp"
#include "base/pacing.hpp"
#include "base/time/civil_time.hpp"
#include "search/aggregations/framework/bucket_key.hpp"

namespace troupe::aggs {
namespace {

TermFilter::Choice parse_choice(const Json& json) {
  if (json.is_array()) return {nullptr, std::move(Json(json).items())};
  return {regexp_pattern(json.as_string()), std::nullopt};
}

}  // namespace

TermFilter TermFilter::parse(JsonFields& fields) {
  TermFilter filter;
  if (const Json* exclude = fields.take("exclude")) filter.exclude = parse_choice(*exclude);
  const Json* include = fields.take("include");
  if (include == nullptr) return filter;
  if (!include->is_object()) {
    filter.include = parse_choice(*include);
    return filter;
  }
  JsonFields partition(*include, "include");
  filter.partition = partition.require("partition").as_int();
  filter.partition_count = partition.require("num_partitions").as_int();
  partition.finish();
  if (filter.partition < 0 || filter.partition >= filter.partition_count) {
    throw illegal_argument("Partition must be >=0 and < numPartition which is {}", filter.partition_count);
  }
  if (filter.exclude.given())
    throw illegal_argument("Cannot specify any excludes when using a partition-based include");
  return filter;
}

std::vector<Code> codes_of(const Json::Array& listed, const BoundValues& values, KeySource& keys) {
  std::vector<Code> codes;
  if (values.kind == ValueStyle::Kind::unmapped) return codes;
  Pacer pacer;
  for (const Json& value : listed) {
    const KeySource::Place place = keys.place(parse_key(values, value));
    if (place.exact) codes.push_back(place.code);
    pacer.tick(32);
  }
  sort_paced(codes);
  return codes;
}

BoundFilter::BoundFilter(const TermFilter& filter, const BoundValues& values, KeySource& keys,
                         const std::string& aggregation)
    : filter_(filter), keys_(keys), kind_(values.kind) {
  const auto bind = [&](const TermFilter::Choice& given, Choice& choice) {
    if (given.values) choice.listed = codes_of(*given.values, values, keys);
    choice.pattern = given.pattern.get();
    if (choice.pattern == nullptr || kind_ == ValueStyle::Kind::unmapped) return;
    if (values.type != string_values || !values.format->raw()) {
      throw illegal_argument(
          "Aggregation [{}] cannot support regular expression style include/exclude settings as they can only be "
          "applied to string fields. Use an array of {}values for include/exclude clauses",
          aggregation, values.numeric() ? "numeric " : "");
    }
  };
  bind(filter.include, include_);
  bind(filter.exclude, exclude_);
  if (!keys.has_dictionary() || filter.partition_count != 0 || kind_ == ValueStyle::Kind::unmapped) return;
  accepted_ = filter.include.given() ? chosen(include_) : Bitset(keys.code_count(), true);
  if (!filter.exclude.given()) return;
  const Bitset excluded = chosen(exclude_);
  std::ranges::transform(accepted_->words(), excluded.words(), accepted_->words().begin(),
                         [](std::uint64_t word, std::uint64_t dropped) { return word & ~dropped; });
}

Bitset BoundFilter::chosen(const Choice& choice) const {
  if (choice.pattern != nullptr) return keys_.select(choice.pattern);
  Bitset codes(keys_.code_count());
  for (const Code code : choice.listed) codes.set(code);
  return codes;
}

bool BoundFilter::chooses(const Choice& choice, Code code) const {
  if (choice.pattern != nullptr) return choice.pattern->accepts(keys_.key(code));
  return std::ranges::binary_search(choice.listed, code);
}

// OpenSearch's hashes, so that a term falls into the same partition as there.
std::int64_t BoundFilter::partition_hash(Code code) const {
  const std::string key = keys_.key(code);
  if (kind_ == ValueStyle::Kind::term) return murmur3(key, 31);
  const Json number = plain_key(key, kind_);
  std::uint64_t bits = kind_ == ValueStyle::Kind::real ? to_sortable(number.as_double())
                       : number.is_integer()           ? number.as_long()
                                                       : static_cast<std::int64_t>(number.as_unsigned());
  bits = (bits ^ (bits >> 32)) * 0x4CD6944C5CC20B6DULL;
  bits = (bits ^ (bits >> 29)) * 0xFC12C5B19D3259E9ULL;
  return static_cast<std::int64_t>(bits ^ (bits >> 32));
}

bool BoundFilter::decide(Code code) const {
  if (filter_.partition_count != 0)
    return floor_mod(partition_hash(code), filter_.partition_count) == filter_.partition;
  return (!filter_.include.given() || chooses(include_, code)) && !chooses(exclude_, code);
}

}  // namespace troupe::aggs
