// The names of types, and the conversions between them.

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/glob.hpp"
#include "search/script/library/library.hpp"
#include "search/script/painless/parser.hpp"

namespace troupe::painless {

std::pair<const Class*, std::size_t> Parser::class_at(std::size_t ahead) const {
  const auto word_at = [&](std::size_t place) { return peek(place).kind == Token::Kind::word; };
  std::size_t at = ahead;
  constexpr std::size_t longest_package = 6;
  if (sees("java", at) || sees("org", at)) {
    while (at < ahead + longest_package && word_at(at) && absl::ascii_islower(peek(at).text[0]) && sees(".", at + 1)) {
      at += 2;
    }
  }
  if (!word_at(at)) return {};
  if (sees(".", at + 1) && word_at(at + 2) && absl::ascii_isupper(peek(at + 2).text[0])) {
    const Class* inner = find_class(fmt::format("{}.{}", peek(at).text, peek(at + 2).text));
    if (inner != nullptr) return {inner, at - ahead + 3};
  }
  const Class* found = find_class(peek(at).text);
  return {found, found == nullptr ? 0 : at - ahead + 1};
}

std::size_t Parser::type_length(std::size_t ahead) const {
  std::size_t length = class_at(ahead).second;
  while (length != 0 && sees("[", ahead + length) && sees("]", ahead + length + 1)) length += 2;
  return length;
}

const Class& Parser::parse_class(bool owner) {
  const auto [found, length] = class_at(0);
  if (found == nullptr) refuse(peek().offset, illegal_argument("cannot resolve type [{}]", peek().text));
  if (!owner && sees(".", length)) {
    refuse(peek().offset, illegal_argument("cannot resolve type [{}.{}]", found->spelling, peek(length + 1).text));
  }
  at_ += length;
  return *found;
}

const Class& Parser::parse_type() {
  const Class* type = &parse_class();
  for (; sees("[") && sees("]", 1); at_ += 2) type = &program_.arrays.emplace_back(type->array());
  return *type;
}

Node* Parser::cast(Node* node, const Class& to, bool written) {
  if (const auto choice = choices_.find(node); choice != choices_.end()) {
    const auto [yes, no] = choice->second;
    Node* first = cast(yes, to, written);
    Node* second = cast(no, to, written);
    node = make(Kind::conditional, node->offset, first->type == second->type ? first->type : to.type,
                {node->operands[0], first, second});
    node->declared = &to;
    return node;
  }
  if (to.type != Type::def) return cast(node, to.type, written);
  if (node->kind == Kind::lambda || node->kind == Kind::method_reference) node->declared = &to;
  if (!written && (to.instances == object_types || node->declared == &to || node->type == Type::null)) return node;
  Node* checked = make(Kind::cast, node->offset, Type::def, {node});
  checked->checked = checked->declared = &to;
  checked->flag = written;
  return checked;
}

Node* Parser::cast(Node* node, Type to, bool written) {
  const Type from = node->type;
  if (from == to || to == Type::def || (from == Type::null && to == Type::string)) return node;
  if (from == Type::character && to == Type::string && written) {
    return make_operation(Op::add, constant(node->offset, Value::of_text("")), node);
  }
  const bool literal = node->kind == Kind::constant;
  const bool numbers = is_number(from) && is_number(to);
  const bool fits =
      literal && from == Type::int32 && is_integral(to) && cast_number(node->constant, to).bits == node->constant.bits;
  const bool letter = written && from == Type::string && to == Type::character;
  if (from != Type::def && !widens(from, to) && !(numbers && written) && !fits && !letter) {
    refuse(node->offset, class_cast_exception("Cannot cast from [{}] to [{}].", type_name(from), type_name(to)));
  }
  if (literal && numbers) return constant(node->offset, cast_number(node->constant, to));
  Node* converted = make(Kind::cast, node->offset, to, {node});
  converted->flag = written;
  return converted;
}

const Class& Parser::class_of(Type type) const {
  return is_primitive(type) ? *find_class(type_name(type)) : type == Type::string ? *find_class("String") : def_class_;
}

bool Parser::is_def(const Node& node) const {
  if (node.type != Type::def) return false;
  if (node.declared != nullptr) return node.declared == &def_class_;
  if (node.kind == Kind::input) {
    const auto input = static_cast<Input>(node.slot);
    return input == Input::value || input >= Input::source;
  }
  if (node.kind == Kind::builtin_call) {
    const std::string_view signature = node.constant.text();
    return signature.starts_with("Collections.m") || signature.starts_with("Objects.requireNonNull");
  }
  if (node.kind != Kind::method_call) return node.kind < Kind::list;
  // Of the methods of a known class, only those that give an item of a container, or a function's result, give a `def`.
  static const std::vector<std::string> item_methods = split_list(
      "apply ceiling ceilingKey clone collect compute computeIfAbsent computeIfPresent each eachWithIndex element find "
      "findResult first firstKey floor floorKey get getByPath getFirst getKey getLast getOrDefault getValue higher "
      "higherKey last lastKey lower merge next orElse orElseGet orElseThrow peek peekFirst peekLast poll pollFirst "
      "pollLast pop push put putIfAbsent query queryFrom reduce remove removeFirst removeLast replace set setValue",
      ' ');
  return is_def(node[0]) || std::ranges::count(item_methods, node.constant.text()) != 0;
}

void Parser::type_access(Node& access) const {
  const Node& receiver = access[0];
  if (access.flag || access.method == nullptr || is_def(receiver)) return;
  const Class* owner = receiver.type == Type::def ? receiver.declared : &class_of(receiver.type);
  // What a map has under a key is no getter's result. Only `length` is taken for one on a receiver of any class.
  const bool may_be_map = owner == nullptr || (owner->instances & types(Type::map)) != 0;
  if (access.kind == Kind::member && may_be_map &&
      (owner != nullptr || receiver.kind == Kind::input || receiver.kind == Kind::map ||
       access.constant.text() != "length")) {
    return;
  }
  const std::vector<const Builtin*> builtins = access.method->candidates(owner == nullptr ? def_class_ : *owner);
  const auto agree = [&](auto member) {
    return !builtins.empty() &&
           std::ranges::all_of(builtins, [&](const Builtin* one) { return one->*member == builtins[0]->*member; });
  };
  if (agree(&Builtin::result)) access.type = builtins[0]->result;
  if (agree(&Builtin::result_class)) {
    access.declared = builtins[0]->result_class == "this" ? owner : find_class(builtins[0]->result_class);
  }
}

}  // namespace troupe::painless
