#include "cli/serve.hpp"

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "actors/cluster/cluster_view.hpp"
#include "actors/cluster/stores/data_folder.hpp"
#include "actors/node/node.hpp"
#include "actors/runtime/background_tasks.hpp"
#include "actors/runtime/fatal_errors.hpp"
#include "actors/runtime/machine.hpp"
#include "actors/runtime/stall_watch.hpp"
#include "base/units.hpp"
#include "cli/configuration.hpp"
#include "http/api/lacking_endpoints.hpp"
#include "http/api/routes.hpp"
#include "http/server/server.hpp"

namespace troupe {
namespace {

/// How long requests may take to finish before the shards close under them.
constexpr std::chrono::seconds drain_time{10};

void raise_open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Threads inherit the mask, so only `sigwait` gets these.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void serve_until(const sigset_t& stop_signals, Node& node, const HttpOptions& http) {
  const LocalNode& self = node.services().cluster.self();
  HttpServer server(node, http, all_routes(), lacking_endpoints());
  spdlog::info("Troupe {} listens on {}://{} with its data in {}; it may use {} of memory and {} of the cores",
               TROUPE_VERSION, http.key_file.empty() ? "http" : "https", server.address(), self.data_path,
               byte_size_text(usable_memory_bytes()), usable_cores());
  if (http.behind_tls_proxy && http.key_file.empty())
    spdlog::info("passwords and data cross this port in the clear, so only the proxy that ends TLS may reach it");
  int received = 0;
  sigwait(&stop_signals, &received);
  spdlog::info("stopping; a second signal ends the process at once, and loses no acknowledged write");
  pthread_sigmask(SIG_UNBLOCK, &stop_signals, nullptr);
  node.services().background_tasks.close();
  server.drain(drain_time);
  node.stop();
}

}  // namespace

void serve(const ServeOptions& options) {
  const Settings settings = read_configuration(options.config_path, options.settings);
  // Before anything is created, as this refuses settings that would expose the node.
  const HttpOptions http(settings);
  const sigset_t stop_signals = block_stop_signals();
  // A closed log pipe and a limit on file sizes are errors of one call, not the end of the node.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  raise_open_file_limit();
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%e%z %^%l%$ %v");
  spdlog::set_level(spdlog::level::from_str(settings.text("log.level").value_or("info")));
  log_fatal_errors();
  StallWatch::set_threshold(settings.duration("node.stall_threshold", std::chrono::seconds(1)));

  const std::string data_path = settings.text("path.data").value_or("data");
  disk().create_directories(data_path);
  const std::string folder = std::filesystem::canonical(data_path).string();
  const auto lock = lock_data_folder(folder, FileLock::Mode::exclusive);

  Node node(disk(), folder, settings);
  serve_until(stop_signals, node, http);
}

}  // namespace troupe
