#include "search/aggregations/pipelines/pipeline.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace troupe::aggs {
namespace {

using Steps = std::span<const std::string>;

constexpr std::string_view needs_number =
    "buckets_path must reference either a number value or a single value numeric metric aggregation";

std::optional<double> follow_bucket(const BucketResults& buckets, std::uint32_t bucket, Steps steps);

std::optional<double> follow_results(const Results& results, std::uint32_t row, const std::string& name, Steps rest) {
  const BucketResults* buckets = results.buckets();
  const auto not_a_number = [&](std::string_view got) {
    return illegal_argument("{}, got: [{}] at aggregation [{}]", needs_number, got, name);
  };
  if (buckets == nullptr) {
    if (rest.empty() && results.has_many_values()) {
      throw illegal_argument("{}, but [{}] contains multiple values. Please specify which to use.", needs_number, name);
    }
    if (rest.size() > 1) throw illegal_argument("path not supported for [{}]: [{}]", name, rest[1]);
    return results.value(row, rest.empty() ? std::string_view() : rest.front());
  }
  if (rest.empty()) throw not_a_number(buckets->class_name());
  if (buckets->layout == BucketResults::Layout::single) return follow_bucket(*buckets, row, rest);

  const std::string_view step = rest.front();
  if (step == "_bucket_count") return static_cast<double>(buckets->rows[row].size());
  if (rest.size() < 2 || step.size() < 2 || !step.starts_with('\'') || !step.ends_with('\''))
    throw not_a_number("Object[]");
  for (const std::uint32_t bucket : buckets->rows[row]) {
    if (buckets->label(bucket) == step.substr(1, step.size() - 2))
      return follow_bucket(*buckets, bucket, rest.subspan(1));
  }
  return std::nullopt;
}

std::optional<double> follow_bucket(const BucketResults& buckets, std::uint32_t bucket, Steps steps) {
  const std::string& step = steps.front();
  if (step == "_count") return static_cast<double>(buckets.doc_counts[bucket]);
  if (step == "_key") {
    const Json key = buckets.key(bucket);
    if (!key.is_number()) throw illegal_argument("{}, got: [String] at aggregation [_key]", needs_number);
    return key.as_double();
  }
  const Results* results = buckets.children.find(step);
  if (results == nullptr) throw illegal_argument("No aggregation found for path [{}]", step);
  return results->shows(bucket) ? follow_results(*results, bucket, step, steps.subspan(1)) : std::nullopt;
}

}  // namespace

Pipeline::Pipeline(Definition& definition) : Heading{definition.name, definition.type, std::move(definition.meta)} {
  if (!definition.children.aggregations.empty() || !definition.children.pipelines.empty()) {
    throw illegal_argument("Aggregation [{}] cannot define sub-aggregations", name);
  }
}

void Pipeline::take_one_path(Definition& definition) {
  const Json* given = definition.fields.take("buckets_path");
  if (given == nullptr) throw parsing_error("Missing required field [buckets_path] for aggregation [{}]", name);
  const std::vector<std::string> texts = given->as_strings();
  if (texts.size() != 1)
    throw validation_error(fmt::format("buckets_path must contain a single entry for aggregation [{}]", name));
  paths.push_back(Path::parse(texts.front()));
}

void Pipeline::take_gap_policy(Definition& definition) {
  const std::string policy = definition.fields.take_string("gap_policy").value_or("skip");
  insert_zeros_ = policy == "insert_zeros";
  if (!insert_zeros_ && policy != "skip") {
    throw parsing_error("Invalid gap policy: [{}], accepted values: [insert_zeros, skip]", policy);
  }
}

void Pipeline::take_format(Definition& definition) {
  if (const auto pattern = definition.fields.take_string("format")) {
    format_ = make_value_format({ValueFormatSpec::Kind::decimal, *pattern});
  }
}

void Pipeline::require_histogram_parent(const Definition& definition) {
  const std::string parent = definition.parent == nullptr ? "" : definition.parent->type;
  if (parent != "histogram" && parent != "date_histogram" && parent != "auto_date_histogram") {
    throw validation_error(
        fmt::format("{} aggregation [{}] must have a histogram, date_histogram or auto_date_histogram as parent{}",
                    definition.type, definition.name, parent.empty() ? " but doesn't have a parent" : ""));
  }
  const Json* min_doc_count = definition.parent->body.find("min_doc_count");
  if (min_doc_count != nullptr && min_doc_count->as_long() != 0) {
    throw validation_error(fmt::format("parent histogram of {} aggregation [{}] must have min_doc_count of 0",
                                       definition.type, definition.name));
  }
}

void Pipeline::require_buckets_parent(const Definition& definition) {
  if (definition.parent != nullptr) return;
  throw validation_error(fmt::format("{} aggregation [{}] must be declared inside of another aggregation",
                                     definition.type, definition.name));
}

std::optional<double> Pipeline::resolve(const BucketResults& buckets, std::uint32_t bucket, Steps steps) const {
  if (buckets.layout == BucketResults::Layout::single) {
    throw illegal_argument("{} aggregation [{}] needs an aggregation of many buckets, but [{}] has a single one", type,
                           name, buckets.type);
  }
  const std::optional<double> value = follow_bucket(buckets, bucket, steps);
  const bool is_count = steps.size() == 1 && steps.front() == "_count";
  if (!value || (std::isfinite(*value) && (is_count || buckets.doc_counts[bucket] != 0))) return value;
  return insert_zeros_ ? 0 : NAN;
}

SparseNumbers::SparseNumbers(std::string type, std::uint32_t row_count, ValueFormatPtr format)
    : NumberResults(std::move(type), std::vector<double>(row_count), std::move(format)), present_(row_count) {}

void SparseNumbers::set(std::uint32_t row, double number) {
  numbers[row] = number;
  present_[row] = true;
}

void order_pipelines(Siblings& siblings) {
  std::vector<PipelinePtr> waiting = std::exchange(siblings.pipelines, {});
  if (waiting.empty()) return;
  std::set<std::string_view> ready = {"_count", "_key"};
  for (const AggregationPtr& aggregation : siblings.aggregations) ready.insert(aggregation->name);
  const auto is_ready = [&](const Path& path) { return ready.contains(path.steps.front()); };
  while (!waiting.empty()) {
    const std::size_t before = waiting.size();
    std::erase_if(waiting, [&](const PipelinePtr& pipeline) {
      if (!std::ranges::all_of(pipeline->paths, is_ready)) return false;
      pipeline->check(siblings);
      ready.insert(pipeline->name);
      siblings.pipelines.push_back(pipeline);
      return true;
    });
    if (waiting.size() == before) break;
    checkpoint();
  }
  if (waiting.empty()) return;

  const std::string stuck = waiting.front()->name;
  for (const PipelinePtr& pipeline : waiting) ready.insert(pipeline->name);
  for (const PipelinePtr& pipeline : waiting) {
    if (const auto path = std::ranges::find_if_not(pipeline->paths, is_ready); path != pipeline->paths.end()) {
      throw validation_error(fmt::format("No aggregation found for path [{}]", path->text));
    }
  }
  throw validation_error(fmt::format("Cyclical dependency found with pipeline aggregator [{}]", stuck));
}

}  // namespace troupe::aggs
