#pragma once

// Java's exceptions. One that is in flight is an `Error`, whose type is the name of its class in snake case.

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "search/script/painless/object.hpp"

namespace troupe::painless {

struct ExceptionClass : ObjectClass {
  std::string error_type;
  /// A digit for each constructor that a script can call: its number of arguments.
  std::string_view arities;
};

std::vector<const ObjectClass*> exception_classes();
/// Null if no exception is spelled so.
const ExceptionClass* find_exception_class(std::string_view spelling);
/// Null for what Java calls an error, such as a limit that was passed: no script can catch it.
const ExceptionClass* exception_class_of(const Error& error);

/// One that a script has made or caught.
class Exception final : public Object {
 public:
  static constexpr std::string_view java_name = "java.lang.Exception";

  Exception(const ExceptionClass& type, Value message) : type(type), message(message) {}

  const ObjectClass& java_class() const override { return type; }
  void print(std::string& out, Meter& meter) const override;
  Error error() const;

  const ExceptionClass& type;
  /// A string or null.
  Value message;
};

}  // namespace troupe::painless
