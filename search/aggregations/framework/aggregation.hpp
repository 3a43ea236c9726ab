#pragma once

// An aggregation has three faces: this one, parsed from the request; its `Collector` on each shard; and its `Results`
// on the coordinator. The last two serve all buckets of the parent at once.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "search/aggregations/framework/growth.hpp"
#include "search/aggregations/messages.hpp"
#include "search/query/parse_context.hpp"

namespace troupe::aggs {

class Aggregation;
class Collector;
class PartialMetric;
class Pipeline;
class Reduction;
class Results;
class Rows;
struct ShardScope;

using AggregationPtr = std::shared_ptr<const Aggregation>;
using PipelinePtr = std::shared_ptr<const Pipeline>;
using PartialMetricPtr = std::shared_ptr<const PartialMetric>;
using CollectorPtr = std::unique_ptr<Collector>;
using ResultsPtr = std::unique_ptr<Results>;

/// OpenSearch answers 500 with this type, though the request is at fault.
inline constexpr ErrorKind aggregation_error{400, "aggregation_execution_exception"};

/// The content of one `aggs`.
struct Siblings {
  const Aggregation* find(std::string_view name) const;

  std::vector<AggregationPtr> aggregations;
  /// Each follows those that it reads.
  std::vector<PipelinePtr> pipelines;
};

/// What the aggregations of a request need, all together.
struct Needs {
  bool scores = false;
  bool every_shard = false;
  bool whole_shards = false;
  bool questions = false;
  std::uint32_t aggregation_count = 0;
  std::set<std::string> key_fields;

  // See `AggregationOptions`.
  bool total_as_number = false;
  bool internal = false;
  std::set<std::string> real_fields;
};

/// One aggregation of a request, with those below it parsed already.
struct Definition {
  std::string name;
  std::string type;
  Json meta;
  const Json& body;
  /// Whatever a constructor leaves here is refused.
  JsonFields fields;
  Siblings children;
  /// Null at the top. Only its name, type, body and parent are set.
  const Definition* parent;
  ParseContext& context;
  Needs& needs;
};

/// Takes a parameter that must be 1 or more.
std::uint32_t take_positive(Definition& definition, std::string_view key, std::int32_t otherwise);

/// What names a result in the response.
struct Heading {
  std::string name;
  std::string type;
  Json meta;
};

/// How the shards' parts of a value make the whole, if that lets each part bound it.
enum class Weighing { none, sum, greatest };

/// Says where some rows of a table's children go, when tables are combined.
struct RowMoves {
  struct Move {
    std::uint32_t from;
    std::uint32_t to;
  };

  const AggregationTable* parent;
  std::vector<Move> moves{};
};

/// The rows that make up a table of `size` rows, from the `child`-th of each parent's children.
struct Combination {
  /// Calls `take(table, from, to)` for each.
  template <class Take>
  void for_each(Take take) const {
    for (const auto& [parent, moves] : parts) {
      paced_for(moves.size(), [&take, &table = parent->children[child], all = moves.data()](std::size_t i) {
        take(table, all[i].from, all[i].to);
      });
    }
  }
  /// For rows of `width` numbers that add up.
  AggregationTable add_up(std::size_t width) const;
  /// For rows that are a sketch each, of the kind of `empty`.
  template <class Sketch>
  AggregationTable merge_sketches(const Sketch& empty) const {
    std::vector<std::vector<std::string_view>> by_row(size);
    for_each([&](const AggregationTable& table, auto from, auto to) { by_row[to].push_back(table.sketches[from]); });
    AggregationTable table;
    Pacer pacer;
    for (const std::vector<std::string_view>& sketches : by_row) {
      Sketch merged = empty;
      for (const std::string_view sketch : sketches) {
        if (sketches.size() > 1) merged.merge(sketch);
        pacer.tick(2 + sketch.size() / 16);
      }
      table.sketches.push_back(sketches.size() == 1 ? std::string(sketches.front()) : merged.serialize());
    }
    return table;
  }

  std::span<const RowMoves> parts;
  std::size_t child;
  std::uint32_t size;
};

/// Immutable; thread-safe.
class Aggregation : public Heading {
 public:
  enum class Shape { one_value, many_values, no_value, one_bucket, many_buckets };

  Aggregation(Definition& definition, Shape shape);
  Aggregation(const Aggregation&) = delete;
  Aggregation& operator=(const Aggregation&) = delete;
  virtual ~Aggregation() = default;

  virtual CollectorPtr bind(ShardScope& scope) const = 0;
  /// The results have a row for each of `rows`.
  virtual ResultsPtr reduce(Reduction& reduction, const Rows& rows) const = 0;

  // For ordering the buckets above by this aggregation. `property` is what follows its name in the path.

  virtual bool has_property(std::string_view property) const { return property.empty() || property == "value"; }
  /// Makes one table of the rows of several from `Collector::build_for_order`, and gives the value of each of its rows.
  /// Unless these are overridden, a row is one number, and those add up.
  virtual AggregationTable combine(const Combination& rows) const { return rows.add_up(1); }
  virtual std::vector<double> order_values(const AggregationTable& table, std::string_view /*property*/) const {
    return table.numbers;
  }
  virtual Weighing weighing(std::string_view /*property*/, bool /*descending*/) const { return Weighing::none; }

  /// How results are kept, so that they can be combined later. Null for a type that transforms do not take.
  virtual PartialMetricPtr partial_form() const { return nullptr; }

  /// Unique within the request.
  const std::uint32_t id;
  const Shape shape;
  const Siblings children;
};

template <class T>
AggregationPtr make_aggregation(Definition& definition) {
  return AggregationPtr(std::unique_ptr<const Aggregation>(new T(definition)));
}

}  // namespace troupe::aggs
