#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fiber.hpp"
#include "base/json_writer.hpp"
#include "index/mapping/value_format.hpp"
#include "search/aggregations/framework/aggregation.hpp"

namespace troupe::aggs {

class BucketResults;

struct Output {
  JsonWriter& json;
  bool typed_keys = false;
  Pacer pacer{};
};

/// One aggregation's final results, with a row for each bucket of its parent.
class Results {
 public:
  /// `type` is what `typed_keys` shows.
  explicit Results(std::string type) : type(std::move(type)) {}
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  virtual ~Results() = default;

  /// A pipeline leaves some buckets without a result.
  virtual bool has(std::uint32_t /*row*/) const { return true; }
  /// Writes members into the object that is open.
  virtual void write(std::uint32_t row, Output& out) const = 0;
  /// The number that a path names; `property` is empty if it ends at the aggregation. Throws if there is no such.
  virtual double value(std::uint32_t row, std::string_view property) const;
  virtual bool has_many_values() const { return false; }
  virtual const BucketResults* buckets() const { return nullptr; }

  /// As `has`, also for the rows that `Level::add_row` has added since.
  bool shows(std::uint32_t row) const { return row < row_limit && has(row); }

  const std::string type;
  std::uint32_t row_limit = UINT32_MAX;
};

/// The results of sibling aggregations.
struct Level {
  struct Entry {
    const Heading* heading;
    ResultsPtr results;
    bool empty_meta = false;
  };

  const Results* find(std::string_view name) const;
  void write(std::uint32_t row, Output& out) const;
  /// One for which the entries so far have no result.
  void add_row();

  std::uint32_t row_count = 0;
  std::vector<Entry> entries;
};

/// Buckets are numbered across all rows. Their numbers are the rows of the results below.
class BucketResults : public Results {
 public:
  enum class Layout { single, list, keyed };

  BucketResults(std::string type, Layout layout) : Results(std::move(type)), layout(layout) {}

  void write(std::uint32_t row, Output& out) const override;
  const BucketResults* buckets() const override { return this; }
  /// Adds a bucket to the last row.
  void add_bucket(std::uint64_t doc_count);

  /// The key as text, by which `keyed` and paths name the bucket.
  virtual std::string label(std::uint32_t /*bucket*/) const { return {}; }
  /// What `_key` means in a path.
  virtual Json key(std::uint32_t bucket) const { return label(bucket); }
  /// How OpenSearch's errors name the kind of result.
  virtual std::string_view class_name() const { return type; }

  const Layout layout;
  /// The buckets that each row shows, in order.
  std::vector<std::vector<std::uint32_t>> rows;
  std::vector<std::uint64_t> doc_counts;
  Level children;

 protected:
  /// Writes the members that precede `buckets`, and those that follow it.
  virtual void write_head(std::uint32_t /*row*/, JsonWriter& /*out*/) const {}
  virtual void write_tail(std::uint32_t /*row*/, JsonWriter& /*out*/) const {}
  /// Writes the members that precede `doc_count`, and those that follow it.
  virtual void write_key(std::uint32_t /*bucket*/, JsonWriter& /*out*/) const {}
  virtual void write_details(std::uint32_t /*bucket*/, JsonWriter& /*out*/) const {}

 private:
  void write_bucket(std::uint32_t bucket, Output& out) const;
};

/// One number for each row.
class NumberResults : public Results {
 public:
  /// `format` may be null. The rows that are `absent` show null; without that list, those that are not finite do.
  NumberResults(std::string type, std::vector<double> numbers, ValueFormatPtr format, std::vector<bool> absent = {});

  void write(std::uint32_t row, Output& out) const override;
  double value(std::uint32_t row, std::string_view property) const override;

  std::vector<double> numbers;

 protected:
  ValueFormatPtr format_;

 private:
  std::vector<bool> absent_;
};

/// Whether numbers in this format have an `_as_string` beside them.
inline bool shows_text(const ValueFormatPtr& format) {
  return format != nullptr && format->spec().kind != ValueFormatSpec::Kind::raw;
}
/// Writes the member `name`, and its `_as_string` if the format has one.
void write_number(JsonWriter& out, std::string_view name, double number, const ValueFormatPtr& format);

}  // namespace troupe::aggs
