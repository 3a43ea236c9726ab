#include "actors/cluster/stores/etcd_store.hpp"

#include <absl/strings/escaping.h>
#include <spdlog/spdlog.h>

#include "actors/runtime/job.hpp"
#include "base/error.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

/// A dead node is noticed within this, and half a second more.
constexpr int lease_seconds = 3;
constexpr std::chrono::milliseconds lease_renewal{500};

Json key_json(const std::string& key) { return Json::object({{"key", absl::Base64Escape(key)}}); }

/// `prefix` ends with a slash.
Json range_request(std::string prefix, std::initializer_list<JsonMember> options = {}) {
  Json range = key_json(prefix);
  ++prefix.back();
  range["range_end"] = absl::Base64Escape(prefix);
  for (const auto& [name, value] : options) range[name] = value;
  return range;
}

Json put_request(const std::string& key, const std::string& value) {
  Json put = key_json(key);
  put["value"] = absl::Base64Escape(value);
  return put;
}

/// The keys, without their first `skipped` bytes, and values of a range. The gateway leaves out whatever is empty.
std::map<std::string, std::string> range_entries(Json range, std::size_t skipped) {
  std::map<std::string, std::string> entries;
  if (range["kvs"].is_null()) return entries;
  for (Json& pair : range["kvs"].items()) {
    std::string key;
    absl::Base64Unescape(pair["key"].string(), &key);
    std::string& value = entries[key.substr(skipped)];
    if (!pair["value"].is_null()) absl::Base64Unescape(pair["value"].string(), &value);
  }
  return entries;
}

}  // namespace

EtcdStore::EtcdStore(const Settings& node_settings)
    : gateway_(node_settings),
      root_(fmt::format("troupe/{}/", node_settings.text("cluster.name").value_or("troupe"))) {}

MetadataStore::Contents EtcdStore::load(std::uint64_t known_version) {
  const std::string live = root_ + "live/";
  Contents contents;
  for (const auto& [key, value] : range_entries(gateway_.post("/v3/kv/range", range_request(live)), live.size())) {
    if (key == "version") {
      contents.version = parse_number<std::uint64_t>(value).value_or(0);
    } else {
      const Member member = Member::from_json(Json::parse(value));
      contents.members.emplace(member.id, member);
    }
  }
  if (contents.version <= known_version) return contents;
  read_entries();
  // Members that are older than the entries could undo what a newer plan did for a node that has just joined.
  if (cache_.version != contents.version) return load(known_version);
  contents.entries = cache_.entries;
  return contents;
}

/// Reads all keys, to see which have gone, but only the values that have changed.
void EtcdStore::read_entries() {
  const std::string meta = root_ + "meta/";
  Json reads;
  for (const Json& range : {key_json(root_ + "live/version"), range_request(meta, {{"keys_only", true}}),
                            range_request(meta, {{"min_mod_revision", revision_ + 1}})}) {
    reads.push_back(Json::object({{"request_range", range}}));
  }
  Json reply = gateway_.post("/v3/kv/txn", Json::object({{"success", std::move(reads)}}));
  const auto read = [&](std::size_t i, std::size_t skipped) {
    return range_entries(reply["responses"].items().at(i)["response_range"], skipped);
  };
  const auto keys = read(1, meta.size());
  std::erase_if(cache_.entries, [&](const auto& entry) { return !keys.contains(entry.first); });
  for (auto& [key, value] : read(2, meta.size())) cache_.entries[key] = std::move(value);
  cache_.version = parse_number<std::uint64_t>(read(0, root_.size())["live/version"]).value_or(0);
  revision_ = reply["header"]["revision"].as_long();
}

std::optional<std::uint64_t> EtcdStore::commit(std::uint64_t version, const Changes& changes) {
  const std::string version_key = root_ + "live/version";
  Json compare = version == 0 ? key_json(version_key) : put_request(version_key, std::to_string(version));
  compare["target"] = version == 0 ? "CREATE" : "VALUE";
  Json writes = Json::array({Json::object({{"request_put", put_request(version_key, std::to_string(version + 1))}})});
  for (const auto& [name, value] : changes) {
    const std::string key = root_ + "meta/" + name;
    writes.push_back(value ? Json::object({{"request_put", put_request(key, *value)}})
                           : Json::object({{"request_delete_range", key_json(key)}}));
  }
  const Json transaction = Json::object({{"compare", Json::array({compare})}, {"success", std::move(writes)}});
  return gateway_.post("/v3/kv/txn", transaction)["succeeded"] == true ? std::optional(version + 1) : std::nullopt;
}

void EtcdStore::enlist(const Member& member) {
  const std::string lease = gateway_.post("/v3/lease/grant", Json::object({{"TTL", lease_seconds}}))["ID"].as_string();
  Json put = put_request(root_ + "live/nodes/" + member.id, member.to_json().dump());
  put["lease"] = lease;
  gateway_.post("/v3/kv/put", put);
  lease_ = lease;
}

void EtcdStore::join(const Member& member) {
  enlist(member);
  keeper_ = std::thread([this, member] { keep_lease(member); });
}

bool EtcdStore::await_renewal() {
  const auto due = std::chrono::steady_clock::now() + lease_renewal;
  const Lock lock(mutex_);
  while (!leaving_ && leaving_changed_.wait_until(mutex_, due)) continue;
  return !leaving_;
}

void EtcdStore::keep_lease(const Member& member) {
  while (await_renewal()) {
    try {
      Json reply = gateway_.post("/v3/lease/keepalive", Json::object({{"ID", lease_}}));
      // A lease that has run out is no error: the result only lacks its TTL.
      if (const Json* result = reply.find("result"); result != nullptr && result->find("TTL") == nullptr) {
        spdlog::warn("this node's lease in etcd has run out; it joins the cluster again");
        enlist(member);
      }
    } catch (const Error& error) {
      spdlog::debug("cannot renew the lease: {}", error.reason);
    }
  }
}

void EtcdStore::await_news() { this_job::sleep_for(poll_interval); }

void EtcdStore::leave() {
  if (!keeper_.joinable()) return;
  {
    const Lock lock(mutex_);
    leaving_ = true;
  }
  leaving_changed_.notify_all();
  keeper_.join();
  try {
    gateway_.post("/v3/lease/revoke", Json::object({{"ID", lease_}}));
  } catch (const Error& error) {
    spdlog::info("the lease stays until it runs out: {}", error.reason);
  }
}

}  // namespace troupe
