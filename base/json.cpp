#include "base/json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

[[noreturn]] void throw_expected(std::string_view wanted, const Json& found) {
  constexpr std::size_t longest_shown = 100;
  const std::string text = found.is_scalar() ? found.as_string() : std::string();
  if (text.empty() || text.size() > longest_shown) {
    throw parsing_error("expected {} but found [{}]", wanted, found.token_name());
  }
  throw parsing_error("expected {} but found [{}]", wanted, text);
}

std::vector<const JsonMember*> by_key(std::span<const JsonMember> members) {
  std::vector<const JsonMember*> sorted;
  sorted.reserve(members.size());
  for (const JsonMember& member : paced(members)) sorted.push_back(&member);
  sort_paced(sorted, {}, &JsonMember::key);
  return sorted;
}

}  // namespace

Json::Json() = default;
Json::Json(std::nullptr_t) {}
Json::Json(bool value) : value_(value) {}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(std::uint64_t value) {
  if (std::in_range<std::int64_t>(value)) {
    value_ = static_cast<std::int64_t>(value);
  } else {
    value_ = value;
  }
}
Json::Json(double value) : value_(value) {}
Json::Json(BigInteger value) : value_(std::move(value)) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(std::string_view value) {
  if (value.size() <= piece_bytes) {
    value_.emplace<std::string>(value);
  } else {
    value_ = copy_paced(value);
  }
}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(Array value) : value_(std::move(value)) {}
Json::Json(Object value) : value_(std::move(value)) {}
Json::Json(Json&& other) noexcept = default;

// It delegates, so that the destructor runs if a checkpoint throws.
Json::Json(const Json& other) : Json() {
  Pacer pacer;
  copy_from(other, pacer);
}

void Json::copy_from(const Json& other, Pacer& pacer) {
  if (const auto* items = std::get_if<Array>(&other.value_)) {
    Array& copies = value_.emplace<Array>();
    copies.reserve(items->size());
    for (const Json& item : *items) {
      pacer.tick();
      copies.emplace_back().copy_from(item, pacer);
    }
  } else if (const auto* members = std::get_if<Object>(&other.value_)) {
    Object& copies = value_.emplace<Object>();
    copies.reserve(members->size());
    for (const JsonMember& member : *members) {
      pacer.tick();
      copies.push_back({copy_paced(member.key), Json()});
      copies.back().value.copy_from(member.value, pacer);
    }
  } else if (const auto* text = std::get_if<std::string>(&other.value_)) {
    value_ = copy_paced(*text);
  } else {
    value_ = other.value_;
  }
}

[[gnu::flatten]] Json::~Json() {
  if (std::size_t count = 0; kind() >= Kind::array) dismantle(count);
}

[[gnu::noinline]] void Json::dismantle(std::size_t& count) noexcept {
  constexpr std::size_t batch = 4096;
  const auto end_of = [&count](Json& part) {
    if (part.kind() >= Kind::array) part.dismantle(count);
    if (++count % batch == 0) Fiber::pause_if_due();
  };
  if (auto* items = std::get_if<Array>(&value_)) {
    for (; !items->empty(); items->pop_back()) end_of(items->back());
  } else if (auto* members = std::get_if<Object>(&value_)) {
    for (; !members->empty(); members->pop_back()) end_of(members->back().value);
  }
}

// Both assignments go through a temporary, because `other` may be a part of this value.
Json& Json::operator=(const Json& other) {
  if (this != &other) *this = Json(other);
  return *this;
}

[[gnu::flatten]] Json& Json::operator=(Json&& other) noexcept {
  if (this == &other) return *this;
  if (kind() < Kind::array) {
    // Strings are the usual case, which thus needs no visit.
    if (auto* text = std::get_if<std::string>(&other.value_)) {
      value_ = std::move(*text);
    } else {
      value_ = std::move(other.value_);
    }
    return *this;
  }
  Json taken = std::move(other);
  std::size_t count = 0;
  dismantle(count);
  value_ = std::move(taken.value_);
  return *this;
}

Json Json::object(std::initializer_list<JsonMember> members) { return Object(members); }
Json Json::array(std::initializer_list<Json> items) { return Array(items); }

bool Json::as_bool() const {
  if (is_bool()) return std::get<bool>(value_);
  if (!is_string()) throw_expected("a boolean", *this);
  if (string() == "true") return true;
  if (string() == "false") return false;
  throw illegal_argument("Failed to parse value [{}] as only [true] or [false] are allowed.", string());
}

std::int64_t Json::as_long() const {
  if (is_integer()) return std::get<std::int64_t>(value_);
  if (is_string()) {
    if (const auto exact = parse_number<std::int64_t>(string())) return *exact;
  }
  const double value = as_double();
  if (!(value >= -0x1p63 && value < 0x1p63))
    throw illegal_argument("Value [{}] is out of range for a long", as_string());
  return static_cast<std::int64_t>(value);
}

std::int32_t Json::as_int() const {
  const std::int64_t value = as_long();
  if (!std::in_range<std::int32_t>(value)) throw illegal_argument("Value [{}] is out of range for an integer", value);
  return static_cast<std::int32_t>(value);
}

std::uint64_t Json::as_unsigned() const {
  if (kind() == Kind::unsigned_integer) return std::get<std::uint64_t>(value_);
  if (const auto exact = parse_number<std::uint64_t>(as_string())) return *exact;
  const double value = as_double();
  if (!(value >= 0 && value < 0x1p64)) {
    throw illegal_argument("Value [{}] is out of range for an unsigned long", as_string());
  }
  return static_cast<std::uint64_t>(value);
}

double Json::as_double() const {
  switch (kind()) {
    case Kind::integer:
      return static_cast<double>(std::get<std::int64_t>(value_));
    case Kind::unsigned_integer:
      return static_cast<double>(std::get<std::uint64_t>(value_));
    case Kind::real:
      return std::get<double>(value_);
    case Kind::big_integer:
    case Kind::string:
      if (const auto value = parse_number<double>(as_string())) return *value;
      throw unparsable_number(as_string());
    default:
      throw_expected("a number", *this);
  }
}

std::string Json::as_string() const {
  if (is_string()) return copy_paced(string());
  if (!is_scalar()) throw_expected("a string", *this);
  if (const auto* real = std::get_if<double>(&value_); real != nullptr && !std::isfinite(*real))
    return java_text(*real);
  return kind() == Kind::big_integer ? std::get<BigInteger>(value_).digits : dump();
}

std::vector<std::string> Json::as_strings() const {
  if (!is_array()) return {as_string()};
  std::vector<std::string> strings;
  strings.reserve(items().size());
  for (const Json& item : paced(items())) strings.push_back(item.as_string());
  return strings;
}

const std::string& Json::string() const {
  if (!is_string()) throw_expected("a string", *this);
  return std::get<std::string>(value_);
}

const Json::Array& Json::items() const {
  if (!is_array()) throw_expected("an array", *this);
  return std::get<Array>(value_);
}

Json::Array& Json::items() { return const_cast<Array&>(std::as_const(*this).items()); }

const Json::Object& Json::members() const {
  if (!is_object()) throw_expected("an object", *this);
  return std::get<Object>(value_);
}

Json::Object& Json::members() { return const_cast<Object&>(std::as_const(*this).members()); }

const Json* Json::find(std::string_view key) const {
  if (!is_object()) return nullptr;
  for (const JsonMember& member : paced(members())) {
    // Names of one length mostly differ in their last letter, which saves the call that compares them.
    if (member.key.size() == key.size() && (key.empty() || member.key.back() == key.back()) && member.key == key)
      return &member.value;
  }
  return nullptr;
}

Json* Json::find(std::string_view key) { return const_cast<Json*>(std::as_const(*this).find(key)); }

Json& Json::operator[](std::string_view key) {
  if (is_null()) value_ = Object();
  if (Json* found = find(key)) return *found;
  push_paced(members(), {std::string(key), Json()});
  return members().back().value;
}

bool Json::erase(std::string_view key) {
  return std::erase_if(members(), [&](const JsonMember& member) { return member.key == key; }) > 0;
}

Json Json::take(std::string_view key) {
  Json* const member = find(key);
  if (member == nullptr) return {};
  Json value = std::move(*member);
  erase(key);
  return value;
}

void Json::push_back(Json item) {
  if (is_null()) value_ = Array();
  push_paced(items(), std::move(item));
}

std::string Json::dump() const {
  JsonWriter writer;
  writer.value(*this);
  return writer.take();
}

std::string_view Json::token_name() const {
  if (is_null()) return "VALUE_NULL";
  if (is_bool()) return "VALUE_BOOLEAN";
  if (is_number()) return "VALUE_NUMBER";
  if (is_string()) return "VALUE_STRING";
  return is_array() ? "START_ARRAY" : "START_OBJECT";
}

bool Json::operator==(const Json& other) const {
  Pacer pacer;
  return equals(other, pacer);
}

bool Json::equals(const Json& other, Pacer& pacer) const {
  pacer.tick();
  if (kind() != other.kind()) return false;
  if (is_string()) return string() == other.string();
  if (is_array()) {
    return std::ranges::equal(items(), other.items(), [&](const Json& a, const Json& b) { return a.equals(b, pacer); });
  }
  if (!is_object()) return is_null() || as_string() == other.as_string();
  if (members().size() != other.members().size()) return false;
  // Mostly the order is the same, and nothing is left to sort.
  std::size_t same = 0;
  for (; same < members().size() && members()[same].key == other.members()[same].key; ++same) {
    if (!members()[same].value.equals(other.members()[same].value, pacer)) return false;
  }
  return std::ranges::equal(
      by_key(std::span(members()).subspan(same)), by_key(std::span(other.members()).subspan(same)),
      [&](const JsonMember* a, const JsonMember* b) { return a->key == b->key && a->value.equals(b->value, pacer); });
}

}  // namespace troupe
