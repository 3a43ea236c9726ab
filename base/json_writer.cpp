#include "base/json_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

constexpr auto is_plain_ascii = [] {
  std::array<bool, 256> plain{};
  for (char c = ' '; c < 0x7F; ++c) plain[c] = c != '"' && c != '\\';
  return plain;
}();

/// Whether any of eight bytes is a control character, a quote, a backslash or no ASCII.
bool needs_a_look(const char* bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  // A subtraction sets the top bit of the first byte that is too small for it.
  const std::uint64_t tops = word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
  return (tops & ones * 0x80) != 0;
}

/// Where the first byte from `at` on is that may need an escape.
std::size_t end_of_plain(std::string_view text, std::size_t at) {
  while (at + 8 <= text.size() && !needs_a_look(text.data() + at)) at += 8;
  while (at < text.size() && is_plain_ascii[static_cast<unsigned char>(text[at])]) ++at;
  return at;
}

[[gnu::noinline]] void append_escaped(std::string& out, std::string_view text) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    at = end_of_plain(text, at);
    if (at == text.size()) break;
    const std::size_t start = at;
    const UChar32 c = utf8::next_or_negative(text, at);
    if (c >= ' ' && c != '"' && c != '\\') continue;
    append_paced(out, text.substr(copied, start - copied));
    copied = at;
    constexpr std::string_view plain = "\"\\\n\r\t\b\f";
    constexpr std::string_view escaped = "\"\\nrtbf";
    if (c < 0) {
      append_paced(out, "\xEF\xBF\xBD");
    } else if (const auto which = plain.find(static_cast<char>(c)); which != std::string_view::npos) {
      append_paced(out, "\\");
      append_paced(out, escaped.substr(which, 1));
    } else {
      append_paced(out, fmt::format("\\u{:04X}", c));
    }
  }
  append_paced(out, text.substr(copied));
}

}  // namespace

void JsonWriter::hand_over() {
  (*sink_)(out_);
  out_.clear();
  full_bytes_ = piece_bytes;
}

void JsonWriter::separate() {
  if (out_.size() >= full_bytes_) [[unlikely]]
    hand_over();
  if (std::exchange(needs_comma_, true)) append_paced(out_, ",");
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  append_paced(out_, {&bracket, 1});
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  append_paced(out_, {&bracket, 1});
  needs_comma_ = true;
  return *this;
}

[[gnu::flatten]] JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  append_paced(out_, ":");
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  if (out_.size() + json.size() > full_bytes_) [[unlikely]]
    hand_over();
  json.size() > full_bytes_ ? (*sink_)(json) : append_paced(out_, json);
  return *this;
}

JsonWriter& JsonWriter::value(std::int64_t number) {
  const fmt::format_int digits(number);
  return raw({digits.data(), digits.size()});
}

JsonWriter& JsonWriter::value(std::uint64_t number) {
  const fmt::format_int digits(number);
  return raw({digits.data(), digits.size()});
}

JsonWriter& JsonWriter::value(float number) {
  return std::isfinite(number) ? raw(java_text(number)) : value(java_text(number));
}

JsonWriter& JsonWriter::value(double number) {
  return std::isfinite(number) ? raw(java_text(number)) : value(java_text(number));
}

[[gnu::flatten]] JsonWriter& JsonWriter::value(std::string_view text) {
  separate();
  append_paced(out_, "\"");
  text.size() <= 64 && end_of_plain(text, 0) == text.size() ? append_paced(out_, text) : append_escaped(out_, text);
  append_paced(out_, "\"");
  return *this;
}

JsonWriter& JsonWriter::value(const Json& json) {
  switch (json.kind()) {
    case Json::Kind::null:
      return null();
    case Json::Kind::boolean:
      return value(json.as_bool());
    case Json::Kind::integer:
      return value(json.as_long());
    case Json::Kind::unsigned_integer:
      return value(json.as_unsigned());
    case Json::Kind::real:
      return value(json.as_double());
    case Json::Kind::big_integer:
      return raw(json.as_string());
    case Json::Kind::string:
      return value(json.string());
    case Json::Kind::array:
      begin_array();
      for (const Json& item : json.items()) value(item);
      return end_array();
    case Json::Kind::object:
      begin_object();
      for (const JsonMember& member : json.members()) field(member.key, member.value);
      return end_object();
  }
  return *this;
}

std::string JsonWriter::take() {
  needs_comma_ = false;
  return std::exchange(out_, {});
}

}  // namespace troupe
