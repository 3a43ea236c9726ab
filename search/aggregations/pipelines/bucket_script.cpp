// `bucket_script` and `bucket_selector`: a script over some of each bucket's values.

#include <cmath>

#include "base/pacing.hpp"
#include "search/aggregations/pipelines/pipeline.hpp"
#include "search/script/variable_script.hpp"

namespace troupe::aggs {
namespace {

class BucketScript final : public Pipeline {
 public:
  explicit BucketScript(Definition& definition)
      : Pipeline(definition),
        selects_(type == "bucket_selector"),
        script_(Script::parse(definition.fields.require("script"), definition.context, ScriptUse::variables)) {
    require_buckets_parent(definition);
    take_gap_policy(definition);
    if (!selects_) take_format(definition);
    const Json& given = definition.fields.require("buckets_path");
    if (given.is_object()) {
      for (const auto& [variable, path] : given.members()) add(variable, path.as_string());
    } else if (given.is_array()) {
      for (const std::string& path : given.as_strings()) add(fmt::format("_value{}", paths.size()), path);
    } else {
      add("_value", given.as_string());
    }
    if (script_.is_expression()) {
      for (const std::string& variable : paced(variables_, 64)) script_ = script_.with_param(variable, 0);
      script_ = script_.linked(nullptr);
    }
  }

  ResultsPtr apply(Reduction& reduction, const Level& level, BucketResults* parent) const override {
    VariableScript script(script_);
    // Returns whether there was no gap.
    const auto set_variables = [&](std::uint32_t bucket) {
      bool complete = true;
      for (std::size_t i = 0; i < paths.size(); ++i, reduction.pacer.tick(4)) {
        const std::optional<double> value = resolve(*parent, bucket, paths[i].steps);
        value ? script.set(variables_[i], *value) : script.set_null(variables_[i]);
        complete &= value && !std::isnan(*value);
      }
      return complete;
    };
    auto results = selects_ ? nullptr : std::make_unique<SparseNumbers>("simple_value", level.row_count, format_);
    for (std::vector<std::uint32_t>& row : parent->rows) {
      std::erase_if(row, [&](std::uint32_t bucket) {
        const bool complete = set_variables(bucket);
        if (selects_) return !script.test();
        if (const auto number = complete || insert_zeros_ ? script.number() : std::nullopt)
          results->set(bucket, *number);
        return false;
      });
    }
    return results;
  }

 private:
  void add(std::string variable, std::string_view path) {
    variables_.push_back(std::move(variable));
    paths.push_back(Path::parse(path));
  }

  bool selects_;
  Script script_;
  /// By path.
  std::vector<std::string> variables_;
};

}  // namespace

PipelinePtr make_bucket_script(Definition& definition) { return make_pipeline<BucketScript>(definition); }

}  // namespace troupe::aggs
