#include "search/script/painless/object_methods.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/number_text.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/script/painless/document_fields.hpp"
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

/// ".123", ".123456" or ".123456789"; nothing for 0.
std::string fraction_text(std::int32_t nanos) {
  std::string text = nanos == 0 ? "" : fmt::format(".{:09}", nanos);
  while (text.ends_with("000")) text.resize(text.size() - 3);
  return text;
}

std::string moment_text(const Moment& moment) {
  const CivilTime time = moment.civil();
  std::string text = fmt::format("{:04}-{:02}-{:02}", time.year, time.month, time.day);
  if (moment.shape == Moment::Shape::local_date) return text;
  text += fmt::format("T{:02}:{:02}", time.hour, time.minute);
  if (time.second != 0 || time.nanos != 0 || moment.shape == Moment::Shape::instant) {
    text += fmt::format(":{:02}{}", time.second, fraction_text(time.nanos));
  }
  if (moment.shape == Moment::Shape::local_date_time) return text;
  if (moment.zone == nullptr) return text + "Z";
  const std::string offset = offset_text(moment.zone->offset_at(moment.instant.seconds));
  return text + offset + (moment.zone->id() == offset ? "" : "[" + moment.zone->id() + "]");
}

/// Walks values that may hold others, to a bounded depth.
class ValueWalk {
 public:
  explicit ValueWalk(Meter& meter) : meter_(meter) {}

  bool equal(Value a, Value b) {
    meter_.spend(1 + a.size / 64);
    if (a.type != b.type) return false;
    if (a.type == Type::string || a.type == Type::big_integer) return a.text() == b.text();
    if (a.bits == b.bits) return true;
    const Level level(depth_);
    switch (a.type) {
      case Type::list:
        return std::ranges::equal(a.as<List>().items, b.as<List>().items,
                                  [&](Value x, Value y) { return equal(x, y); });
      case Type::map:
      case Type::set:
        return equal_maps(a.as<Map>(), b.as<Map>());
      case Type::date:
        return moment_text(a.as<Moment>()) == moment_text(b.as<Moment>());
      case Type::object:
        return a.as<Object>().equals(b.as<Object>(), meter_);
      case Type::duration:
        return compare_to(a, b) == 0;
      default:
        return is_real(a.type) && order_key(a) == order_key(b);
    }
  }

  std::uint32_t hash(Value value) {
    meter_.spend(1 + value.size);
    const Level level(depth_);
    std::uint32_t sum = 0;
    switch (value.type) {
      case Type::boolean:
        return value.bits != 0 ? 1231 : 1237;
      case Type::float32:
        return std::bit_cast<std::uint32_t>(static_cast<float>(value.real()));
      case Type::int64:
      case Type::float64:
        return value.bits ^ (value.bits >> 32);
      case Type::string:
        for (const char16_t unit : to_units(value.text())) sum = sum * 31 + unit;
        return sum;
      case Type::list:
        sum = 1;
        for (const Value item : value.as<List>().items) sum = sum * 31 + hash(item);
        return sum;
      case Type::object:
        return value.as<Object>().hash_code(meter_);
      case Type::date:
        return value.as<Moment>().instant.seconds;
      default:
        return is_integral(value.type) ? value.bits : 0;
    }
  }

  void print(Value value, std::string& out) {
    meter_.spend(8 + value.size / 64);
    if (out.size() > max_heap_bytes / 4) fail(limit_error, "The text of a list or map is too long.");
    const Level level(depth_);
    switch (value.type) {
      case Type::list:
        return print_all(value.as<List>().items, nullptr, out);
      case Type::set:
      case Type::map:
        return print_all(value.as<Map>().keys(meter_), value.type == Type::map ? &value.as<Map>() : nullptr, out);
      case Type::field:
        return print_all(value.as<FieldValues>().all().items, nullptr, out);
      case Type::entry:
        print(value.as<Entry>().key, out);
        out += '=';
        return print(value.as<Entry>().value, out);
      case Type::object:
        out += value.as<Object>().to_text(meter_);
        return;
      case Type::exception:
        for (char previous = '_'; const char c : value.as<Entry>().key.text()) {
          if (c != '_') out += previous == '_' ? static_cast<char>(c - 'a' + 'A') : c;
          previous = c;
        }
        out += ": ";
        return print(value.as<Entry>().value, out);
      case Type::builder:
        return print(value.as<Value>(), out);
      default:
        out += scalar_text(value);
    }
  }

 private:
  struct Level {
    explicit Level(int& depth) : depth(depth = deeper(depth)) {}
    ~Level() { --depth; }
    int& depth;
  };

  bool equal_maps(const Map& a, const Map& b) {
    return a.size() == b.size() && std::ranges::all_of(a.keys(meter_), [&](Value key) {
             // A lookup starts a walk of its own, so it may not be by a key that could lead back here.
             if (key.type == Type::map || key.type == Type::set || key.type == Type::list) {
               fail("unsupported_operation_exception", "maps whose keys are lists or maps cannot be compared");
             }
             const Value* other = b.find(key, meter_);
             return other != nullptr && equal(a.get(key, meter_), *other);
           });
  }

  void print_all(std::span<const Value> items, const Map* map, std::string& out) {
    out += map == nullptr ? '[' : '{';
    for (const Value& item : items) {
      if (&item != items.data()) out += ", ";
      print(item, out);
      if (map == nullptr) continue;
      out += '=';
      print(map->get(item, meter_), out);
    }
    out += map == nullptr ? ']' : '}';
  }

  static std::string scalar_text(Value value) {
    switch (value.type) {  // clang-format off
      case Type::boolean: return value.bits != 0 ? "true" : "false";
      case Type::character: return from_units(std::u16string(1, static_cast<char16_t>(value.bits)));
      case Type::float32: return java_text(static_cast<float>(value.real()));
      case Type::float64: return java_text(value.real());
      case Type::string: case Type::big_integer: return std::string(value.text());
      case Type::date: return moment_text(value.as<Moment>());
      case Type::zone: return value.as<TimeZone>().id();
      case Type::enumerator: return std::string(value.as<Enumerator>().name);
      case Type::geo_point: return java_text(value.as<GeoPoint>().lat) + ", " + java_text(value.as<GeoPoint>().lon);
      default: return is_integral(value.type) ? std::to_string(value.bits) : std::string(class_name(value.type));
    }  // clang-format on
  }

  Meter& meter_;
  int depth_ = 0;
};

template <class T>
int sign_of_order(const T& a, const T& b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

}  // namespace

bool equals(Value a, Value b, Meter& meter) { return ValueWalk(meter).equal(a, b); }

std::int32_t hash_code(Value value, Meter& meter) { return static_cast<std::int32_t>(ValueWalk(meter).hash(value)); }

std::string to_text(Value value, Meter& meter) {
  std::string text;
  ValueWalk(meter).print(value, text);
  return text;
}

int compare_to(Value a, Value b) {
  if (a.type != b.type) fail_cast(a.is_null() ? a : b, class_name(a.is_null() ? b.type : a.type));
  if (is_primitive(a.type)) return sign_of_order(order_key(a), order_key(b));
  switch (a.type) {  // clang-format off
    case Type::string: return compare_units(a.text(), b.text());
    case Type::date: return sign_of_order(a.as<Moment>().instant, b.as<Moment>().instant);
    case Type::duration: return sign_of_order(a.as<Instant>(), b.as<Instant>());
    case Type::object: return a.as<Object>().compare_to(b.as<Object>());
    case Type::enumerator: return sign_of_order(a.as<Enumerator>().value, b.as<Enumerator>().value);
    default: fail_cast(a, "java.lang.Comparable");
  }  // clang-format on
}

void sort_values(std::span<Value> values, const std::function<int(Value, Value)>& order, Meter& meter) {
  if (values.size() < 2) return;
  const auto middle = values.begin() + values.size() / 2;
  sort_values({values.begin(), middle}, order, meter);
  sort_values({middle, values.end()}, order, meter);
  std::vector<Value> merged(values.size());
  std::merge(values.begin(), middle, middle, values.end(), merged.begin(), [&](Value a, Value b) {
    meter.spend(2 + a.size / 16);
    return order(a, b) < 0;
  });
  std::ranges::copy(merged, values.begin());
}

}  // namespace troupe::painless
