#include <caf/actor_system.hpp>
#include <caf/typed_event_based_actor.hpp>

#include "actors/shards/readers/activity.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {
namespace {

/// Lists a snapshot's segments among those that points in time hold, for as long as it exists.
class HeldSegmentsEntry {
 public:
  HeldSegmentsEntry(const ReaderSource& source, const std::string& id) : counters_(source.counters) {
    std::vector<SegmentStats> segments;
    for (const SegmentView& view : source.reader.snapshot->segments()) {
      const Segment& segment = *view.segment;
      const std::uint64_t deleted = view.deleted_count();
      segments.push_back(
          {ShardFolder::segment_number(segment.path()), segment.doc_count() - deleted, deleted, segment.size_bytes()});
    }
    const Lock lock(counters_->held_mutex);
    entry_ = counters_->held.emplace(id, std::move(segments));
  }
  HeldSegmentsEntry(const HeldSegmentsEntry&) = delete;
  HeldSegmentsEntry& operator=(const HeldSegmentsEntry&) = delete;
  ~HeldSegmentsEntry() {
    const Lock lock(counters_->held_mutex);
    counters_->held.erase(entry_);
  }

 private:
  std::shared_ptr<SearchCounters> counters_;
  SearchCounters::HeldSegments::iterator entry_;
};

/// Keeps one snapshot of a shard searchable while its owner lives.
class ReaderContext final : public ReaderActor::base {
 public:
  ReaderContext(caf::actor_config& config, Result<ReaderSource> source, caf::actor_addr owner, const OpenContext& open)
      : ReaderActor::base(config), source_(std::move(source)), owner_(std::move(owner)), port_(open.port) {
    if (!source_.ok()) return;
    SearchCounters& counters = *source_.value.counters;
    open_.emplace(source_.value.counters, open.scroll ? counters.scroll : counters.point_in_time);
    if (!open.scroll) held_.emplace(source_.value, open.session);
  }

  behavior_type make_behavior() override {
    // The proxy of an owner on another node ends with its connection.
    const auto owner = caf::actor_cast<caf::strong_actor_ptr>(owner_);
    owner ? monitor(owner) : quit();
    if (port_) monitor(port_);
    set_down_handler([this](caf::down_msg& /*owner*/) { quit(); });
    return {
        [this](CoordinatorActor& coordinator, StartQuery& start) {
          start_query(system(), source_, coordinator, start);
        },
        [this](caf::actor_addr& owner, OpenContext& open) {
          open.port = port_;
          return open_context(system(), source_, owner, open);
        },
    };
  }

  void on_exit() override {
    source_ = {};
    port_ = nullptr;
    open_.reset();
    held_.reset();
  }

 private:
  Result<ReaderSource> source_;
  caf::actor_addr owner_;
  caf::strong_actor_ptr port_;
  std::optional<Activity> open_;
  std::optional<HeldSegmentsEntry> held_;
};

}  // namespace

caf::strong_actor_ptr open_context(caf::actor_system& system, Result<ReaderSource> source, const caf::actor_addr& owner,
                                   const OpenContext& open) {
  return caf::actor_cast<caf::strong_actor_ptr>(system.spawn<ReaderContext>(std::move(source), owner, open));
}

}  // namespace troupe
