#include <absl/strings/ascii.h>

#include <array>

#include "search/script/library/library.hpp"
#include "search/script/painless/parser.hpp"

namespace troupe::painless {
namespace {

/// 0 for what is no binary operator.
int precedence_of(std::string_view symbol) {
  static constexpr std::array<std::array<std::string_view, 4>, 12> levels = {{{"||"},
                                                                              {"&&"},
                                                                              {"|"},
                                                                              {"^"},
                                                                              {"&"},
                                                                              {"==", "!=", "===", "!=="},
                                                                              {"instanceof"},
                                                                              {"<", "<=", ">", ">="},
                                                                              {"<<", ">>", ">>>"},
                                                                              {"=~", "==~"},
                                                                              {"+", "-"},
                                                                              {"*", "/", "%"}}};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (std::ranges::find(levels[level], symbol) != levels[level].end()) return static_cast<int>(level) + 1;
  }
  return 0;
}

Op op_of(std::string_view symbol) {
  for (int op = 1; op <= static_cast<int>(Op::not_identical); ++op) {
    if (op_symbol(static_cast<Op>(op)) == symbol) return static_cast<Op>(op);
  }
  return Op::none;
}

}  // namespace

Node* Parser::parse_expression() {
  const Nesting nesting(*this);
  Node* left = parse_conditional();
  const std::string_view symbol = peek().text;
  if (peek().kind != Token::Kind::symbol || !symbol.ends_with('=')) return left;
  next();
  return make_assignment(op_of(symbol.substr(0, symbol.size() - 1)), left, parse_expression());
}

Node* Parser::parse_conditional() {
  Node* left = parse_binary(1);
  if (accept("?:")) {
    if (is_primitive(left->type))
      refuse(left->offset, illegal_argument("Extraneous elvis operator. LHS is a primitive."));
    return make(Kind::elvis, left->offset, Type::def, {left, cast(parse_expression(), def_class_)});
  }
  if (!accept("?")) return left;
  Node* yes = parse_expression();
  expect(":");
  Node* no = parse_expression();
  Node* choice = make_choice(left, yes, no);
  choices_[choice] = {yes, no};
  return choice;
}

Node* Parser::parse_binary(int lowest_precedence) {
  Node* left = parse_unary();
  for (int precedence = 0; (precedence = precedence_of(peek().text)) >= lowest_precedence;) {
    const std::string_view symbol = next().text;
    if (symbol == "instanceof") {
      left = make(Kind::instance_of, left->offset, Type::boolean, {left});
      left->checked = &parse_type();
    } else if (symbol == "&&" || symbol == "||") {
      const Nesting nesting(*this);
      std::vector<Node*> operands = {left, parse_binary(precedence + 1)};
      while (accept(symbol)) operands.push_back(parse_binary(precedence + 1));
      left = make_chain(symbol, operands);
    } else {
      const Nesting nesting(*this);
      left = make_binary(symbol, left, parse_binary(precedence + 1));
    }
  }
  return left;
}

Node* Parser::parse_unary() {
  const std::uint32_t offset = peek().offset;
  const auto operand = [&] {
    const Nesting nesting(*this);
    return parse_unary();
  };
  const auto number = [&](int value) { return constant(offset, Value::of_int(value)); };
  const auto truth = [&](bool value) { return constant(offset, Value::of_bool(value)); };
  if (sees("++") || sees("--")) {
    const Op op = next().text == "++" ? Op::add : Op::subtract;
    return make_assignment(op, operand(), number(1));
  }
  if (accept("!")) return make_choice(operand(), truth(false), truth(true));
  if (accept("~")) return make_operation(Op::bit_xor, operand(), number(-1));
  if (accept("+")) return make_operation(Op::multiply, operand(), number(1));
  if (accept("-")) {
    if (peek().kind == Token::Kind::number) return parse_number(true);
    Node* value = operand();
    return make(Kind::negate, offset, make_operation(Op::subtract, number(0), value)->type, {value});
  }
  if (const std::size_t length = sees("(") ? type_length(1) : 0; length != 0 && sees(")", length + 1)) {
    next();
    const Class& target = parse_type();
    next();
    return cast(operand(), target, true);
  }
  return parse_postfix(parse_primary());
}

Node* Parser::make_chain(std::string_view symbol, std::span<Node* const> operands) {
  if (operands.size() == 1) return operands.front();
  const std::size_t half = (operands.size() + 1) / 2;
  Node* left = make_chain(symbol, operands.first(half));
  Node* right = cast(make_chain(symbol, operands.subspan(half)), Type::boolean);
  Node* decided = constant(left->offset, Value::of_bool(symbol == "||"));
  return symbol == "||" ? make_choice(left, decided, right) : make_choice(left, right, decided);
}

Node* Parser::make_binary(std::string_view symbol, Node* left, Node* right) {
  if (symbol.ends_with('~')) return builtin_call(fmt::format("{}/2", symbol), left->offset, {left, right});
  return make_operation(op_of(symbol), left, right);
}

Node* Parser::make_operation(Op op, Node* left, Node* right) {
  const Type a = left->type;
  const Type b = right->type;
  Type type = Type::def;
  if (op == Op::add && (a == Type::string || b == Type::string)) {
    type = Type::string;
  } else if (a != Type::def && b != Type::def && (!is_equality(op) || is_primitive(a) || is_primitive(b))) {
    type = operand_type(op, a, b);
  }
  if (type == Type::null) {
    refuse(left->offset, class_cast_exception("Cannot apply [{}] operation to types [{}] and [{}].", op_symbol(op),
                                              type_name(a), type_name(b)));
  }
  Node* node = make(Kind::binary, left->offset, is_comparison(op) ? Type::boolean : type, {left, right});
  node->op = op;
  const auto is_reference = [&](const Node& side) { return side.declared != nullptr && !is_def(side); };
  node->flag = is_equality(op) && a == Type::def && b == Type::def && is_reference(*left) && is_reference(*right);
  node->flag |= op >= Op::identical && (a == Type::def || b == Type::def);
  return node;
}

Node* Parser::make_assignment(Op op, Node* target, Node* value) {
  const bool local = target->kind == Kind::local;
  if (!local && target->kind != Kind::index && (target->kind != Kind::member || target->flag)) {
    refuse(target->offset, illegal_argument("invalid assignment: cannot assign a value to this expression"));
  }
  if (local && std::ranges::count(frames_.back().function->captured, target->slot) != 0) {
    refuse(target->offset, illegal_argument("a variable that a lambda captures is read-only"));
  }
  if (op == Op::none) {
    if (local || !is_def((*target)[0])) value = cast(value, local ? *target->declared : class_of(target->type));
  } else {
    // Only for its check of the types.
    cast(make_operation(op, target, value), target->type, true);
  }
  Node* node = make(Kind::assign, target->offset, target->type, {target, value});
  node->op = op;
  if (target->kind == Kind::member) {
    const std::string_view name = target->constant.text();
    node->method = find_method(fmt::format("set{}{}/1", absl::ascii_toupper(name[0]), name.substr(1)));
  }
  return node;
}

Node* Parser::make_choice(Node* condition, Node* yes, Node* no) {
  Type type = yes->type == no->type ? yes->type : Type::def;
  if (is_number(yes->type) && is_number(no->type) && type == Type::def)
    type = operand_type(Op::add, yes->type, no->type);
  return make(Kind::conditional, condition->offset, type,
              {cast(condition, Type::boolean), cast(yes, type), cast(no, type)});
}

}  // namespace troupe::painless
