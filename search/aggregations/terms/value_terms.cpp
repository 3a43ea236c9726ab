#include "search/aggregations/terms/value_terms.hpp"

namespace troupe::aggs {
namespace {

struct KindNames {
  std::string_view letter;
  std::string_view java_class;
};

KindNames names_of(ValueStyle::Kind kind) {
  switch (kind) {
    case ValueStyle::Kind::integer:
      return {"l", "LongTerms"};
    case ValueStyle::Kind::unsigned_integer:
      return {"ul", "UnsignedLongTerms"};
    case ValueStyle::Kind::real:
      return {"d", "DoubleTerms"};
    default:
      return {"s", "StringTerms"};
  }
}

}  // namespace

ValueTermResults::ValueTermResults(const ValueStyle& style, std::string_view prefix, std::string_view suffix)
    : TermResults(fmt::format("{}{}{}", prefix, names_of(style.kind).letter, suffix)),
      kind_(style.kind),
      format_(make_value_format(style.format)) {}

std::string_view ValueTermResults::class_name() const { return names_of(kind_).java_class; }

Json ValueTermResults::key(std::uint32_t bucket) const {
  return kind_ == ValueStyle::Kind::term ? shown(bucket) : plain_key(terms_[bucket].key, kind_);
}

void ValueTermResults::write_key(std::uint32_t bucket, JsonWriter& out) const {
  out.field("key", key(bucket));
  if (kind_ != ValueStyle::Kind::term && !format_->raw()) out.field("key_as_string", label(bucket));
}

TermCodes take_execution_hints(JsonFields& fields) {
  const std::string hint = fields.take_string("execution_hint").value_or("global_ordinals");
  if (hint != "map" && hint != "global_ordinals") {
    throw illegal_argument("Unknown `execution_hint`: [{}], expected any of [map, global_ordinals]", hint);
  }
  const std::string mode = fields.take_string("collect_mode").value_or("depth_first");
  if (mode != "depth_first" && mode != "breadth_first")
    throw parse_error("no [collect_mode] found for value [{}]", mode);
  return hint == "map" ? TermCodes::spelt : TermCodes::shared;
}

}  // namespace troupe::aggs
