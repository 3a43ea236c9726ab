#include "actors/cluster/stores/etcd_mirror.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "actors/runtime/stack_log.hpp"

namespace troupe {
namespace {

constexpr int cells_per_page = 1000;
/// After this much silence, a watch that may be missing something is checked.
constexpr std::chrono::milliseconds suspect_silence{500};
constexpr std::chrono::milliseconds pause_between_watches{50};
constexpr std::chrono::seconds watch_patience{10};
/// etcd keeps between this much history and twice as much.
constexpr std::size_t history_bytes = 2 << 20;
/// What a write takes in etcd beyond its key and value.
constexpr std::size_t write_overhead_bytes = 64;
/// A process does not know how much was written before its start. It keeps this many revisions of that.
constexpr std::int64_t revisions_before_start = 1000;

std::int64_t answer_revision(const Json& answer) {
  const Json* header = answer.find("header");
  return header != nullptr ? etcd_number(*header, "revision") : 0;
}

}  // namespace

EtcdMirror::EtcdMirror(EtcdGateway& gateway, std::string root, Signal& changed)
    : gateway_(gateway), root_(std::move(root)), changed_(changed) {}

EtcdMirror::~EtcdMirror() {
  stop();
  if (watcher_.joinable()) watcher_.join();
}

EtcdMirror::Reading EtcdMirror::read_mark(std::int64_t revision) {
  const Json commit = etcd_key(root_ + "commit", {{"revision", revision}});
  const Json newest_live = etcd_prefix(
      root_ + "live/",
      {{"revision", revision}, {"keys_only", true}, {"sort_target", "MOD"}, {"sort_order", "DESCEND"}, {"limit", 1}});
  const Json reads =
      Json::array({Json::object({{"request_range", commit}}), Json::object({{"request_range", newest_live}})});
  Json answer = gateway_.post("/v3/kv/txn", Json::object({{"success", reads}}));
  const auto range = [&](std::size_t number) -> const Json& {
    return answer["responses"].items().at(number)["response_range"];
  };

  Reading reading{.mark = {.live_count = etcd_number(range(1), "count")}, .revision = answer_revision(answer)};
  for (const Json& cell : etcd_list(range(0), "kvs")) reading.mark.commit = etcd_bytes(cell, "value");
  for (const Json& cell : etcd_list(range(1), "kvs")) reading.mark.live_revision = etcd_number(cell, "mod_revision");
  return reading;
}

std::int64_t EtcdMirror::revision() {
  const Lock lock(mutex_);
  return revision_;
}

bool EtcdMirror::has_reached(const Reading& reading) {
  const Lock lock(mutex_);
  return image_.mark() == reading.mark;
}

void EtcdMirror::load() {
  if (revision() == 0 || !has_reached(read_mark())) load_all();
}

void EtcdMirror::load_all() {
  EtcdImage image;
  std::int64_t revision = 0;
  Json request = etcd_prefix(root_, {{"limit", cells_per_page}});
  for (bool more = true; more;) {
    const Json page = gateway_.post("/v3/kv/range", request);
    if (revision == 0) request["revision"] = revision = answer_revision(page);
    std::string key;
    for (const Json& cell : etcd_list(page, "kvs")) {
      key = etcd_bytes(cell, "key");
      image.put(key.substr(root_.size()), etcd_bytes(cell, "value"), etcd_number(cell, "mod_revision"));
    }
    request["key"] = etcd_key(key + '\0').take("key");
    more = page.find("more") != nullptr;
  }
  image.settle();
  {
    const Lock lock(mutex_);
    image_.replace_with(std::move(image));
    revision_ = revision;
    compactable_ = revision - revisions_before_start;
    written_bytes_ = history_bytes;
  }
  changed_.notify();
}

void EtcdMirror::confirm() {
  const std::int64_t before = revision();
  const Reading reading = read_mark();
  // An etcd that was restored is at a lower revision than the image, which is then not ahead of it but wrong.
  const auto is_current = [&] { return has_reached(reading) || revision() > std::max(before, reading.revision); };
  if (!changed_.wait_until(is_current, this_job::deadline_after(watch_patience)))
    throw etcd_unusable("etcd answers, but its changes do not reach this node");
}

void EtcdMirror::follow() {
  watcher_ = std::thread([this] {
    provide_signal_stack();
    keep_watching();
  });
}

void EtcdMirror::keep_watching() {
  for (bool just_loaded = true; !stopping_; just_loaded = false) {
    try {
      if (!just_loaded) {
        std::this_thread::sleep_for(pause_between_watches);
        if (!is_in_etcds_past()) load_all();
      }
      watch();
    } catch (const std::exception& failure) {
      spdlog::debug("cannot watch etcd: {}", failure.what());
    }
  }
}

// A watch can go on from a revision only in the history that the image is of, and a restored etcd uses revisions again.
bool EtcdMirror::is_in_etcds_past() {
  try {
    return has_reached(read_mark(revision()));
  } catch (const Error&) {
    if (gateway_.is_away()) throw;
    return false;  // That revision is compacted, or yet to come.
  }
}

void EtcdMirror::watch() {
  heard_at_ = std::chrono::steady_clock::now();
  silent_until_ = 0;
  const Json request = Json::object({{"create_request", etcd_prefix(root_, {{"start_revision", revision() + 1}})}});
  gateway_.stream("/v3/watch", request, [this](const Json* message) {
    return !stopping_ && (message != nullptr ? take_events(*message) : check_silence());
  });
}

// The events of one transaction come in one message.
bool EtcdMirror::take_events(const Json& message) {
  {
    const Lock lock(mutex_);
    for (const Json& event : etcd_list(message, "events")) {
      const Json* cell = event.find("kv");
      if (cell == nullptr) continue;
      const std::string key = etcd_bytes(*cell, "key");
      std::string value = etcd_bytes(*cell, "value");
      written_bytes_ += key.size() + value.size() + write_overhead_bytes;
      revision_ = etcd_number(*cell, "mod_revision");
      // A put is the type that is left out.
      const bool removed = event.find("type") != nullptr;
      image_.put(key.substr(root_.size()), removed ? std::nullopt : std::optional(std::move(value)), revision_);
    }
  }
  heard_at_ = std::chrono::steady_clock::now();
  changed_.notify();
  return message.find("canceled") == nullptr;
}

// Every answer of etcd, a lease's renewal too, gives its revision. So a watch that has stalled shows without polling.
bool EtcdMirror::check_silence() {
  const std::int64_t announced = gateway_.last_revision();
  if (announced == revision() || announced == silent_until_) heard_at_ = std::chrono::steady_clock::now();
  if (std::chrono::steady_clock::now() - heard_at_ < suspect_silence) return true;
  const Reading reading = read_mark();
  silent_until_ = reading.revision;
  heard_at_ = std::chrono::steady_clock::now();
  return has_reached(reading);
}

std::optional<std::int64_t> EtcdMirror::take_revision_to_compact() {
  const Lock lock(mutex_);
  if (written_bytes_ < history_bytes) return std::nullopt;
  written_bytes_ = 0;
  const std::int64_t revision = std::exchange(compactable_, revision_);
  return revision > 0 ? std::optional(revision) : std::nullopt;
}

}  // namespace troupe
