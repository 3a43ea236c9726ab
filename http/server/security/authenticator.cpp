#include "http/server/security/authenticator.hpp"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "actors/runtime/job.hpp"
#include "http/server/security/password_hash.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_waiting_checks = 256;

inline constexpr ErrorKind unauthenticated{401, "security_exception"};

}  // namespace

Authenticator::Authenticator(std::string path)
    : path_(std::move(path)), version_(file_version()), users_(std::make_shared<UserTable>(read_users_file(path_))) {
  if (users_->empty()) throw io_error("the users file [{}] has no user; add one with `troupe user add`", path_);
}

Authenticator::FileVersion Authenticator::file_version() const {
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) return {};
  return {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::shared_ptr<const UserTable> Authenticator::current_users() {
  const FileVersion version = file_version();
  bool changed = false;
  {
    const Lock lock(mutex_);
    changed = version != version_;
    // A file that could not be read is tried again, as the cause may pass.
    if (!changed && !users_->empty()) return users_;
  }
  auto users = std::make_shared<UserTable>();
  try {
    *users = read_users_file(path_);
    if (changed) spdlog::info("read {} users from {}", users->size(), path_);
  } catch (const Error& error) {
    // The change may have been meant to lock somebody out.
    if (changed) spdlog::error("{}; nobody is let in until it is mended", error.reason);
  }
  const Lock lock(mutex_);
  version_ = version;
  return users_ = std::move(users);
}

bool Authenticator::is_proven(const std::string& hash, const std::string& digest) {
  const Lock lock(mutex_);
  const auto found = proven_.find(hash);
  return found != proven_.end() && found->second == digest;
}

bool Authenticator::prove(const std::string& password, const std::string& hash, const std::string& digest) {
  const absl::Cleanup leave = [this] { --waiting_; };
  if (++waiting_ > max_waiting_checks)
    throw rejected("[{}] requests wait for their passwords to be checked", max_waiting_checks);
  const Lock turn(one_check_);
  if (is_proven(hash, digest)) return true;
  // A client that has hung up meanwhile ends here.
  {
    const this_job::Cancellable if_abandoned;
    this_job::heed_cancel();
  }
  bool fits = false;
  this_job::run_blocking(Runtime::Pool::disk, [&] { fits = password_fits(password, hash); });
  const Lock lock(mutex_);
  if (fits) proven_[hash] = digest;
  return fits;
}

Caller Authenticator::identify(std::string_view authorization) {
  constexpr absl::string_view scheme = "Basic ";
  const absl::string_view header(authorization.data(), authorization.size());
  std::string credentials;
  if (!absl::StartsWithIgnoreCase(header, scheme) ||
      !absl::Base64Unescape(header.substr(scheme.size()), &credentials) || credentials.find(':') == std::string::npos) {
    throw unauthenticated("the request needs a user and a password, by HTTP Basic authentication");
  }
  const std::string name = credentials.substr(0, credentials.find(':'));
  const std::string password = credentials.substr(name.size() + 1);
  const std::shared_ptr<const UserTable> users = current_users();
  const auto user = users->find(name);
  const std::string hash = user == users->end() ? "" : user->second.password_hash;
  const std::string digest = keyed_digest(password);
  if (is_proven(hash, digest) || prove(password, hash, digest)) return {name, user->second.grants};
  // An unknown name may be a password in the wrong box.
  spdlog::warn("refused the credentials of {}", user == users->end() ? "an unknown user" : "user [" + name + ']');
  throw unauthenticated("the user or the password is wrong");
}

}  // namespace troupe
