#pragma once

#include <functional>

#include "search/aggregations/framework/results.hpp"

namespace troupe::aggs {

class HistogramResults : public BucketResults {
 public:
  HistogramResults(std::string type, bool keyed, bool dates, ValueFormatPtr format)
      : BucketResults(std::move(type), keyed ? Layout::keyed : Layout::list),
        format_(std::move(format)),
        dates_(dates) {}

  void add(double key, std::uint64_t doc_count) {
    keys.push_back(key);
    add_bucket(doc_count);
  }

  Json key(std::uint32_t bucket) const override {
    return dates_ ? Json(static_cast<std::int64_t>(keys[bucket])) : Json(keys[bucket]);
  }
  std::string label(std::uint32_t bucket) const override {
    return (dates_ ? format_->format_long(static_cast<std::int64_t>(keys[bucket]))
                   : format_->format_double(keys[bucket]))
        .as_string();
  }

  /// By bucket.
  std::vector<double> keys;
  /// The key that follows one in a row. For histograms that pipelines may stand in.
  std::function<double(std::uint32_t row, double key)> next_key;

 protected:
  void write_key(std::uint32_t bucket, JsonWriter& out) const override {
    if (shows_text(format_)) out.field("key_as_string", label(bucket));
    out.field("key", key(bucket));
  }

  ValueFormatPtr format_;

 private:
  bool dates_;
};

}  // namespace troupe::aggs
