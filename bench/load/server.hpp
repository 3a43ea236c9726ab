#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "bench/load/traffic.hpp"

namespace troupe::bench {

/// A server under test: one that runs already, or a Troupe that this starts on a scratch folder and ends again.
class Server {
 public:
  struct Usage {
    double cpu_seconds = 0;
    /// Troupe's memory without its mapped files; another server's heap.
    double memory_mb = 0;
  };

  /// `where` is a URL, or the path of a `troupe` binary, whose data goes below `scratch`. With more `nodes` than
  /// one, the binary runs a cluster, and requests go to its first node.
  Server(const std::string& where, const std::filesystem::path& scratch, unsigned nodes);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  const std::string& name() const { return name_; }
  const Address& address() const { return address_; }
  bool is_troupe() const { return is_troupe_; }
  /// Summed over its nodes; none if it is too busy to say.
  std::optional<Usage> usage() const;

  bool is_ours() const { return !binary_.empty(); }
  /// Only if `is_ours`. `start` returns once it listens.
  void stop();
  void start();
  /// Starts it again, empty, unless it has this many nodes; by default, as many as it first had.
  void use_nodes(std::optional<unsigned> nodes);

 private:
  std::string binary_;
  unsigned usual_nodes_;
  unsigned nodes_;
  std::filesystem::path folder_;
  pid_t process_ = 0;
  Address address_;
  std::string name_;
  bool is_troupe_ = false;
};

}  // namespace troupe::bench
