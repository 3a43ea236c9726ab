#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/script/painless/classes.hpp"
#include "search/script/painless/lexer.hpp"
#include "search/script/painless/syntax.hpp"

namespace troupe::painless {

/// Builds a program in one pass of recursive descent, resolving names and checking primitive types as it goes.
class Parser {
 public:
  Parser(Program& program, ScriptUse use) : program_(program), use_(use), tokens_(tokenize(program.source)) {}

  void parse();

 private:
  struct Local {
    std::string_view name;
    const Class* type;
    std::uint32_t slot;
    /// Its place in `frames_`.
    std::size_t frame;
  };

  /// A function or lambda that is being parsed.
  struct Frame {
    Function* function;
    /// The places in `locals_` of what `function->captured` holds.
    std::vector<std::size_t> captured;
  };

  /// Held by each level of recursion, which it bounds. It ends the locals that were declared within it if `scope`.
  class Nesting {
   public:
    explicit Nesting(Parser& parser, bool scope = false);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting();

   private:
    Parser& parser_;
    std::optional<std::size_t> locals_;
  };

  // parser.cpp: tokens, names and nodes.
  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  const Token& next();
  bool sees(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  const Token& expect_word();
  [[noreturn]] void refuse(std::uint32_t offset, Error cause) const;
  [[noreturn]] void refuse_token() const;
  Node* make(Kind kind, std::uint32_t offset, Type type, std::vector<Node*> operands = {});
  Node* constant(std::uint32_t offset, Value value);
  Value keep_text(std::string text);
  Node* declare(const Token& name, const Class& type);
  Node* variable(const Token& name);
  Node* input(Input which, std::uint32_t offset);

  // parse_types.cpp
  /// The class whose name starts `ahead`, and the number of its tokens; null and 0 if there is none.
  std::pair<const Class*, std::size_t> class_at(std::size_t ahead) const;
  /// The number of tokens of the type that starts `ahead`; 0 if none does.
  std::size_t type_length(std::size_t ahead = 0) const;
  /// Unless it is the `owner` of a static member, a dot after it names an inner class that is missing.
  const Class& parse_class(bool owner = false);
  const Class& parse_type();
  /// `node` converted to `to`; throws if the types rule that out.
  Node* cast(Node* node, Type to, bool written = false);
  /// The same where Painless expects a type: then each side of a conditional is converted on its own, so that
  /// `def x = c ? 1 : 0.5` may be an `int`.
  Node* cast(Node* node, const Class& to, bool written = false);
  const Class& class_of(Type type) const;
  /// Whether Painless takes `node` for a `def`, and not for a class that we do not track.
  bool is_def(const Node& node) const;
  /// Gives a call or a getter the type that Painless knows it to have, which a conditional promotes.
  void type_access(Node& access) const;

  // parse_lambdas.cpp
  bool sees_lambda() const;
  Node* parse_lambda();
  bool sees_reference() const;
  Node* parse_reference();
  /// `type::new`.
  Node* array_maker(const Class& type, std::uint32_t offset);
  /// The one at `index` of `locals_`, which is captured if it is from outside the lambda that is being parsed.
  Node* read_local(std::size_t index, std::uint32_t offset);

  // parse_statements.cpp
  void parse_functions();
  void parse_body(Function& function, std::string_view end);
  Node* parse_statements(std::string_view end);
  Node* parse_statement();
  Node* parse_scoped_statement();
  Node* parse_simple_statement();
  Node* parse_declaration();
  Node* parse_condition();
  Node* parse_loop_body();
  Node* parse_if(std::uint32_t offset);
  Node* parse_for(std::uint32_t offset);
  Node* parse_try(std::uint32_t offset);
  Node* make_loop(std::uint32_t offset, Node* condition, Node* body, Node* step);
  /// Makes a `last` expression the result, and refuses any other whose value is lost.
  Node* settle(Node* statement, bool last);

  // parse_operators.cpp
  Node* parse_expression();
  Node* parse_conditional();
  Node* parse_binary(int lowest_precedence);
  Node* parse_unary();
  Node* make_binary(std::string_view symbol, Node* left, Node* right);
  /// Joins by `&&` or `||` in a balanced tree, so that a long chain is not deep.
  Node* make_chain(std::string_view symbol, std::span<Node* const> operands);
  Node* make_operation(Op op, Node* left, Node* right);
  Node* make_assignment(Op op, Node* target, Node* value);
  Node* make_choice(Node* condition, Node* yes, Node* no);

  // parse_operands.cpp
  Node* parse_postfix(Node* operand);
  Node* parse_access(Node* receiver);
  Node* parse_method_call(Node* receiver, const Token& opening, std::string_view name);
  Node* special_member(Node* receiver, const Node& name, std::uint32_t offset);
  Node* parse_primary();
  Node* parse_number(bool negative);
  Node* parse_collection(std::uint32_t offset);
  Node* parse_new(std::uint32_t offset);
  Node* parse_new_array(const Class& element, std::uint32_t offset);
  Node* parse_static_access();
  Node* parse_function_call();
  std::vector<Node*> parse_arguments(std::string_view end = ")");
  /// These give null if there is none.
  const Function* find_function(std::string_view name, std::size_t arity) const;
  Node* builtin_call(std::string_view signature, std::uint32_t offset, std::vector<Node*> arguments);

  Program& program_;
  ScriptUse use_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::uint32_t nesting_ = 0;
  std::uint32_t enclosing_loops_ = 0;
  const Class& def_class_ = *find_class("def");
  /// A function, then the lambdas in it.
  std::vector<Frame> frames_;
  std::vector<Local> locals_;
  /// The sides of each conditional as they are written, before they were promoted to one type.
  std::map<const Node*, std::pair<Node*, Node*>> choices_;
};

}  // namespace troupe::painless
