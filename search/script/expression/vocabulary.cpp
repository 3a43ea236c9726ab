#include "search/script/expression/vocabulary.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/error.hpp"
#include "index/mapping/field_type.hpp"

namespace troupe::expression {
namespace {

struct Function {
  std::string_view name;
  std::size_t arity;
  /// A method of `Math`, or else the body of a function of `a`, `b`, `c` and `d`.
  std::string_view painless;
};

/// In metres, on Lucene's sphere.
constexpr std::string_view haversine =
    "double h = 1 - Math.cos(Math.toRadians(a - c)) + Math.cos(Math.toRadians(a)) * Math.cos(Math.toRadians(c)) * "
    "(1 - Math.cos(Math.toRadians(b - d))); return 12742017.5428 * Math.asin(Math.min(1.0, Math.sqrt(h / 2)))";

constexpr Function functions[] = {
    {"abs", 1, "abs"},
    {"acos", 1, "acos"},
    {"acosh", 1, "return Math.log(Math.sqrt(a * a - 1) + a)"},
    {"asin", 1, "asin"},
    {"asinh", 1, "return Math.copySign(Math.log(Math.sqrt(a * a + 1) + Math.abs(a)), a)"},
    {"atan", 1, "atan"},
    {"atan2", 2, "atan2"},
    {"atanh", 1, "return Math.copySign(0.5, a) * Math.log((1 + Math.abs(a)) / (1 - Math.abs(a)))"},
    {"ceil", 1, "ceil"},
    {"cos", 1, "cos"},
    {"cosh", 1, "cosh"},
    {"exp", 1, "exp"},
    {"floor", 1, "floor"},
    {"haversin", 4, haversine},
    {"haversinMeters", 4, haversine},
    {"ln", 1, "log"},
    {"log10", 1, "log10"},
    {"logn", 2, "return Math.log(b) / Math.log(a)"},
    {"max", 2, "max"},
    {"min", 2, "min"},
    {"pow", 2, "pow"},
    {"sin", 1, "sin"},
    {"sinh", 1, "sinh"},
    {"sqrt", 1, "sqrt"},
    {"tan", 1, "tan"},
    {"tanh", 1, "tanh"},
};

struct Member {
  std::string_view name;
  std::string_view painless;
};

/// Each follows a `ZonedDateTime`.
constexpr Member date_members[] = {
    {"date.centuryOfEra", "get(ChronoField.YEAR_OF_ERA) / 100"},
    {"date.dayOfMonth", "getDayOfMonth()"},
    {"date.dayOfWeek", "get(ChronoField.DAY_OF_WEEK)"},
    {"date.dayOfYear", "getDayOfYear()"},
    {"date.era", "get(ChronoField.ERA)"},
    {"date.hourOfDay", "getHour()"},
    {"date.millisOfDay", "get(ChronoField.MILLI_OF_DAY)"},
    {"date.millisOfSecond", "get(ChronoField.MILLI_OF_SECOND)"},
    {"date.minuteOfDay", "get(ChronoField.MINUTE_OF_DAY)"},
    {"date.minuteOfHour", "getMinute()"},
    {"date.monthOfYear", "getMonthValue()"},
    {"date.secondOfDay", "get(ChronoField.SECOND_OF_DAY)"},
    {"date.secondOfMinute", "getSecond()"},
    {"date.weekOfWeekyear", "get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)"},
    {"date.weekyear", "get(IsoFields.WEEK_BASED_YEAR)"},
    {"date.year", "getYear()"},
    {"date.yearOfCentury", "get(ChronoField.YEAR_OF_ERA) % 100"},
    {"date.yearOfEra", "get(ChronoField.YEAR_OF_ERA)"},
    {"getYear()", "getYear()"},
    {"getMonth()", "getMonthValue() - 1"},
    {"getDayOfMonth()", "getDayOfMonth()"},
    {"getHourOfDay()", "getHour()"},
    {"getMinutes()", "getMinute()"},
    {"getSeconds()", "getSecond()"},
};

/// Whether `member` is `property`, or the call of its getter.
bool is_property(std::string_view member, std::string_view property) {
  const std::size_t start = property.find('.') + 1;
  return member == property || member == fmt::format("{}get{}{}()", property.substr(0, start),
                                                     absl::ascii_toupper(property[start]), property.substr(start + 1));
}

/// One value of a field, as a `double`.
std::string as_number(const FieldType& type, std::string_view value) {
  if (type.family() == FieldFamily::date) return fmt::format("(double){}.toInstant().toEpochMilli()", value);
  if (type.family() == FieldFamily::boolean) return fmt::format("({} ? 1.0 : 0.0)", value);
  if (type.encoding() == NumberEncoding::unsigned_integer) return fmt::format("{}.doubleValue()", value);
  return fmt::format("(double){}", value);
}

/// Of a field that has values, which ascend; empty if there is no such member.
std::string number_member(const std::string& values, const FieldType& type, std::string_view member,
                          Definitions& definitions) {
  const auto at = [&](std::string_view index) {
    return as_number(type, fmt::format("{0}[{0}.size() {1}]", values, index));
  };
  if (is_property(member, "value") || member == "min()") return as_number(type, values + ".value");
  if (member == "max()") return at("- 1");
  if (member == "median()")
    return fmt::format("({} + {}) / 2", at("/ 2"), at(fmt::format("- 1 - {}.size() / 2", values)));
  if (member == "sum()" || member == "avg()") {
    const std::string sum = fmt::format("sum_{}", type.type_name());
    definitions.insert(
        fmt::format("double {}(def all) {{ double sum = 0; for (def each : all) sum += {}; return sum; }}", sum,
                    as_number(type, "each")));
    return fmt::format("{}({}){}", sum, values, member == "avg()" ? fmt::format(" / {}.size()", values) : "");
  }
  for (const Member& part : date_members) {
    if (type.family() == FieldFamily::date && is_property(member, part.name))
      return fmt::format("(double)({}.value.{})", values, part.painless);
  }
  return {};
}

}  // namespace

std::string function_call(std::string_view name, std::span<const std::string> arguments, Definitions& definitions) {
  const auto* const function = std::ranges::find(functions, name, &Function::name);
  if (function == std::end(functions)) throw parse_error("Unrecognized function call ({}).", name);
  if (function->arity != arguments.size()) {
    throw parse_error("Expected ({}) arguments for function call ({}), but found ({}).", function->arity, name,
                      arguments.size());
  }
  const std::string list = absl::StrJoin(arguments, ", ");
  if (function->painless.find(' ') == std::string_view::npos)
    return fmt::format("Math.{}({})", function->painless, list);
  const std::string_view parameters =
      std::string_view("double a, double b, double c, double d").substr(0, 10 * function->arity - 2);
  definitions.insert(fmt::format("double {}({}) {{ {}{}; }}", name, parameters, function->painless,
                                 name == "haversin" ? " / 1000" : ""));
  return fmt::format("{}({})", name, list);
}

std::string field_member(const std::string& values, const FieldType& type, std::string_view member,
                         Definitions& definitions) {
  const FieldFamily family = type.family();
  const bool point = family == FieldFamily::geo_point;
  if (!point && family != FieldFamily::number && family != FieldFamily::date && family != FieldFamily::boolean)
    throw parse_error("Field [{}] must be numeric, date, or geopoint", type.name());
  type.require_column();
  if (member == "empty" || member == "isEmpty()") return fmt::format("({}.size() == 0 ? 1.0 : 0.0)", values);
  if (member == "length" || member == "size()" || member == "count()")
    return fmt::format("((double){}.size())", values);
  std::string number = point ? "" : number_member(values, type, member, definitions);
  for (const std::string_view coordinate : {"lat", "lon"}) {
    if (point && is_property(member, coordinate)) number = fmt::format("{}.{}", values, coordinate);
  }
  if (number.empty())
    throw illegal_argument("Member [{}] does not exist for field [{}] of type [{}].", member, type.name(),
                           type.type_name());
  return fmt::format("({}.size() == 0 ? 0.0 : {})", values, number);
}

}  // namespace troupe::expression
