#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "actors/cluster/stores/metadata_store.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/runtime/signal.hpp"
#include "base/bytes.hpp"
#include "base/error.hpp"

namespace troupe {
namespace {

/// The file holds: the magic; the format, 32 bits; the store's version, 64 bits; sized keys and values in turn; and a
/// checksum of all that, 64 bits.
constexpr std::string_view metadata_magic = "TRPMETA\n";
constexpr std::uint32_t metadata_format = 1;

class MetadataFile final : public MetadataStore {
 public:
  MetadataFile(FileSystem& files, std::string path) : files_(files), path_(std::move(path)) {
    if (files_.exists(path_)) decode(files_.map(path_)->bytes());
  }

  Contents load(std::uint64_t known_version) override {
    return contents_.version > known_version ? contents_ : Contents{contents_.version, {}, contents_.members};
  }

  std::optional<std::uint64_t> commit(std::uint64_t version, const Changes& changes) override {
    if (version != contents_.version) return std::nullopt;
    const Changes undoing = apply(changes);
    // A node must start, and note a failed shard, even when its disk takes no write.
    if (!in_doubt_ && std::ranges::all_of(changes, holds_placement, &Changes::value_type::first)) return version;
    in_doubt_ = true;
    try {
      files_.replace(path_, encode(version + 1));
    } catch (...) {
      apply(undoing);
      take_back();
      throw;
    }
    in_doubt_ = false;
    return ++contents_.version;
  }

  void join(const Member& self) override { contents_.members = {{self.id, self}}; }
  void leave() override {}
  void await_news() override { never_.wait_past(0); }

 private:
  /// Returns the changes that undo them.
  Changes apply(const Changes& changes) {
    Changes undoing;
    for (const auto& [key, value] : changes) {
      auto held = contents_.entries.extract(key);
      undoing[key] = held ? std::optional(std::move(held.mapped())) : std::nullopt;
      if (value) contents_.entries.emplace(key, *value);
    }
    return undoing;
  }

  /// A commit that fails at its last sync has replaced the file. The node goes on without the change, and a restart
  /// should not bring it about: it may be the deletion of an index that takes writes meanwhile.
  void take_back() {
    try {
      files_.replace(path_, encode(contents_.version));
    } catch (const Error& error) {
      spdlog::warn("until the next change of metadata, a restart may apply the one that has failed: {}", error.reason);
    }
  }

  std::string encode(std::uint64_t version) const {
    std::string bytes(metadata_magic);
    append_fixed(bytes, metadata_format);
    append_fixed(bytes, version);
    for (const auto& [key, value] : contents_.entries) {
      if (lasts_only_with_others(key)) continue;
      append_sized(bytes, key);
      append_sized(bytes, value);
    }
    append_fixed(bytes, hash_bytes(bytes));
    return bytes;
  }

  void decode(std::string_view bytes) {
    constexpr std::size_t checksum_size = sizeof(std::uint64_t);
    constexpr std::size_t least_size = metadata_magic.size() + sizeof metadata_format + sizeof contents_.version;
    if (bytes.size() < least_size + checksum_size || !bytes.starts_with(metadata_magic)) {
      throw corrupt_index("[{}] is not a file of Troupe's metadata", path_);
    }
    ByteReader reader(bytes.data() + metadata_magic.size());
    if (const auto format = reader.fixed<std::uint32_t>(); format != metadata_format) {
      throw corrupt_index("[{}] has format {}, and this Troupe reads format {}", path_, format, metadata_format);
    }
    bytes.remove_suffix(checksum_size);
    if (hash_bytes(bytes) != troupe::load<std::uint64_t>(bytes.end())) throw corrupt_index("[{}] is damaged", path_);
    contents_.version = reader.fixed<std::uint64_t>();
    while (reader.position() < bytes.end()) {
      const std::string_view key = reader.sized();
      contents_.entries.emplace(key, reader.sized());
    }
  }

  FileSystem& files_;
  std::string path_;
  Contents contents_;
  /// Whether the file may hold a change whose commit failed.
  bool in_doubt_ = false;
  Signal never_;
};

}  // namespace

std::unique_ptr<MetadataStore> open_metadata_file(FileSystem& files, std::string path) {
  return std::make_unique<MetadataFile>(files, std::move(path));
}

}  // namespace troupe
