// The units and the parts of a `String`.

#include "search/script/library/text/strings.hpp"

#include <unicode/ustring.h>
#include <unicode/utf16.h>

#include "base/wtf8.hpp"
#include "search/script/library/numbers/primitives.hpp"
#include "search/script/library/streams/stream.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

/// Where a unit is: the character that holds it starts at `offset`.
struct UnitPlace {
  std::size_t offset;
  bool is_second_half;
};

UnitPlace place_of(const Call& c, std::string_view text, std::size_t index) {
  const UnitIndex::Mark mark = c.machine.units.mark_before(text, index);
  text.remove_prefix(mark.offset);
  index -= mark.units;
  const std::size_t offset = byte_offset(text, index);
  const bool after_pair = offset >= 4 && static_cast<unsigned char>(text[offset - 4]) >= 0xF0;
  const bool within_pair = after_pair && unit_count(text.substr(0, offset)) > index;
  return {mark.offset + (within_pair ? offset - 4 : offset), within_pair};
}

/// The character at `index` of the first argument, or its second half if that is what the index names.
UChar32 code_at(const Call& c, std::int64_t index) {
  const std::string_view text = indexed_text(c);
  const UnitPlace place = index < 0 ? UnitPlace{text.size(), false} : place_of(c, text, index);
  if (place.offset == text.size()) {
    fail(string_index_out_of_bounds_exception,
         fmt::format("Index {} out of bounds for length {}", index, c.machine.units.length(text)));
  }
  const UChar32 code = wtf8::at(text, place.offset);
  return place.is_second_half ? U16_TRAIL(code) : code;
}

char16_t char_at(const Call& c, std::int64_t index) {
  const UChar32 code = code_at(c, index);
  return U_IS_BMP(code) ? code : U16_LEAD(code);
}

Value code_point_at(const Call& c) { return Value::of_int(code_at(c, c.integer(1))); }

Value code_point_before(const Call& c) {
  const std::int64_t index = c.integer(1);
  const char16_t last = char_at(c, index - 1);
  const bool paired = U16_IS_TRAIL(last) && index > 1 && U16_IS_LEAD(char_at(c, index - 2));
  return Value::of_int(paired ? code_at(c, index - 2) : last);
}

Value count_code_points(const Call& c) {
  const std::u16string units = units_of(c, 0);
  check_range(c.integer(1), c.integer(2), units.size(), index_out_of_bounds);
  return Value::of_int(u_countChar32(units.data() + c.integer(1), c.integer(2) - c.integer(1)));
}

Value offset_by_code_points(const Call& c) {
  const std::u16string units = units_of(c, 0);
  const auto length = static_cast<std::int32_t>(units.size());
  std::int32_t index = c.integer(1);
  std::int32_t left = c.integer(2);
  check_range(index, index, units.size(), index_out_of_bounds);
  for (; left != 0; left += left > 0 ? -1 : 1) {
    if (index == (left > 0 ? length : 0)) fail(index_out_of_bounds, "The text has too few code points");
    if (left > 0) {
      U16_FWD_1(units, index, length);
    } else {
      U16_BACK_1(units, 0, index);
    }
  }
  return Value::of_int(index);
}

Value substring(const Call& c) {
  const std::string_view text = indexed_text(c);
  const std::size_t length = c.machine.units.length(text);
  const std::int64_t end = c.size() > 2 ? c.integer(2) : static_cast<std::int64_t>(length);
  check_range(c.integer(1), end, length);
  return unit_slice(c, text, c.integer(1), end);
}

Value to_characters(const Call& c) {
  const Value array = make_array(c.heap(), Type::character);
  const std::u16string units = units_of(c, 0);
  array.as<List>().items.reserve(units.size());
  for (const char16_t unit : units) array.as<List>().items.push_back(primitive_value(unit));
  return array;
}

template <bool in_units>
Value stream_of_characters(const Call& c) {
  return make_stream(c, Type::int32,
                     [text = c.text(0), at = std::size_t{0}, half = UChar32{0}]() mutable -> std::optional<Value> {
                       if (half != 0) return Value::of_int(std::exchange(half, 0));
                       if (at == text.size()) return std::nullopt;
                       const UChar32 code = wtf8::next(text, at);
                       if (!in_units || U_IS_BMP(code)) return Value::of_int(code);
                       half = U16_TRAIL(code);
                       return Value::of_int(U16_LEAD(code));
                     });
}

Value get_characters(const Call& c) {
  const std::u16string units = units_of(c, 0);
  const ErrorKind& exception = c[0].type == Type::string ? string_index_out_of_bounds_exception : index_out_of_bounds;
  check_range(c.integer(1), c.integer(2), units.size());
  List& array = array_of(c, 3, Type::character);
  std::int64_t at = c.integer(4);
  check_range(at, at + c.integer(2) - c.integer(1), array.items.size(), exception);
  for (std::int32_t i = c.integer(1); i < c.integer(2); ++i) array.replace(at++, primitive_value(units[i]));
  return {};
}

Value from_characters(const Call& c) {
  const Values& items = array_of(c, 0, Type::character).items;
  const std::int64_t begin = c.size() > 1 ? c.integer(1) : 0;
  const std::int64_t end = c.size() > 1 ? begin + c.integer(2) : std::ssize(items);
  check_range(begin, end, items.size());
  c.meter().spend(end - begin);
  std::u16string units;
  for (std::int64_t i = begin; i < end; ++i) units += static_cast<char16_t>(items[i].bits);
  return c.heap().copy(from_units(units));
}

Value join_texts(const Call& c) {
  const std::string_view separator = c.text(0);
  Value text = Value::of_text("");
  bool first = true;
  for (const Value part : c.list(1).items) {
    if (!std::exchange(first, false)) text = c.heap().concatenate(text.text(), separator);
    text = c.heap().concatenate(text.text(), to_text(part, c.meter()));
  }
  return text;
}

constexpr Builtin string_table[] = {
    {"new String/0", no_receiver, [](const Call&) { return Value::of_text(""); }, Type::string},
    {"length/0", string_receiver, [](const Call& c) { return Value::of_int(c.machine.units.length(c[0].text())); },
     Type::int32},
    {"isEmpty/0", string_receiver, [](const Call& c) { return Value::of_bool(c[0].size == 0); }, Type::boolean},
    {"charAt/1", string_receiver, [](const Call& c) { return primitive_value(char_at(c, c.integer(1))); },
     Type::character},
    {"codePointAt/1", text_receivers, code_point_at, Type::int32},
    {"Character.codePointAt/2", no_receiver, code_point_at, Type::int32},
    {"codePointBefore/1", text_receivers, code_point_before, Type::int32},
    {"Character.codePointBefore/2", no_receiver, code_point_before, Type::int32},
    {"codePointCount/2", text_receivers, count_code_points, Type::int32},
    {"Character.codePointCount/3", no_receiver, count_code_points, Type::int32},
    {"offsetByCodePoints/2", text_receivers, offset_by_code_points, Type::int32},
    {"Character.offsetByCodePoints/3", no_receiver, offset_by_code_points, Type::int32},

    {"substring/1|substring/2|subSequence/2", text_receivers, substring, Type::string},
    {"trim/0", string_receiver, [](const Call& c) { return Value::of_text(trimmed(c.text(0))); }, Type::string},
    {"concat/1", string_receiver, [](const Call& c) { return c.heap().concatenate(c.text(0), c.text(1)); },
     Type::string},
    {"String.join/2", no_receiver, join_texts, Type::string},
    plain(
        "compareTo/1", [](std::string_view a, std::string_view b) { return compare_units(a, b); }, string_receiver),
    plain(
        "contentEquals/1", [](std::string_view a, std::string_view b) { return a == b; }, string_receiver),

    {"chars/0", text_receivers, stream_of_characters<true>},
    {"codePoints/0", text_receivers, stream_of_characters<false>},
    {"toCharArray/0", string_receiver, to_characters},
    {"getChars/4", text_receivers, get_characters},
    {"String.copyValueOf/1|String.copyValueOf/3", no_receiver, from_characters, Type::string},
};

}  // namespace

std::span<const Builtin> string_builtins() { return string_table; }

void check_range(std::int64_t begin, std::int64_t end, std::size_t length, const ErrorKind& exception) {
  if (begin < 0 || begin > end || std::cmp_greater(end, length)) {
    fail(exception, fmt::format("Range [{}, {}) out of bounds for length {}", begin, end, length));
  }
}

Value unit_slice(const Call& c, std::string_view text, std::size_t begin, std::size_t end) {
  const UnitPlace from = place_of(c, text, begin);
  const UnitPlace to = place_of(c, text, end);
  if (!from.is_second_half && !to.is_second_half)
    return Value::of_text(text.substr(from.offset, to.offset - from.offset));
  const std::u16string units =
      to_units(text.substr(from.offset, to.offset + (to.is_second_half ? 4 : 0) - from.offset));
  return c.heap().copy(from_units(units.substr(from.is_second_half ? 1 : 0, end - begin)));
}

std::u16string units_of(const Call& c, std::size_t index) {
  const std::string_view text = c.text(index);
  c.meter().spend(text.size() / 2);
  return to_units(text);
}

List& array_of(const Call& c, std::size_t index, Type element) {
  List* array = c[index].type == Type::list ? &c[index].as<List>() : nullptr;
  if (array == nullptr || !array->array || array->element != element) {
    fail_cast(c[index], fmt::format("{}[]", type_name(element)));
  }
  return *array;
}

List& objects_of(const Call& c, std::size_t index) {
  const bool of_strings = c[index].type == Type::list && c[index].as<List>().element == Type::string;
  return array_of(c, index, of_strings ? Type::string : Type::def);
}

}  // namespace troupe::painless
