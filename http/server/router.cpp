#include "http/server/router.hpp"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/glob.hpp"
#include "base/spelling.hpp"
#include "index/metadata/inert_options.hpp"

namespace troupe {
namespace {

constexpr std::string_view common_params = "pretty,human,error_trace,filter_path,format,source,source_content_type,";

/// Empty unless `part` is a `{name}`.
std::string part_name(const std::string& part) { return part.starts_with('{') ? part.substr(1, part.size() - 2) : ""; }

Router::Pool pool_of(std::string_view path, bool only_reads) {
  const auto has_any = [parts = split_list(path, '/')](std::initializer_list<std::string_view> names) {
    return std::ranges::find_first_of(parts, names) != parts.end();
  };
  if (has_any({"_search", "_msearch", "_count", "_rank_eval", "_ranking"})) return Router::Pool::search;
  return !only_reads && has_any({"_bulk", "_doc", "_create", "_update"}) ? Router::Pool::write : Router::Pool::none;
}

}  // namespace

NamedValues Router::Endpoint::bind(Url& url) const {
  std::vector<std::string> unknown;
  for (const auto& [name, value] : url.params) {
    if (params.contains(name)) continue;
    std::vector<std::string> known;
    known.reserve(params.size());
    for (const auto& param : params) known.push_back(param.first);
    const std::string hint = spelling_hint(name, {known.begin(), known.end()});
    unknown.push_back(fmt::format("[{}]{}{}", name, hint.empty() ? "" : " ->", hint));
  }
  if (!unknown.empty()) {
    std::ranges::sort(unknown);
    throw illegal_argument("request [{}] contains unrecognized parameter{}: {}", url.path,
                           unknown.size() > 1 ? "s" : "", absl::StrJoin(unknown, ", "));
  }
  NamedValues bound;
  bound.reserve(part_names.size() + url.params.size());
  for (std::size_t i = 0; i < part_names.size(); ++i) {
    if (!part_names[i].empty()) bound.emplace_back(part_names[i], std::move(url.parts[i]));
  }
  for (auto& [name, value] : url.params) {
    if (const Setting* inert = params.find(name)->second) {
      inert->check(name, value.empty() && inert->type.kind == SettingType::Kind::flag ? "true" : value);
    } else {
      bound.emplace_back(std::move(name), std::move(value));
    }
  }
  return bound;
}

Router::Router(const Routes& routes, std::span<const std::string_view> lacking) {
  for (const Route& route : routes) {
    Endpoint endpoint{.handler = route.handler};
    for (const std::string& name : split_list(std::string(common_params) + route.params)) {
      if (name.starts_with('~')) {
        endpoint.params.emplace(name.substr(1), &inert_option(OptionPlace::url_parameter, name.substr(1)));
      } else {
        endpoint.params[name] = nullptr;
      }
    }
    // What one path of a route has as a part, the others take in the query.
    for (const std::string_view path : route.paths) {
      for (const std::string& part : split_list(path, '/')) endpoint.params[part_name(part)] = nullptr;
    }
    for (const std::string_view path : route.paths) add(route, path, endpoint);
  }
  for (const std::string_view path : lacking) branch_at(path).lacking = true;
  // No index has such a name.
  for (const auto& [literal, branch] : root_.literals) branch->reserved = literal.starts_with('_');
}

Router::Branch& Router::branch_at(std::string_view path) {
  Branch* branch = &root_;
  for (const std::string& part : split_list(path, '/')) {
    std::unique_ptr<Branch>& next = part_name(part).empty() ? branch->literals[part] : branch->any;
    if (!next) next = std::make_unique<Branch>();
    branch = next.get();
  }
  return *branch;
}

void Router::add(const Route& route, std::string_view path, Endpoint endpoint) {
  for (const std::string& part : split_list(path, '/')) endpoint.part_names.push_back(part_name(part));
  Branch& branch = branch_at(path);
  for (const std::string& method : split_list(route.methods)) {
    endpoint.needs = route_right(method, path);
    endpoint.only_reads =
        method == "GET" || method == "HEAD" || (method == "POST" && endpoint.needs.right == Right::read);
    endpoint.pool = pool_of(path, endpoint.only_reads);
    if (!branch.endpoints.emplace(method, endpoint).second) throw illegal_state("two routes for {} {}", method, path);
  }
}

const Router::Endpoint* Router::find(std::string_view method, std::span<const std::string> parts) const {
  return find(root_, method, parts);
}

const Router::Endpoint* Router::find(const Branch& branch, std::string_view method,
                                     std::span<const std::string> parts) {
  if (parts.empty()) {
    const auto found = branch.endpoints.find(method);
    return found == branch.endpoints.end() ? nullptr : &found->second;
  }
  if (const auto literal = branch.literals.find(parts.front()); literal != branch.literals.end()) {
    const Endpoint* endpoint = find(*literal->second, method, parts.subspan(1));
    if (endpoint != nullptr || literal->second->reserved || lacks(*literal->second, parts.subspan(1))) return endpoint;
  }
  return branch.any ? find(*branch.any, method, parts.subspan(1)) : nullptr;
}

bool Router::lacks(const Branch& branch, std::span<const std::string> parts) {
  if (branch.lacking || parts.empty()) return branch.lacking;
  const auto literal = branch.literals.find(parts.front());
  return (literal != branch.literals.end() && lacks(*literal->second, parts.subspan(1))) ||
         (branch.any && lacks(*branch.any, parts.subspan(1)));
}

std::vector<std::string> Router::methods_of(std::span<const std::string> parts) const {
  std::vector<std::string> methods{"GET", "HEAD", "POST", "PUT", "DELETE"};
  std::erase_if(methods, [&](const std::string& method) { return find(method, parts) == nullptr; });
  return methods;
}

}  // namespace troupe
