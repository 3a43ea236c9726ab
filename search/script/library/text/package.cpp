#include "search/script/library/library.hpp"

namespace troupe::painless {

std::span<const Builtin> string_builtins();
std::span<const Builtin> pattern_builtins();

Package text_package() { return {{string_builtins(), pattern_builtins()}}; }

}  // namespace troupe::painless
