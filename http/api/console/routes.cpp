#include "http/api/routes.hpp"

#include <algorithm>

#include "http/api/console/assets.hpp"

namespace troupe {
namespace {

Response serve_asset(Request& request) {
  const std::string name = request.param("file").value_or("index.html");
  const auto asset = std::ranges::find(console_assets(), name, &ConsoleAsset::name);
  if (asset == console_assets().end()) throw resource_not_found("the console has no file [{}]", name);
  Response response = Response::text(std::string(asset->text));
  response.content_type = name.ends_with(".js")    ? "text/javascript; charset=UTF-8"
                          : name.ends_with(".css") ? "text/css; charset=UTF-8"
                                                   : "text/html; charset=UTF-8";
  // Should a document's text ever reach the page as markup, it could still run and fetch nothing.
  response.headers = {
      {"Content-Security-Policy",
       "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-cache"}};
  return response;
}

}  // namespace

void add_console_routes(Routes& routes) {
  routes.push_back({"GET", {"/_console", "/_console/{file}"}, "", serve_asset});
}

}  // namespace troupe
