#include "actors/shards/stored_copy.hpp"

#include <absl/strings/match.h>

#include <utility>

#include "actors/shards/log_excerpts.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

Error term_is_over() { return stale_primary("this copy has another role now"); }

/// Leaves in `folder` what the order says to open, or throws.
void prepare_files(OpenOrder::Source source, const DataFolder& data, const std::string& uuid, std::uint32_t number,
                   const ShardFolder& folder) {
  using enum OpenOrder::Source;
  folder.finish_replacing();
  if (source == fetched_files) folder.replace_with_incoming();
  if (source == nothing) folder.remove();
  if (source != own_files && source != own_files_if_ever) return;
  if (auto loss = data.loss_of(uuid, number)) throw std::move(*loss);
  if (source == own_files && !folder.files().exists(folder.manifest_path()))
    throw corrupt_index("[{}] is missing", folder.manifest_path());
}

}  // namespace

StoredCopy::StoredCopy(Setup setup, ShardScheduler& scheduler, CopyLinks& links)
    : setup_(std::move(setup)),
      folder_(setup_.data->files(), setup_.data->index_path(setup_.index->uuid), setup_.number),
      scheduler_(scheduler),
      links_(links) {}

void StoredCopy::open(OpenOrder order, Reply<Done> reply) {
  ++setup_.status->openings;
  close(false, [this, order = std::move(order), reply = std::move(reply)] { recover(order, reply); });
}

void StoredCopy::close(bool commit, std::function<void()> closed) {
  Reply<Done> forget = deferred<Done>([this, closed = std::move(closed)](const Result<Done>&) {
    shard_.reset();
    damage_.reset();
    closed();
  });
  shard_ ? shard_->close(commit && !damage_, std::move(forget)) : forget(Done());
}

void StoredCopy::recover(OpenOrder order, Reply<Done> reply) {
  order.verify |=
      !absl::EqualsIgnoreCase(setup_.index->settings.text("index.shard.check_on_startup").value_or("false"), "false");
  const auto recovered = std::make_shared<RecoveredShard>();
  auto work = [recovered, order = std::move(order), folder = folder_, &data = *setup_.data, uuid = setup_.index->uuid,
               number = setup_.number, start = scheduler_.now()] {
    prepare_files(order.source, data, uuid, number, folder);
    *recovered = recover_shard(folder, start, order.keep_only ? &*order.keep_only : nullptr);
    if (order.verify) verify_commit(recovered->commit);
    data.note_opened(uuid, number);
  };
  scheduler_.run(ShardScheduler::Work::disk, std::move(work),
                 [this, recovered, reply = std::move(reply)](std::optional<Error> error) {
                   error ? folder_.warn("open", *error) : finish_opening(*recovered);
                   reply(error ? Result<Done>(std::move(*error)) : Done());
                 });
}

void StoredCopy::finish_opening(const RecoveredShard& recovered) {
  shard_.emplace(scheduler_, folder_, recovered, ShardSettings(*setup_.index), *setup_.buffers, setup_.data->space());
  shard_->begin_term(term_, term_is_over());
  shard_->keep_log(keeps_log_);
  shard_->on_applied = on_applied;

  ShardStatus& status = *setup_.status;
  const Lock lock(status.mutex);
  status.recovery.operations += recovered.replayed_writes;
  if (recovered.created && status.recovery.type != RecoveryProgress::Type::peer)
    status.recovery.type = RecoveryProgress::Type::empty_store;
}

void StoredCopy::await(std::int64_t seq_no, Visibility visibility, Reply<Acknowledged> reply) {
  if (shard_ && !shard_->refusal()) return shard_->await(seq_no, visibility, deferred(std::move(reply)));
  deferred(std::move(reply))(copy_not_ready("the shard is closed"));
}

CopyDisk::LogReader StoredCopy::read_log() {
  return [this, log = std::make_shared<LogExcerpts>(folder_)](std::int64_t after_seq_no, Reply<Excerpt> reply) {
    const auto excerpt = std::make_shared<Excerpt>();
    scheduler_.run(
        ShardScheduler::Work::disk, [log, excerpt, after_seq_no] { *excerpt = log->after(after_seq_no); },
        [excerpt, reply = std::move(reply)](std::optional<Error> error) {
          reply(error ? Result<Excerpt>(std::move(*error)) : std::move(*excerpt));
        });
  };
}

// A primary whose disk is full can still be moved away: its log has what the commit lacks.
void StoredCopy::offer(Reply<Offer> reply) {
  Reply<Done> then_pin = deferred<Done>([this, reply = std::move(reply)](const Result<Done>&) { pin(reply); });
  shard_->refusal() ? then_pin(Done()) : shard_->flush(false, std::move(then_pin));
}

void StoredCopy::pin(Reply<Offer> reply) {
  static std::atomic<std::uint64_t> offers_made = 0;
  const auto pinned = std::make_shared<PinnedCommit>();
  auto publish = [this, pinned, opening = setup_.status->openings.load(),
                  reply = std::move(reply)](std::optional<Error> error) {
    if (error) {
      note_damage(opening, *error);
      return reply(std::move(*error));
    }
    FileOffer files{setup_.data->node_id(), ++offers_made, {}, pinned->max_seq_no};
    for (const auto& [name, file] : pinned->files) files.sizes[name] = file->bytes().size();
    {
      ShardStatus& status = *setup_.status;
      const Lock lock(status.mutex);
      std::erase_if(status.offers, [](const auto& offer) { return offer.second.expired(); });
      status.offers[files.number] = pinned;
    }
    reply(Offer{std::move(files), pinned});
  };
  scheduler_.run(
      ShardScheduler::Work::merge, [pinned, folder = folder_] { *pinned = pin_commit(folder); }, std::move(publish));
}

void StoredCopy::use_metadata(IndexMetadataPtr index) {
  if (std::exchange(setup_.index, std::move(index)) != setup_.index && shard_)
    shard_->use_settings(ShardSettings(*setup_.index));
}

void StoredCopy::use_placement(const ShardPlacement& placement) {
  if (std::exchange(term_, placement.primary_term) != term_ && shard_) shard_->begin_term(term_, term_is_over());
  // Another copy may come to catch up from this one's log.
  keeps_log_ = placement.count(ShardCopy::State::started) < placement.copies.size();
  if (shard_) shard_->keep_log(keeps_log_);
}

void StoredCopy::note_damage(std::uint64_t opening, const Error& error) {
  if (!error.is(corrupt_index) || opening != setup_.status->openings || !shard_ || damage_) return;
  folder_.warn("be read", error);
  damage_ = error;
}

Excerpt StoredCopy::excerpt_of(const AppliedWrites& applied) {
  if (const IndexMetadata& index = *applied.batch->index();
      std::exchange(sent_mapping_, index.mapping) != index.mapping) {
    std::string schema;
    append_schema_record(index, schema);
    sent_schema_ = std::make_shared<const std::string>(std::move(schema));
  }
  std::string record;
  append_writes_record(applied, record);
  return {sent_schema_, {std::make_shared<const std::string>(std::move(record))}, applied.writes.back().stamp.seq_no};
}

bool StoredCopy::deliver_deferred() {
  const bool any = !deferred_.empty();
  for (; !deferred_.empty(); deferred_.pop_front()) deferred_.front()();
  return any;
}

}  // namespace troupe
