#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace troupe {

/// Appends JSON to a string, placing commas and colons. The caller balances the brackets.
/// Floats and doubles are printed as Java prints them. A long text reaches checkpoints as it grows.
class JsonWriter {
 public:
  /// Is given the text in pieces, each of which ends between two tokens.
  using Sink = std::function<void(std::string_view)>;
  static constexpr std::size_t piece_bytes = std::size_t{1} << 20;

  JsonWriter() = default;
  /// Hands its text to `sink`, which outlives it, once that has grown to `first_bytes`, and then at each piece.
  /// `take` gives the rest.
  JsonWriter(const Sink& sink, std::size_t first_bytes) : sink_(&sink), full_bytes_(first_bytes) {}

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& begin_object(std::string_view name) { return key(name).open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& begin_array(std::string_view name) { return key(name).open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return raw("null"); }
  JsonWriter& value(std::nullptr_t) { return null(); }
  JsonWriter& value(bool flag) { return raw(flag ? "true" : "false"); }
  JsonWriter& value(std::int64_t number);
  JsonWriter& value(std::uint64_t number);
  template <std::integral T>
  JsonWriter& value(T number) {
    return value(static_cast<std::int64_t>(number));
  }
  JsonWriter& value(float number);
  JsonWriter& value(double number);
  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(const std::string& text) { return value(std::string_view(text)); }
  JsonWriter& value(const Json& json);
  /// Appends a value, or members, that are JSON already.
  JsonWriter& raw(std::string_view json);

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  const std::string& text() const { return out_; }
  void reserve(std::size_t bytes) { out_.reserve(bytes < full_bytes_ ? bytes : full_bytes_); }
  /// The text so far; the writer starts again.
  std::string take();

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void separate();
  void hand_over();

  const Sink* sink_ = nullptr;
  std::size_t full_bytes_ = SIZE_MAX;
  std::string out_;
  bool needs_comma_ = false;
};

}  // namespace troupe
