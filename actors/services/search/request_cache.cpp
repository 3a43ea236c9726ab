#include "actors/services/search/request_cache.hpp"

#include <algorithm>

#include "base/json_writer.hpp"

namespace troupe {

void RequestCache::Key::set_versions(std::span<const ShardVersion> versions) {
  shard_versions.clear();
  counters.clear();
  for (const ShardVersion& version : versions) {
    shard_versions.append(version.text).push_back(' ');
    if (version.counters != nullptr) counters.push_back(version.counters);
  }
}

RequestCache::Key RequestCache::key_of(const SearchPlan& plan) {
  const SearchSource& source = plan.request->source;
  Key key;
  JsonWriter out;
  out.value(source.body)
      .value(source.total_as_number)
      .value(plan.options.typed_keys)
      .value(plan.options.global_statistics);
  out.value(plan.options.batched_reduce_size.value_or(0)).value(plan.options.pre_filter_shard_size.value_or(0));
  for (const auto& [index, scope] : source.scopes)
    out.begin_array(index).value(scope.filter).value(scope.boost).end_array();
  for (const auto& [name, value] : source.cluster_settings.values) out.field(name, value);
  for (const Json& lookup : source.lookups) out.value(lookup);
  for (const ShardTarget& target : plan.shards) {
    if (key.index_uuids.empty() || key.index_uuids.back() != target.index->uuid)
      out.value(key.index_uuids.emplace_back(target.index->uuid));
    // By copy, so that copies that take turns do not evict each other's answers.
    out.value(target.shard).value(target.copies.empty() ? "" : target.copies[0].node);
  }
  key.request = out.take();
  return key;
}

bool RequestCache::knows(const Key& key) const {
  const Lock lock(mutex_);
  return by_request_.contains(key.request);
}

std::optional<SearchResult> RequestCache::find(const Key& key) {
  std::shared_ptr<const SearchResult> result;
  {
    const Lock lock(mutex_);
    const auto found = by_request_.find(key.request);
    if (found == by_request_.end() || found->second->key.shard_versions != key.shard_versions) return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found->second);
    result = found->second->result;
  }
  for (const auto& counters : key.counters) ++counters->cache_hits;
  return *result;
}

void RequestCache::keep(Key key, const SearchResult& result) {
  for (const auto& counters : key.counters) ++counters->cache_misses;
  const std::size_t bytes = sizeof(Entry) + key.request.size() + key.shard_versions.size() + result.size_bytes();
  if (bytes > capacity_ / 4) return;
  Entry entry{std::move(key), std::make_shared<SearchResult>(result), bytes};
  const Lock lock(mutex_);
  if (const auto older = by_request_.find(entry.key.request); older != by_request_.end()) erase(older->second);
  while (bytes_ + bytes > capacity_) {
    for (const auto& counters : entries_.back().key.counters) ++counters->cache_evictions;
    erase(std::prev(entries_.end()));
  }
  account(entries_.emplace_front(std::move(entry)), 1);
  by_request_[entries_.front().key.request] = entries_.begin();
}

void RequestCache::clear(std::string_view index_uuid) {
  const Lock lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    entry = std::ranges::count(entry->key.index_uuids, index_uuid) != 0 ? erase(entry) : std::next(entry);
  }
}

std::size_t RequestCache::size_bytes() const {
  const Lock lock(mutex_);
  return bytes_;
}

void RequestCache::account(const Entry& entry, std::int64_t sign) {
  bytes_ += sign * entry.bytes;
  for (const auto& counters : entry.key.counters)
    counters->cache_bytes += sign * (entry.bytes / entry.key.counters.size());
}

RequestCache::Entries::iterator RequestCache::erase(Entries::iterator entry) {
  account(*entry, -1);
  by_request_.erase(entry->key.request);
  return entries_.erase(entry);
}

}  // namespace troupe
