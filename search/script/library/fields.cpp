// `doc`, a field's values, geo points, bytes, stored fields, and `explanation`.

#include "index/mapping/values/geo_point.hpp"
#include "search/query/geo/distance.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/script/library/library.hpp"
#include "search/script/painless/document_fields.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr Types field_receiver = types(Type::field);
constexpr Types point_receivers = types(Type::field, Type::geo_point);

GeoPoint as_point(Value point) {
  if (point.type != Type::geo_point) fail_cast(point, class_name(Type::geo_point));
  return point.as<GeoPoint>();
}

GeoPoint point_of(const Call& c) { return as_point(c[0].type == Type::field ? c[0].as<FieldValues>().at(0) : c[0]); }

template <double GeoPoint::*coordinate>
Value coordinates_of(const Call& c) {
  auto& array = make_array(c.heap(), Type::float64).as<List>();
  c.collection(0).each([&](Value point) { array.items.push_back(Value::of_double(as_point(point).*coordinate)); },
                       c.meter());
  return array.value();
}

Value geohash_distance(const Call& c) {
  if (c.size() > 2 && c[0].as<FieldValues>().size() == 0) return Value::of_double(c.real(2));
  const GeoPoint point = point_of(c);
  const GeoPoint corner = decode_geohash(c.text(1)).south_west;
  return Value::of_double(geo_distance(DistanceType::arc, point.lat, point.lon, corner.lat, corner.lon));
}

Value array_of_bytes(const Call& c) {
  auto& array = make_array(c.heap(), Type::int8).as<List>();
  const std::string_view bytes = c[0].as<BytesRef>().bytes;
  c.meter().spend(bytes.size());
  array.items.reserve(bytes.size());
  for (const char byte : bytes) array.items.push_back(Value::of_bits(Type::int8, static_cast<std::int8_t>(byte)));
  return array.value();
}

Value text_of_bytes(const Call& c) {
  const std::string_view bytes = c[0].as<BytesRef>().bytes;
  c.meter().spend(bytes.size() / 4);
  return c.heap().copy(from_units(to_units(bytes)));
}

/// A third argument is the distance of a document without a point.
Value distance_to(const Call& c, DistanceType type) {
  if (c.size() > 3 && c[0].as<FieldValues>().size() == 0) return Value::of_double(c.real(3));
  const GeoPoint point = point_of(c);
  return Value::of_double(geo_distance(type, point.lat, point.lon, c.real(1), c.real(2)));
}

constexpr Builtin field_table[] = {
    {"get/1", types(Type::document),
     [](const Call& c) { return Value::of_object(Type::field, &c.machine.document->field(c.text(1))); }},
    {"containsKey/1", types(Type::document),
     [](const Call& c) { return Value::of_bool(c.machine.document->field_type(c.text(1)) != nullptr); }},
    {"getValue/0", field_receiver, [](const Call& c) { return c[0].as<FieldValues>().at(0); }},
    {"getLat/0", point_receivers, [](const Call& c) { return Value::of_double(point_of(c).lat); }},
    {"getLon/0", point_receivers, [](const Call& c) { return Value::of_double(point_of(c).lon); }},
    {"arcDistance/2|arcDistanceWithDefault/3", field_receiver,
     [](const Call& c) { return distance_to(c, DistanceType::arc); }},
    {"planeDistance/2|planeDistanceWithDefault/3", field_receiver,
     [](const Call& c) { return distance_to(c, DistanceType::plane); }},
    {"geohashDistance/1|geohashDistanceWithDefault/2", field_receiver, geohash_distance},
    {"getLats/0", field_receiver, coordinates_of<&GeoPoint::lat>},
    {"getLons/0", field_receiver, coordinates_of<&GeoPoint::lon>},

    // Java has the first three as fields, which a script reads as it does getters.
    {"getBytes/0", "BytesRef", array_of_bytes},
    {"getOffset/0", "BytesRef", [](const Call&) { return Value::of_int(0); }},
    {"getLength/0", "BytesRef", [](const Call& c) { return Value::of_int(c[0].as<BytesRef>().bytes.size()); },
     Type::int32},
    {"bytesEquals/1", "BytesRef",
     [](const Call& c) { return Value::of_bool(c[0].as<BytesRef>().equals(c.object<BytesRef>(1), c.meter())); }},
    {"utf8ToString/0", "BytesRef", text_of_bytes},

    {"getValue/0", "FieldLookup", [](const Call& c) { return c[0].as<FieldLookup>().values.at(0); }},
    {"getValues/0", "FieldLookup", [](const Call& c) { return c[0].as<FieldLookup>().values.value(); }},
    {"isEmpty/0", "FieldLookup",
     [](const Call& c) { return Value::of_bool(c[0].as<FieldLookup>().values.size() == 0); }, Type::boolean},

    {"set/1", "ScoreScript.ExplanationHolder",
     [](const Call& c) {
       c[0].as<ExplanationHolder>().description = convert(c[1], Type::string);
       return Value{};
     }},
};

}  // namespace

std::span<const Builtin> field_builtins() { return field_table; }

}  // namespace troupe::painless
