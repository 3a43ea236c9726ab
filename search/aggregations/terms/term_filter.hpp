#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/aggregations/values/key_source.hpp"
#include "search/query/terms/term_pattern.hpp"

namespace troupe::aggs {

/// An aggregation's `include` and `exclude`.
struct TermFilter {
  /// A regular expression, a list of values, or neither.
  struct Choice {
    bool given() const { return pattern != nullptr || values.has_value(); }

    TermPatternPtr pattern;
    std::optional<Json::Array> values;
  };

  static TermFilter parse(JsonFields& fields);
  bool given() const { return include.given() || exclude.given() || partition_count != 0; }

  Choice include;
  Choice exclude;
  std::int32_t partition = 0;
  std::int32_t partition_count = 0;
};

/// A `TermFilter` on the keys of one shard. The filter and the keys must outlive it.
class BoundFilter {
 public:
  BoundFilter(const TermFilter& filter, const BoundValues& values, KeySource& keys, const std::string& aggregation);

  bool accepts(Code code) const { return accepted_ ? accepted_->test(code) : decide(code); }
  /// Whether it has decided on all codes at once, so that asking costs next to nothing, also for one that is no term.
  bool has_chosen() const { return accepted_.has_value(); }

 private:
  struct Choice {
    const TermPattern* pattern = nullptr;
    std::vector<Code> listed;
  };

  bool decide(Code code) const;
  /// What `choice` chooses of a dictionary.
  Bitset chosen(const Choice& choice) const;
  bool chooses(const Choice& choice, Code code) const;
  std::int64_t partition_hash(Code code) const;

  const TermFilter& filter_;
  const KeySource& keys_;
  ValueStyle::Kind kind_;
  Choice include_;
  Choice exclude_;
  std::optional<Bitset> accepted_;
};

/// The sorted codes of those of `listed` that the shard has.
std::vector<Code> codes_of(const Json::Array& listed, const BoundValues& values, KeySource& keys);

}  // namespace troupe::aggs
