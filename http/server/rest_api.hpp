#pragma once

#include <memory>

#include "actors/services/stats/http_stats.hpp"
#include "http/server/http_options.hpp"
#include "http/server/request.hpp"
#include "http/server/response_pipe.hpp"
#include "http/server/router.hpp"
#include "http/server/security/authenticator.hpp"

namespace troupe {

/// Turns a request into its response, with all that endpoints have in common. Knows no sockets. Thread-safe.
class RestApi {
 public:
  /// The references must outlive the API.
  RestApi(const Services& services, const HttpOptions& options, const Routes& routes,
          std::span<const std::string_view> lacking)
      : services_(services),
        options_(options),
        stats_(services.http),
        router_(routes, lacking),
        users_(options.users_file.empty() ? nullptr : std::make_unique<Authenticator>(options.users_file)) {}

  /// From a job. An error is a response too, but once `outlet` has had a piece: the result is the rest then, and an
  /// error is thrown.
  Response respond(RawRequest raw, const Outlet& outlet) const;
  /// Counts a 429 that a request gets before it is run, perhaps before all of it has come.
  void note_rejection(const RawRequest& raw) const;

 private:
  /// Sets `pool` once it has found the endpoint.
  Response dispatch(RawRequest raw, Presentation& presentation, const Outlet& outlet, Router::Pool& pool) const;
  void note_rejection(Router::Pool pool) const;
  Response no_endpoint(const RawRequest& raw, const Url& url) const;
  void decode_body(RawRequest& raw) const;

  const Services& services_;
  const HttpOptions& options_;
  HttpStats& stats_;
  Router router_;
  /// Null if there are no users.
  std::unique_ptr<Authenticator> users_;
};

}  // namespace troupe
