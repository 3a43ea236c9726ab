#include "http/api/routes.hpp"

#include "http/api/cat/table.hpp"

namespace troupe {

void add_cat_routes(Routes& routes) {
  std::vector<CatTable> tables;
  add_cluster_tables(tables);
  add_index_tables(tables);
  add_recovery_table(tables);
  add_snapshot_tables(tables);
  std::string listing = "=^.^=\n";
  for (CatTable& table : tables) {
    for (const std::string_view path : table.paths) listing.append(path) += '\n';
    routes.push_back(cat_route(std::move(table)));
  }
  routes.push_back({"GET", {"/_cat"}, "help", [listing](Request& /*request*/) { return Response::text(listing); }});
}

}  // namespace troupe
