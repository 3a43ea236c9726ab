#include "tests/support/memory_file_system.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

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
  Writable(MemoryFileSystem& files, const std::string& path, std::size_t offset)
      : files_(files), path_(path), inode_(files.entries_[path]), offset_(offset) {}

 private:
  void write(std::string_view bytes) override {
    const std::lock_guard lock(files_.mutex_);
    const bool down = files_.has_failed_ && files_.failures_ > 0;
    const std::size_t half = down ? 0 : bytes.size() / 2;
    put(bytes.substr(0, half));
    files_.admit(path_);
    put(bytes.substr(half));
  }

  void put(std::string_view bytes) {
    const std::size_t end = offset_ + bytes.size();
    if (files_.total_bytes_ > 0 &&
        std::ssize(inode_->bytes) + files_.capacity(path_).available_bytes < std::int64_t(end))
      throw disk_full("the disk is full: cannot write [{}]", path_);
    inode_->bytes.replace(offset_, bytes.size(), bytes);
    std::vector<Range>& dirty = inode_->dirty;
    if (dirty.empty() || dirty.back().end != offset_) dirty.push_back({offset_, end});
    dirty.back().end = offset_ = end;
  }

  void flush() override { files_.flush(*inode_, path_); }

  MemoryFileSystem& files_;
  std::string path_;
  std::shared_ptr<Inode> inode_;
  std::size_t offset_;
};

std::unique_ptr<WritableFile> MemoryFileSystem::open_empty(const std::string& path) {
  const std::lock_guard lock(mutex_);
  admit(path);
  if (!exists(directory_of(path))) throw io_error("cannot create [{}]: no such directory", path);
  change({{path, std::make_shared<Inode>()}});
  return std::make_unique<Writable>(*this, path, 0);
}

std::unique_ptr<WritableFile> MemoryFileSystem::overwrite(const std::string& path, std::uint64_t offset) {
  const std::lock_guard lock(mutex_);
  inode(path);
  return std::make_unique<Writable>(*this, path, offset);
}

std::unique_ptr<MappedFile> MemoryFileSystem::map(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return std::make_unique<CopiedFile>(inode(path).bytes);
}

void MemoryFileSystem::flush(Inode& file, const std::string& path) {
  const std::lock_guard lock(mutex_);
  const std::vector<Range> dirty = std::exchange(file.dirty, {});
  try {
    admit_sync(path);
  } catch (const Error&) {
    file.dropped.insert(file.dropped.end(), dirty.begin(), dirty.end());
    throw;
  }
  file.stored.resize(file.bytes.size());
  for (const auto [begin, end] : dirty) file.stored.replace(begin, end - begin, file.bytes, begin, end - begin);
}

void MemoryFileSystem::flush(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const bool was_dropped = !dropped_directories_.insert(path).second;
  path.empty() ? admit_sync(path) : flush(inode(path), path);
  if (was_dropped) return;
  dropped_directories_.erase(path);
  std::erase_if(unsynced_, [&](const Entries& entries) {
    if (directory_of(entries.begin()->first) != path) return false;
    apply_change(durable_, entries);
    return true;
  });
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
    change({{path, std::make_shared<Inode>()}});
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

Capacity MemoryFileSystem::capacity(const std::string& /*path*/) {
  const std::lock_guard lock(mutex_);
  return total_bytes_ == 0 ? Capacity() : Capacity{total_bytes_, total_bytes_ - used_bytes()};
}

void MemoryFileSystem::leave_room(std::int64_t bytes) {
  const std::lock_guard lock(mutex_);
  total_bytes_ = used_bytes() + bytes;
}

std::int64_t MemoryFileSystem::used_bytes() const {
  std::int64_t bytes = 0;
  for (const auto& [path, inode] : entries_) bytes += std::ssize(inode->bytes);
  return bytes;
}

void MemoryFileSystem::Inode::lose_power(Random& random) {
  const std::size_t synced = stored.size();
  const std::size_t longest = std::max(synced, bytes.size());
  stored.resize(!random.chance(0.7) ? longest : random.chance(0.3) ? synced : random.between(synced, longest));
  const auto keep = [&](std::size_t begin, std::size_t end) {
    end = std::min({end, stored.size(), bytes.size()});
    if (begin < end) stored.replace(begin, end - begin, bytes, begin, end - begin);
  };
  for (const auto [begin, end] : std::exchange(dropped, {})) {
    if (random.chance(0.5)) keep(begin, end);
  }
  for (const auto [begin, end] : std::exchange(dirty, {})) {
    if (begin < synced && random.chance(0.3)) continue;
    const std::size_t hole = random.chance(0.3) ? random.between(begin, end) : end;
    keep(begin, hole);
    keep(random.between(hole, end), end);
  }
  bytes = stored;
}

void MemoryFileSystem::fail_after(std::size_t successes, std::size_t failures) {
  const std::lock_guard lock(mutex_);
  successes_ = successes;
  failures_ = failures;
  syncs_left_ = 0;
  has_failed_ = false;
}

void MemoryFileSystem::lose_power(Random& random) {
  const std::lock_guard lock(mutex_);
  const double kept = random.pick<double>({0, 0.5, 1});
  for (const Entries& entries : unsynced_) {
    if (random.chance(kept)) apply_change(durable_, entries);
  }
  unsynced_.clear();
  dropped_directories_.clear();
  entries_.clear();
  for (const auto& [path, inode] : durable_) {
    if (!exists(directory_of(path))) continue;
    inode->lose_power(random);
    entries_[path] = inode;
  }
  durable_ = entries_;
  heal();
}

void MemoryFileSystem::admit_sync(const std::string& path) {
  admit(path);
  if (syncs_left_ == 0 || --syncs_left_ > 0) return;
  has_failed_ = true;
  throw io_error("cannot sync [{}]: injected fault", path);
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
  dropped_directories_.erase(directory_of(entries.begin()->first));
}

}  // namespace troupe::test
