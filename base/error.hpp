#pragma once

#include <fmt/core.h>

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fields.hpp"
#include "base/json.hpp"

namespace troupe {

class JsonWriter;
struct Error;

/// One kind of failure. Code makes an error by calling its kind, and tells errors apart with `Error::is`.
struct ErrorKind {
  /// Formats the reason.
  template <class... Args>
  Error operator()(fmt::format_string<Args...> pattern, Args&&... args) const;

  int status;
  /// OpenSearch's name for it.
  std::string_view type;
};

/// A failure, with the name and HTTP status that OpenSearch gives it. It is thrown within an actor, and travels between
/// actors as a value.
struct Error : std::exception {
  Error() = default;
  Error(int status, std::string type, std::string reason);

  /// Adds a member to the error's JSON, such as "index".
  Error with(std::string_view key, Json value) &&;
  Error caused_by(Error inner) &&;

  bool is(const ErrorKind& kind) const { return type == kind.type; }
  const char* what() const noexcept override { return reason.c_str(); }
  /// Writes type, reason, details and causes into the object that is open.
  void write_members(JsonWriter& out, bool with_cause = true) const;
  /// The error in flight, whatever was thrown; want of memory is a 429, and what else is no `Error` a 500.
  /// Call it in a `catch` block.
  static Error current();

  int status = 500;
  std::string type;
  std::string reason;
  Json details;
  /// At most one.
  std::vector<Error> cause;
  /// What the response lists as `root_cause`, where that is not found by following `cause`.
  std::vector<Error> root_causes;
  TROUPE_FIELDS(status, type, reason, details, cause, root_causes)
};

template <class... Args>
Error ErrorKind::operator()(fmt::format_string<Args...> pattern, Args&&... args) const {
  return {status, std::string(type), fmt::vformat(pattern, fmt::make_format_args(args...))};
}

inline constexpr ErrorKind illegal_argument{400, "illegal_argument_exception"};
inline constexpr ErrorKind parsing_error{400, "parsing_exception"};
inline constexpr ErrorKind parse_error{400, "parse_exception"};
inline constexpr ErrorKind content_error{400, "x_content_parse_exception"};
inline constexpr ErrorKind json_error{400, "json_parse_exception"};
inline constexpr ErrorKind number_format_error{400, "number_format_exception"};
inline constexpr ErrorKind index_out_of_bounds{400, "index_out_of_bounds_exception"};
/// What a request asks for does not fit what came before it. `illegal_state`, of the same name, is the server's fault.
inline constexpr ErrorKind misuse{400, "illegal_state_exception"};
inline constexpr ErrorKind mapper_error{400, "mapper_parsing_exception"};
inline constexpr ErrorKind query_shard_error{400, "query_shard_exception"};
inline constexpr ErrorKind missing_index{404, "index_not_found_exception"};
inline constexpr ErrorKind resource_not_found{404, "resource_not_found_exception"};
inline constexpr ErrorKind rejected{429, "rejected_execution_exception"};
inline constexpr ErrorKind unclassified_error{500, "exception"};
inline constexpr ErrorKind illegal_state{500, "illegal_state_exception"};
inline constexpr ErrorKind io_error{500, "i_o_exception"};
inline constexpr ErrorKind corrupt_index{500, "corrupt_index_exception"};

/// "Validation Failed: 1: `problem`;"
Error validation_error(std::string_view problem);
Error index_not_found(std::string_view index);
/// The `number_format_error` for a text that spells no number.
Error unparsable_number(std::string_view text);

/// A value, or the error that took its place.
template <class T>
struct Result {
  Result() = default;
  Result(T value) : value(std::move(value)) {}      // NOLINT(google-explicit-constructor)
  Result(Error error) : error(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return !error; }
  void throw_if_failed() const {
    if (error) throw Error(*error);
  }
  /// Moves the value out.
  T value_or_throw() {
    throw_if_failed();
    return std::move(value);
  }

  T value{};
  std::optional<Error> error;
  TROUPE_FIELDS(value, error)
};

/// The value of a `Result` that has nothing to say.
struct Done {
  TROUPE_FIELDS()
};

}  // namespace troupe
