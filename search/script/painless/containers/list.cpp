#include "search/script/painless/containers/list.hpp"

#include "search/script/painless/arithmetic.hpp"

namespace troupe::painless {

Value List::replace(std::int64_t index, Value item) {
  if (element == Type::string && item.type != Type::string && !item.is_null()) {
    fail(array_store_exception, std::string(class_name(item)));
  }
  Value& place = items[checked(index)];
  if (lasting != nullptr) lasting->admit(item);
  return std::exchange(place, convert(item, element));
}

void List::insert(std::size_t index, std::span<const Value> added, Meter& meter) {
  if (array) fail(unsupported_operation_exception, "the length of an array cannot change");
  for (std::size_t i = 0; lasting != nullptr && i < added.size(); ++i) lasting->admit(added[i]);
  meter.spend((items.size() - index + added.size()) / 8);
  items.insert(items.begin() + index, added.begin(), added.end());
  ++changes_;
}

void List::erase(std::size_t from, std::size_t to, Meter& meter) {
  if (array) fail(unsupported_operation_exception, "the length of an array cannot change");
  if (lasting != nullptr) lasting->admit();
  meter.spend((items.size() - to) / 8);
  items.erase(items.begin() + from, items.begin() + to);
  ++changes_;
}

const ErrorKind& List::index_exception() const {
  return array ? array_index_out_of_bounds_exception : index_out_of_bounds;
}

bool List::equals(const Object& other, Meter& meter) const {
  const auto* list = dynamic_cast<const List*>(&other);
  return !array && (list == nullptr || !list->array) && Sequence::equals(other, meter);
}

}  // namespace troupe::painless
