#include "search/script/painless/containers/collection.hpp"

#include "base/error.hpp"
#include "search/script/painless/containers/list.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {

void fail_unsupported(const Object& changed) {
  fail(unsupported_operation_exception, fmt::format("[{}] does not allow this change", changed.java_class().name));
}

void fail_changed() { fail(concurrent_modification_exception, "the collection changed while it was read"); }

void fail_no_element() { fail(no_such_element_exception, "there is no such element"); }

std::size_t checked_index(std::int64_t index, std::size_t size, const ErrorKind& exception) {
  if (index < 0 || static_cast<std::size_t>(index) >= size) {
    fail(exception, fmt::format("Index {} out of bounds for length {}", index, size));
  }
  return index;
}

Collection& as_collection(Value value) {
  if (!is_collection(value.type)) fail_cast(value, "java.util.Collection");
  return value.as<Collection>();
}

Sequence& as_sequence(Value value) {
  if (!is_sequence(value.type)) fail_cast(value, "java.util.List");
  return value.as<Sequence>();
}

void Collection::remove_last(Position& /*position*/, Meter& /*meter*/) { fail_unsupported(*this); }

bool Collection::contains(Value item, Meter& meter) const {
  return any([&](Value held) { return painless::equals(item, held, meter); }, meter);
}

bool Collection::add(Value /*item*/, Meter& /*meter*/) { fail_unsupported(*this); }

bool Collection::remove(Value item, Meter& meter) {
  for (Position position = begin(meter); has_next(position);) {
    if (!painless::equals(item, next(position, meter), meter)) continue;
    remove_last(position, meter);
    return true;
  }
  return false;
}

bool Collection::remove_if(ValueTest unwanted, Meter& meter) {
  bool removed = false;
  for (Position position = begin(meter); has_next(position); meter.spend()) {
    if (!unwanted(next(position, meter))) continue;
    remove_last(position, meter);
    removed = true;
  }
  return removed;
}

void Collection::clear(Meter& meter) {
  remove_if([](Value) { return true; }, meter);
}

bool Collection::any(ValueTest test, Meter& meter) const {
  for (Position position = begin(meter); has_next(position); meter.spend()) {
    if (test(next(position, meter))) return true;
  }
  return false;
}

void Collection::each(absl::FunctionRef<void(Value)> visit, Meter& meter) const {
  for (Position position = begin(meter); has_next(position); meter.spend()) visit(next(position, meter));
}

std::vector<Value> Collection::snapshot(Meter& meter) const {
  std::vector<Value> items;
  each([&](Value item) { items.push_back(item); }, meter);
  return items;
}

bool Collection::equals(const Object& other, Meter& meter) const {
  const auto* that = dynamic_cast<const Collection*>(&other);
  if (that == nullptr || that->size() != size()) return false;
  if (value_type() == Type::set) {
    return that->value_type() == Type::set && !that->any([&](Value item) { return !contains(item, meter); }, meter);
  }
  if (!is_sequence(value_type()) || !is_sequence(that->value_type())) return false;
  Position position = that->begin(meter);
  return !any([&](Value item) { return !painless::equals(item, that->next(position, meter), meter); }, meter);
}

std::int32_t Collection::hash_code(Meter& meter) const {
  const bool array = value_type() == Type::list && static_cast<const List*>(this)->array;
  // These equal only themselves. Java's hash code is then as arbitrary.
  if (array || value_type() == Type::collection) return static_cast<std::int32_t>(value().bits >> 4);
  const bool ordered = value_type() != Type::set;
  std::uint32_t sum = ordered ? 1 : 0;
  each([&](Value item) { sum = sum * (ordered ? 31 : 1) + painless::hash_code(item, meter); }, meter);
  return static_cast<std::int32_t>(sum);
}

void Collection::print(std::string& out, Meter& meter) const {
  out += '[';
  std::string_view separator;
  each(
      [&](Value item) {
        out += std::exchange(separator, ", ");
        append_text(is_same(item, value()) ? Value::of_text("(this Collection)") : item, out, meter);
      },
      meter);
  out += ']';
}

Value Sequence::replace(std::int64_t /*index*/, Value /*item*/) { fail_unsupported(*this); }

void Sequence::insert(std::size_t /*index*/, std::span<const Value> added, Meter& /*meter*/) {
  if (!added.empty()) fail_unsupported(*this);
}

void Sequence::erase(std::size_t from, std::size_t to, Meter& /*meter*/) {
  if (from != to) fail_unsupported(*this);
}

Value Sequence::next(Position& position, Meter& /*meter*/) const {
  check_unchanged(position);
  if (static_cast<std::size_t>(position.next) >= size()) fail_no_element();
  return at(position.last = position.next++);
}

void Sequence::remove_last(Position& position, Meter& meter) {
  if (position.last < 0) fail(misuse, "the iterator has no item to remove");
  check_unchanged(position);
  erase(position.last, position.last + 1, meter);
  position = {changes(), position.last};
}

bool Sequence::add(Value item, Meter& meter) {
  insert(size(), {&item, 1}, meter);
  return true;
}

bool Sequence::remove_if(ValueTest unwanted, Meter& meter) {
  const Position start = begin(meter);
  const Meter::Copy copy(meter, size());
  std::vector<Value> kept;
  each([&](Value item) { unwanted(item) ? void() : kept.push_back(item); }, meter);
  check_unchanged(start);
  if (kept.size() == size()) return false;
  // Erasing comes first, since a list of a fixed size refuses only that.
  erase(kept.size(), size(), meter);
  for (std::size_t i = 0; i < kept.size(); ++i) replace(static_cast<std::int64_t>(i), kept[i]);
  return true;
}

}  // namespace troupe::painless
