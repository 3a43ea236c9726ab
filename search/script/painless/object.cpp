#include "search/script/painless/object.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/error.hpp"

namespace troupe::painless {

std::string_view ObjectClass::spelling() const {
  return name.substr(std::ranges::find_if(name, absl::ascii_isupper) - name.begin());
}

bool ObjectClass::is_a(std::string_view wanted) const {
  for (std::size_t at = 0; (at = supertypes.find(wanted, at)) < supertypes.size(); ++at) {
    const std::size_t end = at + wanted.size();
    if ((at == 0 || supertypes[at - 1] == ' ') && (end == supertypes.size() || supertypes[end] == ' ')) return true;
  }
  return name.ends_with(wanted) && wanted == spelling();
}

bool Object::equals(const Object& other, Meter& /*meter*/) const { return this == &other; }

std::int32_t Object::hash_code(Meter& /*meter*/) const {
  fail(unsupported_operation_exception, fmt::format("[{}] has no hash code", java_class().name));
}

int Object::compare_to(const Object& /*other*/) const { fail_cast(object_value(*this), "java.lang.Comparable"); }

std::string Object::to_text(Meter& /*meter*/) const {
  fail(unsupported_operation_exception, fmt::format("[{}] has no text", java_class().name));
}

Json Object::to_json(Meter& /*meter*/) const {
  throw illegal_argument("cannot write xcontent for unknown value of type class {}", java_class().name);
}

}  // namespace troupe::painless
