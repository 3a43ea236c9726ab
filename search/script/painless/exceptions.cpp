#include "search/script/painless/exceptions.hpp"

#include <absl/strings/ascii.h>

#include <deque>
#include <map>

#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

struct ExceptionRow {
  std::string_view name;
  std::string_view parent;
  std::string_view arities;
};

/// A class comes after its parent.
constexpr ExceptionRow exception_table[] = {
    {"java.lang.Exception", "", "01"},
    {"java.lang.RuntimeException", "Exception", "01"},
    {"java.lang.ArithmeticException", "RuntimeException", "01"},
    {"java.lang.ArrayStoreException", "RuntimeException", "01"},
    {"java.lang.ClassCastException", "RuntimeException", "01"},
    {"java.lang.IllegalArgumentException", "RuntimeException", "01"},
    {"java.lang.IllegalMonitorStateException", "RuntimeException", "01"},
    {"java.lang.IllegalStateException", "RuntimeException", "01"},
    {"java.lang.IndexOutOfBoundsException", "RuntimeException", "01"},
    {"java.lang.NegativeArraySizeException", "RuntimeException", "01"},
    {"java.lang.NullPointerException", "RuntimeException", "01"},
    {"java.lang.SecurityException", "RuntimeException", "01"},
    {"java.lang.UnsupportedOperationException", "RuntimeException", "01"},
    {"java.lang.ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException", "01"},
    {"java.lang.StringIndexOutOfBoundsException", "IndexOutOfBoundsException", "01"},
    {"java.lang.NumberFormatException", "IllegalArgumentException", "01"},
    {"java.lang.IllegalThreadStateException", "IllegalArgumentException", "01"},
    {"java.lang.EnumConstantNotPresentException", "RuntimeException", ""},
    {"java.lang.TypeNotPresentException", "RuntimeException", ""},
    {"java.lang.CloneNotSupportedException", "Exception", "01"},
    {"java.lang.InterruptedException", "Exception", "01"},
    {"java.lang.ReflectiveOperationException", "Exception", "01"},
    {"java.lang.ClassNotFoundException", "ReflectiveOperationException", "01"},
    {"java.lang.IllegalAccessException", "ReflectiveOperationException", "01"},
    {"java.lang.InstantiationException", "ReflectiveOperationException", "01"},
    {"java.lang.NoSuchFieldException", "ReflectiveOperationException", "01"},
    {"java.lang.NoSuchMethodException", "ReflectiveOperationException", "01"},
    {"java.util.ConcurrentModificationException", "RuntimeException", "01"},
    {"java.util.EmptyStackException", "RuntimeException", "0"},
    {"java.util.NoSuchElementException", "RuntimeException", "01"},
    {"java.util.InputMismatchException", "NoSuchElementException", "01"},
    {"java.util.IllformedLocaleException", "RuntimeException", "01"},
    {"java.util.MissingResourceException", "RuntimeException", ""},
    {"java.util.TooManyListenersException", "Exception", "01"},
    {"java.util.FormatterClosedException", "IllegalStateException", "0"},
    {"java.util.IllegalFormatException", "IllegalArgumentException", ""},
    {"java.util.DuplicateFormatFlagsException", "IllegalFormatException", ""},
    {"java.util.FormatFlagsConversionMismatchException", "IllegalFormatException", ""},
    {"java.util.IllegalFormatArgumentIndexException", "IllegalFormatException", ""},
    {"java.util.IllegalFormatCodePointException", "IllegalFormatException", ""},
    {"java.util.IllegalFormatConversionException", "IllegalFormatException", ""},
    {"java.util.IllegalFormatFlagsException", "IllegalFormatException", ""},
    {"java.util.IllegalFormatPrecisionException", "IllegalFormatException", ""},
    {"java.util.IllegalFormatWidthException", "IllegalFormatException", ""},
    {"java.util.MissingFormatArgumentException", "IllegalFormatException", ""},
    {"java.util.MissingFormatWidthException", "IllegalFormatException", ""},
    {"java.util.UnknownFormatConversionException", "IllegalFormatException", ""},
    {"java.util.UnknownFormatFlagsException", "IllegalFormatException", ""},
    {"java.util.regex.PatternSyntaxException", "IllegalArgumentException", ""},
    {"java.text.ParseException", "Exception", "2"},
    {"java.time.DateTimeException", "RuntimeException", "1"},
    {"java.time.format.DateTimeParseException", "DateTimeException", "3"},
    {"java.time.temporal.UnsupportedTemporalTypeException", "DateTimeException", "1"},
    {"java.time.zone.ZoneRulesException", "DateTimeException", "1"},
};

/// "illegal_argument_exception" for "IllegalArgumentException".
std::string error_type_of(std::string_view spelling) {
  std::string type;
  for (const char c : spelling) {
    if (absl::ascii_isupper(c) && !type.empty()) type += '_';
    type += absl::ascii_tolower(c);
  }
  return type;
}

struct ExceptionClasses {
  ExceptionClasses() {
    for (const ExceptionRow& row : exception_table) {
      const ExceptionClass* parent = find(error_type_of(row.parent));
      const std::string& all =
          supertypes.emplace_back(parent == nullptr ? "" : fmt::format("{} {}", row.parent, parent->supertypes));
      const ObjectClass java{row.name, all};
      const std::string type = error_type_of(java.spelling());
      by_error_type.emplace(type, ExceptionClass{java, type, row.arities});
    }
  }

  const ExceptionClass* find(std::string_view error_type) const {
    const auto found = by_error_type.find(error_type);
    return found == by_error_type.end() ? nullptr : &found->second;
  }

  std::deque<std::string> supertypes;
  std::map<std::string, ExceptionClass, std::less<>> by_error_type;
};

const ExceptionClasses& known_exceptions() {
  static const ExceptionClasses instance;
  return instance;
}

}  // namespace

std::vector<const ObjectClass*> exception_classes() {
  std::vector<const ObjectClass*> all;
  for (const auto& [type, known] : known_exceptions().by_error_type) all.push_back(&known);
  return all;
}

const ExceptionClass* find_exception_class(std::string_view spelling) {
  return known_exceptions().find(error_type_of(spelling));
}

const ExceptionClass* exception_class_of(const Error& error) {
  if (error.type.ends_with("_error")) return nullptr;
  const ExceptionClass* known = known_exceptions().find(error.type);
  return known != nullptr ? known : known_exceptions().find("runtime_exception");
}

Error Exception::error() const { return {400, type.error_type, std::string(message.text())}; }

void Exception::print(std::string& out, Meter& meter) const {
  out += type.name;
  if (message.is_null()) return;
  out += ": ";
  append_text(message, out, meter);
}

}  // namespace troupe::painless
