#include "base/file_system.hpp"

#include <filesystem>

#include "base/mapped_reads.hpp"

namespace troupe {

std::string parent_of(const std::string& path) {
  const auto parent = std::filesystem::path(path).parent_path();
  return parent.empty() ? "." : parent.string();
}

void WritableFile::append(std::string_view bytes) {
  if (sync_failure_) throw Error(*sync_failure_);
  write(bytes);
}

void WritableFile::sync() {
  if (sync_failure_) throw Error(*sync_failure_);
  try {
    flush();
  } catch (const Error& error) {
    sync_failure_ = error;
    throw;
  }
}

std::string MappedFile::copy(std::size_t offset, std::size_t size) const {
  const std::string_view part = bytes().substr(offset, size);
  std::string copied(part.size(), '\0');
  guard_mapped_reads([&] { part.copy(copied.data(), part.size()); });
  return copied;
}

std::unique_ptr<WritableFile> FileSystem::create(const std::string& path) {
  auto file = open_empty(path);
  set_distrusted(path, false);
  return file;
}

void FileSystem::sync_file(const std::string& path) {
  if (is_distrusted(path)) throw sync_failed("cannot sync [{}]: an earlier sync of it has failed", path);
  try {
    flush(path);
  } catch (const Error& error) {
    set_distrusted(path, true);
    throw sync_failed("{}", error.reason);
  }
}

void FileSystem::sync(const std::string& directory) {
  const bool failed_before = is_distrusted(directory);
  if (failed_before) {
    // Only a change makes it dirty again.
    const std::string scratch = directory + "/.resync";
    create(scratch);
    remove(scratch);
  }
  try {
    flush(directory);
  } catch (const Error&) {
    set_distrusted(directory, true);
    throw;
  }
  if (failed_before) set_distrusted(directory, false);
}

void FileSystem::write(const std::string& path, std::string_view bytes) {
  const auto file = create(path);
  try {
    file->append(bytes);
    file->sync();
  } catch (const Error&) {
    remove(path);
    throw;
  }
}

void FileSystem::replace(const std::string& path, std::string_view bytes) {
  const std::string draft = path + ".tmp";
  write(draft, bytes);
  rename(draft, path);
  sync(parent_of(path));
}

bool FileSystem::is_distrusted(const std::string& path) {
  const Lock lock(mutex_);
  return distrusted_.contains(path);
}

void FileSystem::set_distrusted(const std::string& path, bool distrusted) {
  const Lock lock(mutex_);
  distrusted ? void(distrusted_.insert(path)) : void(distrusted_.erase(path));
}

}  // namespace troupe
