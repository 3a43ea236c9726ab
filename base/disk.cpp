// The operating system's files.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/file_system.hpp"
#include "base/mapped_reads.hpp"

namespace troupe {
namespace {

void check(const std::error_code& code, std::string_view action, const std::string& path) {
  if (code.value() == ENOSPC || code.value() == EDQUOT)
    throw disk_full("the disk is full: cannot {} [{}]: {}", action, path, code.message());
  if (code) throw io_error("cannot {} [{}]: {}", action, path, code.message());
}

void check_call(bool succeeded, std::string_view action, const std::string& path) {
  if (!succeeded) check({errno, std::generic_category()}, action, path);
}

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags) : number_(::open(path.c_str(), flags | O_CLOEXEC, 0600)) {
    check_call(number_ >= 0, "open", path);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { ::close(number_); }

  int number() const { return number_; }

 private:
  int number_;
};

class DiskWritableFile final : public WritableFile {
 public:
  DiskWritableFile(const std::string& path, int flags, std::uint64_t offset)
      : path_(path), file_(path, O_WRONLY | flags) {
    check_call(offset == 0 || ::lseek(file_.number(), static_cast<off_t>(offset), SEEK_SET) >= 0, "open", path);
  }

 private:
  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t written = ::write(file_.number(), bytes.data(), bytes.size());
      check_call(written >= 0 || errno == EINTR, "write", path_);
      bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }

  void flush() override { check_call(::fdatasync(file_.number()) == 0, "sync", path_); }

  std::string path_;
  Descriptor file_;
};

class DiskMappedFile final : public MappedFile {
 public:
  explicit DiskMappedFile(const std::string& path) {
    const Descriptor file(path, O_RDONLY);
    const off_t size = ::lseek(file.number(), 0, SEEK_END);
    check_call(size >= 0, "measure", path);
    if (size == 0) return;
    void* const start = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number(), 0);
    check_call(start != MAP_FAILED, "map", path);
    bytes_ = {static_cast<const char*>(start), static_cast<std::size_t>(size)};
    watched_.emplace(bytes_, path);
  }
  DiskMappedFile(const DiskMappedFile&) = delete;
  DiskMappedFile& operator=(const DiskMappedFile&) = delete;

  ~DiskMappedFile() override {
    watched_.reset();
    if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }

  std::string_view bytes() const override { return bytes_; }

  void check_readable() const override {
    if (watched_) watched_->check_readable();
  }

 private:
  std::string_view bytes_;
  std::optional<WatchedMapping> watched_;
};

class Disk final : public FileSystem {
 public:
  std::unique_ptr<WritableFile> overwrite(const std::string& path, std::uint64_t offset) override {
    return std::make_unique<DiskWritableFile>(path, 0, offset);
  }

  std::unique_ptr<MappedFile> map(const std::string& path) override { return std::make_unique<DiskMappedFile>(path); }

  void rename(const std::string& from, const std::string& to) override {
    check_call(::rename(from.c_str(), to.c_str()) == 0, "rename", from);
  }

  void remove(const std::string& path) override {
    std::error_code code;
    std::filesystem::remove_all(path, code);
    check(code, "remove", path);
  }

  void create_directories(const std::string& path) override {
    const std::string parent = parent_of(path);
    if (exists(path)) {
      // A process of ours may have been killed between making it and the sync.
      if (::access(parent.c_str(), R_OK | W_OK) == 0) sync(parent);
      return;
    }
    create_directories(parent);
    std::error_code code;
    std::filesystem::create_directory(path, code);
    check(code, "create", path);
    sync(parent);
  }

  bool exists(const std::string& path) override {
    std::error_code code;
    const bool found = std::filesystem::exists(path, code);
    check(code, "find", path);
    return found;
  }

  std::vector<std::string> list(const std::string& directory) override {
    std::error_code code;
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(directory, code)) {
      names.push_back(entry.path().filename().string());
    }
    check(code, "list", directory);
    std::sort(names.begin(), names.end());
    return names;
  }

  Capacity capacity(const std::string& path) override {
    struct statvfs volume {};
    if (::statvfs(path.c_str(), &volume) != 0) return {};
    return {static_cast<std::int64_t>(volume.f_blocks * volume.f_frsize),
            static_cast<std::int64_t>(volume.f_bavail * volume.f_frsize)};
  }

 private:
  std::unique_ptr<WritableFile> open_empty(const std::string& path) override {
    return std::make_unique<DiskWritableFile>(path, O_CREAT | O_TRUNC, 0);
  }

  void flush(const std::string& path) override {
    const Descriptor file(path, O_RDONLY);
    check_call(::fsync(file.number()) == 0, "sync", path);
  }
};

}  // namespace

FileSystem& disk() {
  static Disk instance;
  return instance;
}

}  // namespace troupe
