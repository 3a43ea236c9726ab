#include <cmath>

#include "base/one_or_many.hpp"
#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/pipelines/pipeline.hpp"

namespace troupe::aggs {
namespace {

class BucketSort final : public Pipeline {
 public:
  explicit BucketSort(Definition& definition) : Pipeline(definition) {
    require_buckets_parent(definition);
    take_gap_policy(definition);
    JsonFields& fields = definition.fields;
    const std::int32_t from = fields.take_int("from").value_or(0);
    if (from < 0) throw illegal_argument("[from] must be a non-negative integer: [{}]", from);
    from_ = from;
    size_ = take_positive(definition, "size", INT32_MAX);
    if (const Json* sort = fields.take("sort")) {
      for (const Json& key : one_or_many(*sort)) add_keys(key);
    }
    if (paths.empty() && from_ == 0 && size_ == INT32_MAX) {
      throw validation_error(fmt::format(
          "[{}] is configured to perform nothing. Please set either of [sort, size, from] to use bucket_sort", name));
    }
  }

  ResultsPtr apply(Reduction& reduction, const Level& /*level*/, BucketResults* parent) const override {
    if (parent->layout == BucketResults::Layout::single)
      throw illegal_argument("bucket_sort aggregation [{}] needs a parent of many buckets", name);
    for (std::vector<std::uint32_t>& row : parent->rows) {
      if (!paths.empty()) sort(reduction, *parent, row);
      row.erase(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(std::min(from_, row.size())));
      row.resize(std::min(size_, row.size()));
    }
    return nullptr;
  }

 private:
  void add_keys(const Json& key) {
    if (!key.is_object()) return add_key(key.as_string(), "asc");
    for (const auto& [path, how] : key.members()) {
      if (!how.is_object()) {
        add_key(path, how.as_string());
        continue;
      }
      JsonFields options(how, "field_sort");
      add_key(path, options.take_string("order").value_or("asc"));
      options.finish();
    }
  }

  void add_key(std::string_view path, std::string_view direction) {
    const bool descending = direction == "desc" || direction == "DESC";
    if (!descending && direction != "asc" && direction != "ASC")
      throw illegal_argument("Unknown SortOrder [{}]", direction);
    paths.push_back(Path::parse(path));
    orders_.push_back({descending, false});
  }

  /// None for a gap.
  std::optional<std::string> sort_key(const BucketResults& buckets, std::uint32_t bucket, const Path& path) const {
    if (path.text == "_key") {
      const Json key = buckets.key(bucket);
      return key.is_number() ? number_key(wide_number(key)) : buckets.label(bucket);
    }
    const double value = resolve(buckets, bucket, path.steps).value_or(NAN);
    return std::isnan(value) ? std::nullopt : std::optional(number_key(value));
  }

  /// Drops the buckets that have only gaps; any other gap sorts last. Those that tie keep their order.
  void sort(Reduction& reduction, const BucketResults& buckets, std::vector<std::uint32_t>& row) const {
    std::vector<std::pair<std::string, std::uint32_t>> ranked;
    for (std::uint32_t place = 0; place < row.size(); ++place, reduction.pacer.tick(8)) {
      std::string tuple;
      bool only_gaps = true;
      for (std::size_t i = 0; i < paths.size(); ++i) {
        const std::optional<std::string> part = sort_key(buckets, row[place], paths[i]);
        only_gaps &= !part && !insert_zeros_;
        append_key_part(tuple, part, orders_[i]);
      }
      if (!only_gaps) ranked.emplace_back(std::move(tuple), place);
    }
    sort_paced(ranked, std::less());
    std::vector<std::uint32_t> sorted(ranked.size());
    for (std::size_t i = 0; i < ranked.size(); ++i) sorted[i] = row[ranked[i].second];
    row = std::move(sorted);
  }

  /// By path.
  std::vector<PartOrder> orders_;
  std::size_t from_;
  std::size_t size_;
};

}  // namespace

PipelinePtr make_bucket_sort(Definition& definition) { return make_pipeline<BucketSort>(definition); }

}  // namespace troupe::aggs
