#include "search/script/library/enumerator.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/text/locale.hpp"

namespace troupe::painless {

std::span<const Builtin> string_builtins();
std::span<const Builtin> pattern_builtins();
std::span<const Builtin> locale_builtins();

Package text_package() {
  return {{string_builtins(), pattern_builtins(), locale_builtins(), enum_methods()}, {&Locale::object_class}};
}

}  // namespace troupe::painless
