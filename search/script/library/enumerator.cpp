#include "search/script/library/enumerator.hpp"

namespace troupe::painless {
namespace {

std::string_view word_at(std::string_view words, std::size_t index) {
  for (; index > 0; --index) words.remove_prefix(words.find(' ') + 1);
  return words.substr(0, words.find(' '));
}

constexpr Builtin enum_table[] = {
    {"name/0", "Enum", [](const Call& c) { return Value::of_text(c.object<EnumConstant>(0).name()); }, Type::string},
    {"ordinal/0", "Enum", [](const Call& c) { return Value::of_int(c.object<EnumConstant>(0).ordinal()); },
     Type::int32},
};

}  // namespace

std::string_view EnumClass::name_of(std::size_t ordinal) const { return word_at(names, ordinal); }

std::size_t EnumClass::ordinal_of(std::string_view constant) const {
  for (std::size_t ordinal = 0, count = size(); ordinal < count; ++ordinal) {
    if (name_of(ordinal) == constant) return ordinal;
  }
  throw illegal_argument("No enum constant {}.{}", name, constant);
}

int EnumConstant::compare_to(const Object& other) const { return ordinal_ - enum_ordinal(object_value(other), *type_); }

std::string EnumConstant::to_text(Meter& /*meter*/) const {
  return std::string(type_->texts.empty() ? name() : word_at(type_->texts, ordinal_));
}

const EnumConstant* enum_if(Value value, const EnumClass& type) {
  return value.type == Type::object && &value.as<Object>().java_class() == &type ? object_if<EnumConstant>(value)
                                                                                 : nullptr;
}

int enum_ordinal(Value value, const EnumClass& type) {
  const EnumConstant* constant = enum_if(value, type);
  if (constant == nullptr) fail_cast(value, type.name);
  return constant->ordinal();
}

Value enum_array(Heap& heap, std::span<const EnumConstant> constants) {
  const Value array = make_list(heap);
  for (const EnumConstant& constant : constants) array.as<List>().items.push_back(object_value(constant));
  array.as<List>().array = true;
  return array;
}

std::vector<std::string> enum_signatures(const EnumClass& type) {
  std::vector<std::string> signatures;
  const auto add = [&](std::string_view member) {
    signatures.push_back(fmt::format("{}.{}", type.spelling(), member));
  };
  for (std::size_t ordinal = 0; ordinal < type.size(); ++ordinal) add(type.name_of(ordinal));
  add("values/0");
  add("valueOf/1");
  return signatures;
}

std::span<const Builtin> enum_methods() { return enum_table; }

}  // namespace troupe::painless
