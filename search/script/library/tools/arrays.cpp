// `Arrays`, `System.arraycopy`, and what `Objects` does with arrays.

#include "search/script/library/collections/list_views.hpp"
#include "search/script/library/tools/tools.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

bool is_array(Value value) { return value.type == Type::list && value.as<List>().array; }

/// An `Object[]`.
List& object_array(const Call& c, std::size_t index) {
  auto& array = c.object<List>(index, Type::list);
  if (is_primitive(array.element)) fail_cast(c[index], "an array of objects");
  return array;
}

bool deep_equals(Value a, Value b, Meter& meter) {
  if (!is_array(a) || !is_array(b) || is_same(a, b)) return equals(a, b, meter);
  const auto& first = a.as<List>();
  const auto& second = b.as<List>();
  if (first.size() != second.size()) return false;
  if (first.element != second.element && (is_primitive(first.element) || is_primitive(second.element))) return false;
  const Meter::Level level(meter);
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (!deep_equals(first.items[i], second.items[i], meter)) return false;
  }
  return true;
}

/// That of a list of the same items; with `deep`, so is that of each array within.
std::uint32_t hash_of_array(const List& array, bool deep, Meter& meter) {
  const Meter::Level level(meter);
  std::uint32_t hash = 1;
  array.each(
      [&](Value item) {
        hash =
            hash * 31 + (deep && is_array(item) ? hash_of_array(item.as<List>(), deep, meter) : hash_code(item, meter));
      },
      meter);
  return hash;
}

template <bool deep>
Value hash_of_items(const Call& c) {
  return Value::of_int(c[0].is_null() ? 0 : hash_of_array(object_array(c, 0), deep, c.meter()));
}

Value copied_between_arrays(const Call& c) {
  for (const std::size_t index : {0, 2}) {
    if (c[index].is_null()) fail_cast(c[index], "an array");
  }
  if (!is_array(c[0]) || !is_array(c[2])) fail(array_store_exception, "arraycopy: an argument is not an array");
  const auto& source = c[0].as<List>();
  auto& target = c[2].as<List>();
  if (source.element != target.element && (is_primitive(source.element) || is_primitive(target.element))) {
    fail(array_store_exception, "arraycopy: type mismatch");
  }
  const std::int64_t from = c.integer(1);
  const std::int64_t to = c.integer(3);
  const std::int64_t count = c.integer(4);
  if (std::min({from, to, count}) < 0 || from + count > std::ssize(source.items) ||
      to + count > std::ssize(target.items)) {
    fail(array_index_out_of_bounds_exception, "arraycopy: the range is out of bounds");
  }
  c.meter().spend(count);
  const std::vector<Value> items(source.items.begin() + from, source.items.begin() + from + count);
  for (std::int64_t i = 0; i < count; ++i) target.replace(to + i, items[i]);
  return {};
}

constexpr Builtin array_table[] = {
    {"Arrays.asList/1", no_receiver,
     [](const Call& c) { return make_list_view(c.heap(), object_array(c, 0), ListAccess::fixed_size); }},
    {"Arrays.deepEquals/2|Objects.deepEquals/2", no_receiver,
     [](const Call& c) { return Value::of_bool(deep_equals(c[0], c[1], c.meter())); }, Type::boolean},
    {"Arrays.deepHashCode/1", no_receiver, hash_of_items<true>, Type::int32},
    {"Objects.hash/1", no_receiver, hash_of_items<false>, Type::int32},
    {"Arrays.deepToString/1", no_receiver,
     [](const Call& c) {
       return c.heap().copy(to_text(c[0].is_null() ? c[0] : c.object<List>(0, Type::list).value(), c.meter()));
     },
     Type::string},
    {"System.arraycopy/5", no_receiver, copied_between_arrays},
};

}  // namespace

void add_arrays(Package& package) { package.tables.emplace_back(array_table); }

}  // namespace troupe::painless
