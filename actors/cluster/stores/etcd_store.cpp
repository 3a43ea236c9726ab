#include "actors/cluster/stores/etcd_store.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "actors/cluster/stores/etcd_commit.hpp"

namespace troupe {

EtcdStore::EtcdStore(const Settings& node_settings)
    : gateway_(node_settings),
      root_(fmt::format("troupe/{}/", node_settings.text("cluster.name").value_or("troupe"))),
      mirror_(gateway_, root_, news_) {}

EtcdStore::Contents EtcdStore::read_all() {
  mirror_.load();
  return mirror_.with_image([](EtcdImage& image) {
    return Contents{image.version(), image.entries(), image.members()};
  });
}

std::optional<Member> EtcdStore::outlasting_member(const std::function<bool(const Member&)>& is_such) {
  // Long enough also if etcd has just started, and has given every lease its full time.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    mirror_.load();
    const Members members = mirror_.with_image([](EtcdImage& image) { return image.members(); });
    const auto found = std::ranges::find_if(members, is_such, &Members::value_type::second);
    if (found == members.end()) return std::nullopt;
    if (std::chrono::steady_clock::now() > deadline) return found->second;
  }
}

void EtcdStore::serve(FileSystem& files, std::string probe_path) {
  mirror_.load();
  mirror_.follow();
  lease_.emplace(gateway_, files, std::move(probe_path), news_);
}

MetadataStore::News EtcdStore::take_news(Freshness freshness) {
  if (freshness == Freshness::confirmed) mirror_.confirm();
  return mirror_.with_image([&](EtcdImage& image) {
    News news{.version = image.version(), .members = image.members()};
    if (own_ && freshness == Freshness::heard && news.version == own_->base_version) {
      ++news.version;
      return news;
    }
    for (const std::string& key : image.take_changed_keys()) news.changes.emplace(key, image.entry(key));
    const OwnCommit own = std::exchange(own_, std::nullopt).value_or(OwnCommit());
    for (const auto& [key, value] : own.changes) {
      const auto now = news.changes.try_emplace(key, image.entry(key)).first;
      if (now->second == value) news.changes.erase(now);
    }
    return news;
  });
}

void EtcdStore::await_news(Deadline deadline) {
  news_.wait_past(news_heard_, deadline);
  news_heard_ = news_.count();
}

std::optional<std::uint64_t> EtcdStore::commit(std::uint64_t version, const EntryChanges& changes) {
  if (!commit_as(version, version + 1, changes)) return std::nullopt;
  own_ = {version, changes};
  compact_history();
  return version + 1;
}

bool EtcdStore::commit_as(std::uint64_t version, std::uint64_t next_version, const EntryChanges& changes) {
  const EtcdCommit commit = mirror_.with_image([&](const EtcdImage& image) {
    return EtcdCommit{image.version(), image.mark().commit, image.journal(), next_version, image.cell_changes(changes)};
  });
  return commit.base_version == version && commit.send(gateway_, root_);
}

// By default etcd keeps every old value, until it is full and takes no more writes.
void EtcdStore::compact_history() {
  const std::optional<std::int64_t> revision = mirror_.take_revision_to_compact();
  try {
    if (revision) gateway_.post("/v3/kv/compaction", Json::object({{"revision", *revision}}));
  } catch (const Error& error) {
    spdlog::debug("etcd's history is not compacted, or was already: {}", error.reason);
  }
}

void EtcdStore::join(const Member& self) { lease_->take(root_ + "live/nodes/" + self.id, self.to_json().dump()); }

void EtcdStore::withdraw() {
  if (lease_) lease_->give_up();
}

void EtcdStore::close() {
  mirror_.stop();
  withdraw();
}

}  // namespace troupe
