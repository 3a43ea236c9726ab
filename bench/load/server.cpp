#include "bench/load/server.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace troupe::bench {

Server::Server(const std::string& where, const std::filesystem::path& scratch, unsigned nodes)
    : usual_nodes_(nodes), nodes_(nodes) {
  if (where.find("://") != std::string::npos) {
    if (nodes > 1) throw illegal_argument("--nodes is for a binary that is started here, not for [{}]", where);
    address_ = Address::parse(where);
  } else {
    binary_ = where;
    std::filesystem::create_directories(scratch);
    std::string folder = scratch / "data-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw io_error("cannot make a folder in [{}]", scratch.string());
    folder_ = folder;
    start();
  }
  Json root = call(address_, {"GET", "/"});
  is_troupe_ = root["version"].find("troupe") != nullptr;
  name_ = is_ours() ? std::filesystem::path(where).filename().string()
                    : fmt::format("{} :{}", is_troupe_ ? "Troupe" : "OpenSearch", address_.port);
}

Server::~Server() {
  if (!is_ours()) return;
  stop();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Server::start() {
  const std::string log = folder_ / "log";
  const std::string data = folder_ / "data";
  const int output = ::open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  const std::string nodes = std::to_string(nodes_);
  std::vector<const char*> command{binary_.c_str(), "serve"};
  if (nodes_ > 1) command = {binary_.c_str(), "cluster", "up", "--nodes", nodes.c_str()};
  command.insert(command.end(), {"--port", "0", "--data", data.c_str(), nullptr});
  process_ = fork();
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execv(binary_.c_str(), const_cast<char* const*>(command.data()));
    _exit(127);
  }
  ::close(output);
  while (process_ > 0 && waitpid(process_, nullptr, WNOHANG) == 0) {
    std::ifstream words(log);
    std::vector<std::string> urls;
    for (std::string word; words >> word && !words.eof();) {
      if (word.starts_with("http://")) urls.push_back(word);
    }
    if (urls.size() >= nodes_) {
      address_ = Address::parse(urls.front());
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  process_ = 0;
  throw io_error("[{}] did not start; see [{}]", binary_, log);
}

void Server::stop() {
  if (process_ <= 0) return;
  kill(process_, SIGTERM);
  waitpid(std::exchange(process_, 0), nullptr, 0);
}

void Server::use_nodes(std::optional<unsigned> nodes) {
  if (nodes.value_or(usual_nodes_) == nodes_) return;
  stop();
  std::filesystem::remove_all(folder_ / "data");
  nodes_ = nodes.value_or(usual_nodes_);
  start();
}

std::optional<Server::Usage> Server::usage() const {
  try {
    Usage usage;
    Json stats = call(address_, {"GET", is_troupe_ ? "/_nodes/stats/process" : "/_nodes/stats/process,jvm"});
    for (auto& [id, node] : stats["nodes"].members()) {
      usage.cpu_seconds += node["process"]["cpu"]["total_in_millis"].as_double() / 1000;
      const Json& bytes =
          is_troupe_ ? node["process"]["mem"]["heap_in_bytes"] : node["jvm"]["mem"]["heap_used_in_bytes"];
      usage.memory_mb += bytes.as_double() / (1 << 20);
    }
    return usage;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace troupe::bench
