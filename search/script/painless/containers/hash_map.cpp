#include "search/script/painless/containers/hash_map.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "search/script/painless/containers/collection.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

std::uint32_t spread_hash(Value key, Meter& meter) {
  const auto hash = static_cast<std::uint32_t>(hash_code(key, meter));
  return hash ^ (hash >> 16);
}

}  // namespace

Map::Link* Map::find(Value key, std::uint32_t hash, Meter& meter) const {
  for (Link* link = size_ == 0 ? nullptr : bucket(hash); link != nullptr; link = link->next) {
    if (link->hash == hash && painless::equals(key, link->key, meter)) return link;
    meter.spend();
  }
  return nullptr;
}

MapNode* Map::find(Value key, Meter& meter) const {
  return size_ == 0 ? nullptr : find(key, spread_hash(key, meter), meter);
}

Map::Link* Map::first_from(std::size_t index, Meter& meter) const {
  const auto rest = buckets_.subspan(index);
  const auto found = std::ranges::find_if(rest, [](const Link* link) { return link != nullptr; });
  meter.spend((found - rest.begin()) / 8);
  return found == rest.end() ? nullptr : *found;
}

MapNode* Map::first(Meter& meter) const { return order_ == Order::hash ? first_from(0, meter) : oldest_; }

MapNode* Map::after(const MapNode& node, Meter& meter) const {
  if (order_ == Order::insertion) return node.after;
  const auto& link = static_cast<const Link&>(node);
  return link.next != nullptr ? link.next : first_from((link.hash & (buckets_.size() - 1)) + 1, meter);
}

Value Map::put(Value key, Value value, Meter& meter) {
  const std::uint32_t hash = spread_hash(key, meter);
  if (Link* link = find(key, hash, meter)) {
    const Value old = link->value;
    assign(*link, value);
    return old;
  }
  add(key, value, hash, false, meter);
  if (size_ > threshold()) grow(meter);
  return {};
}

void Map::put_computed(Value key, Value value, Meter& meter) { add(key, value, spread_hash(key, meter), true, meter); }

void Map::add(Value key, Value value, std::uint32_t hash, bool at_head, Meter& meter) {
  if (lasting != nullptr) {
    lasting->admit(key);
    lasting->admit(value);
  }
  if (buckets_.empty()) grow(meter);
  Link** end = &bucket(hash);
  std::size_t length = 0;
  for (; *end != nullptr; end = &(*end)->next) ++length;
  Link*& place = at_head ? bucket(hash) : *end;
  place = &heap_.make<Link>(Type::object, MapNode{key, value, newest_}, place, hash).as<Link>();
  newest_ = (newest_ == nullptr ? oldest_ : newest_->after) = place;
  ++size_;
  ++changes_;
  // Where Java would turn a long bucket into a tree, it doubles a small table instead.
  constexpr std::size_t smallest_with_trees = 64;
  if (length >= (at_head ? 7 : 8) && buckets_.size() < smallest_with_trees) grow(meter);
}

void Map::assign(MapNode& node, Value value) {
  if (lasting != nullptr) lasting->admit(value);
  node.value = value;
}

void Map::erase(MapNode& node, Meter& meter) {
  if (lasting != nullptr) lasting->admit();
  const auto& link = static_cast<Link&>(node);
  Link** place = &bucket(link.hash);
  for (; *place != &link; place = &(*place)->next) {
    // Comparing keys can run a comparator, which may have erased the node meanwhile.
    if (*place == nullptr) fail_changed();
    meter.spend();
  }
  *place = link.next;
  (link.before == nullptr ? oldest_ : link.before->after) = link.after;
  (link.after == nullptr ? newest_ : link.after->before) = link.before;
  --size_;
  ++changes_;
}

void Map::clear(Meter& meter) {
  if (lasting != nullptr) lasting->admit();
  meter.spend(buckets_.size() / 16);
  std::ranges::fill(buckets_, nullptr);
  oldest_ = newest_ = nullptr;
  size_ = 0;
  ++changes_;
}

void Map::prepare_for(std::size_t count, Meter& meter) {
  if (buckets_.empty() && count != 0) grow(meter, std::bit_ceil((count * 4 + 2) / 3));
  while (count > threshold()) grow(meter);
}

void Map::prepare_to_compute(Meter& meter) {
  if (buckets_.empty() || size_ > threshold()) grow(meter);
}

void Map::grow(Meter& meter, std::size_t initial) {
  const std::size_t count = buckets_.empty() ? initial : 2 * buckets_.size();
  meter.spend(count / 4);
  const std::span<Link*> old =
      std::exchange(buckets_, {std::pmr::polymorphic_allocator<Link*>(&heap_).allocate(count), count});
  std::ranges::fill(buckets_, nullptr);
  // Each bucket splits in two, which keep its order.
  for (std::size_t i = 0; i < old.size(); ++i) {
    std::array<Link**, 2> ends = {&buckets_[i], &buckets_[i + old.size()]};
    for (Link* link = old[i]; link != nullptr; link = link->next) {
      Link**& end = ends[(link->hash & old.size()) == 0 ? 0 : 1];
      *std::exchange(end, &link->next) = link;
    }
    *ends[0] = *ends[1] = nullptr;
  }
}

}  // namespace troupe::painless
