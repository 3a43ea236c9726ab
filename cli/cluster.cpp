#include "cli/cluster.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <re2/re2.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "actors/cluster/stores/data_folder.hpp"
#include "base/error.hpp"
#include "base/file_system.hpp"

namespace troupe {
namespace {

/// A process that writes to a log file, and that ends with this one.
class ChildProcess {
 public:
  ChildProcess(std::string name, std::vector<std::string> command, std::string log)
      : name_(std::move(name)), log_(std::move(log)) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const int output = ::open(log_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (output >= 0) log_start_ = ::lseek(output, 0, SEEK_END);
    if (output < 0 || (pid_ = ::fork()) < 0) throw io_error("cannot start {}: {}", name_, std::strerror(errno));
    if (pid_ == 0) {
      sigset_t none;
      sigemptyset(&none);
      sigprocmask(SIG_SETMASK, &none, nullptr);
      ::setpgid(0, 0);  // Ctrl-C then reaches only the parent, which stops its children in order.
      ::prctl(PR_SET_PDEATHSIG, SIGTERM);
      for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(output, stream);
      ::execv(arguments.front(), arguments.data());
      ::_exit(127);
    }
    ::close(output);
  }

  const std::string& name() const { return name_; }
  pid_t pid() const { return pid_; }
  bool runs() const { return pid_ != 0; }

  /// What it has logged.
  std::string output() const {
    std::ifstream file(log_);
    std::ostringstream text;
    text << file.seekg(log_start_).rdbuf();
    return text.str();
  }

  /// If it has just ended, says how; otherwise returns nothing.
  std::string reap(int options = WNOHANG) {
    int status = 0;
    if (!runs() || ::waitpid(pid_, &status, options) != pid_) return {};
    const std::string how = WIFSIGNALED(status) ? fmt::format("was killed by signal {}", WTERMSIG(status))
                                                : fmt::format("exited with status {}", WEXITSTATUS(status));
    return fmt::format("{} (pid {}) {}; its log is {}", name_, std::exchange(pid_, 0), how, log_);
  }

  void ask_to_stop() const {
    for (const int signal : {SIGTERM, SIGCONT}) {
      if (runs()) ::kill(pid_, signal);
    }
  }

 private:
  std::string name_;
  std::string log_;
  off_t log_start_ = 0;
  pid_t pid_ = 0;
};

/// etcd, then the nodes.
struct ClusterProcesses : std::vector<ChildProcess> {
  /// etcd goes first, so that no node reacts to the others' leaving.
  ~ClusterProcesses() {
    for (ChildProcess& child : *this) {
      child.ask_to_stop();
      if (&child == &front()) child.reap(0);
    }
    for (ChildProcess& child : *this) child.reap(0);
  }
};

std::string find_etcd() {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (::access((folder + "/etcd").c_str(), X_OK) == 0) return folder + "/etcd";
  }
  throw io_error("a cluster needs etcd, which is not on the PATH; on Debian, `apt-get install etcd-server`");
}

/// Two different URLs on ports that are free now.
std::pair<std::string, std::string> free_loopback_urls() {
  std::vector<int> sockets;
  std::vector<std::string> urls;
  for (int i = 0; i < 2; ++i) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int socket = sockets.emplace_back(::socket(AF_INET, SOCK_STREAM, 0));
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket, generic, size) != 0 || ::getsockname(socket, generic, &size) != 0)
      throw io_error("no port is free");
    urls.push_back(fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port)));
  }
  for (const int socket : sockets) ::close(socket);
  return {urls[0], urls[1]};
}

void say(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

/// Returns whether a signal to stop came within the time.
bool stop_requested(const sigset_t& signals, long nanos) {
  const timespec time{.tv_nsec = nanos};
  return ::sigtimedwait(&signals, nullptr, &time) > 0;
}

/// Returns false if a signal to stop came first.
bool announce(ChildProcess& node, ChildProcess& etcd, const sigset_t& signals) {
  std::string url;
  while (!RE2::PartialMatch(node.output(), R"(listens on (https?://\S+)\s)", &url)) {
    for (ChildProcess* child : {&etcd, &node}) {
      if (const std::string end = child->reap(); !end.empty()) throw io_error("{}\n{}", end, child->output());
    }
    if (stop_requested(signals, 20'000'000)) return false;
  }
  say(fmt::format("{} {} pid {}", node.name(), url, node.pid()));
  return true;
}

}  // namespace

void cluster_up(const ClusterOptions& options) {
  const std::string etcd = find_etcd();
  disk().create_directories(options.data_path);
  const std::string folder = std::filesystem::canonical(options.data_path).string();
  const auto lock = lock_data_folder(folder, FileLock::Mode::exclusive);
  if (disk().exists(folder + "/metadata")) {
    throw io_error(
        "[{0}] holds a single node's data; to make that the first node, move it to NEW/node-1 and give --data NEW",
        folder);
  }
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);

  const auto [client_url, peer_url] = free_loopback_urls();
  ClusterProcesses children;
  children.reserve(options.nodes + 1);
  children.emplace_back(
      "etcd",
      std::vector<std::string>{etcd, "--data-dir", folder + "/etcd", "--listen-client-urls", client_url,
                               "--advertise-client-urls", client_url, "--listen-peer-urls", peer_url,
                               "--initial-advertise-peer-urls", peer_url, "--initial-cluster", "default=" + peer_url},
      folder + "/etcd.log");
  // One at a time: the first may bring indices, and must be the one that founds the cluster.
  for (unsigned i = 0; i < options.nodes; ++i) {
    const std::string name = fmt::format("node-{}", i + 1);
    std::vector<std::string> command{std::filesystem::read_symlink("/proc/self/exe"),
                                     "serve",
                                     "--etcd",
                                     client_url,
                                     "--node-name",
                                     name,
                                     "--data",
                                     fmt::format("{}/{}", folder, name),
                                     "--port",
                                     std::to_string(options.port == 0 ? 0 : options.port + i)};
    for (const std::string& setting : options.settings) command.insert(command.end(), {"--set", setting});
    if (!announce(children.emplace_back(name, command, fmt::format("{}/{}.log", folder, name)), children.front(),
                  signals))
      return;
  }
  say(fmt::format("etcd {} pid {}", client_url, children.front().pid()));

  while (!stop_requested(signals, 200'000'000)) {
    for (ChildProcess& child : children) {
      if (const std::string end = child.reap(); !end.empty()) say(end);
    }
  }
}

}  // namespace troupe
