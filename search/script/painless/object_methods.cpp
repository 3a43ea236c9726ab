#include "search/script/painless/object_methods.hpp"

#include <cmath>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/number_text.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/script/painless/object.hpp"
#include "search/script/painless/objects.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

/// All NaNs are one, and the greatest; -0.0 is less than 0.0.
std::int64_t order_key(Value number) {
  if (!is_real(number.type)) return number.bits;
  return std::isnan(number.real()) ? INT64_MAX : to_sortable(number.real());
}

std::string scalar_text(Value value) {
  switch (value.type) {  // clang-format off
      case Type::boolean: return value.bits != 0 ? "true" : "false";
      case Type::character: return from_units(std::u16string(1, static_cast<char16_t>(value.bits)));
      case Type::float32: return java_text(static_cast<float>(value.real()));
      case Type::float64: return java_text(value.real());
      case Type::string: return std::string(value.text());
      case Type::geo_point: return java_text(value.as<GeoPoint>().lat) + ", " + java_text(value.as<GeoPoint>().lon);
      default: return is_integral(value.type) ? std::to_string(value.bits) : std::string(class_name(value.type));
    }  // clang-format on
}

std::uint32_t text_hash(std::string_view text) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (static_cast<unsigned char>(text[i]) >= 0x80) {
      for (const char16_t unit : to_units(text.substr(i))) sum = sum * 31 + unit;
      break;
    }
    sum = sum * 31 + text[i];
  }
  return sum;
}

template <class T>
int sign_of_order(const T& a, const T& b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

}  // namespace

bool equals(Value a, Value b, Meter& meter) {
  meter.spend(1 + a.size / 64);
  if (is_object(a.type) && is_object(b.type)) {
    if (a.bits == b.bits) return true;
    const Meter::Level level(meter);
    return (a.type == b.type || (is_sequence(a.type) && is_sequence(b.type))) &&
           a.as<Object>().equals(b.as<Object>(), meter);
  }
  if (a.type != b.type) return false;
  if (a.type == Type::string) return a.text() == b.text();
  if (a.bits == b.bits) return true;
  switch (a.type) {
    case Type::geo_point:
      return a.as<GeoPoint>().lat == b.as<GeoPoint>().lat && a.as<GeoPoint>().lon == b.as<GeoPoint>().lon;
    default:
      return is_real(a.type) && order_key(a) == order_key(b);
  }
}

std::int32_t hash_code(Value value, Meter& meter) {
  meter.spend(1 + value.size / 4);
  if (is_object(value.type)) {
    const Meter::Level level(meter);
    return value.as<Object>().hash_code(meter);
  }
  if (is_real(value.type) && std::isnan(value.real())) value.bits = std::bit_cast<std::int64_t>(double{NAN});
  switch (value.type) {
    case Type::boolean:
      return value.bits != 0 ? 1231 : 1237;
    case Type::float32:
      return std::bit_cast<std::int32_t>(static_cast<float>(value.real()));
    case Type::int64:
    case Type::float64:
      return static_cast<std::int32_t>(value.bits ^ (value.bits >> 32));
    case Type::string:
      return static_cast<std::int32_t>(text_hash(value.text()));
    case Type::geo_point: {
      const auto part = [&](double degrees) -> std::uint32_t { return hash_code(Value::of_double(degrees), meter); };
      return static_cast<std::int32_t>(31 * part(value.as<GeoPoint>().lat) + part(value.as<GeoPoint>().lon));
    }
    default:
      return is_integral(value.type) ? static_cast<std::int32_t>(value.bits) : 0;
  }
}

void append_text(Value value, std::string& out, Meter& meter) {
  meter.spend(8 + value.size / 64);
  if (out.size() > max_heap_bytes / 4) fail(limit_error, "The text of a list or map is too long.");
  if (is_object(value.type)) {
    const Meter::Level level(meter);
    value.as<Object>().print(out, meter);
  } else {
    out += scalar_text(value);
  }
}

std::string to_text(Value value, Meter& meter) {
  std::string text;
  append_text(value, text, meter);
  return text;
}

int compare_to(Value a, Value b) {
  if (a.is_null() || (is_object(a.type) && a.type != Type::object)) fail_cast(a, "java.lang.Comparable");
  if (a.type != b.type) fail_cast(b, class_name(a));
  if (is_integral(a.type) && a.type < Type::int32) return static_cast<int>(a.bits - b.bits);
  if (is_primitive(a.type)) return sign_of_order(order_key(a), order_key(b));
  switch (a.type) {  // clang-format off
    case Type::string: return compare_units(a.text(), b.text());
    case Type::object: return a.as<Object>().compare_to(b.as<Object>());
    default: fail_cast(a, "java.lang.Comparable");
  }  // clang-format on
}

}  // namespace troupe::painless
