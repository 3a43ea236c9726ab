#include <absl/strings/ascii.h>

#include <cmath>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/number_text.hpp"
#include "search/script/functions/score_function.hpp"
#include "search/script/functions/window_values.hpp"

namespace troupe {
namespace {

struct Modifier {
  std::string_view name;
  double (*apply)(double);
};

constexpr Modifier modifiers[] = {
    {"none", [](double n) { return n; }},
    {"log", [](double n) { return std::log10(n); }},
    {"log1p", [](double n) { return std::log10(n + 1); }},
    {"log2p", [](double n) { return std::log10(n + 2); }},
    {"ln", [](double n) { return std::log(n); }},
    {"ln1p", [](double n) { return std::log1p(n); }},
    {"ln2p", [](double n) { return std::log1p(n + 1); }},
    {"square", [](double n) { return n * n; }},
    {"sqrt", [](double n) { return std::sqrt(n); }},
    {"reciprocal", [](double n) { return 1 / n; }},
};

struct FieldValueFactor {
  ScoreFunction operator()(ShardContext& shard) const;

  std::string field;
  float factor = 1;
  std::optional<double> missing;
  const Modifier* modifier = nullptr;
};

class SegmentFactor final : public SegmentFunction {
 public:
  /// `column` is null if no document has the field.
  SegmentFactor(FieldValueFactor spec, const Column* column, NumberEncoding encoding)
      : spec_(std::move(spec)), column_(column), encoding_(encoding) {}

  void compute(std::span<const DocId> docs, const float* /*scores*/, double* out) override {
    for (const DocId doc : docs) {
      const Column::Slice slice = column_ == nullptr ? Column::Slice{} : column_->slice(doc);
      if (slice.empty() && !spec_.missing) throw unclassified_error("Missing value for field [{}]", spec_.field);
      const double value = slice.empty() ? *spec_.missing : decode_number(encoding_, column_->value(slice.begin));
      const double result = *out++ = at(value);
      if (result < 0) {
        throw illegal_argument(
            "field value function must not produce negative scores, but got: [{}] for field value: [{}]",
            java_text(result), java_text(value));
      }
    }
  }

  /// Every modifier is monotone from zero on.
  void enter(const DocWindow& docs) override {
    greatest_ = 0;
    const auto allow = [&](double value) {
      const double result = at(value);
      greatest_ = value * spec_.factor >= 0 && result >= 0 ? std::max(greatest_, result) : HUGE_VAL;
    };
    if (column_ == nullptr || !all_have_values(*column_, docs)) allow(spec_.missing.value_or(NAN));
    if (column_ == nullptr) return;
    const auto [least, most] = numbers_in_window(*column_, encoding_, docs.base);
    allow(least);
    allow(most);
  }

  double greatest(float /*score*/) override { return greatest_; }

 private:
  double at(double value) const { return spec_.modifier->apply(value * spec_.factor); }

  FieldValueFactor spec_;
  const Column* column_;
  NumberEncoding encoding_;
  double greatest_ = HUGE_VAL;
};

ScoreFunction FieldValueFactor::operator()(ShardContext& shard) const {
  const FieldType* type = shard.mapping().field(field);
  if (type == nullptr && !missing) {
    throw query_shard_error("Unable to find a field mapper for field [{}]. No 'missing' value defined.", field);
  }
  if (type != nullptr) type->require_column();
  if (type != nullptr && (type->family() < FieldFamily::number || type->family() > FieldFamily::date)) {
    throw illegal_argument("[field_value_factor] needs a numeric field, but [{}] is of type [{}]", field,
                           type->type_name());
  }
  const auto open = [self = *this, type](const SegmentView& segment) {
    const SegmentField* stored = type == nullptr ? nullptr : segment.segment->field(type->name());
    return std::make_unique<SegmentFactor>(self, stored == nullptr ? nullptr : &stored->column(),
                                           stored == nullptr ? NumberEncoding::integer : type->encoding());
  };
  const std::string text = fmt::format("field value function: {}(doc['{}'].value{} * factor={})", modifier->name, field,
                                       missing ? "?:" + java_text(*missing) : "", java_text(factor));
  return {open, [text](const SegmentView&, DocId, float value, const Explanation&) {
            return Explanation::match(value, text);
          }};
}

}  // namespace

ParsedFunction parse_field_value_factor(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "field_value_factor");
  FieldValueFactor function{fields.require("field").as_string(), fields.take_float("factor").value_or(1),
                            fields.take_double("missing")};
  const std::string name = absl::AsciiStrToLower(fields.take_string("modifier").value_or("none"));
  function.modifier = std::ranges::find(modifiers, name, &Modifier::name);
  if (function.modifier == std::end(modifiers))
    throw illegal_argument("[field_value_factor] has no modifier [{}]", name);
  fields.finish();
  return function;
}

}  // namespace troupe
