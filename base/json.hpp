#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace troupe {

struct JsonMember;
class Pacer;

/// A JSON value. Objects keep their members in order. Copying, comparing, searching, printing or destroying a large
/// one ends slices; see `JsonObjectBuilder` to look up many keys.
///
/// The `as_*` accessors coerce as OpenSearch's request parsers do ("5" is a number, 5 is a string) and throw a 400
/// `Error` that shows the value where they cannot.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<JsonMember>;
  /// An integer beyond 64 bits, kept as written.
  struct BigInteger {
    std::string digits;
    bool operator==(const BigInteger&) const = default;
  };
  /// `unsigned_integer` holds only values above INT64_MAX.
  enum class Kind { null, boolean, integer, unsigned_integer, real, big_integer, string, array, object };

  /// Deeper input is refused, which bounds the recursion of everything that walks a value.
  static constexpr int max_depth = 256;

  // NOLINTBEGIN(google-explicit-constructor): values convert freely, so that literals read as JSON.
  Json();
  Json(std::nullptr_t);
  Json(bool value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  template <std::integral T>
  Json(T value) : Json(static_cast<std::int64_t>(value)) {}
  Json(double value);
  Json(BigInteger value);
  Json(const char* value);
  Json(std::string_view value);
  Json(std::string value);
  Json(Array value);
  Json(Object value);
  // NOLINTEND(google-explicit-constructor)
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  static Json object(std::initializer_list<JsonMember> members = {});
  static Json array(std::initializer_list<Json> items = {});
  /// Allows comments and a byte-order mark; refuses duplicate keys and invalid UTF-8.
  static Json parse(std::string_view text);

  Kind kind() const { return static_cast<Kind>(value_.index()); }
  bool is_null() const { return kind() == Kind::null; }
  bool is_bool() const { return kind() == Kind::boolean; }
  /// Whether this is a number written without a fraction that fits `int64_t`.
  bool is_integer() const { return kind() == Kind::integer; }
  bool is_number() const { return kind() >= Kind::integer && kind() <= Kind::big_integer; }
  bool is_string() const { return kind() == Kind::string; }
  bool is_array() const { return kind() == Kind::array; }
  bool is_object() const { return kind() == Kind::object; }
  /// A boolean, a number or a string.
  bool is_scalar() const { return !is_null() && !is_array() && !is_object(); }

  bool as_bool() const;
  /// Drops a fraction.
  std::int64_t as_long() const;
  std::int32_t as_int() const;
  std::uint64_t as_unsigned() const;
  double as_double() const;
  float as_float() const { return static_cast<float>(as_double()); }
  /// Any scalar, as text.
  std::string as_string() const;
  /// One scalar or an array of them, as text.
  std::vector<std::string> as_strings() const;

  /// These do not coerce: they throw unless the value is of that kind.
  const std::string& string() const;
  const Array& items() const;
  Array& items();
  const Object& members() const;
  Object& members();

  /// The member called `key`; null if there is none, or if this is no object.
  const Json* find(std::string_view key) const;
  Json* find(std::string_view key);
  /// The member called `key`, added as null if need be. A null value becomes an object first.
  Json& operator[](std::string_view key);
  bool erase(std::string_view key);
  /// Removes the member called `key`, and returns its value; null where `find` finds none.
  Json take(std::string_view key);
  /// Appends to an array. A null value becomes an array first.
  void push_back(Json item);

  std::string dump() const;
  /// The name that OpenSearch's errors give the value's first token, such as START_ARRAY or VALUE_STRING.
  std::string_view token_name() const;

  /// The order of an object's members does not count.
  bool operator==(const Json& other) const;

 private:
  void copy_from(const Json& other, Pacer& pacer);
  void dismantle(std::size_t& count) noexcept;
  bool equals(const Json& other, Pacer& pacer) const;

  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, BigInteger, std::string, Array, Object>
      value_;
};

struct JsonMember {
  std::string key;
  Json value;
};

}  // namespace troupe
