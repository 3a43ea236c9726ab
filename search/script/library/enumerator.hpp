#pragma once

// Java's enums. To add one:
//
//   inline constexpr EnumClass month_class{{"java.time.Month", "Enum Comparable"}, "JANUARY FEBRUARY"};
//
// then list `&month_class` and `enum_builtins<month_class>()` in a `Package`. Further methods take "Month" as
// receivers.

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "search/script/library/library.hpp"

namespace troupe::painless {

/// Its supertypes include "Enum".
struct EnumClass : ObjectClass {
  constexpr std::size_t size() const { return 1 + std::count(names.begin(), names.end(), ' '); }
  std::string_view name_of(std::size_t ordinal) const;
  /// Throws for an unknown name, as `valueOf` does.
  std::size_t ordinal_of(std::string_view constant) const;

  /// In the order of their ordinals, separated by spaces.
  std::string_view names;
  /// Likewise, what `toString` gives, if that is not the name.
  std::string_view texts = {};
};

/// Each is a static.
class EnumConstant final : public Object {
 public:
  static constexpr std::string_view java_name = "java.lang.Enum";

  EnumConstant(const EnumClass& type, std::size_t ordinal) : type_(&type), ordinal_(static_cast<int>(ordinal)) {}

  int ordinal() const { return ordinal_; }
  std::string_view name() const { return type_->name_of(ordinal_); }

  const ObjectClass& java_class() const override { return *type_; }
  /// Java's is an address, so any will do.
  std::int32_t hash_code(Meter& /*meter*/) const override { return ordinal_; }
  int compare_to(const Object& other) const override;
  std::string to_text(Meter& meter) const override;
  Json to_json(Meter& meter) const override { return to_text(meter); }

 private:
  const EnumClass* type_;
  int ordinal_;
};

/// Null unless `value` is a constant of `type`.
const EnumConstant* enum_if(Value value, const EnumClass& type);
/// Throws unless `value` is a constant of `type`.
int enum_ordinal(Value value, const EnumClass& type);
/// What `values()` returns.
Value enum_array(Heap& heap, std::span<const EnumConstant> constants);

template <const EnumClass& type>
std::span<const EnumConstant> enum_constants() {
  static const auto constants = []<std::size_t... ordinals>(std::index_sequence<ordinals...>) {
    return std::array{EnumConstant(type, ordinals)...};
  }
  (std::make_index_sequence<type.size()>());
  return constants;
}

template <const EnumClass& type>
Value enum_value(std::size_t ordinal) {
  return object_value(enum_constants<type>()[ordinal]);
}

/// "Month.JANUARY" and so on, then "Month.values/0" and "Month.valueOf/1".
std::vector<std::string> enum_signatures(const EnumClass& type);

template <const EnumClass& type, std::size_t ordinal>
Value enum_constant(const Call& /*call*/) {
  return enum_value<type>(ordinal);
}

/// The constants of `type`, `values` and `valueOf`.
template <const EnumClass& type>
std::span<const Builtin> enum_builtins() {
  static const std::vector<std::string> signatures = enum_signatures(type);
  static const auto table = []<std::size_t... ordinals>(std::index_sequence<ordinals...>) {
    return std::array{Builtin{signatures[ordinals], no_receiver, enum_constant<type, ordinals>}...,
                      Builtin{signatures[type.size()], no_receiver,
                              [](const Call& c) { return enum_array(c.heap(), enum_constants<type>()); }},
                      Builtin{signatures[type.size() + 1], no_receiver,
                              [](const Call& c) { return enum_value<type>(type.ordinal_of(c.text(0))); }}};
  }
  (std::make_index_sequence<type.size()>());
  return table;
}

/// `name` and `ordinal`, of every enum.
std::span<const Builtin> enum_methods();

}  // namespace troupe::painless
