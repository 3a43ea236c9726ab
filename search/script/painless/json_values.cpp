#include "search/script/painless/json_values.hpp"

#include <absl/strings/escaping.h>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/objects.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

class JsonBuilder {
 public:
  explicit JsonBuilder(Meter& meter) : meter_(meter) {}

  Json build(Value value, int depth) {
    meter_.spend(4 + value.size / 64);
    // A value may hold the same list many times over, so its size in the heap says nothing of its size here.
    bytes_ += sizeof(Json) + value.size;
    if (bytes_ > 4 * max_heap_bytes) fail(limit_error, "The result of the script is too large.");
    if (is_integral(value.type) && value.type != Type::character) return value.bits;
    switch (value.type) {
      case Type::null:
        return {};
      case Type::boolean:
        return value.bits != 0;
      case Type::float32:
        return parse_number<double>(java_text(static_cast<float>(value.real()))).value_or(value.real());
      case Type::float64:
        return value.real();
      case Type::list:
        if (value.as<List>().element == Type::int8) return base64(value.as<List>());
        [[fallthrough]];
      case Type::field:
      case Type::set:
      case Type::sequence:
      case Type::collection:
        return array(value.as<Collection>(), depth);
      case Type::map:
        return object(value.as<Dictionary>(), depth);
      case Type::geo_point:
        return Json::object({{"lat", value.as<GeoPoint>().lat}, {"lon", value.as<GeoPoint>().lon}});
      case Type::object:
        return value.as<Object>().to_json(meter_);
      case Type::character:
      case Type::string:
        return well_formed(to_text(value, meter_));
      default:
        throw illegal_argument("cannot write xcontent for unknown value of type class {}", class_name(value));
    }
  }

 private:
  Json base64(const List& array) {
    meter_.spend(array.size() / 4);
    bytes_ += array.size() * 4 / 3;
    std::string bytes;
    for (const Value item : array.items) bytes += static_cast<char>(item.bits);
    return absl::Base64Escape(bytes);
  }

  Json array(const Collection& items, int depth) {
    Json::Array out;
    out.reserve(items.size());
    items.each([&](Value item) { out.push_back(build(item, deeper(depth))); }, meter_);
    return out;
  }

  Json object(const Dictionary& map, int depth) {
    Json::Object out;
    map.each(
        [&](const MapNode& node) {
          if (node.key.type != Type::string) fail_cast(node.key, "java.lang.String");
          bytes_ += node.key.size;
          out.push_back({well_formed(std::string(node.key.text())), build(node.value, deeper(depth))});
        },
        meter_);
    return out;
  }

  Meter& meter_;
  std::size_t bytes_ = 0;
};

}  // namespace

Value from_json(const Json& json, const Conversion& to) {
  Heap& heap = to.heap;
  Meter& meter = to.meter;
  const auto text = [&](const std::string& chars) {
    return to.lasting != nullptr ? Value::of_text(chars) : heap.copy(chars);
  };
  meter.spend(2);
  switch (json.kind()) {
    case Json::Kind::null:
      return {};
    case Json::Kind::boolean:
      return Value::of_bool(json.as_bool());
    case Json::Kind::integer: {
      const std::int64_t number = json.as_long();
      return number == static_cast<std::int32_t>(number) ? Value::of_int(number) : Value::of_long(number);
    }
    case Json::Kind::real:
      return Value::of_double(json.as_double());
    case Json::Kind::string:
      return text(json.string());
    case Json::Kind::array: {
      const Value value = make_list(heap);
      auto& list = value.as<List>();
      list.items.reserve(json.items().size());
      for (const Json& item : json.items()) list.items.push_back(from_json(item, to));
      list.lasting = to.lasting;
      return value;
    }
    case Json::Kind::object: {
      Map& map = make_map(heap, to.order);
      for (const auto& [key, item] : json.members()) map.put(text(key), from_json(item, to), meter);
      map.lasting = to.lasting;
      return map.value();
    }
    default:
      return big_integer_value(heap, heap.copy(json.dump()).text());
  }
}

Json to_json(Value value, Meter& meter) { return JsonBuilder(meter).build(value, 0); }

}  // namespace troupe::painless
