#include "search/script/library/library.hpp"

namespace troupe::painless {

std::span<const Builtin> number_builtins();

Package number_package() { return {{number_builtins()}}; }

}  // namespace troupe::painless
