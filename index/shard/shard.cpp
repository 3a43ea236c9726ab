#include "index/shard/shard.hpp"

#include <algorithm>
#include <utility>

namespace troupe {
namespace {

/// After this long without a write a shard merges for the sake of searches, and after the other it commits.
constexpr std::chrono::seconds rest_delay{2};
constexpr std::chrono::seconds idle_flush_delay{30};
/// With more segments than this, writes wait for merges.
constexpr std::size_t most_unmerged_segments = 256;
/// Documents are numbered with 31 bits within a shard; the rest is room for the buffers.
constexpr std::uint64_t most_shard_docs = 2'000'000'000;

bool same_documents(std::span<const SegmentView> some, std::span<const SegmentView> others) {
  return std::equal(
      some.begin(), some.end(), others.begin(), others.end(),
      [](const SegmentView& a, const SegmentView& b) { return a.segment == b.segment && a.live == b.live; });
}

bool would_overflow(const SegmentSet& set, const WriteBatch& batch) {
  std::uint64_t docs = 0;
  for (const ShardSegment& entry : set.segments) {
    if (entry.kind == SegmentKind::documents) docs += entry.view.segment->doc_count();
  }
  for (std::size_t write = 0; docs > most_shard_docs && write < batch.size(); ++write) {
    if (!batch.is_delete(write)) return true;
  }
  return false;
}

/// About the most that it takes, in the log and in a segment.
std::int64_t disk_bytes_of(const WriteBatch& batch) {
  std::size_t bytes = batch.content_bytes();
  for (std::size_t write = 0; write < batch.size(); ++write) bytes += batch.record(write).size();
  return static_cast<std::int64_t>(bytes);
}

}  // namespace

Shard::Shard(ShardScheduler& scheduler, const ShardFolder& folder, const RecoveredShard& recovered,
             const ShardSettings& settings, BufferPool& buffers, DiskSpace& space)
    : scheduler_(scheduler),
      folder_(folder),
      settings_(settings),
      memory_(buffers),
      space_(space),
      claim_(space),
      writer_(recovered.commit),
      log_(scheduler, folder, recovered.commit.log_generation, recovered.on_disk().segments->max_seq_no),
      committer_(scheduler, folder, writer_, log_, recovered.on_disk()),
      merges_(scheduler, folder, writer_, space),
      searched_(writer_.segments()),
      snapshot_(std::make_shared<Snapshot>(searched_->searchable(), searched_->max_seq_no)),
      last_write_(scheduler.now()) {
  counts_.recovered_operations = recovered.replayed_writes;
  if (recovered.unstored) log_.fail(recovered.unstored->why);
}

void Shard::write(std::shared_ptr<const WriteBatch> batch, Reply<Outcomes> reply) {
  replicate(std::move(batch), {}, std::move(reply));
}

void Shard::replicate(std::shared_ptr<const WriteBatch> batch, std::vector<Stamp> stamps, Reply<Outcomes> reply) {
  stalled_.push_back({std::move(batch), std::move(stamps), std::move(reply)});
  advance();
}

void Shard::await(std::int64_t seq_no, Visibility visibility, Reply<Acknowledged> reply) {
  const bool forced =
      visibility == Visibility::immediate || (visibility == Visibility::wait_for && seq_no > searched_->max_seq_no &&
                                              refresh_listeners() >= settings_.max_refresh_listeners);
  if (forced) want_refresh();
  const std::int64_t searched = forced ? refresh_goal_ : visibility == Visibility::wait_for ? seq_no : no_seq_no;
  waiters_.push_back({seq_no, searched, [forced, reply = std::move(reply)](const Result<Done>& result) {
                        reply(result.ok() ? Result(Acknowledged{forced}) : *result.error);
                      }});
  advance();
}

void Shard::refresh(Reply<Done> reply) {
  want_refresh();
  waiters_.push_back({no_seq_no, refresh_goal_, std::move(reply)});
  advance();
}

void Shard::flush(bool force, Reply<Done> reply) {
  if (!force && !committer_.dirty()) return reply(Done());
  committer_.flush(std::move(reply));
  advance();
}

void Shard::force_merge(const MergeGoal& goal, Reply<Done> reply) {
  // Searches can only use the merged segments together with the writes that were sealed for it.
  want_refresh();
  merges_.force(goal, std::move(reply));
  advance();
}

void Shard::close(bool commit, Reply<Done> reply) {
  refuse({503, "illegal_index_shard_state_exception", "the shard is closed"});
  if (commit) {
    want_refresh();
    if (committer_.dirty()) committer_.flush([](const Result<Done>&) {});
  } else {
    refresh_goal_ = no_seq_no;
    committer_.fail_waiting(*refusal_);
  }
  on_closed_ = std::move(reply);
  advance();
}

void Shard::use_settings(const ShardSettings& settings) {
  settings_ = settings;
  advance();
}

void Shard::begin_term(std::int64_t term, const Error& stale) {
  for (const StalledWrite& write : std::exchange(stalled_, {})) write.reply(stale);
  writer_.set_primary_term(term);
}

void Shard::refuse(const Error& why) {
  if (!refusal_) refusal_ = why;
  merges_.stop(why);
}

void Shard::advance() {
  if (merges_.corruption()) refuse(*merges_.corruption());
  if (committer_.loss()) refuse(*committer_.loss());
  // Sealing makes room for writes, and writes may fill the buffer again.
  seal_if_needed();
  admit_writes();
  if (!refusal_) keep_schedule();
  seal_if_needed();
  memory_.set_in_use(writer_.max_seq_no() > writer_.segments()->max_seq_no);

  // Segments are published before a forced merge is answered, and again if looking for merges has dropped some.
  publish();
  merges_.advance(settings_, !writer_.segments()->segments.empty() && scheduler_.is_due(last_write_ + rest_delay));
  publish();
  if (!refusal_ && committer_.dirty() && !merges_.busy() && scheduler_.is_due(last_write_ + idle_flush_delay)) {
    committer_.flush_in_background();
    seal_if_needed();
  }
  claim_.set(unwritten_bytes(), write_failure() && write_failure()->is(disk_full));
  log_.advance(settings_);
  committer_.advance();
  answer_waiters();

  if (on_closed_ && counts_.refreshes.current == 0 && !log_.busy() && !committer_.busy() && !merges_.busy()) {
    for (const Waiter& waiter : std::exchange(waiters_, {})) waiter.reply(*refusal_);
    std::exchange(on_closed_, nullptr)(Done());
  }
}

void Shard::admit_writes() {
  for (; !stalled_.empty(); stalled_.pop_front()) {
    auto outcome = try_write(stalled_.front());
    if (!outcome) break;
    stalled_.front().reply(std::move(*outcome));
  }
  if (counts_.throttled == !stalled_.empty()) return;
  counts_.throttled = !stalled_.empty();
  if (!counts_.throttled) counts_.throttle_time += scheduler_.now() - stalled_since_;
  stalled_since_ = scheduler_.now();
}

std::optional<Result<Shard::Outcomes>> Shard::try_write(const StalledWrite& request) {
  if (const std::optional<Error>& obstacle = refusal_ ? refusal_ : write_failure()) return *obstacle;
  if (!has_room()) return std::nullopt;
  const std::int64_t bytes = disk_bytes_of(*request.batch);
  if (claim_.try_add(bytes, !request.stamps.empty())) return apply(request);
  // A commit frees the log, which may be enough.
  if (writer_.max_seq_no() > committer_.last().segments->max_seq_no) {
    committer_.give_up_kept_log();
    if (committer_.flush_in_background()) return std::nullopt;
  }
  return space_.refuse(bytes);
}

std::int64_t Shard::unwritten_bytes() const {
  return static_cast<std::int64_t>(log_.queued_bytes() + writer_.unsealed_bytes() + writer_.segments()->held_bytes());
}

bool Shard::has_room() const {
  const std::size_t limit = memory_.buffer_limit();
  return !(writer_.has_frozen() && writer_.buffer_bytes() > limit) && log_.queued_bytes() <= limit &&
         !(merges_.busy() && writer_.segments()->segments.size() > most_unmerged_segments);
}

Result<Shard::Outcomes> Shard::apply(const StalledWrite& request) {
  const auto& [batch, stamps, reply] = request;
  if (!stamps.empty() && stamps.front().seq_no != writer_.max_seq_no() + 1) {
    return illegal_state("write [{}] does not follow write [{}]", stamps.front().seq_no, writer_.max_seq_no());
  }
  if (would_overflow(*writer_.segments(), *batch)) {
    return illegal_argument("number of documents in the shard cannot exceed {}", most_shard_docs);
  }
  Outcomes outcomes;
  try {
    outcomes = writer_.apply(batch, stamps);
  } catch (const Error& damage) {
    folder_.warn("be read", damage);
    refuse(damage);
    return damage;
  }
  AppliedWrites applied{batch, {}};
  applied.writes.reserve(outcomes.size());
  for (std::uint32_t write = 0; write < outcomes.size(); ++write) {
    if (!outcomes[write].stamp) continue;
    applied.writes.push_back({write, *outcomes[write].stamp});
    ++(batch->is_delete(write) ? counts_.deleted : counts_.indexed);
  }
  if (!applied.writes.empty()) {
    if (on_applied && stamps.empty()) on_applied(applied);
    log_.append(std::move(applied));
    last_write_ = scheduler_.now();
    if (!unrefreshed_since_) unrefreshed_since_ = last_write_;
  }
  return outcomes;
}

void Shard::want_refresh() {
  refresh_goal_ = writer_.max_seq_no();
  unrefreshed_since_.reset();
}

void Shard::keep_schedule() {
  if (unrefreshed_since_ && settings_.refresh_interval.count() > 0 &&
      scheduler_.is_due(*unrefreshed_since_ + settings_.refresh_interval)) {
    want_refresh();
  }
  // The fuller the disk, the less of it a shard ties up in what a commit would settle.
  const std::int64_t tied_up =
      unwritten_bytes() + static_cast<std::int64_t>(log_.file_bytes() + committer_.retired_bytes());
  if (log_.failure() || log_.file_bytes() > settings_.flush_threshold_bytes || writer_.segments()->held_bytes() > 0 ||
      tied_up > std::max<std::int64_t>(space_.last_room() / 4, 0)) {
    committer_.flush_in_background();
  }
}

void Shard::seal_if_needed() {
  const std::int64_t sealed = writer_.segments()->max_seq_no;
  if (counts_.refreshes.current > 0 || sealed == writer_.max_seq_no()) return;
  const bool awaited = std::max({refresh_goal_, committer_.awaited_seq_no(), merges_.awaited_seq_no()}) > sealed;
  const bool pressing = !refusal_ && (writer_.has_frozen() || writer_.buffer_bytes() > memory_.buffer_limit());
  if (!(awaited || pressing) || !scheduler_.is_due(seal_retry_at_)) return;

  counts_.refreshes.current = 1;
  const auto install = std::make_shared<ShardWriter::Install>();
  scheduler_.run(
      ShardScheduler::Work::seal,
      [install, build = writer_.begin_seal(folder_, settings_.mapping->index_sort())] { *install = build(); },
      [this, install, start = scheduler_.now()](const std::optional<Error>& error) {
        counts_.refreshes.current = 0;
        counts_.refreshes.time += scheduler_.now() - start;
        finish_seal(*install, error);
      });
}

void Shard::finish_seal(const ShardWriter::Install& install, const std::optional<Error>& error) {
  seal_failure_ = error;
  if (!error) return install(scheduler_.now());
  folder_.warn("write a segment", *error);
  seal_retry_at_ = scheduler_.now() + ShardScheduler::retry_delay;
  committer_.fail_waiting(*error);
  merges_.fail_waiting(*error);
  if (refusal_) refresh_goal_ = no_seq_no;
  std::erase_if(waiters_, [&](const Waiter& waiter) {
    if (waiter.searched <= writer_.segments()->max_seq_no) return false;
    waiter.reply(*error);
    return true;
  });
}

void Shard::publish() {
  const SegmentSetPtr& sealed = writer_.segments();
  // A merge changes no answer, so its result is used at once; writes wait for a refresh.
  const bool has_writes = sealed->max_seq_no > searched_->max_seq_no;
  if (sealed == searched_ || (has_writes && refresh_goal_ <= searched_->max_seq_no)) return;
  searched_ = sealed;
  counts_.refreshes.total += has_writes ? 1 : 0;
  std::vector<SegmentView> views = searched_->searchable();
  if (has_writes || !same_documents(views, snapshot_->segments()))
    snapshot_ = std::make_shared<Snapshot>(std::move(views), searched_->max_seq_no, snapshot_.get());
}

void Shard::answer_waiters() {
  const std::int64_t logged = settings_.sync_requests ? log_.durable_seq_no() : log_.written_seq_no();
  std::erase_if(waiters_, [&](const Waiter& waiter) {
    const bool failed = waiter.logged > logged && log_.failure();
    if (!failed && (waiter.logged > logged || waiter.searched > searched_->max_seq_no)) return false;
    waiter.reply(failed ? Result<Done>(*log_.failure()) : Done());
    return true;
  });
}

std::size_t Shard::refresh_listeners() const {
  return std::count_if(waiters_.begin(), waiters_.end(),
                       [&](const Waiter& waiter) { return waiter.searched > refresh_goal_; });
}

StorageStats Shard::stats() const {
  StorageStats stats = counts_;
  const Commit& commit = committer_.last();
  for (const ShardSegment& entry : writer_.segments()->segments) {
    const Segment& segment = *entry.view.segment;
    stats.store_bytes += segment.size_bytes();
    if (entry.kind != SegmentKind::documents) continue;
    const std::uint64_t deleted = entry.view.deleted_count();
    stats.segments.push_back({entry.number, segment.doc_count() - deleted, deleted, segment.size_bytes(),
                              commit.segments->segment(entry.number) != nullptr,
                              searched_->segment(entry.number) != nullptr, segment.sort()});
    stats.docs += segment.doc_count() - deleted;
    stats.deleted_docs += deleted;
  }
  for (const SegmentView& view : commit.segments->searchable()) {
    stats.commit_docs += view.segment->doc_count() - view.deleted_count();
  }
  stats.buffer_bytes = writer_.buffer_bytes() + writer_.frozen_bytes();
  stats.refresh_listeners = refresh_listeners();
  stats.flushes = committer_.activity();
  stats.periodic_flushes = committer_.background_flushes();
  merges_.add_stats(stats);
  stats.log_operations = writer_.max_seq_no() - commit.segments->max_seq_no;
  stats.log_bytes = log_.file_bytes();
  stats.log_age = log_.age();
  stats.max_seq_no = writer_.max_seq_no();
  stats.durable_seq_no = log_.durable_seq_no();
  stats.primary_term = writer_.primary_term();
  stats.commit_generation = commit.generation;
  stats.commit_id = fmt::format("{:016x}", commit.checksum);
  return stats;
}

}  // namespace troupe
