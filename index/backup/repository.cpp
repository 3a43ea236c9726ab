#include "index/backup/repository.hpp"

#include <algorithm>
#include <set>

#include "base/bytes.hpp"
#include "base/msgpack.hpp"
#include "index/codec/file_format.hpp"
#include "index/metadata/names.hpp"
#include "index/shard/commit.hpp"

namespace troupe {
namespace {

constexpr FileFormat record_format{"TROUPSNP", 1};
constexpr std::string_view record_suffix = ".snapshot";

std::uint64_t hash_of_file(const MappedFile& file) {
  std::uint64_t hash = 0;
  guard_mapped_reads([&] { hash = hash_bytes(file.bytes()); });
  return hash;
}

/// A running shard checks each part of a segment only once, and not at all if it wrote the segment itself.
void verify_copy(FileSystem& files, const std::string& copy, const std::string& original) {
  try {
    Segment::open(files, copy, Segment::Origin::stored)->verify();
  } catch (Error& error) {
    if (!error.is(corrupt_index)) throw;
    throw corrupt_index("the copy of [{}] is damaged", original).caused_by(std::move(error));
  }
}

}  // namespace

std::optional<MappedSegments> MappedSegments::map(const ShardFolder& folder, SegmentSetPtr set) {
  MappedSegments mapped{std::move(set)};
  for (const ShardSegment& segment : mapped.set->segments) {
    if (const auto& open = segment.view.segment; open->is_held()) {
      mapped.files.emplace_back(open, &open->file());
      continue;
    }
    const std::string path = folder.segment_path(segment.number);
    try {
      mapped.files.push_back(folder.files().map(path));
    } catch (const Error&) {
      if (folder.files().exists(path)) throw;
      return std::nullopt;
    }
  }
  return mapped;
}

void BackupRepository::create_folders() const {
  files_->create_directories(records_folder());
  files_->create_directories(segments_folder());
}

std::string BackupRepository::record_path(std::string_view backup) const {
  return fmt::format("{}/{:016x}{:016x}{}", records_folder(), hash_bytes(backup), hash_bytes(backup, 1), record_suffix);
}

std::string BackupRepository::file_path(const BackupFile& file) const {
  return fmt::format("{}/{:016x}-{}", segments_folder(), file.hash, file.size);
}

BackupRecord BackupRepository::read_record(const std::string& path) const {
  return unpack<BackupRecord>(record_format.unseal(files_->read(path), path).payload);
}

std::optional<BackupRecord> BackupRepository::find_record(const std::string& path) const {
  try {
    return read_record(path);
  } catch (const Error&) {
    if (files_->exists(path)) throw;
    return std::nullopt;
  }
}

std::vector<BackupRecord> BackupRepository::list() const {
  std::vector<BackupRecord> records;
  if (!files_->exists(records_folder())) return records;
  for (const std::string& name : files_->list(records_folder())) {
    if (!name.ends_with(record_suffix)) continue;
    if (auto record = find_record(records_folder() + "/" + name)) records.push_back(std::move(*record));
  }
  std::ranges::sort(records, {}, [](const BackupRecord& record) { return std::tie(record.start_millis, record.name); });
  return records;
}

void BackupRepository::write(const BackupRecord& record) const {
  std::string file;
  record_format.seal(pack(record), file);
  files_->replace(record_path(record.name), file);
}

void BackupRepository::remove(std::string_view backup) const { files_->remove(record_path(backup)); }

BackupRepository::Freed BackupRepository::remove_unused() const {
  // A record must be gone for good before its segments go.
  files_->sync(records_folder());
  std::set<std::string> used;
  for (const BackupRecord& record : list()) {
    used.insert({record_path(record.name), lock_path(record.name)});
    // Any other lists segments only to show how far it came.
    if (record.state != BackupRecord::State::success) continue;
    for (const BackupIndex& index : record.indices) {
      for (const BackupShard& shard : index.shards) {
        for (const BackupSegment& segment : shard.segments) used.insert(file_path(segment.file));
      }
    }
  }
  Freed freed;
  for (const std::string& folder : {records_folder(), segments_folder()}) {
    for (const std::string& name : files_->list(folder)) {
      const std::string path = fmt::format("{}/{}", folder, name);
      if (used.contains(path)) continue;
      if (name.find('.') == std::string::npos) {
        ++freed.files;
        freed.bytes += files_->map(path)->bytes().size();
      }
      files_->remove(path);
    }
  }
  return freed;
}

BackupShard BackupRepository::store(const MappedSegments& segments) const {
  const ShardFolder scratch(*files_, fmt::format("{}/{}.partial", segments_folder(), random_uuid()));
  files_->create_directories(scratch.path());
  BackupShard shard;
  Commit commit{.generation = 1, .segments = segments.set};
  for (std::size_t i = 0; i < segments.files.size(); ++i) {
    const ShardSegment& segment = segments.set->segments[i];
    const std::string_view bytes = segments.files[i]->bytes();
    BackupFile file{hash_of_file(*segments.files[i]), bytes.size()};
    if (!files_->exists(file_path(file))) {
      const std::string copy = scratch.path() + "-segment";
      files_->write(copy, bytes);
      verify_copy(*files_, copy, segment.view.segment->path());
      files_->rename(copy, file_path(file));
      file.written = true;
    }
    shard.segments.push_back({segment.number, file});
    commit.next_segment = std::max(commit.next_segment, segment.number + 1);
  }
  write_commit(scratch, commit, *segments.set);
  shard.manifest = files_->read(scratch.manifest_path());
  files_->remove(scratch.path());
  files_->sync(segments_folder());
  return shard;
}

void BackupRepository::restore(const BackupShard& shard, const ShardFolder& target, DiskSpace& space) const {
  target.files().create_directories(target.path());
  for (const auto& [number, file] : shard.segments) {
    space.require(file.size, "the restore");
    const auto mapped = files_->map(file_path(file));
    if (hash_of_file(*mapped) != file.hash) throw corrupt_index("[{}] is damaged", file_path(file));
    target.files().write(target.segment_path(number), mapped->bytes());
  }
  target.files().sync(target.path());
  target.files().replace(target.manifest_path(), shard.manifest);
  read_commit(target, std::chrono::steady_clock::now());
}

}  // namespace troupe
