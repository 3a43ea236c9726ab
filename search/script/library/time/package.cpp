#include "search/script/library/library.hpp"

namespace troupe::painless {

std::span<const Builtin> date_builtins();
std::span<const Builtin> date_arithmetic_builtins();

Package time_package() { return {{date_builtins(), date_arithmetic_builtins()}}; }

}  // namespace troupe::painless
