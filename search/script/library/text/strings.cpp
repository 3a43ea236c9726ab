// `String`, `StringBuilder` and `Character`. A builder is a `Value` in the heap that holds its text.

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <cstring>

#include "search/script/library/library.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr Types string_receiver = types(Type::string);
constexpr Types text_receivers = types(Type::string, Type::builder);
constexpr auto nowhere = std::string_view::npos;

/// In linear time, unlike `std::string_view::find`.
std::size_t find_text(std::string_view text, std::string_view part, std::size_t from = 0) {
  if (part.empty()) return from;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? nowhere : static_cast<const char*>(found) - text.data();
}

Value unit_index(std::string_view text, std::size_t offset) {
  return Value::of_int(offset == nowhere ? -1 : static_cast<std::int64_t>(unit_count(text.substr(0, offset))));
}

Value index_of_text(const Call& c) {
  const std::string_view text = c.text(0);
  return unit_index(text, find_text(text, c.text(1), c.size() > 2 ? byte_offset(text, std::max(0, c.integer(2))) : 0));
}

Value last_index_of_text(const Call& c) {
  const std::string_view text = c.text(0);
  if (c.size() > 2 && c.integer(2) < 0) return Value::of_int(-1);
  c.meter().spend(text.size() / 8 * (1 + c.text(1).size() / 64));
  return unit_index(text, text.rfind(c.text(1), c.size() > 2 ? byte_offset(text, c.integer(2)) : nowhere));
}

Value substring(const Call& c) {
  const std::string_view text = c.text(0);
  const auto length = static_cast<std::int64_t>(unit_count(text));
  const std::int64_t begin = c.integer(1);
  const std::int64_t end = c.size() > 2 ? c.integer(2) : length;
  if (begin < 0 || begin > end || end > length) {
    fail("string_index_out_of_bounds_exception",
         fmt::format("Range [{}, {}) out of bounds for length {}", begin, end, length));
  }
  const std::size_t from = byte_offset(text, begin);
  return Value::of_text(text.substr(from, byte_offset(text, end) - from));
}

Value char_at(const Call& c) {
  const std::string_view text = c.text(0);
  const std::size_t index = checked_index(c.integer(1), unit_count(text));
  const std::size_t offset = byte_offset(text, index);
  const bool second_half = offset == byte_offset(text, index + 1);
  return Value::of_bits(Type::character,
                        second_half ? to_units(text.substr(offset - 4, 4))[1] : to_units(text.substr(offset, 4))[0]);
}

std::string recased(const Call& c, std::size_t index, bool upper) {
  const std::string_view text = c.text(index);
  c.meter().spend(text.size());
  auto units = icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
  std::string out;
  return (upper ? units.toUpper(icu::Locale::getRoot()) : units.toLower(icu::Locale::getRoot())).toUTF8String(out);
}

Value trimmed(const Call& c) {
  std::string_view text = c.text(0);
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return Value::of_text(text);
}

/// The text between the occurrences of `token`, in at most `limit` parts. An empty token stands before each character.
Values& split_on(const Call& c, std::string_view text, std::string_view token, std::size_t limit = SIZE_MAX) {
  Values& parts = make_list(c.heap()).as<List>().items;
  for (std::size_t skipped = 0; parts.size() + 1 < limit; skipped = token.empty() ? byte_offset(text, 1) : 0) {
    c.meter().spend(2);
    const std::size_t found = find_text(text, token, skipped);
    if (found == nowhere || (text.empty() && !parts.empty())) break;
    parts.push_back(Value::of_text(text.substr(0, found)));
    text.remove_prefix(found + token.size());
  }
  parts.push_back(Value::of_text(text));
  return parts;
}

Value joined(const Call& c, std::string_view separator, const Values& parts) {
  Value text = Value::of_text("");
  for (const Value& part : parts) {
    if (&part != parts.data()) text = c.heap().concatenate(text.text(), separator);
    text = c.heap().concatenate(text.text(), to_text(part, c.meter()));
  }
  return text;
}

Value split_on_token(const Call& c) {
  const int limit = c.text(1).empty() ? 1 : c.size() > 2 ? c.integer(2) : 0;
  return make_list(c.heap(), split_on(c, c.text(0), c.text(1), limit > 0 ? limit : SIZE_MAX));
}

Value to_characters(const Call& c) {
  const Value list = make_list(c.heap());
  for (const char16_t unit : to_units(c.text(0))) {
    c.meter().spend();
    list.as<List>().items.push_back(Value::of_bits(Type::character, unit));
  }
  return list;
}

Value append_to_builder(const Call& c) {
  auto& text = c[0].as<Value>();
  text = c.heap().concatenate(text.text(), to_text(c[1], c.meter()));
  return c[0];
}

Value new_builder(const Call& c) {
  const bool starts_with_text = c.size() == 1 && !is_number(c[0].type);
  return c.heap().make<Value>(Type::builder, Value::of_text(starts_with_text ? c.text(0) : ""));
}

Value character(UChar32 code) { return Value::of_bits(Type::character, static_cast<std::uint16_t>(code)); }

constexpr Builtin string_table[] = {
    {"length/0", text_receivers, [](const Call& c) { return Value::of_int(unit_count(c.text(0))); }, Type::int32},
    {"isEmpty/0", string_receiver, [](const Call& c) { return Value::of_bool(c[0].size == 0); }, Type::boolean},
    {"charAt/1", text_receivers, char_at, Type::character},
    {"substring/1|substring/2|subSequence/2", text_receivers, substring, Type::string},
    {"indexOf/1|indexOf/2", text_receivers, index_of_text, Type::int32},
    {"lastIndexOf/1|lastIndexOf/2", text_receivers, last_index_of_text, Type::int32},
    {"contains/1", string_receiver,
     [](const Call& c) { return Value::of_bool(find_text(c.text(0), c.text(1)) != nowhere); }, Type::boolean},
    {"startsWith/1", string_receiver, [](const Call& c) { return Value::of_bool(c[0].text().starts_with(c.text(1))); },
     Type::boolean},
    {"endsWith/1", string_receiver, [](const Call& c) { return Value::of_bool(c[0].text().ends_with(c.text(1))); },
     Type::boolean},
    {"equalsIgnoreCase/1", string_receiver,
     [](const Call& c) { return Value::of_bool(!c[1].is_null() && recased(c, 0, false) == recased(c, 1, false)); },
     Type::boolean},
    {"compareTo/1", string_receiver, [](const Call& c) { return Value::of_int(compare_units(c.text(0), c.text(1))); },
     Type::int32},
    {"compareToIgnoreCase/1", string_receiver,
     [](const Call& c) { return Value::of_int(compare_units(recased(c, 0, false), recased(c, 1, false))); },
     Type::int32},
    {"toLowerCase/0|toLowerCase/1", string_receiver, [](const Call& c) { return c.heap().copy(recased(c, 0, false)); },
     Type::string},
    {"toUpperCase/0|toUpperCase/1", string_receiver, [](const Call& c) { return c.heap().copy(recased(c, 0, true)); },
     Type::string},
    {"trim/0", string_receiver, trimmed, Type::string},
    {"concat/1", string_receiver, [](const Call& c) { return c.heap().concatenate(c.text(0), c.text(1)); },
     Type::string},
    {"replace/2", string_receiver,
     [](const Call& c) { return joined(c, c.text(2), split_on(c, c.text(0), c.text(1))); }, Type::string},
    {"splitOnToken/1|splitOnToken/2", string_receiver, split_on_token},
    {"toCharArray/0", string_receiver, to_characters},
    {"String.join/2", no_receiver, [](const Call& c) { return joined(c, c.text(0), c.list(1).items); }, Type::string},

    {"new StringBuilder/0|new StringBuilder/1|new StringBuffer/0|new StringBuffer/1", no_receiver, new_builder},
    {"append/1", types(Type::builder), append_to_builder},

    {"Character.isDigit/1", no_receiver, [](const Call& c) { return Value::of_bool(u_isdigit(c.integer(0))); },
     Type::boolean},
    {"Character.isLetter/1", no_receiver, [](const Call& c) { return Value::of_bool(u_isalpha(c.integer(0))); },
     Type::boolean},
    {"Character.isLetterOrDigit/1", no_receiver, [](const Call& c) { return Value::of_bool(u_isalnum(c.integer(0))); },
     Type::boolean},
    {"Character.isWhitespace/1", no_receiver,
     [](const Call& c) { return Value::of_bool(u_isWhitespace(c.integer(0))); }, Type::boolean},
    {"Character.isUpperCase/1", no_receiver, [](const Call& c) { return Value::of_bool(u_isUUppercase(c.integer(0))); },
     Type::boolean},
    {"Character.isLowerCase/1", no_receiver, [](const Call& c) { return Value::of_bool(u_isULowercase(c.integer(0))); },
     Type::boolean},
    {"Character.toUpperCase/1", no_receiver, [](const Call& c) { return character(u_toupper(c.integer(0))); },
     Type::character},
    {"Character.toLowerCase/1", no_receiver, [](const Call& c) { return character(u_tolower(c.integer(0))); },
     Type::character},
};

}  // namespace

std::span<const Builtin> string_builtins() { return string_table; }

}  // namespace troupe::painless
