#include "actors/cluster/stores/metadata_log.hpp"

#include <spdlog/spdlog.h>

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
  if (files_.exists(path_)) read(files_.map(path_)->bytes());
}

std::string MetadataLog::encode(std::uint64_t version, const Entries& entries) {
  std::string bytes(metadata_magic);
  append_fixed(bytes, metadata_format);
  return bytes + metadata_frame(metadata_header_size, version, changes_between({}, entries));
}

void MetadataLog::read(std::string_view bytes) {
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
    size_ += sizeof(MetadataFrameHeader) + payload->size();
    if (rewritten_size_ == 0) rewritten_size_ = size_;
  }
  // Each frame is synced before the next is written, and the first before the file gets its name. So a crash can only
  // have torn a last frame that is not the first.
  bool damaged = rewritten_size_ == 0;
  for (std::size_t offset = size_; offset < bytes.size() && !damaged; ++offset)
    damaged = metadata_payload_at(bytes, offset).has_value();
  if (damaged) throw corrupt_index("[{}] is damaged", path_);
}

void MetadataLog::append(std::uint64_t version, EntryChanges changes) {
  std::erase_if(changes, [&](const auto& change) {
    const auto held = entries_.find(change.first);
    return held == entries_.end() ? !change.second : held->second == change.second;
  });
  if (size_ == 0) rewrite();
  if (!end_) open_at_end();
  const std::string frame = metadata_frame(size_, version, changes);
  try {
    in_doubt_ = true;
    end_->append(frame);
    end_->sync();
    in_doubt_ = false;
  } catch (const Error&) {
    // The node goes on without the change, and a restart should not bring it about: it may be the deletion of an index
    // that takes writes meanwhile.
    try {
      open_at_end();
    } catch (const Error& error) {
      spdlog::warn("until the next change of metadata, a restart may apply the one that has failed: {}", error.reason);
    }
    throw;
  }
  size_ += frame.size();
  version_ = version;
  apply_changes(entries_, std::move(changes));
  if (size_ > 2 * rewritten_size_ + least_growth_to_rewrite) try_rewrite();
}

void MetadataLog::open_at_end() {
  end_.reset();
  files_.truncate(path_, size_);
  std::unique_ptr<WritableFile> end = files_.extend(path_);
  if (in_doubt_) end->sync();
  in_doubt_ = false;
  end_ = std::move(end);
}

void MetadataLog::rewrite() {
  const std::string bytes = encode(version_, entries_);
  const std::string draft = path_ + ".tmp";
  try {
    const auto file = files_.create(draft);
    file->append(bytes);
    file->sync();
  } catch (const Error&) {
    // It would hold on to the last free space of a full disk.
    if (files_.exists(draft)) files_.truncate(draft, 0);
    throw;
  }
  // Until the folder is synced, either file may be the one that a restart finds.
  end_.reset();
  size_ = 0;
  files_.rename(draft, path_);
  files_.sync(path_.substr(0, path_.rfind('/')));
  size_ = rewritten_size_ = bytes.size();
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
