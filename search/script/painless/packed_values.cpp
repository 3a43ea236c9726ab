#include "search/script/painless/packed_values.hpp"

#include <cstring>

#include "base/pacing.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/time/temporal_object.hpp"
#include "search/script/painless/json_values.hpp"

namespace troupe::painless {
namespace {

/// A value is its type, a byte for its form, and a number: its bits, or how many bytes or items follow.
constexpr std::size_t packed_head_bytes = 2 + sizeof(std::int64_t);
/// The form of a list that is no array; that of an array is the type of its elements.
constexpr std::uint8_t not_an_array = 0xFF;

}  // namespace

void ValuePacker::add(Value value) {
  exactly_ = false;
  write(value, 0);
}

bool ValuePacker::add_exactly(Value value) {
  exactly_ = true;
  return write(value, 0);
}

void ValuePacker::write_head(Type type, std::uint8_t form, std::int64_t number) {
  std::array<char, packed_head_bytes> head = {static_cast<char>(type), static_cast<char>(form)};
  std::memcpy(head.data() + 2, &number, sizeof number);
  append_paced(bytes_, {head.data(), head.size()});
}

bool ValuePacker::is_own(Value container) {
  if (!seen_.insert(container.bits).second) return false;
  if (const auto* list = object_if<List>(container)) return list->lasting == nullptr;
  if (const auto* map = object_if<Map>(container)) return map->lasting == nullptr;
  return container.type == Type::set && container.as<Object>().java_class().spelling() == "HashSet";
}

bool ValuePacker::write(Value value, int depth) {
  meter_.spend(2 + value.size / 64);
  if (value.type < Type::string) {
    write_head(value.type, 0, value.bits);
    return true;
  }
  if (value.type == Type::string) {
    write_head(Type::string, 0, value.size);
    append_paced(bytes_, value.text());
    return true;
  }
  if (exactly_ && (depth >= max_value_depth || !is_own(value))) return false;
  const auto fails = [&](Value part) { return !write(part, deeper(depth)); };
  if (value.type == Type::map) {
    const auto& map = value.as<Dictionary>();
    write_head(
        Type::map,
        static_cast<std::uint8_t>(&map.java_class() == &hash_map_class ? Map::Order::hash : Map::Order::insertion),
        map.size());
    return map.find_if([&](MapNode& node) { return fails(node.key) || fails(node.value); }, meter_) == nullptr;
  }
  if (is_collection(value.type)) {
    const auto& items = value.as<Collection>();
    const bool array = value.type == Type::list && value.as<List>().array;
    write_head(value.type == Type::set ? Type::set : Type::list,
               array ? static_cast<std::uint8_t>(value.as<List>().element) : not_an_array, items.size());
    return !items.any(fails, meter_);
  }
  if (const auto millis = epoch_millis_if(value)) {
    write_head(Type::date, 0, *millis);
  } else {
    const std::string json = to_json(value, meter_).dump();
    write_head(Type::object, 0, json.size());
    append_paced(bytes_, json);
  }
  return true;
}

Value unpack_value(std::string_view& bytes, Machine& machine) {
  const auto take = [&](std::size_t count) {
    if (count > bytes.size()) throw illegal_state("the state of a scripted_metric is cut short");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  };
  const Meter::Level level(machine.meter);
  machine.meter.spend(2);
  const std::string_view head = take(packed_head_bytes);
  const auto type = static_cast<Type>(head[0]);
  const auto form = static_cast<std::uint8_t>(head[1]);
  std::int64_t number = 0;
  std::memcpy(&number, head.data() + 2, sizeof number);
  Heap& heap = machine.heap;
  switch (type) {
    case Type::string:
      return heap.copy(take(number));
    case Type::date:
      return make_object<TemporalObject>(heap, TemporalKind::zoned, Instant::from_millis(number));
    case Type::object:
      return from_json(Json::parse(take(number)), {heap, machine.meter});
    case Type::map: {
      Map& map = make_map(heap, static_cast<Map::Order>(form));
      for (; number > 0; --number) {
        const Value key = unpack_value(bytes, machine);
        map.put(key, unpack_value(bytes, machine), machine.meter);
      }
      return map.value();
    }
    case Type::set: {
      const Value set = find_builtin("new HashSet/0")->run({machine, {}});
      for (; number > 0; --number) set.as<Collection>().add(unpack_value(bytes, machine), machine.meter);
      return set;
    }
    case Type::list: {
      const Value list = form == not_an_array ? make_list(heap) : make_array(heap, static_cast<Type>(form));
      list.as<List>().items.reserve(std::min<std::size_t>(number, bytes.size() / packed_head_bytes));
      for (; number > 0; --number) list.as<List>().items.push_back(unpack_value(bytes, machine));
      return list;
    }
    default:
      return Value::of_bits(type, number);
  }
}

}  // namespace troupe::painless
