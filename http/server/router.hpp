#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "http/server/request.hpp"
#include "http/server/security/route_rights.hpp"
#include "http/server/url.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {

/// Finds the route of a method and a path. Immutable; thread-safe.
class Router {
 public:
  /// Under which of the node's pools a request counts.
  enum class Pool { none, search, write };

  /// One method on one path of a route.
  struct Endpoint {
    /// Throws a 400 unless the endpoint takes all of the query's parameters; returns those that have an
    /// effect, after the path's.
    NamedValues bind(Url& url) const;

    std::function<Response(Request&)> handler;
    /// For each part of the path its name, or nothing for a literal.
    std::vector<std::string> part_names;
    /// Null for those that the handler reads.
    std::map<std::string, const Setting*, std::less<>> params;
    RouteRight needs;
    bool only_reads = false;
    Pool pool = Pool::none;
  };

  /// Throws if two routes claim one method and path. `lacking` is as `lacking_endpoints` gives it.
  explicit Router(const Routes& routes, std::span<const std::string_view> lacking = {});

  const Endpoint* find(std::string_view method, std::span<const std::string> parts) const;
  /// The methods that have an endpoint on this path.
  std::vector<std::string> methods_of(std::span<const std::string> parts) const;
  /// Whether the path is one of the lacking ones, or below one.
  bool lacks(std::span<const std::string> parts) const { return lacks(root_, parts); }

 private:
  struct Branch {
    std::map<std::string, std::unique_ptr<Branch>, std::less<>> literals;
    std::unique_ptr<Branch> any;
    std::map<std::string, Endpoint, std::less<>> endpoints;
    bool lacking = false;
    /// Whether its literal is never taken for the `{part}` beside it, whatever follows.
    bool reserved = false;
  };

  /// Adds it if need be.
  Branch& branch_at(std::string_view path);
  void add(const Route& route, std::string_view path, Endpoint endpoint);
  static bool lacks(const Branch& branch, std::span<const std::string> parts);
  static const Endpoint* find(const Branch& branch, std::string_view method, std::span<const std::string> parts);

  Branch root_;
};

}  // namespace troupe
