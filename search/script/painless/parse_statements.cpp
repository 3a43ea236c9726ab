#include <algorithm>

#include "search/script/painless/exceptions.hpp"
#include "search/script/painless/parser.hpp"

namespace troupe::painless {
namespace {

bool always_jumps(const Node& node) {
  if (node.kind == Kind::block) return !node.operands.empty() && always_jumps(*node.operands.back());
  if (node.kind == Kind::branch) {
    for (std::size_t i = 1; i < node.operands.size(); i += 2) {
      if (!always_jumps(node[i])) return false;
    }
    return always_jumps(*node.operands.back());
  }
  return node.kind >= Kind::leave && node.kind <= Kind::raise;
}

bool may_escape(const Node& node) {
  if (node.kind == Kind::leave || node.kind == Kind::stop || node.kind == Kind::raise) return true;
  return std::ranges::any_of(node.operands, [](const Node* operand) { return may_escape(*operand); });
}

bool has_effect(Kind kind) {
  return kind == Kind::assign || kind == Kind::method_call || kind == Kind::builtin_call || kind == Kind::function_call;
}

}  // namespace

void Parser::parse() {
  program_.has_document_params = use_ != ScriptUse::filter && use_ <= ScriptUse::field;
  parse_functions();
  program_.main.result = &def_class_;
  frames_ = {{&program_.main}};
  parse_body(program_.main, "<EOF>");
}

void Parser::parse_functions() {
  // All the heads are read first, so that a function can call one that is defined after it.
  std::vector<std::vector<const Token*>> parameter_names;
  std::vector<std::size_t> bodies;
  while (true) {
    const std::size_t length = sees("void") ? 1 : type_length();
    if (length == 0 || peek(length).kind != Token::Kind::word || !sees("(", length + 1)) break;
    Function& function = program_.functions.emplace_back();
    function.result = accept("void") ? &def_class_ : &parse_type();
    function.name = next().text;
    auto& names = parameter_names.emplace_back();
    for (expect("("); !accept(")");) {
      if (!names.empty()) expect(",");
      function.parameters.push_back(&parse_type());
      names.push_back(&expect_word());
    }
    expect("{");
    bodies.push_back(at_);
    for (int open = 1; open > 0; next()) open += static_cast<int>(sees("{")) - static_cast<int>(sees("}"));
  }
  const std::size_t rest = at_;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Nesting scope(*this, true);
    Function& function = program_.functions[i];
    frames_ = {{&function}};
    for (std::size_t p = 0; p < parameter_names[i].size(); ++p)
      declare(*parameter_names[i][p], *function.parameters[p]);
    at_ = bodies[i];
    parse_body(function, "}");
  }
  at_ = rest;
}

void Parser::parse_body(Function& function, std::string_view end) {
  function.body = settle(parse_statements(end), true);
}

Node* Parser::parse_statements(std::string_view end) {
  const Nesting scope(*this, true);
  const std::uint32_t offset = peek().offset;
  std::vector<Node*> statements;
  while (!sees(end)) {
    if (!statements.empty() && always_jumps(*statements.back())) {
      refuse(offset, illegal_argument("invalid block: unreachable statement"));
    }
    statements.push_back(parse_statement());
  }
  return make(Kind::block, offset, Type::def, std::move(statements));
}

Node* Parser::parse_scoped_statement() {
  const Nesting scope(*this, true);
  return parse_statement();
}

Node* Parser::parse_statement() {
  const std::uint32_t offset = peek().offset;
  const auto nothing = [&] { return make(Kind::block, offset, Type::def); };
  if (accept(";")) return nothing();
  if (accept("{")) {
    Node* block = parse_statements("}");
    next();
    return block;
  }
  if (accept("if")) return parse_if(offset);
  if (accept("while")) {
    Node* condition = parse_condition();
    return make_loop(offset, condition, parse_loop_body(), nothing());
  }
  if (accept("for")) return parse_for(offset);
  if (accept("try")) return parse_try(offset);
  Node* statement = parse_simple_statement();
  if (!accept(";") && !sees("}") && peek().kind != Token::Kind::end) refuse_token();
  return statement;
}

Node* Parser::parse_simple_statement() {
  const std::uint32_t offset = peek().offset;
  if (accept("do")) {
    Node* body = parse_loop_body();
    expect("while");
    Node* loop = make_loop(offset, parse_condition(), body, make(Kind::block, offset, Type::def));
    loop->flag = true;
    return loop;
  }
  if (sees("break") || sees("continue")) {
    if (enclosing_loops_ == 0) refuse(offset, illegal_argument("invalid {} outside of a loop", peek().text));
    return make(next().text == "break" ? Kind::stop : Kind::skip, offset, Type::def);
  }
  if (accept("return")) {
    const bool bare = sees(";") || sees("}") || peek().kind == Token::Kind::end;
    return make(Kind::leave, offset, Type::def,
                {bare ? constant(offset, {}) : cast(parse_expression(), *frames_.back().function->result)});
  }
  if (accept("throw")) return make(Kind::raise, offset, Type::def, {parse_expression()});
  const std::size_t length = std::max<std::size_t>(1, type_length());
  const bool declares = peek().kind == Token::Kind::word && peek(length).kind == Token::Kind::word && !sees("new") &&
                        !sees("instanceof", length);
  return declares ? parse_declaration() : parse_expression();
}

Node* Parser::parse_declaration() {
  const std::uint32_t offset = peek().offset;
  const Class& type = parse_type();
  std::vector<Node*> assignments;
  do {
    const Token& name = expect_word();
    Node* value = accept("=") ? parse_expression()
                              : constant(offset, is_primitive(type.type) ? Value::of_bits(type.type, 0) : Value{});
    assignments.push_back(make_assignment(Op::none, declare(name, type), value));
  } while (accept(","));
  Node* block = make(Kind::block, offset, Type::def, std::move(assignments));
  block->flag = true;
  return block;
}

Node* Parser::parse_condition() {
  expect("(");
  Node* condition = cast(parse_expression(), Type::boolean);
  expect(")");
  return condition;
}

Node* Parser::parse_loop_body() {
  ++enclosing_loops_;
  Node* body = settle(parse_scoped_statement(), false);
  --enclosing_loops_;
  return body;
}

Node* Parser::make_loop(std::uint32_t offset, Node* condition, Node* body, Node* step) {
  if (condition->kind == Kind::constant && condition->constant.bits != 0 && !may_escape(*body)) {
    refuse(offset, illegal_argument("no paths escape from while loop"));
  }
  return make(Kind::loop, offset, Type::def, {condition, body, step});
}

Node* Parser::parse_if(std::uint32_t offset) {
  std::vector<Node*> operands;
  bool has_else = false;
  do {
    operands.push_back(parse_condition());
    operands.push_back(parse_scoped_statement());
    has_else = accept("else");
  } while (has_else && accept("if"));
  operands.push_back(has_else ? parse_scoped_statement() : make(Kind::block, offset, Type::def));
  return make(Kind::branch, offset, Type::def, std::move(operands));
}

Node* Parser::parse_for(std::uint32_t offset) {
  const Nesting scope(*this, true);
  expect("(");
  const std::size_t length = type_length();
  if (sees("in", 1) || (length != 0 && sees(":", length + 1))) {
    const Class& type = length == 0 ? def_class_ : parse_type();
    const Token& name = expect_word();
    next();
    Node* collection = parse_expression();
    expect(")");
    Node* local = declare(name, type);
    return make(Kind::for_each, offset, Type::def, {local, collection, parse_loop_body()});
  }
  const auto nothing = [&] { return make(Kind::block, offset, Type::def); };
  Node* start = sees(";") ? nothing() : length != 0 ? parse_declaration() : parse_expression();
  expect(";");
  Node* condition = sees(";") ? constant(offset, Value::of_bool(true)) : cast(parse_expression(), Type::boolean);
  expect(";");
  Node* step = sees(")") ? nothing() : parse_expression();
  expect(")");
  return make(Kind::block, offset, Type::def, {start, make_loop(offset, condition, parse_loop_body(), step)});
}

Node* Parser::parse_try(std::uint32_t offset) {
  if (!sees("{")) refuse_token();
  std::vector<Node*> operands = {parse_statement()};
  do {
    const Nesting scope(*this, true);
    expect("catch");
    expect("(");
    const Class& caught = parse_type();
    if (find_exception_class(caught.spelling) == nullptr) {
      refuse(offset, class_cast_exception("cannot cast from type [{}] to type [Exception]", caught.spelling));
    }
    operands.push_back(declare(expect_word(), caught));
    expect(")");
    if (!sees("{")) refuse_token();
    operands.push_back(parse_statement());
  } while (sees("catch"));
  return make(Kind::attempt, offset, Type::def, std::move(operands));
}

Node* Parser::settle(Node* statement, bool last) {
  auto& operands = statement->operands;
  if (!is_statement(statement->kind)) {
    if (last) {
      return make(Kind::leave, statement->offset, Type::def, {cast(statement, frames_.back().function->result->type)});
    }
    if (!has_effect(statement->kind)) refuse(statement->offset, illegal_argument("not a statement: result not used"));
  } else if (statement->kind == Kind::block && !statement->flag) {
    for (Node*& operand : operands) operand = settle(operand, last && &operand == &operands.back());
  } else if (statement->kind == Kind::branch) {
    for (std::size_t i = 1; i < operands.size(); i += 2) operands[i] = settle(operands[i], last);
    operands.back() = settle(operands.back(), last);
  } else if (statement->kind == Kind::attempt) {
    for (std::size_t i = 0; i < operands.size(); i += 2) operands[i] = settle(operands[i], last);
  }
  return statement;
}

}  // namespace troupe::painless
