#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/paced_map.hpp"
#include "base/settings.hpp"
#include "index/mapping/mapping.hpp"

namespace troupe {

class JsonFields;

/// Another name for an index, perhaps for a part of it.
struct Alias {
  /// Reads what `PUT /index/_alias/name` takes; null is an alias without options.
  static Alias from_json(const Json& definition);
  /// The same, from an object that has other members too.
  static Alias take_from(JsonFields& fields);
  Json to_json() const;
  bool operator==(const Alias&) const = default;

  /// A query, or null.
  Json filter;
  /// Empty for none; `search_routing` may list several values, with commas between.
  std::string index_routing;
  std::string search_routing;
  std::optional<bool> is_write_index;
  std::optional<bool> is_hidden;
};

using Aliases = PacedMap<Alias>;

Json aliases_to_json(const Aliases& aliases);

/// What a request does with an index; the `index.blocks.*` settings forbid some of these.
enum class Access { unchecked, read, write, read_metadata, write_metadata, delete_index };

/// One of the `index.blocks.*` settings, with the id and the words that OpenSearch gives it.
struct IndexBlock {
  bool forbids(Access access) const;

  std::string_view setting;
  int id = 0;
  int status = 0;
  std::string_view description;
  /// A bit for each `Access`.
  unsigned forbidden = 0;
};

/// Everything about an index but its documents. Shared as immutable: a change makes a new one.
struct IndexMetadata {
  /// Takes back what `to_stored` gave.
  static IndexMetadata from_stored(const Json& stored);
  Json to_stored() const;
  /// The part of that which is not its name, settings, mapping or aliases.
  Json stored_head() const;
  void take_head(JsonFields& fields);

  bool hidden() const { return settings.flag("index.hidden", false); }
  std::uint32_t replica_count() const;
  /// Those that are on.
  std::vector<IndexBlock> blocks() const;
  /// Throws a `cluster_block_exception` if a block forbids `access`.
  void check_access(Access access) const;

  std::string name;
  std::string uuid;
  /// By full name, such as "index.refresh_interval". They were validated when they were set. Those at their default
  /// are absent.
  Settings settings;
  MappingPtr mapping;
  std::uint32_t shard_count = 1;
  /// A multiple of `shard_count`. A routing value goes to shard
  /// `floor_mod(murmur3(value), routing_shard_count) / (routing_shard_count / shard_count)`.
  std::uint32_t routing_shard_count = 1024;
  /// Grows with every change.
  std::uint64_t version = 0;
  bool closed = false;
  Aliases aliases;
  /// The stream that it is a backing index of; empty for none.
  std::string data_stream;
  /// When a rollover last took the writes away from it; 0 if none has.
  std::int64_t rolled_over_millis = 0;
};

using IndexMetadataPtr = std::shared_ptr<const IndexMetadata>;

}  // namespace troupe
