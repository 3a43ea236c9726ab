#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "actors/cluster/stores/data_folder.hpp"
#include "actors/shards/copy_links.hpp"
#include "index/shard/shard.hpp"

namespace troupe {

/// A copy's disk in a real node: a `Shard`, which it opens and closes. It lives in the shard's actor.
class StoredCopy final : public CopyDisk {
 public:
  struct Setup {
    IndexMetadataPtr index;
    std::uint32_t number;
    const DataFolder* data;
    std::shared_ptr<BufferPool> buffers;
    std::shared_ptr<ShardStatus> status;
  };

  StoredCopy(Setup setup, ShardScheduler& scheduler, CopyLinks& links);

  void open(OpenOrder order, Reply<Done> reply) override;
  void fetch(FileOffer files, Reply<Done> reply) override {
    links_.fetch(std::move(files), folder_, setup_.data->space(), setup_.status, std::move(reply));
  }
  const WriteHistory& history() const override { return shard_->writer().history(); }
  const std::optional<Error>& damage() const override { return damage_ ? damage_ : shard_->refusal(); }
  bool is_unwritable() const override { return shard_->write_failure().has_value(); }
  void await(std::int64_t seq_no, Visibility visibility, Reply<Acknowledged> reply) override;
  LogReader read_log() override;
  void offer(Reply<Offer> reply) override;

  const IndexMetadataPtr& index() const { return setup_.index; }
  void use_metadata(IndexMetadataPtr index);
  void use_placement(const ShardPlacement& placement);
  void note_damage(std::uint64_t opening, const Error& error);
  /// For a primary's followers.
  Excerpt excerpt_of(const AppliedWrites& applied);
  /// Unless it is opening. It calls `closed` when no work is left on its files.
  void close(bool commit, std::function<void()> closed);

  /// Null unless it has been opened.
  Shard* shard() { return shard_ ? &*shard_ : nullptr; }
  /// A `Shard` may reply within any of its calls, where the copy's machines must not run. This puts the reply off.
  template <class T>
  Reply<T> deferred(Reply<T> reply) {
    return [this, reply = std::move(reply)](Result<T> result) mutable {
      deferred_.emplace_back(
          [reply = std::move(reply), result = std::move(result)]() mutable { reply(std::move(result)); });
    };
  }
  /// Returns whether there were any.
  bool deliver_deferred();

  /// Told of each batch that the shard applies as a primary.
  std::function<void(const AppliedWrites&)> on_applied;

 private:
  void recover(OpenOrder order, Reply<Done> reply);
  void finish_opening(const RecoveredShard& recovered);
  void pin(Reply<Offer> reply);

  Setup setup_;
  ShardFolder folder_;
  ShardScheduler& scheduler_;
  CopyLinks& links_;

  std::optional<Shard> shard_;
  std::optional<Error> damage_;
  std::int64_t term_ = 0;
  bool keeps_log_ = false;
  std::deque<std::function<void()>> deferred_;
  MappingPtr sent_mapping_;
  std::shared_ptr<const std::string> sent_schema_;
};

}  // namespace troupe
