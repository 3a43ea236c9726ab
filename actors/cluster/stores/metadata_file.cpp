#include <algorithm>
#include <utility>

#include "actors/cluster/stores/metadata_store.hpp"
#include "actors/cluster/stores/stored_state.hpp"
#include "actors/runtime/signal.hpp"

namespace troupe {
namespace {

/// On a full disk an operator must be able to delete indices, and to change the settings that stand in the way.
MetadataLog::Urgency urgency_of(const EntryChanges& changes) {
  if (std::ranges::any_of(changes, [](const auto& change) { return change.second && holds_tombstone(change.first); }))
    return MetadataLog::Urgency::vital;
  const auto is_setting = [](const auto& change) { return !change.second || holds_settings(change.first); };
  return std::ranges::all_of(changes, is_setting) ? MetadataLog::Urgency::setting : MetadataLog::Urgency::ordinary;
}

class MetadataFile final : public MetadataStore {
 public:
  explicit MetadataFile(MetadataLog log) : log_(std::move(log)) { log_.take_over(); }

  News take_news(Freshness /*freshness*/) override {
    return {log_.version(), std::exchange(told_, true) ? EntryChanges() : changes_between({}, log_.entries()),
            members_};
  }

  void await_news(Deadline deadline) override { never_.wait_past(0, deadline); }

  std::optional<std::uint64_t> commit(std::uint64_t version, const EntryChanges& changes) override {
    if (version != log_.version()) return std::nullopt;
    // A node must start, and note a failed shard, even when its disk takes no write.
    if (!log_.is_in_doubt() && std::ranges::all_of(changes, holds_placement, &EntryChanges::value_type::first))
      return version;
    EntryChanges lasting = changes;
    std::erase_if(lasting, [](const auto& change) { return change.second && lasts_only_with_others(change.first); });
    const MetadataLog::Urgency urgency = urgency_of(lasting);
    this_job::run_blocking(Runtime::Pool::disk, [&] { log_.append(version + 1, std::move(lasting), urgency); });
    return log_.version();
  }

  void join(const Member& self) override { members_ = {{self.id, self}}; }
  void close() override { log_.close(); }

 private:
  MetadataLog log_;
  Members members_;
  bool told_ = false;
  Signal never_;
};

}  // namespace

std::unique_ptr<MetadataStore> metadata_file(MetadataLog log) { return std::make_unique<MetadataFile>(std::move(log)); }

}  // namespace troupe
