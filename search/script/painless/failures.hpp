#pragma once

// How the language and its library fail. Each kind stands for the Java exception of its name, which is what a script
// catches it as (see exceptions.hpp). Those that also arise outside scripts are in base/.

#include <string_view>

#include "base/error.hpp"

namespace troupe::painless {

inline constexpr ErrorKind arithmetic_exception{400, "arithmetic_exception"};
inline constexpr ErrorKind array_index_out_of_bounds_exception{400, "array_index_out_of_bounds_exception"};
inline constexpr ErrorKind array_store_exception{400, "array_store_exception"};
inline constexpr ErrorKind class_cast_exception{400, "class_cast_exception"};
inline constexpr ErrorKind concurrent_modification_exception{400, "concurrent_modification_exception"};
inline constexpr ErrorKind empty_stack_exception{400, "empty_stack_exception"};
inline constexpr ErrorKind missing_resource_exception{400, "missing_resource_exception"};
inline constexpr ErrorKind negative_array_size_exception{400, "negative_array_size_exception"};
inline constexpr ErrorKind no_such_element_exception{400, "no_such_element_exception"};
inline constexpr ErrorKind null_pointer_exception{400, "null_pointer_exception"};
inline constexpr ErrorKind string_index_out_of_bounds_exception{400, "string_index_out_of_bounds_exception"};
inline constexpr ErrorKind unsupported_operation_exception{400, "unsupported_operation_exception"};
inline constexpr ErrorKind zone_rules_exception{400, "zone_rules_exception"};

// No script can catch these.
inline constexpr ErrorKind stack_overflow_error{400, "stack_overflow_error"};
/// A limit was passed.
inline constexpr ErrorKind limit_error{400, "painless_error"};

/// Throws. It is not inline, so that a check in the interpreter's loops stays small.
[[noreturn]] void fail(const ErrorKind& kind, std::string_view reason);

}  // namespace troupe::painless
