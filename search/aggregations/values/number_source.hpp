#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/values/column_reader.hpp"
#include "search/script/document_script.hpp"

namespace troupe::aggs {

/// The numbers of documents, after `script` and `missing`. Dates are milliseconds.
class NumberSource {
 public:
  explicit NumberSource(BoundValues values);
  NumberSource(const NumberSource&) = delete;
  NumberSource& operator=(const NumberSource&) = delete;

  Values<double> reals(const Block& block);
  /// For values of an integer kind. Unsigned ones come through `to_sortable`.
  Values<std::int64_t> integers(const Block& block);

  /// The column, if its values are the numbers: there is no script, no unit to convert, and nothing to fill in.
  const Column* plain_column(const Block& block);
  /// A column holds none.
  bool may_give_nan() const { return script_ != nullptr || std::isnan(missing_real_.value_or(0)); }
  NumberEncoding encoding() const { return bound.field->encoding(); }
  /// The values of a plain column that stand for the numbers from `from` up to `to`, which is excluded.
  ValueBounds column_range(WideNumber from, WideNumber to) const;
  /// Encloses what `integers` gives anywhere in the shard.
  ValueBounds integer_bounds() const;

  const BoundValues bound;

 private:
  template <class T>
  Values<T> finish(const Block& block, Values<T> values, ScriptResults<T>& evaluated);
  /// The least column value that stands for `number` or more; none if there is no such.
  std::optional<std::int64_t> column_ceiling(WideNumber number) const;

  ColumnReader reader_{bound};
  std::unique_ptr<DocumentScript> script_;
  bool nanos_;
  std::optional<double> missing_real_;
  std::optional<std::int64_t> missing_integer_;

  ValueBuffer<double> decoded_;
  ValueBuffer<double> filled_reals_;
  ValueBuffer<std::int64_t> filled_integers_;
  ScriptResults<double> evaluated_reals_;
  ScriptResults<std::int64_t> evaluated_integers_;
  ValueBuffer<DocId> script_docs_;
  ValueBuffer<float> script_scores_;
};

/// The scores of `docs` in `buffer`; null if the block has none.
const float* scores_of(const Block& block, std::span<const DocId> docs, ValueBuffer<float>& buffer);

}  // namespace troupe::aggs
