#include <bit>
#include <cstring>
#include <memory>

#include "base/pacing.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/script/blocks/plan_builder.hpp"
#include "search/script/functions/window_values.hpp"

namespace troupe::painless {
namespace {

template <NumberEncoding encoding>
void decode_lanes(const Lanes& stored, std::size_t count, Lanes& out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = std::bit_cast<std::int64_t>(decode_number(encoding, stored[i]));
}

Operand int_operand(int value) { return Operand::of(Value::of_int(value)); }

}  // namespace

Operand PlanBuilder::scores() {
  Lanes& out = new_register();
  plan_.steps.emplace_back([&out](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i)
      out[i] = Value::of_float(block.scores == nullptr ? 0 : block.scores[i]).bits;
  });
  plan_.range_steps.emplace_back([&out](float score) { out.range = {0, score}; });
  return Operand::of(Type::float64, out);
}

Operand PlanBuilder::values() {
  if (value_type_ == Type::null) return {};
  Lanes& out = new_register();
  plan_.steps.emplace_back(
      [&out](const Block& block) { std::memcpy(out.data(), block.values, block.docs.size() * sizeof out[0]); });
  return Operand::of(value_type_, out);
}

PlanBuilder::Loaded PlanBuilder::load(FieldValues& field) {
  if (const auto found = std::ranges::find(loaded_, &field, &Loaded::field); found != loaded_.end()) return *found;
  Lanes& first = new_register();
  if (field.stored() == nullptr) return loaded_.emplace_back(Loaded{&field, int_operand(0), &first});
  const Column& column = field.stored()->column();
  if (column.dense()) {
    plan_.steps.emplace_back([&column, &first](const Block& block) { column.gather(block.docs, first.data()); });
    return loaded_.emplace_back(Loaded{&field, int_operand(1), &first});
  }
  Lanes& count = new_register();
  plan_.steps.emplace_back([&column, &first, &count](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i) {
      const Column::Slice slice = column.slice(block.docs[i]);
      count[i] = slice.size();
      first[i] = slice.empty() ? 0 : column.value(slice.begin);
    }
  });
  plan_.window_steps.emplace_back([&column, &count](const DocWindow& docs) {
    count.range = {all_have_values(column, docs) ? 1.0 : 0.0, column.multi_valued() ? INT32_MAX - 1.0 : 1.0};
  });
  return loaded_.emplace_back(Loaded{&field, Operand::of(Type::int32, count), &first});
}

Operand PlanBuilder::value_count(FieldValues& field) { return load(field).count; }

Operand PlanBuilder::first_value(FieldValues& field) {
  const FieldType& type = field.type();
  const Loaded loaded = load(field);
  give_up_if(binary(Op::equal, loaded.count, int_operand(0)));
  if (field.textual()) return {.form = Operand::Form::term, .field = &field};
  if (type.family() == FieldFamily::boolean) return Operand::of(Type::boolean, *loaded.first);
  if (type.is_date() && !type.traits().nanos) return Operand::of(Type::date, *loaded.first);
  if (type.family() != FieldFamily::number || type.encoding() == NumberEncoding::unsigned_integer) return {};
  const NumberEncoding encoding = type.encoding();
  Operand value = Operand::of(Type::int64, *loaded.first);
  if (encoding != NumberEncoding::integer) {
    auto* const decode = encoding == NumberEncoding::float32 ? decode_lanes<NumberEncoding::float32>
                                                             : decode_lanes<NumberEncoding::float64>;
    Lanes& out = new_register();
    plan_.steps.emplace_back(
        [&out, &first = *loaded.first, decode](const Block& block) { decode(first, block.docs.size(), out); });
    value = Operand::of(Type::float64, out);
  }
  if (field.stored() == nullptr) return value;
  plan_.window_steps.emplace_back([value, &column = field.stored()->column(), encoding](const DocWindow& docs) {
    const auto [low, high] = numbers_in_window(column, encoding, docs.base);
    value.lanes->range = cast_range(value.type, {low, high});
  });
  return value;
}

Operand PlanBuilder::term_equals(FieldValues& field, std::string_view text) {
  const auto ordinal = field.stored() == nullptr ? std::nullopt : field.stored()->terms().ordinal(text);
  if (!ordinal) return Operand::of(false);
  return binary(Op::equal, Operand::of(Type::int64, *load(field).first), Operand::of(Value::of_long(*ordinal)));
}

Operand PlanBuilder::holds_term(FieldValues& field, std::string_view text) {
  const auto ordinal = field.stored() == nullptr ? std::nullopt : field.stored()->terms().ordinal(text);
  if (!ordinal) return Operand::of(false);
  Lanes& out = new_register();
  plan_.steps.emplace_back([&out, &column = field.stored()->column(), ordinal = *ordinal](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i) {
      out[i] = 0;
      for (Column::Slice rest = column.slice(block.docs[i]); !rest.empty(); ++rest.begin)
        out[i] |= column.value(rest.begin) == ordinal ? 1 : 0;
    }
  });
  return Operand::of(Type::boolean, out);
}

Operand PlanBuilder::distance(FieldValues& field, DistanceType type, double lat, double lon) {
  const Loaded loaded = load(field);
  give_up_if(binary(Op::equal, loaded.count, int_operand(0)));
  Lanes& out = new_register();
  // No distance along an arc, or on the plane of degrees, is as long as this.
  if (is_valid({lat, lon})) out.range = {0, 8 * earth_radius_meters};
  plan_.steps.emplace_back([&out, &points = *loaded.first, type, lat, lon](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i) {
      const GeoPoint point = decode_geo_point(points[i]);
      out[i] = std::bit_cast<std::int64_t>(geo_distance(type, point.lat, point.lon, lat, lon));
    }
  });
  return Operand::of(Type::float64, out);
}

void PlanBuilder::add_field(FieldValues& field, Inputs& inputs) {
  const Loaded loaded = load(field);
  inputs.keys.push_back(loaded.first);
  if (loaded.count.lanes != nullptr) inputs.counts.push_back(loaded.count.lanes);
}

void PlanBuilder::add_listed(FieldValues& field, std::span<const std::string_view> texts, Inputs& inputs) {
  add_field(field, inputs);
  // Looking a text up costs about what the interpreter takes for a term.
  if (field.stored() == nullptr || texts.size() >= field.stored()->terms().size()) return;
  const auto listed = std::make_shared<Bitset>(field.stored()->terms().size());
  for (const std::string_view text : paced(texts, 8)) {
    if (const auto ordinal = field.stored()->terms().ordinal(text)) listed->set(*ordinal);
  }
  Lanes& out = new_register();
  plan_.steps.emplace_back([&out, &ordinals = *inputs.keys.back(), listed](const Block& block) {
    for (std::size_t i = 0; i < block.docs.size(); ++i) out[i] = listed->test(ordinals[i]) ? ordinals[i] : -1;
  });
  inputs.keys.back() = &out;
}

}  // namespace troupe::painless
