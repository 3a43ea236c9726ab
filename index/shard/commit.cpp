#include "index/shard/commit.hpp"

#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "base/msgpack.hpp"
#include "index/codec/file_format.hpp"

namespace troupe {
namespace {

constexpr FileFormat manifest_format{"TROUPMAN", 1};

struct ManifestEntry {
  std::uint64_t number = 0;
  SegmentKind kind = SegmentKind::documents;
  DocId doc_count = 0;
  /// The words of the bitset of live documents; empty if all are live.
  std::vector<char> live;
  TROUPE_FIELDS(number, kind, doc_count, live)
};

struct Manifest {
  std::uint64_t generation = 0;
  std::uint64_t log_generation = 0;
  std::uint64_t next_segment = 0;
  std::int64_t primary_term = 0;
  std::int64_t max_seq_no = 0;
  std::vector<ManifestEntry> segments;
  decltype(WriteHistory::terms) terms;
  /// Of the file; it is no part of the payload.
  std::uint64_t checksum = 0;
  TROUPE_FIELDS(generation, log_generation, next_segment, primary_term, max_seq_no, segments, terms)
};

SegmentView open_entry(const ShardFolder& folder, const ManifestEntry& entry) {
  const std::string path = folder.segment_path(entry.number);
  SegmentView view = SegmentView::of(Segment::open(folder.files(), path, Segment::Origin::stored));
  if (view.segment->doc_count() != entry.doc_count)
    throw corrupt_index("[{}] is not the segment that was committed", path);
  if (entry.live.empty()) return view;
  auto live = std::make_shared<Bitset>(entry.doc_count);
  if (entry.live.size() != live->words().size_bytes()) throw corrupt_index("[{}] is damaged", folder.manifest_path());
  std::memcpy(live->words().data(), entry.live.data(), entry.live.size());
  view.live_count = live->count();
  view.live = std::move(live);
  return view;
}

ManifestEntry entry_of(const ShardSegment& segment) {
  ManifestEntry entry{segment.number, segment.kind, segment.view.segment->doc_count(), {}};
  if (const auto& live = segment.view.live) {
    const char* const bytes = reinterpret_cast<const char*>(live->words().data());
    entry.live.assign(bytes, bytes + live->words().size_bytes());
  }
  return entry;
}

Manifest parse_manifest(std::string_view file, const std::string& path) {
  const auto [payload, checksum] = manifest_format.unseal(file, path);
  auto manifest = unpack<Manifest>(payload);
  manifest.checksum = checksum;
  return manifest;
}

}  // namespace

Commit read_commit(const ShardFolder& folder, std::chrono::steady_clock::time_point now) {
  const Manifest manifest = parse_manifest(folder.files().read(folder.manifest_path()), folder.manifest_path());
  auto set = std::make_shared<SegmentSet>();
  set->max_seq_no = manifest.max_seq_no;
  for (const ManifestEntry& entry : manifest.segments) {
    set->segments.push_back({entry.number, entry.kind, open_entry(folder, entry), set->version, now});
  }
  return {manifest.generation,
          manifest.log_generation,
          manifest.next_segment,
          manifest.primary_term,
          set,
          {manifest.terms, manifest.max_seq_no},
          manifest.checksum};
}

void verify_commit(const Commit& commit) {
  for (const ShardSegment& entry : commit.segments->segments) entry.view.segment->verify();
}

PinnedCommit pin_commit(const ShardFolder& folder) {
  const std::string path = folder.manifest_path();
  while (true) {
    PinnedCommit pinned;
    const auto pin = [&](const std::string& file) {
      return pinned.files[file.substr(folder.path().size() + 1)] = folder.files().map(file);
    };
    const std::string bytes = pin(path)->copy();
    const Manifest manifest = parse_manifest(bytes, path);
    pinned.max_seq_no = manifest.max_seq_no;
    try {
      const Commit commit = read_commit(folder, {});
      if (commit.checksum != manifest.checksum) continue;
      for (const ManifestEntry& entry : manifest.segments) pin(folder.segment_path(entry.number));
      verify_commit(commit);
      return pinned;
    } catch (const Error&) {
      // A newer commit may have let a segment go meanwhile.
      if (folder.files().read(path) == bytes) throw;
    }
  }
}

std::shared_ptr<const Segment> store_held_segment(const ShardFolder& folder, const Segment& held) {
  FileSystem& files = folder.files();
  // An attempt in vain would take the last bytes from all others.
  if (const Capacity disk = files.capacity(folder.path());
      disk.total_bytes > 0 && std::cmp_less(disk.available_bytes, held.size_bytes())) {
    throw disk_full("the disk is full: it has no room for [{}]", held.path());
  }
  files.write(held.path(), held.file().bytes());
  return Segment::open(files, held.path(), Segment::Origin::just_written);
}

void write_commit(const ShardFolder& folder, Commit& commit, const SegmentSet& previous) {
  FileSystem& files = folder.files();
  Manifest manifest{commit.generation,   commit.log_generation,       commit.next_segment,
                    commit.primary_term, commit.segments->max_seq_no, {},
                    commit.history.terms};
  bool has_new_files = false;
  for (const ShardSegment& segment : commit.segments->segments) {
    manifest.segments.push_back(entry_of(segment));
    if (previous.segment(segment.number) != nullptr) continue;
    files.sync_file(folder.segment_path(segment.number));
    // The log, which is about to go, can still replace a segment that has been cut short.
    guard_mapped_reads([&] { segment.view.segment->check_whole(); });
    has_new_files = true;
  }
  if (has_new_files) files.sync(folder.path());

  std::string file;
  commit.checksum = manifest_format.seal(pack(manifest), file);
  files.replace(folder.manifest_path(), file);
}

}  // namespace troupe
