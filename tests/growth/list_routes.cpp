// Prints a line for each route: its methods, then its paths.

#include <fmt/format.h>

#include "http/api/routes.hpp"

int main() {
  for (const troupe::Route& route : troupe::all_routes())
    fmt::print("{} {}\n", route.methods, fmt::join(route.paths, " "));
}
