// Finding one `String` in another.

#include <cstring>

#include "base/wtf8.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// A text and a part to look for, in an encoding in which their bytes match wherever their units do.
struct Search {
  Search(const Call& c, std::string_view text, std::string_view part) : text(text), part(part) {
    // Only such a part can match within a surrogate pair.
    if (part.empty() || starts_with_half(part) || ends_with_half(part)) {
      this->text = in_halves(c, text);
      this->part = in_halves(c, part);
    }
  }
  explicit Search(const Call& c) : Search(c, c.text(0), c.text(1)) {}

  static std::string_view in_halves(const Call& c, std::string_view text) {
    c.meter().spend(text.size() / 4);
    if (std::ranges::none_of(text, [](unsigned char byte) { return byte >= 0xF0; })) return text;
    std::string halves;
    for (const char16_t unit : to_units(text)) wtf8::append(halves, unit);
    return c.heap().copy(halves).text();
  }

  /// In linear time, unlike `std::string_view::find`.
  std::size_t find(std::size_t from = 0) const {
    if (part.empty()) return from;
    if (from == text.size()) return nowhere;
    const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
    return found == nullptr ? nowhere : static_cast<const char*>(found) - text.data();
  }

  Value index_of(const Call& c, std::size_t offset) const {
    return Value::of_int(offset == nowhere ? -1
                                           : static_cast<std::int64_t>(c.machine.units.length(text.substr(0, offset))));
  }

  /// The offset of the unit at `index`, or of the pair that holds it.
  std::size_t offset_up_to(std::size_t index) const {
    const std::size_t offset = byte_offset(text, index);
    return unit_count(text.substr(0, offset)) > index ? wtf8::previous(text, offset) : offset;
  }

  std::string_view text;
  std::string_view part;
};

Value index_of_text(const Call& c) {
  const Search search(c, indexed_text(c), c.text(1));
  const std::size_t from = c.size() > 2 ? c.machine.units.offset(search.text, std::max(0, c.integer(2))) : 0;
  const std::size_t found = search.find(from);
  c.meter().spend((std::min(found, search.text.size()) - from) / 64);
  return search.index_of(c, found);
}

Value last_index_of_text(const Call& c) {
  const Search search(c);
  if (c.size() > 2 && c.integer(2) < 0) return Value::of_int(-1);
  c.meter().spend(search.text.size() / 8 * (1 + search.part.size() / 64));
  return search.index_of(c, search.text.rfind(search.part, c.size() > 2 ? search.offset_up_to(c.integer(2)) : nowhere));
}

Value starts_with(const Call& c) {
  if (c.size() > 2 && c.integer(2) < 0) return Value::of_bool(false);
  const Search search(c, c[0].text(), c.text(1));
  const std::size_t index = c.size() > 2 ? c.integer(2) : 0;
  const std::size_t offset = c.machine.units.offset(search.text, index);
  return Value::of_bool(search.text.substr(offset).starts_with(search.part) &&
                        c.machine.units.length(search.text.substr(0, offset)) == index);
}

Value ends_with(const Call& c) {
  const Search search(c, c[0].text(), c.text(1));
  return Value::of_bool(search.text.ends_with(search.part));
}

/// An empty part stands before each unit, and at the end.
Value replace_text(const Call& c) {
  const Search search(c);
  const std::string_view replacement = c.text(2);
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = search.find(); at != nowhere;) {
    c.meter().spend(2 + replacement.size() / 64);
    check_text_size(out.append(search.text, copied, at - copied).append(replacement).size());
    copied = at + search.part.size();
    if (copied == search.text.size()) break;
    at = search.find(search.part.empty() ? at + byte_offset(search.text.substr(at), 1) : copied);
  }
  if (copied == 0 && out.empty()) return c[0];
  return c.heap().copy(with_pairs_joined(std::move(out.append(search.text, copied))));
}

Value split_on_token(const Call& c) {
  const int limit = c.size() > 2 ? c.integer(2) : 0;
  const Value array = make_array(c.heap(), Type::string);
  Values& parts = array.as<List>().items;
  if (c[1].is_null() || c.text(1).empty()) {
    parts.push_back(c[0]);
    return array;
  }
  const Search search(c);
  const bool as_given = search.text.data() == c[0].text().data();
  for (std::size_t from = 0, to = 0; to != nowhere; from = to + search.part.size()) {
    c.meter().spend(2);
    to = std::ssize(parts) + 1 == limit ? nowhere : search.find(from);
    const std::string_view part = search.text.substr(from, to - from);
    parts.push_back(as_given ? Value::of_text(part) : c.heap().copy(with_pairs_joined(std::string(part))));
  }
  return array;
}

constexpr Builtin string_search_table[] = {
    {"indexOf/1|indexOf/2", text_receivers, index_of_text, Type::int32},
    {"lastIndexOf/1|lastIndexOf/2", text_receivers, last_index_of_text, Type::int32},
    {"contains/1", string_receiver, [](const Call& c) { return Value::of_bool(Search(c).find() != nowhere); },
     Type::boolean},
    {"startsWith/1|startsWith/2", string_receiver, starts_with, Type::boolean},
    {"endsWith/1", string_receiver, ends_with, Type::boolean},
    {"replace/2", string_receiver, replace_text, Type::string},
    {"splitOnToken/1|splitOnToken/2", string_receiver, split_on_token},
};

}  // namespace

std::span<const Builtin> string_search_builtins() { return string_search_table; }

}  // namespace troupe::painless
