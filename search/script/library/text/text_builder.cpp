// The methods that only read a builder are those of `String`.

#include "search/script/library/text/text_builder.hpp"

#include <unicode/utf16.h>

#include "base/utf8.hpp"
#include "search/script/library/numbers/primitives.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass string_builder_class{TextBuilder::java_name, "CharSequence Appendable"};
constexpr ObjectClass string_buffer_class{"java.lang.StringBuffer", "CharSequence Appendable"};

TextBuilder& this_builder(const Call& c) { return static_cast<TextBuilder&>(c[0].as<Object>()); }

std::size_t builder_length(const Call& c) { return this_builder(c).units().size(); }

std::size_t builder_index(const Call& c) {
  return checked_index(c.integer(1), builder_length(c), string_index_out_of_bounds_exception);
}

std::u16string printed_units(const Call& c, std::size_t index) { return to_units(to_text(c[index], c.meter())); }

/// Replaces the units from `begin` to `end`, or to the last. Returns the builder.
Value splice(const Call& c, std::int64_t begin, std::int64_t end, std::u16string_view units) {
  std::pmr::u16string& all = this_builder(c).edit();
  end = std::min(end, std::ssize(all));
  check_range(begin, end, all.size());
  c.meter().spend(1 + units.size() / 2 + (all.size() - end) / 32);
  all.replace(begin, end - begin, units);
  return c[0];
}

Value append_units(const Call& c, std::u16string_view units) {
  return splice(c, static_cast<std::int64_t>(builder_length(c)), INT64_MAX, units);
}

Value append_value(const Call& c) {
  if (c[1].type != Type::string || !utf8::is_ascii(c.text(1))) return append_units(c, printed_units(c, 1));
  std::pmr::u16string& all = this_builder(c).edit();
  c.meter().spend(1 + c[1].size / 8);
  all.resize(all.size() + c[1].size);
  std::ranges::copy(c[1].text(), all.end() - c[1].size);
  return c[0];
}

Value append_part(const Call& c) {
  const std::u16string units = c[1].is_null() ? u"null" : units_of(c, 1);
  check_range(c.integer(2), c.integer(3), units.size(), index_out_of_bounds);
  return append_units(c, units.substr(c.integer(2), c.integer(3) - c.integer(2)));
}

Value insert_text(const Call& c) {
  check_range(c.integer(1), c.integer(1), builder_length(c));
  return splice(c, c.integer(1), c.integer(1), printed_units(c, 2));
}

/// Surrogate pairs keep their order.
Value reverse_builder(const Call& c) {
  std::pmr::u16string& units = this_builder(c).edit();
  c.meter().spend(units.size());
  std::ranges::reverse(units);
  for (std::size_t i = 1; i < units.size(); ++i) {
    if (!U16_IS_TRAIL(units[i - 1]) || !U16_IS_LEAD(units[i])) continue;
    std::swap(units[i - 1], units[i]);
    ++i;
  }
  return c[0];
}

Value set_length(const Call& c) {
  check_range(0, c.integer(1), INT32_MAX);
  if (std::cmp_greater(c.integer(1), builder_length(c))) c.meter().spend((c.integer(1) - builder_length(c)) / 32);
  this_builder(c).edit().resize(c.integer(1));
  return {};
}

Value set_character(const Call& c) {
  const auto unit = argument<char16_t>(c, 2);
  this_builder(c).edit()[builder_index(c)] = unit;
  return {};
}

/// A number stands for a capacity, which makes no difference.
template <const ObjectClass& type>
Value new_builder(const Call& c) {
  const Value builder = make_object<TextBuilder>(c.heap(), type, c.heap());
  if (c.size() == 1 && c[0].type != Type::int32) object_if<TextBuilder>(builder)->edit() = units_of(c, 0);
  return builder;
}

constexpr Receivers builders = "StringBuilder StringBuffer";

constexpr Builtin builder_table[] = {
    {"new StringBuilder/0|new StringBuilder/1", no_receiver, new_builder<string_builder_class>},
    {"new StringBuffer/0|new StringBuffer/1", no_receiver, new_builder<string_buffer_class>},
    {"length/0", builders, [](const Call& c) { return Value::of_int(builder_length(c)); }, Type::int32},
    {"charAt/1", builders, [](const Call& c) { return primitive_value(this_builder(c).units()[builder_index(c)]); },
     Type::character},
    {"append/1", builders, append_value},
    {"append/3", builders, append_part},
    {"appendCodePoint/1", builders, [](const Call& c) { return append_units(c, code_point_units(c.integer(1))); }},
    {"insert/2", builders, insert_text},
    {"replace/3", builders, [](const Call& c) { return splice(c, c.integer(1), c.integer(2), units_of(c, 3)); }},
    {"delete/2", builders, [](const Call& c) { return splice(c, c.integer(1), c.integer(2), u""); }},
    {"deleteCharAt/1", builders,
     [](const Call& c) {
       const auto index = static_cast<std::int64_t>(builder_index(c));
       return splice(c, index, index + 1, u"");
     }},
    {"reverse/0", builders, reverse_builder},
    {"setCharAt/2", builders, set_character},
    {"setLength/1", builders, set_length},
};

}  // namespace

Package builder_package() { return {{builder_table}, {&string_builder_class, &string_buffer_class}}; }

std::string_view TextBuilder::text(Heap& heap, Meter& meter) {
  if (!text_) text_ = heap.copy(to_text(meter)).text();
  return *text_;
}

std::string TextBuilder::to_text(Meter& meter) const {
  meter.spend(units_.size() / 2);
  return from_units(units_);
}

Json TextBuilder::to_json(Meter& meter) const { return well_formed(to_text(meter)); }

}  // namespace troupe::painless
