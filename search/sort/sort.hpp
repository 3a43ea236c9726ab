#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/json_fields.hpp"
#include "search/query/query.hpp"
#include "search/sort/hit.hpp"

namespace troupe {

enum class SortMode { min, max, sum, avg, median };
SortMode parse_sort_mode(const Json& name);
/// What a mode makes of some numbers. They ascend, and there is at least one.
double apply_sort_mode(SortMode mode, std::span<const double> numbers);

/// Sort values that are computed for each document, on one shard: by a script, or from a distance.
class ComputedValues {
 public:
  virtual ~ComputedValues() = default;
  /// Whether the shard lacks the field that it reads.
  virtual bool unmapped() const { return false; }
  virtual void begin_segment(const SegmentView& segment) = 0;
  /// A `double`, a string or nothing, for a hit whose values lie in `docs`. `score` is only set if the key needs
  /// scores.
  virtual SortValue value(std::span<const DocId> docs, float score) = 0;

  // The same for hits that hold their own values, and ascend within a window. `scores` may be null as above.

  virtual void numbers(std::span<const DocId> docs, const float* scores, double* out) = 0;
  /// For a `textual` key: the place in `texts` of each hit's value.
  virtual void texts(std::span<const DocId> /*docs*/, const float* /*scores*/, std::vector<std::string>& /*texts*/,
                     std::int64_t* /*places*/) {}
  /// Removes documents whose number is above `most`, where that is cheaper than computing it.
  virtual void narrow(double /*most*/, DocWindow& /*docs*/) {}
};

/// A sort key such as `_script` or `_geo_distance`. Immutable; thread-safe.
class ComputedKey {
 public:
  virtual ~ComputedKey() = default;
  virtual std::unique_ptr<ComputedValues> open(ShardContext& shard) const = 0;
  virtual bool needs_scores() const { return false; }
  /// Whether the values are strings, not doubles.
  virtual bool textual() const { return false; }
};

struct SortKey {
  enum class Kind { score, doc, shard_doc, field, computed };

  /// Which nested documents give a field's values.
  struct Nested {
    std::string path;
    QueryPtr filter;
    std::uint32_t max_children = UINT32_MAX;
    std::shared_ptr<const Nested> inner;
  };

  /// Whether a document without a keyword sorts before all others.
  bool missing_first() const { return missing.is_string() && missing.string() == "_first"; }
  SortMode mode_or_default() const { return mode.value_or(descending ? SortMode::max : SortMode::min); }

  Kind kind = Kind::score;
  bool descending = true;
  std::string field;
  /// Null, "_last", "_first" or a value.
  Json missing;
  std::optional<SortMode> mode;
  std::optional<std::string> unmapped_type;
  std::optional<std::string> numeric_type;
  /// Whether some of the indices give the field a wider type than `integer`, whose missing values then sort as theirs.
  bool widened = false;
  std::shared_ptr<const Nested> nested;
  std::shared_ptr<const ComputedKey> computed;
};

/// Takes `mode`, and `nested` in either of its spellings.
void take_value_choice(JsonFields& options, ParseContext& context, SortKey& key);

/// The order of hits. Immutable once parsed; thread-safe.
struct Sort {
  /// By descending score, with no sort values in the response.
  static Sort by_relevance();
  /// Parses the value of a request's `sort`.
  static Sort parse(const Json& json, ParseContext& context);

  bool needs_scores() const;
  /// Whether the best score comes first.
  bool led_by_score() const { return keys[0].kind == SortKey::Kind::score && keys[0].descending; }
  /// Negative if the first sorts before the second, zero for a tie. Throws a 400 if a number meets a string.
  int compare(const std::vector<SortValue>& a, const std::vector<SortValue>& b) const;
  int compare(std::size_t key, const SortValue& a, const SortValue& b) const;
  /// The total order of hits: by their values, then shard, then document.
  bool before(const Hit& a, const Hit& b) const;

  /// Never empty.
  std::vector<SortKey> keys;
  /// Whether this is the plain order by score, for which hits show no `sort`.
  bool relevance = false;
};

}  // namespace troupe
