#include "search/script/painless/object.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/error.hpp"

namespace troupe::painless {

std::string_view ObjectClass::spelling() const { return name.substr(name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ")); }

bool ObjectClass::is_a(std::string_view wanted) const {
  const auto all = absl::StrSplit(absl::string_view(supertypes.data(), supertypes.size()), ' ');
  return wanted == spelling() || std::any_of(all.begin(), all.end(), [&](absl::string_view supertype) {
           return std::string_view(supertype.data(), supertype.size()) == wanted;
         });
}

bool Object::equals(const Object& other, Meter& /*meter*/) const { return this == &other; }

std::int32_t Object::hash_code(Meter& /*meter*/) const {
  fail("unsupported_operation_exception", fmt::format("[{}] has no hash code", java_class().name));
}

int Object::compare_to(const Object& /*other*/) const { fail_cast(object_value(*this), "java.lang.Comparable"); }

std::string Object::to_text(Meter& /*meter*/) const {
  fail("unsupported_operation_exception", fmt::format("[{}] has no text", java_class().name));
}

Json Object::to_json(Meter& /*meter*/) const {
  throw illegal_argument("cannot write xcontent for unknown value of type class {}", java_class().name);
}

}  // namespace troupe::painless
