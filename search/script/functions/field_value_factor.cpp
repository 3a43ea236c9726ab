#include <absl/strings/ascii.h>

#include <cmath>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/number_text.hpp"
#include "search/script/functions/score_function.hpp"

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
  /// `column` is null if no document has the field.
  void compute(const Column* column, NumberEncoding encoding, std::span<const DocId> docs, double* out) const {
    for (const DocId doc : docs) {
      const Column::Slice slice = column == nullptr ? Column::Slice{} : column->slice(doc);
      if (slice.empty() && !missing) throw unclassified_error("Missing value for field [{}]", field);
      const double value = slice.empty() ? *missing : decode_number(encoding, column->value(slice.begin));
      const double result = *out++ = modifier->apply(value * factor);
      if (result < 0) {
        throw illegal_argument(
            "field value function must not produce negative scores, but got: [{}] for field value: [{}]",
            java_text(result), java_text(value));
      }
    }
  }

  ScoreFunction operator()(ShardContext& shard) const {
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
      return [self, type, stored](std::span<const DocId> docs, const float*, double* out) {
        self.compute(stored == nullptr ? nullptr : &stored->column(),
                     stored == nullptr ? NumberEncoding::integer : type->encoding(), docs, out);
      };
    };
    const std::string text = fmt::format("field value function: {}(doc['{}'].value{} * factor={})", modifier->name,
                                         field, missing ? "?:" + java_text(*missing) : "", java_text(factor));
    return {open, [text](const SegmentView&, DocId, float value, const Explanation&) {
              return Explanation::match(value, text);
            }};
  }

  std::string field;
  float factor = 1;
  std::optional<double> missing;
  const Modifier* modifier = nullptr;
};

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
