#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/codec/doc_window.hpp"
#include "search/script/script.hpp"

namespace troupe {

class ShardContext;
struct SegmentView;

/// What a script gave for some documents, each value with the place in the list of the document that it belongs to.
/// A document has none if the script gave null, and several, ascending, if it gave a list. A null in
/// that list is the empty string, and no number.
template <class T>
struct ScriptResults {
  std::vector<T> values;
  std::vector<std::uint32_t> places;
};

/// Strings are given as their places in `texts`, so that one which many documents share is there once.
template <>
struct ScriptResults<std::string> : ScriptResults<std::uint32_t> {
  std::vector<std::string> texts;
};

/// A script that reads the documents of one shard. For one actor at a time; the shard's context must outlive it.
/// It serves one purpose: calls that ask for different kinds of result are not mixed.
///
/// Every method calls `checkpoint()` as it goes, and throws a `script_exception` if the script fails. `docs` never
/// descend. `scores` holds one for each of `docs`, and may be null unless the script `needs_scores`.
class DocumentScript {
 public:
  /// Both give the same results; the interpreter alone is the reference that blocks are tested against.
  enum class Evaluation { blocks, interpreter };

  DocumentScript(const Script& script, ShardContext& shard, Evaluation evaluation = Evaluation::blocks);
  DocumentScript(const DocumentScript&) = delete;
  DocumentScript& operator=(const DocumentScript&) = delete;
  ~DocumentScript();

  /// Costs nothing if the segment is the current one.
  void begin_segment(const SegmentView& segment);

  // An aggregation with a field: each value is `_value`, and is replaced by the result. `docs` holds the document of
  // each value.

  void map(std::span<const DocId> docs, const float* scores, double* values);
  void map(std::span<const DocId> docs, const float* scores, std::int64_t* values);
  std::string map(DocId doc, float score, std::string_view value);
  /// Whether that has so far depended on `value` alone.
  bool maps_by_value() const;

  // An aggregation without a field. These replace `out`. A date counts as its milliseconds, a boolean as 0 or 1.

  void evaluate(std::span<const DocId> docs, const float* scores, ScriptResults<double>& out);
  void evaluate(std::span<const DocId> docs, const float* scores, ScriptResults<std::int64_t>& out);
  void evaluate(std::span<const DocId> docs, const float* scores, ScriptResults<std::string>& out);

  // Exactly one result for each document. A script that ends without `return` gives the number 0, or false.

  void numbers(std::span<const DocId> docs, const float* scores, double* out);
  void texts(std::span<const DocId> docs, const float* scores, ScriptResults<std::string>& out);
  double number(DocId doc, float score = 0);
  /// None if the script gives null, or ends without `return`.
  std::optional<double> number_if_any(DocId doc);
  std::string text(DocId doc, float score = 0);
  /// What the script gives to `explanation.set`.
  std::optional<std::string> description(DocId doc, float score);
  /// Chooses the documents that `greatest_number` speaks of.
  void enter(const DocWindow& docs);
  /// No number is greater while `_score` is at most `score`. Infinite unless it is sure that none is negative or NaN,
  /// and that the script does not fail.
  double greatest_number(float score) const;
  /// Keeps the documents for which the script is true.
  void keep(DocWindow& docs);
  /// The array that a hit's `fields` shows for a script field.
  Json field_values(DocId doc);

  /// How many documents went through the interpreter, not through a block plan.
  std::uint64_t interpreted() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace troupe
