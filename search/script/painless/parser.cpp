#include "search/script/painless/parser.hpp"

#include <algorithm>

#include "search/script/painless/limits.hpp"

namespace troupe::painless {
namespace {

Error too_deep() { return illegal_argument("the script is nested more than [{}] levels deep", max_syntax_depth); }

std::optional<Input> find_input(std::string_view name, ScriptUse use) {
  // In the order of `Input`.
  static constexpr std::array<std::string_view, 10> names = {"params", "doc",      "_score",      "_value", "ctx",
                                                             "values", "interval", "explanation", "state",  "states"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end() || std::ranges::count(script_variables(use), name, &ScriptVariable::name) == 0)
    return std::nullopt;
  return static_cast<Input>(found - names.begin());
}

}  // namespace

std::optional<Input> document_param(std::string_view name) {
  if (name == "_source") return Input::source;
  if (name == "_fields") return Input::stored_fields;
  return name == "doc" || name == "_doc" ? std::optional(Input::doc) : std::nullopt;
}

std::shared_ptr<const Program> compile(std::string source, ScriptUse use) {
  if (source.size() > max_source_bytes) {
    throw illegal_argument("exceeded max allowed script size in bytes [{}] with size [{}]", max_source_bytes,
                           source.size());
  }
  auto program = std::make_shared<Program>();
  program->source = std::move(source);
  Parser(*program, use).parse();
  return program;
}

Parser::Nesting::Nesting(Parser& parser, bool scope) : parser_(parser) {
  if (++parser.nesting_ > max_syntax_depth) parser.refuse(parser.peek().offset, too_deep());
  if (scope) locals_ = parser.locals_.size();
}

Parser::Nesting::~Nesting() {
  --parser_.nesting_;
  if (locals_) parser_.locals_.resize(*locals_);
}

const Token& Parser::next() {
  if (peek().kind == Token::Kind::end) refuse_token();
  if (at_ % 64 == 63) checkpoint();
  return tokens_[at_++];
}

bool Parser::accept(std::string_view text) {
  if (!sees(text)) return false;
  next();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) refuse_token();
}

const Token& Parser::expect_word() {
  if (peek().kind != Token::Kind::word) refuse_token();
  return next();
}

void Parser::refuse(std::uint32_t offset, Error cause) const {
  throw script_error("compile", program_.source, offset, std::move(cause));
}

void Parser::refuse_token() const {
  refuse(peek().offset, peek().kind == Token::Kind::end
                            ? illegal_argument("unexpected end of script.")
                            : illegal_argument("invalid sequence of tokens near ['{}'].", peek().text));
}

Node* Parser::make(Kind kind, std::uint32_t offset, Type type, std::vector<Node*> operands) {
  Node& node = program_.nodes.emplace_back(Node{.kind = kind, .type = type, .offset = offset});
  node.operands = std::move(operands);
  for (const Node* operand : node.operands) {
    node.depth = std::max(node.depth, operand->depth + 1);
    node.weight += operand->weight;
  }
  if (node.depth > max_syntax_depth) refuse(offset, too_deep());
  return &node;
}

Node* Parser::constant(std::uint32_t offset, Value value) {
  Node* node = make(Kind::constant, offset, value.type <= Type::string ? value.type : Type::def);
  node->constant = value;
  return node;
}

Value Parser::keep_text(std::string text) { return Value::of_text(*program_.texts.insert(std::move(text)).first); }

Node* Parser::declare(const Token& name, const Class& type) {
  const bool given = frames_.front().function == &program_.main && find_input(name.text, use_);
  if (given || std::ranges::find(locals_, name.text, &Local::name) != locals_.end()) {
    refuse(name.offset, illegal_argument("variable [{}] is already defined", name.text));
  }
  locals_.push_back({name.text, &type, frames_.back().function->frame_size++, frames_.size() - 1});
  return variable(name);
}

Node* Parser::variable(const Token& name) {
  if (const auto local = std::ranges::find(locals_, name.text, &Local::name); local != locals_.end()) {
    return read_local(local - locals_.begin(), name.offset);
  }
  const auto given = find_input(name.text, use_);
  if (!given || frames_.front().function != &program_.main) {
    refuse(name.offset, illegal_argument("cannot resolve symbol [{}]", name.text));
  }
  return input(*given, name.offset);
}

Node* Parser::input(Input which, std::uint32_t offset) {
  Node* node = make(Kind::input, offset, which == Input::score ? Type::float64 : Type::def);
  node->slot = static_cast<std::uint32_t>(which);
  program_.inputs[node->slot] = true;
  return node;
}

}  // namespace troupe::painless
