#include "index/shard/shard_settings.hpp"

#include <absl/strings/match.h>

#include <algorithm>

#include "base/units.hpp"

namespace troupe {

ShardSettings::ShardSettings(const IndexMetadata& metadata) : mapping(metadata.mapping) {
  const Settings& index = metadata.settings;
  using namespace std::chrono_literals;
  // A duration is added to the clock, which must not overflow.
  const auto duration = [&](std::string_view name, std::chrono::nanoseconds otherwise) {
    return std::min<std::chrono::nanoseconds>(index.duration(name, otherwise), std::chrono::years(100));
  };
  const auto bytes = [&](std::string_view name, const char* otherwise) -> std::uint64_t {
    return parse_byte_size(index.text(name).value_or(otherwise), name);
  };
  refresh_interval = duration("index.refresh_interval", 1s);
  max_refresh_listeners = index.integer("index.max_refresh_listeners", 1000);
  sync_requests = !absl::EqualsIgnoreCase(index.text("index.translog.durability").value_or("request"), "async");
  sync_interval = duration("index.translog.sync_interval", 5s);
  flush_threshold_bytes = bytes("index.translog.flush_threshold_size", "512mb");
  tombstone_lifetime = duration("index.gc_deletes", 60s);
  max_merged_bytes = bytes("index.merge.policy.max_merged_segment", "5gb");
}

}  // namespace troupe
