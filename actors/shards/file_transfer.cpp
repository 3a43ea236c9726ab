#include "actors/shards/file_transfer.hpp"

#include "actors/net/peers.hpp"
#include "index/shard/commit.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

void on_disk(const std::function<void()>& work) { this_job::run_blocking(Runtime::Pool::disk, work); }

void note_progress(ShardStatus& status, const std::function<void(RecoveryProgress&)>& note) {
  const Lock lock(status.mutex);
  note(status.recovery);
}

std::uint64_t total_bytes(const FileOffer& offer) {
  std::uint64_t bytes = 0;
  for (const auto& [name, size] : offer.sizes) bytes += size;
  return bytes;
}

void gather_files(const Peers& peers, const ShardAddress& shard, const FileOffer& offer, const ShardFolder& incoming,
                  DiskSpace& space, ShardStatus& status) {
  FileSystem& files = incoming.files();
  on_disk([&] {
    incoming.remove();
    space.require(total_bytes(offer), "the recovery");
    files.create_directories(incoming.path());
  });
  for (const auto& [name, size] : offer.sizes) {
    if (name.find('/') != std::string::npos) throw illegal_state("[{}] is no file of a shard", name);
    std::unique_ptr<WritableFile> file;
    on_disk([&, &name = name] { file = files.create(fmt::format("{}/{}", incoming.path(), name)); });
    for (FileCall next{shard, offer.number, name, 0}; next.offset < size;) {
      const std::string piece = peers.call(procedures::read_file, offer.node, next);
      if (piece.empty()) throw illegal_state("[{}] has ended early", name);
      on_disk([&] {
        space.require(piece.size(), "the recovery");
        file->append(piece);
      });
      next.offset += piece.size();
      note_progress(status, [&](RecoveryProgress& progress) { progress.bytes_recovered += piece.size(); });
    }
    on_disk([&] { file->sync(); });
    note_progress(status, [](RecoveryProgress& progress) { ++progress.files_recovered; });
  }
  on_disk([&] {
    files.sync(incoming.path());
    verify_commit(read_commit(incoming, {}));
  });
}

}  // namespace

void fetch_offered_files(const Peers& peers, const ShardAddress& shard, const FileOffer& offer,
                         const ShardFolder& folder, DiskSpace& space, ShardStatus& status) {
  note_progress(status, [&](RecoveryProgress& progress) {
    progress.stage = RecoveryProgress::Stage::index;
    progress.files = offer.sizes.size();
    progress.bytes = total_bytes(offer);
    progress.bytes_recovered = progress.files_recovered = 0;
  });
  const ShardFolder incoming(folder.files(), folder.incoming_path());
  Result<Done> gathered;
  try {
    gather_files(peers, shard, offer, incoming, space, status);
  } catch (const Error& error) {
    gathered = error;
  }
  if (!gathered.ok()) on_disk([&] { incoming.discard(); });
  gathered.throw_if_failed();
}

std::string read_offered_file(ShardStatus& status, const FileCall& call) {
  constexpr std::size_t piece_bytes = 1 << 20;
  std::shared_ptr<const PinnedCommit> offered;
  {
    const Lock lock(status.mutex);
    if (const auto offer = status.offers.find(call.offer); offer != status.offers.end()) offered = offer->second.lock();
  }
  if (!offered || !offered->files.contains(call.name)) throw stale_primary("[{}] is no longer on offer", call.name);
  std::string piece;
  on_disk([&] { piece = offered->files.at(call.name)->copy(call.offset, piece_bytes); });
  return piece;
}

}  // namespace troupe
