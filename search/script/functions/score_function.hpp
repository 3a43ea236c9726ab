#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "search/query/query.hpp"

namespace troupe {

/// A `ScoreFunction` on one segment.
class SegmentFunction {
 public:
  virtual ~SegmentFunction() = default;

  /// Writes a value for each of `docs`, which are not empty, ascend, and lie in one window.
  virtual void compute(std::span<const DocId> docs, const float* scores, double* out) = 0;
  /// Chooses the documents that `greatest` speaks of, until the next `compute`.
  virtual void enter(const DocWindow& /*docs*/) {}
  /// No value is greater while the query's score is at most `score`. Infinite unless it is sure that none is negative
  /// or NaN, and that `compute` does not fail, so that no error is lost with a document that is passed over.
  virtual double greatest(float score) = 0;
};

using SegmentFunctionPtr = std::unique_ptr<SegmentFunction>;

/// A function of a document and of the score that a query gave it, bound to one shard.
struct ScoreFunction {
  double value_of(const SegmentView& segment, DocId doc, float score) const {
    double value = 0;
    open(segment)->compute({&doc, 1}, &score, &value);
    return value;
  }

  std::function<SegmentFunctionPtr(const SegmentView&)> open;
  /// `value` is the function's own, and `query` explains the score that it was given.
  std::function<Explanation(const SegmentView&, DocId, float value, const Explanation& query)> explain;
};

/// A function as a request gives it. The context must outlive the result.
using ParsedFunction = std::function<ScoreFunction(ShardContext&)>;

/// `body` is the object under the function's name.
using FunctionParser = ParsedFunction(const Json& body, ParseContext& context);
FunctionParser parse_script_function, parse_field_value_factor, parse_random_function, parse_gauss_decay,
    parse_exp_decay, parse_linear_decay;

class Script;
/// `check` throws for a value that is not allowed. It takes any that is neither negative nor NaN. With a `boost`, the
/// value is then multiplied by that as a float.
ScoreFunction script_function(const Script& script, ShardContext& shard, void (*check)(double value, DocId doc),
                              std::optional<float> boost = std::nullopt);

/// The matches of `query` with the scores of `function`, which are not negative, less those below `min_score`.
WeightPtr function_weight(WeightPtr query, ScoreFunction function, std::optional<float> min_score, std::string name);

}  // namespace troupe
