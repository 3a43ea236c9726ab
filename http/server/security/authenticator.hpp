#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>

#include "actors/runtime/job_lock.hpp"
#include "base/mutex.hpp"
#include "http/server/security/users_file.hpp"

namespace troupe {

/// Finds the user whom a request's HTTP Basic credentials name. It follows changes of the users file. Thread-safe.
///
/// Checking a password is slow on purpose, so credentials that passed are remembered, by their digest. The others are
/// checked one at a time: guessing can then take one core, and holds up no user who is known already.
class Authenticator {
 public:
  /// Throws unless the file is well-formed and has a user.
  explicit Authenticator(std::string path);

  /// From a job. Throws a 401, or a 429 if too many wait to be checked.
  Caller identify(std::string_view authorization);

 private:
  /// Inode, size and time of the last change.
  using FileVersion = std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;

  FileVersion file_version() const;
  std::shared_ptr<const UserTable> current_users();
  bool is_proven(const std::string& hash, const std::string& digest);
  bool prove(const std::string& password, const std::string& hash, const std::string& digest);

  std::string path_;
  Mutex mutex_;
  FileVersion version_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const UserTable> users_ ABSL_GUARDED_BY(mutex_);
  /// By a password's hash, the digest of the password.
  std::map<std::string, std::string> proven_ ABSL_GUARDED_BY(mutex_);
  JobLock one_check_;
  std::atomic<std::size_t> waiting_ = 0;
};

}  // namespace troupe
