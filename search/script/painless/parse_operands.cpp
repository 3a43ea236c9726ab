#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>

#include "base/number_text.hpp"
#include "search/script/library/library.hpp"
#include "search/script/painless/exceptions.hpp"
#include "search/script/painless/parser.hpp"

namespace troupe::painless {
namespace {

std::string unquote(std::string_view literal) {
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) text += literal[literal[i] == '\\' ? ++i : i];
  return text;
}

std::optional<Value> integer_literal(std::string_view digits, int base, bool negative, bool wide) {
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size, base);
  const std::uint64_t most = (wide ? 1ULL << 63 : 1ULL << 31) - (negative ? 0 : 1);
  if (error != std::errc() || end != digits.end() || size > most) return std::nullopt;
  return Value::of_bits(wide ? Type::int64 : Type::int32, static_cast<std::int64_t>(negative ? -size : size));
}

/// `text` is in lower case.
std::optional<Value> number_literal(std::string_view text, bool negative) {
  const bool hex = text.starts_with("0x");
  const char suffix = text.back();
  if (suffix == 'l' || (!hex && (suffix == 'f' || suffix == 'd'))) text.remove_suffix(1);
  if (hex) return integer_literal(text.substr(2), 16, negative, suffix == 'l');
  if (suffix == 'f') {
    const auto value = troupe::parse_number<float>(text);
    return value ? std::optional(Value::of_float(negative ? -*value : *value)) : std::nullopt;
  }
  if (suffix == 'd' || (suffix != 'l' && text.find_first_of(".e") != std::string_view::npos)) {
    const auto value = troupe::parse_number<double>(text);
    return value ? std::optional(Value::of_double(negative ? -*value : *value)) : std::nullopt;
  }
  return integer_literal(text, text.starts_with('0') ? 8 : 10, negative, suffix == 'l');
}

}  // namespace

Node* Parser::parse_postfix(Node* operand) {
  while (sees(".") || sees("?.") || sees("[")) operand = parse_access(operand);
  if (!sees("++") && !sees("--")) return operand;
  const Op op = next().text == "++" ? Op::add : Op::subtract;
  Node* step = make_assignment(op, operand, constant(operand->offset, Value::of_int(1)));
  step->flag = true;
  return step;
}

Node* Parser::parse_access(Node* receiver) {
  const Token& opening = next();
  const bool of_array = receiver->declared != nullptr && receiver->declared->element != Type::null;
  if (opening.text == "[" || peek().kind == Token::Kind::number) {
    Node* key = opening.text == "[" ? parse_expression() : parse_number(false);
    if (opening.text == "[") expect("]");
    if (Node* special = special_member(receiver, *key, key->offset)) return special;
    Node* item = make(Kind::index, opening.offset, of_array ? receiver->declared->element : Type::def, {receiver, key});
    if (of_array) item->declared = receiver->declared->row;
    return item;
  }
  const std::string_view name = expect_word().text;
  Node* node = nullptr;
  if (accept("(")) {
    node = parse_method_call(receiver, opening, name);
    if (name == "get" && node->operands.size() == 2 && is_input(*receiver, Input::params)) {
      if (Node* special = special_member(receiver, (*node)[1], opening.offset)) return special;
    }
  } else {
    if (Node* special = special_member(receiver, *constant(0, Value::of_text(name)), opening.offset)) return special;
    node = make(Kind::member, opening.offset, Type::def, {receiver});
    node->method = find_getter(name);
  }
  node->constant = Value::of_text(name);
  node->flag = opening.text == "?.";
  type_access(*node);
  return node;
}

Node* Parser::parse_method_call(Node* receiver, const Token& opening, std::string_view name) {
  std::vector<Node*> operands = parse_arguments();
  const std::size_t arity = operands.size();
  const bool dynamic = is_def(*receiver);
  for (Node*& operand : operands) operand = dynamic ? operand : cast(operand, def_class_);
  operands.insert(operands.begin(), receiver);
  Node* node = make(Kind::method_call, opening.offset, Type::def, std::move(operands));
  const Class* owner = dynamic ? nullptr : receiver->declared;
  // A `LinkedList` has `remove(int)` as a list, and `remove(def)` as a deque.
  const bool by_item = owner != nullptr && owner->spelling == "Deque" && name == "remove" && arity == 1;
  node->method = find_method(fmt::format("{}/{}", by_item ? "removeFirstOccurrence" : name, arity));
  if (receiver->type != Type::def && (node->method == nullptr || node->method->of(receiver->type) == nullptr)) {
    refuse(opening.offset,
           illegal_argument("member method [{}, {}/{}] not found", type_name(receiver->type), name, arity));
  }
  return node;
}

Node* Parser::special_member(Node* receiver, const Node& name, std::uint32_t offset) {
  if (name.kind != Kind::constant || name.type != Type::string) return nullptr;
  const std::string_view key = name.constant.text();
  if (is_input(*receiver, Input::doc)) {
    Node* node = make(Kind::field, offset, Type::def);
    node->slot = std::ranges::find(program_.fields, key) - program_.fields.begin();
    if (node->slot == program_.fields.size()) program_.fields.emplace_back(key);
    return node;
  }
  const auto which = document_param(key);
  if (!which || !is_input(*receiver, Input::params) || !program_.has_document_params) return nullptr;
  return input(*which, offset);
}

Node* Parser::parse_primary() {
  const Token& token = peek();
  if (token.kind == Token::Kind::number) return parse_number(false);
  if (token.kind == Token::Kind::string) return constant(token.offset, keep_text(unquote(next().text)));
  if (token.kind == Token::Kind::pattern) {
    Result<std::shared_ptr<const Object>> pattern = compile_pattern(next().text);
    if (!pattern.ok()) refuse(token.offset, *pattern.error);
    return constant(token.offset, object_value(*program_.patterns.emplace_back(pattern.value_or_throw())));
  }
  if (accept("(")) {
    Node* inner = parse_expression();
    expect(")");
    return inner;
  }
  if (accept("[")) return parse_collection(token.offset);
  if (accept("new")) return parse_new(token.offset);
  if (accept("null")) return constant(token.offset, {});
  if (sees("true") || sees("false")) return constant(token.offset, Value::of_bool(next().text == "true"));
  if (const std::size_t length = class_at(0).second; length != 0 && sees(".", length)) return parse_static_access();
  if (token.kind == Token::Kind::word && sees("(", 1)) return parse_function_call();
  return variable(expect_word());
}

Node* Parser::parse_number(bool negative) {
  const Token& token = next();
  const auto value = number_literal(absl::AsciiStrToLower(std::string(token.text)), negative);
  if (!value) refuse(token.offset, illegal_argument("Invalid number constant [{}].", token.text));
  return constant(token.offset, *value);
}

Node* Parser::parse_collection(std::uint32_t offset) {
  std::vector<Node*> operands;
  bool is_map = accept(":");
  if (is_map && !sees("]")) refuse_token();
  while (!accept("]")) {
    if (!operands.empty()) expect(",");
    operands.push_back(cast(parse_expression(), def_class_));
    is_map = is_map || (operands.size() == 1 && sees(":"));
    if (!is_map) continue;
    expect(":");
    operands.push_back(cast(parse_expression(), def_class_));
  }
  return make(is_map ? Kind::map : Kind::list, offset, Type::def, std::move(operands));
}

Node* Parser::parse_new(std::uint32_t offset) {
  const Class& made = parse_class();
  if (!accept("(")) return parse_new_array(made, offset);
  std::vector<Node*> arguments = parse_arguments();
  const std::size_t arity = arguments.size();
  Node* call = builtin_call(fmt::format("new {}/{}", made.spelling, arity), offset, arguments);
  const ExceptionClass* exception = find_exception_class(made.spelling);
  if (exception != nullptr && exception->arities.find(std::to_string(arity)) != std::string_view::npos) {
    // One builtin makes all exceptions, and is told the class.
    arguments.insert(arguments.begin(), constant(offset, Value::of_text(made.spelling)));
    call = builtin_call("new Throwable", offset, arguments);
  }
  if (call == nullptr) refuse(offset, illegal_argument("constructor [{}, <init>/{}] not found", made.spelling, arity));
  if (call->type == Type::def) call->declared = &made;
  return call;
}

Node* Parser::parse_new_array(const Class& element, std::uint32_t offset) {
  std::vector<Node*> operands;
  const bool listed = sees("]", 1);
  do {
    expect("[");
    if (!listed) operands.push_back(cast(parse_expression(), Type::int32));
    expect("]");
  } while (!listed && sees("["));
  if (listed) {
    expect("{");
    operands = parse_arguments("}");
    for (Node*& item : operands) item = cast(item, element);
  }
  if (!listed && operands.size() > 8) refuse(offset, illegal_argument("an array has at most [8] dimensions"));
  Node* array = make(Kind::array, offset, Type::def, std::move(operands));
  array->constant.type = element.type;
  array->flag = listed;
  return array;
}

Node* Parser::parse_static_access() {
  const std::string_view owner = parse_class(true).spelling;
  const std::uint32_t offset = next().offset;
  const std::string_view name = expect_word().text;
  if (!accept("(")) {
    Node* field = builtin_call(fmt::format("{}.{}", owner, name), offset, {});
    if (field == nullptr) refuse(offset, illegal_argument("static field [{}, {}] not found", owner, name));
    return field;
  }
  const std::vector<Node*> arguments = parse_arguments();
  Node* call = builtin_call(fmt::format("{}.{}/{}", owner, name, arguments.size()), offset, arguments);
  if (call == nullptr)
    refuse(offset, illegal_argument("static method [{}, {}/{}] not found", owner, name, arguments.size()));
  return call;
}

Node* Parser::parse_function_call() {
  const Token& name = next();
  next();
  std::vector<Node*> arguments = parse_arguments();
  if (const Function* function = find_function(name.text, arguments.size())) {
    for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] = cast(arguments[i], *function->parameters[i]);
    Node* call = make(Kind::function_call, name.offset, function->result->type, std::move(arguments));
    call->declared = function->result;
    call->slot = function - program_.functions.data();
    return call;
  }
  Node* call = use_ == ScriptUse::score
                   ? builtin_call(fmt::format("{}/{}", name.text, arguments.size()), name.offset, arguments)
                   : nullptr;
  if (call == nullptr)
    refuse(name.offset, illegal_argument("Unknown call [{}] with [{}] arguments.", name.text, arguments.size()));
  return call;
}

const Function* Parser::find_function(std::string_view name, std::size_t arity) const {
  const auto found = std::ranges::find_if(program_.functions, [&](const Function& candidate) {
    return candidate.name == name && candidate.parameters.size() == arity;
  });
  return found == program_.functions.end() ? nullptr : &*found;
}

Node* Parser::builtin_call(std::string_view signature, std::uint32_t offset, std::vector<Node*> arguments) {
  const Builtin* builtin = find_builtin(signature);
  if (builtin == nullptr) return nullptr;
  for (Node*& argument : arguments) argument = cast(argument, def_class_);
  Node* call = make(Kind::builtin_call, offset, builtin->result, std::move(arguments));
  call->builtin = builtin;
  call->declared = find_class(builtin->result_class);
  call->constant = keep_text(std::string(signature));
  program_.unrepeatable |= builtin->unrepeatable;
  return call;
}

std::vector<Node*> Parser::parse_arguments(std::string_view end) {
  std::vector<Node*> arguments;
  while (!accept(end)) {
    if (!arguments.empty()) expect(",");
    arguments.push_back(sees_reference() ? parse_reference() : sees_lambda() ? parse_lambda() : parse_expression());
  }
  return arguments;
}

}  // namespace troupe::painless
