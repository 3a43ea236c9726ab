#include "base/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace troupe {
namespace {

std::unique_ptr<FileLock> open_and_lock(const std::string& path, int flags, unsigned permissions, int operation) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, permissions);
  if (descriptor < 0) throw io_error("cannot open [{}]: {}", path, std::strerror(errno));
  auto lock = std::make_unique<FileLock>(descriptor);
  if (::flock(descriptor, operation) == 0) return lock;
  if (errno == EWOULDBLOCK) return nullptr;
  throw io_error("cannot lock [{}]: {}", path, std::strerror(errno));
}

}  // namespace

std::unique_ptr<FileLock> FileLock::try_take(const std::string& path, Mode mode, unsigned permissions) {
  const bool shared = mode == Mode::shared;
  return open_and_lock(path, (shared ? O_RDONLY : O_RDWR) | O_CREAT, permissions,
                       (shared ? LOCK_SH : LOCK_EX) | LOCK_NB);
}

std::unique_ptr<FileLock> FileLock::take_folder(const std::string& path) {
  return open_and_lock(path, O_RDONLY | O_DIRECTORY, 0, LOCK_EX);
}

FileLock::~FileLock() { ::close(descriptor_); }

}  // namespace troupe
