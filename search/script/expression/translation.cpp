#include "search/script/expression/translation.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "base/fiber.hpp"
#include "base/number_text.hpp"
#include "index/mapping/mapping.hpp"
#include "search/script/expression/vocabulary.hpp"
#include "search/script/painless/limits.hpp"
#include "search/script/painless/syntax.hpp"

namespace troupe::expression {
namespace {

struct Operator {
  std::string_view symbol;
  int precedence;
  /// The Painless, of its two operands. As in Lucene, a number is true unless it is 0 as an `int`.
  std::string_view form;
};

/// One that begins another comes after it.
constexpr Operator operators[] = {
    {"||", 0, "((int){} != 0 || (int){} != 0 ? 1.0 : 0.0)"},
    {"&&", 1, "((int){} != 0 && (int){} != 0 ? 1.0 : 0.0)"},
    {"|", 2, "((double)((long){} | (long){}))"},
    {"^", 3, "((double)((long){} ^ (long){}))"},
    {"&", 4, "((double)((long){} & (long){}))"},
    {"==", 5, "({} == {} ? 1.0 : 0.0)"},
    {"!=", 5, "({} != {} ? 1.0 : 0.0)"},
    {">>>", 7, "((double)((long){} >>> (int){}))"},
    {">>", 7, "((double)((long){} >> (int){}))"},
    {"<<", 7, "((double)((long){} << (int){}))"},
    {"<=", 6, "({} <= {} ? 1.0 : 0.0)"},
    {">=", 6, "({} >= {} ? 1.0 : 0.0)"},
    {"<", 6, "({} < {} ? 1.0 : 0.0)"},
    {">", 6, "({} > {} ? 1.0 : 0.0)"},
    {"+", 8, "({} + {})"},
    {"-", 8, "({} - {})"},
    {"*", 9, "({} * {})"},
    {"/", 9, "({} / {})"},
    {"%", 9, "({} % {})"},
};

/// Each function reads a part of the source, and gives a Painless operand of the type `double`.
class Translator {
 public:
  Translator(std::string_view source, ScriptUse use, const Link* link) : source_(source), use_(use), link_(link) {}

  std::string whole() && {
    try {
      const std::string result = conditional();
      if (!rest().empty()) throw unexpected();
      return fmt::format("{} return {};", absl::StrJoin(definitions_, " "), result);
    } catch (const Error& cause) {
      throw failure(link_ != nullptr ? "link" : "compile", source_, at_, cause);
    }
  }

 private:
  static constexpr int most_depth = 100;

  static bool is_in_name(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; }

  std::string_view rest() {
    while (at_ < source_.size() && absl::ascii_isspace(source_[at_])) ++at_;
    return source_.substr(at_);
  }

  bool accept(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) throw unexpected();
  }

  Error unexpected() {
    return rest().empty() ? parse_error("unexpected end of the expression")
                          : parse_error("unexpected character on position [{}]", at_);
  }

  template <class Read>
  std::string nested(const Read& read) {
    if (++depth_ > most_depth) throw parse_error("the expression is nested more than [{}] levels deep", most_depth);
    std::string part = read();
    --depth_;
    return part;
  }

  std::string conditional() {
    return nested([&] {
      std::string condition = binary(0);
      if (!accept("?")) return condition;
      const std::string yes = conditional();
      expect(":");
      return fmt::format("((int){} != 0 ? {} : {})", condition, yes, conditional());
    });
  }

  std::string binary(int lowest_precedence) {
    for (std::string left = unary();; checkpoint()) {
      if (left.size() > painless::max_source_bytes) throw parse_error("the expression is too long");
      const auto* const op =
          std::ranges::find_if(operators, [&](const Operator& each) { return rest().starts_with(each.symbol); });
      if (op == std::end(operators) || op->precedence < lowest_precedence) return left;
      at_ += op->symbol.size();
      left = fmt::format(fmt::runtime(op->form), left, binary(op->precedence + 1));
    }
  }

  std::string unary() {
    const auto operand = [&] { return nested([&] { return unary(); }); };
    if (accept("+")) return operand();
    if (accept("-")) return fmt::format("(-{})", operand());
    if (accept("!")) return fmt::format("((int){} == 0 ? 1.0 : 0.0)", operand());
    if (accept("~")) return fmt::format("((double)(~(long){}))", operand());
    if (accept("(")) {
      std::string inner = conditional();
      expect(")");
      return inner;
    }
    if (!rest().empty() && (absl::ascii_isdigit(rest()[0]) || rest()[0] == '.')) return number();
    const std::string name = word();
    if (accept("(")) return call(name);
    return name == "doc" && accept("[") ? field() : variable(name);
  }

  std::string number() {
    const std::string_view text = rest();
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    const bool octal = text.size() > 1 && text[0] == '0' && absl::ascii_isdigit(text[1]);
    const char* const end = text.data() + text.size();
    double value = 0;
    std::int64_t whole = 0;
    const auto [after, error] = hex || octal ? std::from_chars(text.data() + (hex ? 2 : 1), end, whole, hex ? 16 : 8)
                                             : std::from_chars(text.data(), end, value);
    if (error != std::errc() || whole < 0) throw parse_error("invalid number on position [{}]", at_);
    at_ += after - text.data();
    return java_text(hex || octal ? static_cast<double>(whole) : value);
  }

  std::string word() {
    const std::string_view text = rest();
    std::string name(text.begin(), std::ranges::find_if_not(text, is_in_name));
    if (name.empty()) throw unexpected();
    at_ += name.size();
    return name;
  }

  std::string call(std::string_view name) {
    std::vector<std::string> arguments;
    while (!accept(")")) {
      if (!arguments.empty()) expect(",");
      arguments.push_back(conditional());
    }
    return function_call(name, arguments, definitions_);
  }

  /// What follows a name, without its first dot: "date.year", "max()".
  std::string members() {
    std::string path;
    while (accept(".")) path += (path.empty() ? "" : ".") + word();
    if (!path.empty() && accept("(")) {
      expect(")");
      path += "()";
    }
    return path;
  }

  std::string field() {
    const std::string_view quote = rest().starts_with('"') ? "\"" : "'";
    expect(quote);
    const std::size_t start = at_ - 1;
    std::string name;
    for (; at_ < source_.size() && source_[at_] != quote[0]; name += source_[at_++]) {
      if (source_[at_] != '\\') continue;
      if (++at_ == source_.size() || (source_[at_] != '\\' && source_[at_] != quote[0])) throw unexpected();
    }
    expect(quote);
    const std::string values = fmt::format("doc[{}]", source_.substr(start, at_ - start));
    expect("]");
    const std::string member = members();
    if (link_ == nullptr) return "0.0";
    if (link_->mapping == nullptr) throw parse_error("Unknown variable [doc]");
    const FieldType* type = link_->mapping->field(name);
    if (type == nullptr) throw parse_error("Field [{}] does not exist in mappings", name);
    return field_member(values, *type, member.empty() ? "value" : member, definitions_);
  }

  std::string variable(std::string name) {
    if (const std::string path = members(); !path.empty()) name += '.' + path;
    if (std::ranges::count(script_variables(use_), name, &ScriptVariable::name) != 0) {
      if (name == "_score") return name;
      if (name == "_value") return "(_value == null ? 0.0 : (double)_value)";
    }
    if (link_ != nullptr) {
      const Json* value = link_->params.find(name);
      if (value == nullptr) throw parse_error("Unknown variable [{}]", name);
      if (!value->is_number()) throw parse_error("Parameter [{}] must be a numeric type", name);
    }
    return fmt::format("((double)params['{}'])", name);
  }

  std::string_view source_;
  ScriptUse use_;
  const Link* link_;
  std::size_t at_ = 0;
  int depth_ = 0;
  Definitions definitions_;
};

}  // namespace

std::string translate(std::string_view source, ScriptUse use, const Link* link) {
  if (source.size() > painless::max_source_bytes) {
    throw illegal_argument("exceeded max allowed script size in bytes [{}] with size [{}]", painless::max_source_bytes,
                           source.size());
  }
  return Translator(source, use, link).whole();
}

Error failure(std::string_view stage, std::string_view source, std::size_t offset, Error cause) {
  Error error = painless::script_error(stage, source, offset, std::move(cause));
  error.details["lang"] = "expression";
  return error;
}

}  // namespace troupe::expression
