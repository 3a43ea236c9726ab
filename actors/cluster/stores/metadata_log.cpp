#include "actors/cluster/stores/metadata_log.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "actors/cluster/stores/first_format.hpp"
#include "base/bytes.hpp"
#include "base/error.hpp"

namespace troupe {
namespace {

constexpr std::string_view metadata_magic = "TRPMETA\n";
constexpr std::uint32_t metadata_format = 2;
constexpr std::size_t metadata_header_size = metadata_magic.size() + sizeof metadata_format;
/// A small file is not worth writing anew.
constexpr std::uint64_t least_growth_to_rewrite = 1 << 20;
/// Kept for changes of settings. The file grows by as much again.
constexpr std::uint64_t settings_room = 32 << 10;

/// Enough for a frame of its own and for a tombstone.
std::uint64_t removal_bytes_of(std::string_view key) { return 2 * key.size() + 128; }

struct MetadataFrameHeader {
  std::uint64_t size_hash(std::uint64_t offset) const {
    return hash_bytes({reinterpret_cast<const char*>(&size), sizeof size}, offset);
  }

  std::uint64_t size;
  /// Both are seeded with the frame's offset.
  std::uint64_t hash_of_size;
  std::uint64_t hash_of_payload;
};

std::string metadata_frame(std::uint64_t offset, std::uint64_t version, const EntryChanges& changes) {
  std::string payload;
  append_fixed(payload, version);
  append_changes(payload, changes);
  MetadataFrameHeader header{payload.size(), 0, hash_bytes(payload, offset)};
  header.hash_of_size = header.size_hash(offset);
  std::string frame;
  append_fixed(frame, header);
  return frame + payload;
}

/// None unless a whole frame starts there.
std::optional<std::string_view> metadata_payload_at(std::string_view file, std::size_t offset) {
  if (file.size() - offset < sizeof(MetadataFrameHeader)) return std::nullopt;
  const auto header = load<MetadataFrameHeader>(file.data() + offset);
  if (header.hash_of_size != header.size_hash(offset)) return std::nullopt;
  const std::string_view payload = file.substr(offset + sizeof header, header.size);
  return hash_bytes(payload, offset) == header.hash_of_payload ? std::optional(payload) : std::nullopt;
}

}  // namespace

MetadataLog::MetadataLog(FileSystem& files, std::string path) : files_(files), path_(std::move(path)) {
  if (files_.exists(path_)) read(files_.read(path_));
  for (const auto& [key, value] : entries_) removal_bytes_ += removal_bytes_of(key);
}

std::string MetadataLog::encode(std::uint64_t version, const Entries& entries) {
  std::string bytes(metadata_magic);
  append_fixed(bytes, metadata_format);
  return bytes + metadata_frame(metadata_header_size, version, changes_between({}, entries));
}

void MetadataLog::read(std::string_view bytes) {
  file_size_ = bytes.size();
  if (bytes.size() < metadata_header_size || !bytes.starts_with(metadata_magic))
    throw corrupt_index("[{}] is not a file of Troupe's metadata", path_);
  const auto format = load<std::uint32_t>(bytes.data() + metadata_magic.size());
  if (format == 1) {
    if (!read_first_format_file(bytes, metadata_header_size, version_, entries_))
      throw corrupt_index("[{}] is damaged", path_);
    return;
  }
  if (format != metadata_format)
    throw corrupt_index("[{}] has format {}, and this Troupe reads up to format {}", path_, format, metadata_format);

  size_ = metadata_header_size;
  while (const auto payload = metadata_payload_at(bytes, size_)) {
    version_ = load<std::uint64_t>(payload->data());
    apply_changes(entries_, read_changes(payload->substr(sizeof version_)));
    last_frame_ = size_;
    size_ += sizeof(MetadataFrameHeader) + payload->size();
    if (rewritten_size_ == 0) rewritten_size_ = size_;
  }
  // Each frame is synced before the next is written, and the first before the file gets its name. So a crash can only
  // have torn a last frame that is not the first.
  bool damaged = rewritten_size_ == 0;
  const std::size_t end = bytes.find_last_not_of('\0');
  for (std::size_t offset = size_; offset < end && !damaged; ++offset)
    damaged = metadata_payload_at(bytes, offset).has_value();
  if (damaged) throw corrupt_index("[{}] is damaged", path_);
}

void MetadataLog::take_over() {
  if (file_size_ == 0) return;
  try {
    if (size_ == 0) return rewrite();
    // A sync alone would not do: one may have failed before, and left the frame only in the cache.
    if (size_ > rewritten_size_) write_at(last_frame_, files_.map(path_)->copy(last_frame_, size_ - last_frame_));
    make_room(size_ + removal_bytes_, 0);
  } catch (const Error& error) {
    if (!error.is(disk_full)) throw;
    spdlog::warn("[{}] may have no room for changes: {}", path_, error.reason);
  }
}

void MetadataLog::append(std::uint64_t version, EntryChanges changes, Urgency urgency) {
  std::erase_if(changes, [&](const auto& change) {
    const auto held = entries_.find(change.first);
    return held == entries_.end() ? !change.second : held->second == change.second;
  });
  std::uint64_t removal_bytes = removal_bytes_;
  for (const auto& [key, value] : changes) {
    if (!value) removal_bytes -= removal_bytes_of(key);
    if (!entries_.contains(key)) removal_bytes += removal_bytes_of(key);
  }
  if (size_ == 0) rewrite();
  if (is_in_doubt()) take_back();
  const std::string frame = metadata_frame(size_, version, changes);
  const std::uint64_t end = size_ + frame.size() + removal_bytes;
  make_room(end, urgency == Urgency::vital ? 0 : urgency == Urgency::setting ? end : end + settings_room);
  try {
    write_at(size_, frame);
  } catch (const Error&) {
    // The node goes on without the change, and a restart should not bring it about: it may be the deletion of an index
    // that takes writes meanwhile.
    in_doubt_ = true;
    try {
      take_back();
    } catch (const Error& error) {
      spdlog::warn("until the next change of metadata, a restart may apply the one that has failed: {}", error.reason);
    }
    throw;
  }
  last_frame_ = std::exchange(size_, size_ + frame.size());
  file_size_ = std::max(file_size_, size_);
  removal_bytes_ = removal_bytes;
  version_ = version;
  apply_changes(entries_, std::move(changes));
  if (size_ > 2 * rewritten_size_ + least_growth_to_rewrite) try_rewrite();
}

void MetadataLog::write_at(std::uint64_t offset, std::string_view bytes) {
  const auto file = files_.overwrite(path_, offset);
  file->append(bytes);
  file->sync();
}

void MetadataLog::make_room(std::uint64_t end, std::uint64_t least) {
  if (file_size_ >= end + settings_room) return;
  try {
    const std::uint64_t size = end + 2 * settings_room;
    write_at(file_size_, std::string(size - file_size_, '\0'));
    file_size_ = size;
  } catch (const Error& error) {
    if (!error.is(disk_full) || file_size_ < least) throw;
  }
}

void MetadataLog::take_back() {
  // Only a whole frame counts, so its header is all that has to go.
  write_at(size_, std::string(sizeof(MetadataFrameHeader), '\0'));
  in_doubt_ = false;
}

void MetadataLog::rewrite() {
  std::string bytes = encode(version_, entries_);
  const std::uint64_t size = bytes.size();
  bytes.append(removal_bytes_ + 2 * settings_room, '\0');
  const std::string draft = path_ + ".tmp";
  files_.write(draft, bytes);
  // Until the folder is synced, either file may be the one that a restart finds.
  size_ = 0;
  files_.rename(draft, path_);
  files_.sync(parent_of(path_));
  size_ = rewritten_size_ = size;
  file_size_ = bytes.size();
  in_doubt_ = false;
}

void MetadataLog::try_rewrite() {
  try {
    rewrite();
  } catch (const Error& error) {
    rewritten_size_ = size_;
    spdlog::warn("[{}] stays as it has grown: {}", path_, error.reason);
  }
}

void MetadataLog::close() {
  if (in_doubt_ || size_ > rewritten_size_) try_rewrite();
}

}  // namespace troupe
