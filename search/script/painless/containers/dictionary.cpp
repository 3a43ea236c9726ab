#include "search/script/painless/containers/dictionary.hpp"

#include "search/script/painless/containers/collection.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {

Dictionary& as_dictionary(Value value) {
  if (value.type != Type::map) fail_cast(value, "java.util.Map");
  return value.as<Dictionary>();
}

Value Dictionary::put(Value /*key*/, Value /*value*/, Meter& /*meter*/) { fail_unsupported(*this); }

void Dictionary::assign(MapNode& /*node*/, Value /*value*/) { fail_unsupported(*this); }

void Dictionary::erase(MapNode& /*node*/, Meter& /*meter*/) { fail_unsupported(*this); }

void Dictionary::clear(Meter& meter) {
  for (MapNode* node = first(meter); node != nullptr; meter.spend()) {
    erase(*std::exchange(node, after(*node, meter)), meter);
  }
}

Value Dictionary::remove(Value key, Meter& meter) {
  MapNode* node = find(key, meter);
  if (node == nullptr) return {};
  erase(*node, meter);
  return node->value;
}

void Dictionary::put_all(const Dictionary& other, Meter& meter) {
  prepare_for(other.size(), meter);
  other.each([&](const MapNode& node) { put(node.key, node.value, meter); }, meter);
}

MapNode* Dictionary::find_if(absl::FunctionRef<bool(MapNode&)> test, Meter& meter) const {
  const std::size_t start = changes();
  for (MapNode* next = first(meter); next != nullptr; meter.spend()) {
    if (changes() != start) fail_changed();
    MapNode* node = std::exchange(next, after(*next, meter));
    if (test(*node)) return node;
  }
  return nullptr;
}

void Dictionary::each(absl::FunctionRef<void(MapNode&)> visit, Meter& meter) const {
  find_if(
      [&](MapNode& node) {
        visit(node);
        return false;
      },
      meter);
}

bool Dictionary::equals(const Object& other, Meter& meter) const {
  const auto* that = dynamic_cast<const Dictionary*>(&other);
  const auto differs = [&](const MapNode& node) {
    const MapNode* twin = that->find(node.key, meter);
    return twin == nullptr || !painless::equals(node.value, twin->value, meter);
  };
  return that != nullptr && that->size() == size() && find_if(differs, meter) == nullptr;
}

std::int32_t Dictionary::hash_code(Meter& meter) const {
  std::uint32_t sum = 0;
  each(
      [&](const MapNode& node) {
        sum += painless::hash_code(node.key, meter) ^ painless::hash_code(node.value, meter);
      },
      meter);
  return static_cast<std::int32_t>(sum);
}

void Dictionary::print(std::string& out, Meter& meter) const {
  const auto append = [&](Value part) {
    append_text(is_same(part, value()) ? Value::of_text("(this Map)") : part, out, meter);
  };
  out += '{';
  std::string_view separator;
  each(
      [&](const MapNode& node) {
        out += std::exchange(separator, ", ");
        append(node.key);
        out += '=';
        append(node.value);
      },
      meter);
  out += '}';
}

}  // namespace troupe::painless
