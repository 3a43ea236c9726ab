#include "search/aggregations/framework/results.hpp"

#include <cmath>

namespace troupe::aggs {

double Results::value(std::uint32_t /*row*/, std::string_view property) const {
  throw illegal_argument("path not supported for [{}]: [{}]", type, property);
}

const Results* Level::find(std::string_view name) const {
  for (const Entry& entry : entries) {
    if (entry.heading->name == name) return entry.results.get();
  }
  return nullptr;
}

void Level::add_row() {
  for (const Entry& entry : entries) entry.results->row_limit = std::min(entry.results->row_limit, row_count);
  ++row_count;
}

void Level::write(std::uint32_t row, Output& out) const {
  for (const auto& [heading, results, empty_meta] : entries) {
    if (!results->shows(row)) continue;
    if (out.typed_keys) {
      out.json.begin_object(results->type + '#' + heading->name);
    } else {
      out.json.begin_object(heading->name);
    }
    if (!heading->meta.is_null()) {
      out.json.field("meta", heading->meta);
    } else if (empty_meta) {
      out.json.begin_object("meta").end_object();
    }
    results->write(row, out);
    out.json.end_object();
    out.pacer.tick(8);
  }
}

void BucketResults::add_bucket(std::uint64_t doc_count) {
  rows.back().push_back(doc_counts.size());
  doc_counts.push_back(doc_count);
}

void BucketResults::write_bucket(std::uint32_t bucket, Output& out) const {
  write_key(bucket, out.json);
  out.json.field("doc_count", doc_counts[bucket]);
  write_details(bucket, out.json);
  children.write(bucket, out);
  out.pacer.tick(8);
}

void BucketResults::write(std::uint32_t row, Output& out) const {
  if (layout == Layout::single) return write_bucket(row, out);
  const bool keyed = layout == Layout::keyed;
  write_head(row, out.json);
  keyed ? out.json.begin_object("buckets") : out.json.begin_array("buckets");
  for (const std::uint32_t bucket : rows[row]) {
    keyed ? out.json.begin_object(label(bucket)) : out.json.begin_object();
    write_bucket(bucket, out);
    out.json.end_object();
  }
  keyed ? out.json.end_object() : out.json.end_array();
  write_tail(row, out.json);
}

NumberResults::NumberResults(std::string type, std::vector<double> numbers, ValueFormatPtr format,
                             std::vector<bool> absent)
    : Results(std::move(type)), numbers(std::move(numbers)), format_(std::move(format)), absent_(std::move(absent)) {}

void NumberResults::write(std::uint32_t row, Output& out) const {
  if (absent_.empty() ? !std::isfinite(numbers[row]) : absent_[row]) {
    out.json.field("value", nullptr);
  } else {
    write_number(out.json, "value", numbers[row], format_);
  }
}

double NumberResults::value(std::uint32_t row, std::string_view property) const {
  return property.empty() || property == "value" ? numbers[row] : Results::value(row, property);
}

void write_number(JsonWriter& out, std::string_view name, double number, const ValueFormatPtr& format) {
  out.field(name, number);
  if (shows_text(format)) out.field(std::string(name) + "_as_string", format->format_double(number).as_string());
}

}  // namespace troupe::aggs
