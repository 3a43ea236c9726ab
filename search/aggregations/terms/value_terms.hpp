#pragma once

// What `terms`, `rare_terms` and `significant_terms` share: keys that are the values of one source.

#include "search/aggregations/terms/terms_collector.hpp"
#include "search/aggregations/terms/winners.hpp"

namespace troupe::aggs {

class ValueTermResults : public TermResults {
 public:
  /// The type is `prefix`, a letter for the kind of the values, and `suffix`.
  ValueTermResults(const ValueStyle& style, std::string_view prefix, std::string_view suffix);

  std::string label(std::uint32_t bucket) const override { return shown(bucket).as_string(); }
  Json key(std::uint32_t bucket) const override;
  std::string_view class_name() const override;

 protected:
  void write_key(std::uint32_t bucket, JsonWriter& out) const override;

 private:
  Json shown(std::uint32_t bucket) const { return format_key(terms_[bucket].key, kind_, *format_); }

  ValueStyle::Kind kind_;
  ValueFormatPtr format_;
};

/// The members that say how exact the counts are.
class Exactness {
 public:
  Exactness(const Reduction& reduction, bool per_bucket)
      : bound_(reduction.complete ? 0 : -1), per_bucket_(per_bucket) {}

  void write_head(std::uint64_t other_docs, JsonWriter& out) const {
    out.field("doc_count_error_upper_bound", bound_).field("sum_other_doc_count", other_docs);
  }
  void write_details(JsonWriter& out) const {
    if (per_bucket_) out.field("doc_count_error_upper_bound", bound_);
  }

 private:
  /// OpenSearch's -1 stands for unknown.
  int bound_;
  bool per_bucket_;
};

/// Takes `execution_hint` and `collect_mode`, and returns how terms are to be numbered.
TermCodes take_execution_hints(JsonFields& fields);

}  // namespace troupe::aggs
