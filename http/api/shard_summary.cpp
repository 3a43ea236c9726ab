#include "http/api/shard_summary.hpp"

#include <algorithm>

#include "base/json_writer.hpp"

namespace troupe {

ShardSummary::ShardSummary(std::span<const IndexEntry> indices, bool primaries_only) {
  for (const IndexEntry& index : indices) {
    if (!index.placement || primaries_only) {
      active_ += index.metadata->shard_count;
    } else {
      for (const ShardPlacement& shard : *index.placement)
        active_ += std::ranges::count(shard.copies, ShardCopy::State::in_sync, &ShardCopy::state);
    }
    total_ += index.metadata->shard_count * (primaries_only ? 1 : 1 + index.metadata->replica_count());
  }
}

void ShardSummary::fail(const IndexMetadata& index, std::uint32_t shard, const Error& error) {
  if (failures_.empty()) status_ = error.status;
  failures_.push_back(Json::object({{"shard", shard}, {"index", index.name}, {"reason", error_json(error)}}));
}

void ShardSummary::note(std::span<const IndexEntry> indices, std::span<const Result<Done>> results) {
  auto result = results.begin();
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard, ++result) {
      if (const auto& error = result->error) fail(*index.metadata, shard, *error);
    }
  }
}

Json ShardSummary::to_json() const {
  const auto failed = static_cast<std::int64_t>(failures_.size());
  Json shards =
      Json::object({{"total", std::max(total_, active_)}, {"successful", active_ - failed}, {"failed", failed}});
  if (failed > 0) shards["failures"] = failures_;
  return Json::object({{"_shards", std::move(shards)}});
}

int ShardSummary::status() const { return status_; }

Json error_json(const Error& error) {
  JsonWriter out;
  out.begin_object();
  error.write_members(out);
  return Json::parse(out.end_object().text());
}

}  // namespace troupe
