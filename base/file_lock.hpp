#pragma once

#include <memory>
#include <string>

namespace troupe {

/// An advisory lock on a file, against other processes and other locks of this one. It ends with the process, however
/// that ends.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  /// Creates the file if need be, and does not wait: null if the lock is held. Throws if the file cannot be opened.
  static std::unique_ptr<FileLock> try_take(const std::string& path, Mode mode, unsigned permissions = 0644);
  /// Locks a folder itself, and waits for it. Throws if it cannot be opened.
  static std::unique_ptr<FileLock> take_folder(const std::string& path);
  explicit FileLock(int descriptor) : descriptor_(descriptor) {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_;
};

}  // namespace troupe
