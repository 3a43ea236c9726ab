#include "cli/migrate/shard_pages.hpp"

#include <algorithm>

#include "actors/net/percent_encoding.hpp"
#include "actors/services/rewrites/remote_page.hpp"

namespace troupe {
namespace {

constexpr std::int64_t page_bytes = 4 << 20;

/// An index that has never had a mapping does not know the field.
Json by_write(const char* order) {
  return Json::object({{"_seq_no", Json::object({{"order", order}, {"unmapped_type", "long"}})}});
}

}  // namespace

std::vector<SourceShard> SourceShard::all_of(const ServerClient& source, const MigratedIndex& index) {
  Json stats = source.ask("GET", index_path(index.name) + "/_stats/docs?level=shards");
  std::vector<SourceShard> shards;
  for (std::uint32_t number = 0; number < index.settings.integer("index.number_of_shards", 1); ++number) {
    Json copies = stats["indices"][index.name]["shards"].take(std::to_string(number));
    if (copies.is_null()) copies = Json::array();
    const auto primary =
        std::ranges::find_if(copies.items(), [](Json& copy) { return copy["routing"]["primary"] == true; });
    if (primary == copies.items().end()) throw rejected("the source's shard {} has no primary", number);
    const Json& last = (*primary)["seq_no"]["max_seq_no"];
    const std::int64_t last_write = last.is_null() ? -1 : last.as_long();
    shards.push_back({number, (*primary)["routing"]["node"].string(), last_write});
  }
  return shards;
}

ShardPages::ShardPages(const ServerClient& source, const MigratedIndex& index, const SourceShard& shard,
                       std::int64_t after)
    : source_(source),
      index_(index),
      preference_(percent_encoded(fmt::format("_shards:{}|_prefer_nodes:{}", shard.number, shard.node))),
      position_(after),
      most_hits_(std::min<std::int64_t>(index.settings.integer("index.max_result_window", 10'000), 5000)),
      hits_wanted_(std::min<std::int64_t>(most_hits_, 200)),
      span_(hits_wanted_) {}

std::vector<ScrolledHit> ShardPages::search(const Json& body) const {
  const std::string target = fmt::format(
      "{}/_search?preference={}&allow_partial_search_results=false&request_cache=false"
      "&track_total_hits=false&seq_no_primary_term=true&source_content_type=application/json&source={}",
      index_path(index_.name), preference_, percent_encoded(body.dump()));
  RemotePage page = RemotePage::parse(source_.ask_text("GET", target), source_.authority());
  if (page.timed_out || !page.failures.empty()) throw bad_search_reply(source_.authority(), "only a part of the hits");
  return std::move(page.hits);
}

std::int64_t ShardPages::newest() const {
  const auto hits = search(Json::object({{"size", 1}, {"_source", false}, {"sort", by_write("desc")}}));
  return hits.empty() ? -1 : hits.front().document.stamp.seq_no;
}

// After a `_shrink`, several documents have one number. So a full page ends before its last number, and if that leaves
// nothing, the next asks for that number alone.
std::vector<ScrolledHit> ShardPages::next(std::int64_t end) {
  const std::int64_t from = position_;
  const std::int64_t last = from + std::min(span_, end - from);
  const bool is_one_number = last == from + 1;
  Json body =
      Json::object({{"size", is_one_number ? most_hits_ : hits_wanted_}, {"version", true}, {"sort", by_write("asc")}});
  body["query"]["range"]["_seq_no"] = Json::object({{"gt", from}, {"lte", last}});
  std::vector<ScrolledHit> hits;
  try {
    hits = search(body);
  } catch (const Error& error) {
    // The reply may have been too large for either side.
    if (is_one_number || hits_wanted_ == 1 || (error.status != 400 && error.status != 429)) throw;
    hits_wanted_ = std::max<std::int64_t>(hits_wanted_ / 16, 1);
    return hits;
  }
  const bool is_full = !is_one_number && std::ssize(hits) == hits_wanted_;
  position_ = is_full ? hits.back().document.stamp.seq_no - 1 : last;
  if (position_ < from) throw bad_search_reply(source_.authority(), "hits that were not asked for");
  std::erase_if(hits, [&](const ScrolledHit& hit) { return hit.document.stamp.seq_no > position_; });
  span_ = is_full && hits.empty() ? 1 : pace_by(hits, position_ - from);
  return hits;
}

std::int64_t ShardPages::pace_by(const std::vector<ScrolledHit>& hits, std::int64_t numbers) {
  std::int64_t bytes = 1;
  for (const ScrolledHit& hit : hits) bytes += std::ssize(hit.document.source);
  if (!hits.empty()) hits_wanted_ = std::clamp<std::int64_t>(page_bytes * std::ssize(hits) / bytes, 1, most_hits_);
  const std::int64_t numbers_per_hit = numbers / std::max<std::int64_t>(std::ssize(hits), 1);
  return std::min<std::int64_t>(numbers_per_hit + 1, std::int64_t{1} << 40) * hits_wanted_;
}

}  // namespace troupe
