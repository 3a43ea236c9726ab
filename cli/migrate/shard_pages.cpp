#include "cli/migrate/shard_pages.hpp"

#include <algorithm>

#include "actors/net/percent_encoding.hpp"
#include "actors/services/rewrites/remote_page.hpp"

namespace troupe {
namespace {

constexpr std::int64_t page_bytes = 4 << 20;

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
  const auto hits =
      search(Json::object({{"size", 1}, {"_source", false}, {"sort", Json::object({{"_seq_no", "desc"}})}}));
  return hits.empty() ? -1 : hits.front().document.stamp.seq_no;
}

std::vector<ScrolledHit> ShardPages::next(std::int64_t end) {
  const std::int64_t last = position_ + std::min(span_, end - position_);
  Json body = Json::object({{"size", hits_wanted_}, {"version", true}, {"sort", "_seq_no"}});
  body["query"]["range"]["_seq_no"] = Json::object({{"gt", position_}, {"lte", last}});
  std::vector<ScrolledHit> hits;
  try {
    hits = search(body);
  } catch (const Error& error) {
    // The reply may have been too large for either side.
    if (hits_wanted_ == 1 || (error.status != 400 && error.status != 429)) throw;
    hits_wanted_ = std::max<std::int64_t>(hits_wanted_ / 16, 1);
    return hits;
  }
  const std::int64_t from = position_;
  position_ = std::ssize(hits) == hits_wanted_ ? hits.back().document.stamp.seq_no : last;
  if (position_ <= from) throw bad_search_reply(source_.authority(), "hits that were not asked for");
  std::int64_t bytes = 1;
  for (const ScrolledHit& hit : hits) bytes += std::ssize(hit.document.source);
  if (!hits.empty()) hits_wanted_ = std::clamp<std::int64_t>(page_bytes * std::ssize(hits) / bytes, 1, most_hits_);
  const std::int64_t numbers_per_hit = (position_ - from) / std::max<std::int64_t>(std::ssize(hits), 1);
  span_ = std::min<std::int64_t>(numbers_per_hit + 1, std::int64_t{1} << 40) * hits_wanted_;
  return hits;
}

}  // namespace troupe
