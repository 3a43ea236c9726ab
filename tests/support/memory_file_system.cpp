#include "tests/support/memory_file_system.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"

namespace troupe::test {
namespace {

std::string directory_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

template <class Entries>
void apply_change(Entries& to, const Entries& change) {
  for (const auto& [path, inode] : change) {
    if (inode) {
      to[path] = inode;
    } else {
      std::erase_if(
          to, [&gone = path](const auto& entry) { return entry.first == gone || entry.first.starts_with(gone + '/'); });
    }
  }
}

class CopiedFile final : public MappedFile {
 public:
  explicit CopiedFile(std::string_view bytes) : words_(bytes.size() / 8 + 1), size_(bytes.size()) {
    std::memcpy(words_.data(), bytes.data(), size_);
  }

  std::string_view bytes() const override { return {reinterpret_cast<const char*>(words_.data()), size_}; }

 private:
  std::vector<std::uint64_t> words_;
  std::size_t size_;
};

}  // namespace

class MemoryFileSystem::Writable final : public WritableFile {
 public:
  Writable(MemoryFileSystem& files, const std::string& path)
      : files_(files), path_(path), inode_(files.entries_[path]) {}

  void append(std::string_view bytes) override {
    const std::lock_guard lock(files_.mutex_);
    const bool down = files_.has_failed_ && files_.failures_ > 0;
    const std::size_t half = down ? 0 : bytes.size() / 2;
    inode_->bytes += bytes.substr(0, half);
    files_.admit(path_);
    inode_->bytes += bytes.substr(half);
  }

  void sync() override {
    const std::lock_guard lock(files_.mutex_);
    files_.admit(path_);
    inode_->synced = inode_->bytes.size();
  }

 private:
  MemoryFileSystem& files_;
  std::string path_;
  std::shared_ptr<Inode> inode_;
};

std::unique_ptr<WritableFile> MemoryFileSystem::create(const std::string& path) {
  const std::lock_guard lock(mutex_);
  admit(path);
  if (!exists(directory_of(path))) throw io_error("cannot create [{}]: no such directory", path);
  change({{path, std::make_shared<Inode>()}});
  return std::make_unique<Writable>(*this, path);
}

std::unique_ptr<WritableFile> MemoryFileSystem::extend(const std::string& path) {
  const std::lock_guard lock(mutex_);
  inode(path);
  return std::make_unique<Writable>(*this, path);
}

std::unique_ptr<MappedFile> MemoryFileSystem::map(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return std::make_unique<CopiedFile>(inode(path).bytes);
}

void MemoryFileSystem::sync(const std::string& path) {
  const std::lock_guard lock(mutex_);
  admit(path);
  if (!path.empty()) inode(path).synced = inode(path).bytes.size();
  std::erase_if(unsynced_, [&](const Entries& entries) {
    if (directory_of(entries.begin()->first) != path) return false;
    apply_change(durable_, entries);
    return true;
  });
}

void MemoryFileSystem::truncate(const std::string& path, std::uint64_t size) {
  const std::lock_guard lock(mutex_);
  admit(path);
  inode(path).bytes.resize(size);
  inode(path).synced = std::min(inode(path).synced, size);
}

void MemoryFileSystem::rename(const std::string& from, const std::string& to) {
  const std::lock_guard lock(mutex_);
  admit(from);
  inode(from);
  const auto is_within = [&](const std::string& path) { return path.starts_with(from + '/'); };
  const auto changes_within = [&](const Entries& entries) { return is_within(entries.begin()->first); };
  if (directory_of(from) != directory_of(to) || std::ranges::any_of(unsynced_, changes_within))
    throw illegal_state("only renaming a file, or a synced directory, within its directory is modelled");
  Entries renamed{{from, nullptr}, {to, entries_[from]}};
  for (const auto& [path, held] : entries_) {
    if (is_within(path)) renamed[to + path.substr(from.size())] = held;
  }
  change(renamed);
}

void MemoryFileSystem::remove(const std::string& path) {
  const std::lock_guard lock(mutex_);
  admit(path);
  change({{path, nullptr}});
}

void MemoryFileSystem::create_directories(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (path.empty()) return;
  if (!exists(path)) {
    create_directories(directory_of(path));
    admit(path);
    change({{path, std::make_shared<Inode>(Inode{.is_directory = true})}});
  }
  sync(directory_of(path));
}

bool MemoryFileSystem::exists(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return path.empty() || entries_.contains(path);
}

std::vector<std::string> MemoryFileSystem::list(const std::string& directory) {
  const std::lock_guard lock(mutex_);
  if (!exists(directory)) throw io_error("cannot list [{}]: no such directory", directory);
  std::vector<std::string> names;
  for (const auto& [path, inode] : entries_) {
    if (directory_of(path) == directory) names.push_back(path.substr(directory.size() + 1));
  }
  return names;
}

void MemoryFileSystem::fail_after(std::size_t successes, std::size_t failures) {
  const std::lock_guard lock(mutex_);
  successes_ = successes;
  failures_ = failures;
  has_failed_ = false;
}

void MemoryFileSystem::lose_power(Random& random) {
  const std::lock_guard lock(mutex_);
  const double kept = random.pick<double>({0, 0.5, 1});
  for (const Entries& entries : unsynced_) {
    if (random.chance(kept)) apply_change(durable_, entries);
  }
  unsynced_.clear();
  entries_.clear();
  for (const auto& [path, inode] : durable_) {
    if (!exists(directory_of(path))) continue;
    std::string& bytes = inode->bytes;
    const auto unsynced_offset = [&, synced = inode->synced] { return random.between(synced, bytes.size()); };
    if (random.chance(0.7)) bytes.resize(random.chance(0.3) ? inode->synced : unsynced_offset());
    if (random.chance(0.3)) {
      const std::int64_t hole = unsynced_offset();
      std::fill(bytes.begin() + hole, bytes.begin() + random.between(hole, bytes.size()), '\0');
    }
    inode->synced = bytes.size();
    entries_[path] = inode;
  }
  durable_ = entries_;
  heal();
}

void MemoryFileSystem::admit(const std::string& path) {
  ++changes_;
  if (successes_ > 0) {
    --successes_;
  } else if (failures_ > 0) {
    --failures_;
    has_failed_ = true;
    throw io_error("cannot write [{}]: injected fault", path);
  }
}

MemoryFileSystem::Inode& MemoryFileSystem::inode(const std::string& path) {
  const auto found = entries_.find(path);
  if (found == entries_.end()) throw io_error("cannot open [{}]: no such file", path);
  return *found->second;
}

void MemoryFileSystem::change(const Entries& entries) {
  apply_change(entries_, entries);
  unsynced_.push_back(entries);
}

}  // namespace troupe::test
