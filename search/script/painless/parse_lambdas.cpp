#include <algorithm>

#include "search/script/library/library.hpp"
#include "search/script/painless/parser.hpp"

namespace troupe::painless {

bool Parser::sees_lambda() const {
  if (!sees("(")) return sees("->", 1);
  std::size_t ahead = 1;
  while (peek(ahead).kind == Token::Kind::word || sees(",", ahead) || sees(".", ahead) || sees("[", ahead) ||
         sees("]", ahead)) {
    ++ahead;
  }
  return sees(")", ahead) && sees("->", ahead + 1);
}

Node* Parser::parse_lambda() {
  const Nesting scope(*this, true);
  const std::uint32_t offset = peek().offset;
  const std::uint32_t index = program_.lambdas.size();
  Function& function = program_.lambdas.emplace_back(Function{.result = &def_class_});
  frames_.push_back({&function});
  const std::uint32_t outer_loops = std::exchange(enclosing_loops_, 0);
  const auto parse_parameter = [&] {
    const bool typed = !sees(",", 1) && !sees(")", 1) && !sees("->", 1);
    const Class& type = typed ? parse_type() : def_class_;
    function.parameters.push_back(&type);
    declare(expect_word(), type);
  };
  if (!accept("(")) {
    parse_parameter();
  } else {
    while (!accept(")")) {
      if (!function.parameters.empty()) expect(",");
      parse_parameter();
    }
  }
  expect("->");
  function.body = settle(sees("{") ? parse_statement() : cast(parse_expression(), def_class_), true);
  enclosing_loops_ = outer_loops;
  const std::vector<std::size_t> captured = std::move(frames_.back().captured);
  frames_.pop_back();
  std::vector<Node*> operands;
  operands.reserve(captured.size());
  for (const std::size_t local : captured) operands.push_back(read_local(local, offset));
  Node* lambda = make(Kind::lambda, offset, Type::def, std::move(operands));
  lambda->slot = index;
  return lambda;
}

Node* Parser::read_local(std::size_t index, std::uint32_t offset) {
  const Local& local = locals_[index];
  Node* node = make(Kind::local, offset, local.type->type);
  node->declared = local.type;
  node->slot = local.slot;
  if (local.frame == frames_.size() - 1) return node;
  Frame& frame = frames_.back();
  const std::size_t place = std::ranges::find(frame.captured, index) - frame.captured.begin();
  if (place == frame.captured.size()) {
    frame.captured.push_back(index);
    frame.function->captured.push_back(frame.function->frame_size++);
  }
  node->slot = frame.function->captured[place];
  return node;
}

bool Parser::sees_reference() const { return sees("::", std::max<std::size_t>(1, type_length())); }

Node* Parser::parse_reference() {
  const std::uint32_t offset = peek().offset;
  const Class* owner = type_length() == 0 ? nullptr : &parse_type();
  Node* receiver = owner != nullptr || accept("this") ? nullptr : variable(expect_word());
  expect("::");
  const std::string_view name = expect_word().text;
  if (owner != nullptr && owner->element != Type::null && name == "new") return array_maker(*owner, offset);
  Reference reference;
  for (std::size_t arity = 0; arity < reference.targets.size(); ++arity) {
    Reference::Target& target = reference.targets[arity];
    if (receiver != nullptr) {
      target.method = find_method(fmt::format("{}/{}", name, arity));
    } else if (owner == nullptr) {
      target.function = find_function(name, arity);
    } else {
      target.builtin = find_builtin(name == "new" ? fmt::format("new {}/{}", owner->spelling, arity)
                                                  : fmt::format("{}.{}/{}", owner->spelling, name, arity));
      if (arity != 0) target.method = find_method(fmt::format("{}/{}", name, arity - 1));
    }
    program_.unrepeatable |= target.builtin != nullptr && target.builtin->unrepeatable;
  }
  if (std::ranges::all_of(reference.targets, [](const Reference::Target& target) {
        return target.function == nullptr && target.builtin == nullptr && target.method == nullptr;
      })) {
    refuse(offset, illegal_argument("function reference [::{}] not found", name));
  }
  Node* node = make(Kind::method_reference, offset, Type::def,
                    receiver == nullptr ? std::vector<Node*>{} : std::vector<Node*>{receiver});
  node->constant = Value::of_text(name);
  node->slot = program_.references.size();
  program_.references.push_back(reference);
  return node;
}

Node* Parser::array_maker(const Class& type, std::uint32_t offset) {
  Node* array = make(Kind::array, offset, Type::def, {make(Kind::local, offset, Type::int32)});
  array->constant.type = type.element;
  Node* lambda = make(Kind::lambda, offset, Type::def);
  lambda->slot = program_.lambdas.size();
  program_.lambdas.push_back({.parameters = {find_class("int")},
                              .result = &def_class_,
                              .frame_size = 1,
                              .body = make(Kind::leave, offset, Type::def, {array})});
  return lambda;
}

}  // namespace troupe::painless
