#include "actors/services/search/slow_log.hpp"

#include <absl/strings/str_join.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <set>

#include "actors/runtime/caller.hpp"
#include "base/units.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_logged_body = 2000;

/// Raises `level` to the gravest whose threshold, a setting that starts with `prefix`, has been reached.
void note_thresholds(const Settings& settings, std::string_view prefix, std::chrono::nanoseconds took, int& level) {
  const auto first = settings.values.lower_bound(prefix);
  if (first == settings.values.end() || !first->first.starts_with(prefix)) return;
  for (const char* name : {"warn", "info", "debug", "trace"}) {
    const auto threshold = settings.duration(std::string(prefix) + name, std::chrono::seconds(-1));
    if (threshold.count() >= 0 && took >= threshold) level = std::max<int>(level, spdlog::level::from_str(name));
  }
}

}  // namespace

void log_if_slow(const SearchRequest& request, std::span<const ShardTarget> shards, std::chrono::nanoseconds took) {
  int level = -1;
  note_thresholds(request.source.cluster_settings, "cluster.search.request.slowlog.threshold.", took, level);
  const IndexMetadata* seen = nullptr;
  for (const ShardTarget& shard : shards) {
    if (shard.index.get() == seen) continue;
    seen = shard.index.get();
    note_thresholds(seen->settings, "index.search.slowlog.threshold.query.", took, level);
  }
  if (level < 0) return;
  std::set<std::string> indices;
  for (const ShardTarget& shard : shards) indices.insert(shard.index->name);
  std::string body = request.source.body.dump();
  if (body.size() > max_logged_body) body = std::string(utf8::prefix(body, max_logged_body)) + "...";
  const CallerPtr& caller = this_job::caller();
  spdlog::log(static_cast<spdlog::level::level_enum>(level),
              "slow search: took [{}], indices {}, shards [{}]{}, source {}", duration_text(took),
              Json(absl::StrJoin(indices, ",")).dump(), shards.size(), caller ? ", user [" + caller->user + ']' : "",
              body);
}

}  // namespace troupe
