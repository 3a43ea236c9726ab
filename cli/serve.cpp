#include "cli/serve.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <sys/resource.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/net/peers.hpp"
#include "actors/node/node.hpp"
#include "actors/runtime/background_tasks.hpp"
#include "actors/services/snapshots/backup.hpp"
#include "actors/services/transforms/transforms.hpp"
#include "cli/configuration.hpp"
#include "http/server/rest_api.hpp"
#include "http/server/server.hpp"

namespace troupe {
namespace {

/// How long requests may take to finish before the shards close under them.
constexpr std::chrono::seconds drain_time{10};

/// The lock lasts as long as the process, however that ends.
void lock_folder(const std::string& folder) {
  const std::string path = folder + "/lock";
  const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0 && ::flock(file, LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) throw io_error("the data folder [{}] is in use by another Troupe", folder);
  throw io_error("cannot lock [{}]: {}", path, std::strerror(errno));
}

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
  serve_backups(node);
  HttpServer server(node, node.options().settings.integer("http.port", 9200), all_routes());
  resume_transforms(node);
  spdlog::info("Troupe {} listens on {}://{} with its data in {}", TROUPE_VERSION,
               http.key_file.empty() ? "http" : "https", server.address(), node.options().data_path);
  int received = 0;
  sigwait(&stop_signals, &received);
  spdlog::info("stopping; a second signal ends the process at once, and loses no acknowledged write");
  pthread_sigmask(SIG_UNBLOCK, &stop_signals, nullptr);
  node.background_tasks().cancel_all();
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

  const std::string data_path = settings.text("path.data").value_or("data");
  disk().create_directories(data_path);
  const std::string folder = std::filesystem::canonical(data_path).string();
  lock_folder(folder);

  Runtime runtime({.loops = static_cast<std::size_t>(settings.integer("node.processors", 0)),
                   .extension = transport_extension(settings)});
  Node node(runtime, disk(),
            {.data_path = folder, .name = settings.text("node.name").value_or("node-1"), .settings = settings});
  serve_until(stop_signals, node, http);
  // The actors of a cancelled search quit a moment after its request, and hold memory of the node's budget.
  const auto deadline = std::chrono::steady_clock::now() + drain_time;
  while (runtime.actor_count() > 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace troupe
