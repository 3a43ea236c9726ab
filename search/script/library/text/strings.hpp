#pragma once

// What the classes of text share.

#include <cstdint>
#include <string>
#include <string_view>

#include "search/script/library/library.hpp"
#include "search/script/library/text/locale.hpp"

namespace troupe::painless {

constexpr Types string_receiver = types(Type::string);
/// Strings and builders.
constexpr Receivers text_receivers = [] {
  Receivers receivers("CharSequence");
  receivers.types = string_receiver;
  return receivers;
}();

/// Throws unless there are `length` units, and `begin` and `end` lie among them in this order.
void check_range(std::int64_t begin, std::int64_t end, std::size_t length,
                 const ErrorKind& exception = string_index_out_of_bounds_exception);
/// The units from `begin` to `end`, which are in range. It is a part of `text` unless it cuts a surrogate pair.
Value unit_slice(const Call& c, std::string_view text, std::size_t begin, std::size_t end);
/// The first argument, not paid for: for a method that finds its place through `Machine::units`.
inline std::string_view indexed_text(const Call& c) { return c[0].type == Type::string ? c[0].text() : c.text(0); }
/// The argument at `index` in UTF-16, paid for.
std::u16string units_of(const Call& c, std::size_t index);
/// The argument at `index`, which is an array of `element`.
List& array_of(const Call& c, std::size_t index, Type element);
/// Likewise an array of anything but primitives.
List& objects_of(const Call& c, std::size_t index);

// character.cpp
/// Throws unless `code` is a code point.
std::u16string code_point_units(std::int32_t code);
// string_case.cpp
std::string upper_case(std::string_view text, const Locale& locale, Meter& meter);
std::string lower_case(std::string_view text, const Locale& locale, Meter& meter);

}  // namespace troupe::painless
