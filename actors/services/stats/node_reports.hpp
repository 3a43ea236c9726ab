#pragma once

#include <map>
#include <optional>
#include <string>

#include "actors/runtime/machine.hpp"
#include "actors/runtime/work_counter.hpp"
#include "actors/services/stats/shard_figures.hpp"
#include "base/disk_space.hpp"
#include "base/settings.hpp"

namespace troupe {

/// What a node is.
struct NodeInfo {
  Settings settings;
  std::string os_name;
  std::string os_arch;
  std::string os_version;
  std::uint32_t available_processors = 0;
  std::size_t loops = 0;
  std::int64_t process_id = 0;
  std::string data_path;
  std::string http_address;
  std::size_t max_content_bytes = 0;
  std::string build_hash;
  /// By name.
  std::map<std::string, WorkFigures> pools;
  TROUPE_FIELDS(settings, os_name, os_arch, os_version, available_processors, loops, process_id, data_path,
                http_address, max_content_bytes, build_hash, pools)
};

struct NodeStatsChoice {
  /// None to leave the shards alone: asking them waits for those that recover.
  std::optional<FigureChoice> figures;
  bool by_shard = false;
  TROUPE_FIELDS(figures, by_shard)
};

/// How a node is doing.
struct NodeStats {
  struct Budget {
    std::size_t limit = 0;
    std::size_t used = 0;
    std::size_t tripped = 0;
    TROUPE_FIELDS(limit, used, tripped)
  };

  struct Http {
    std::size_t open_connections = 0;
    std::size_t total_connections = 0;
    std::size_t running_requests = 0;
    std::size_t rejected = 0;
    TROUPE_FIELDS(open_connections, total_connections, running_requests, rejected)
  };

  NodeInfo info;
  std::int64_t timestamp_millis = 0;
  std::int64_t uptime_millis = 0;
  bool leads = false;
  MachineStats machine;
  DiskSpace::Status disk;
  Http http;
  Budget request_memory;
  Budget body_memory;
  std::size_t actors = 0;
  /// As `_nodes/stats` shows what pipelines have done.
  Json ingest;
  /// The sum over its copies.
  ShardFigures figures;
  /// Each index by name, with this node's open copies of it by shard.
  std::map<std::string, std::map<std::uint32_t, ShardFigures>> by_shard;
  TROUPE_FIELDS(info, timestamp_millis, uptime_millis, leads, machine, disk, http, request_memory, body_memory, actors,
                ingest, figures, by_shard)
};

}  // namespace troupe
