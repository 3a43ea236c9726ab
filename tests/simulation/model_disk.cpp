#include "tests/simulation/model_disk.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "index/shard/copy_role.hpp"
#include "tests/simulation/hosted_copy.hpp"

namespace troupe::simulation {

WriteHistory history_of(std::span<const Write> writes, std::int64_t stride, WriteHistory before) {
  for (const Write& write : writes) {
    before.add({.seq_no = before.max_seq_no + 1, .primary_term = write.term});
    before.max_seq_no += stride - 1;
  }
  return before;
}

World& ModelDisk::world() const { return owner_.node.world(); }
Files& ModelDisk::files() const { return owner_.node.machine().files.at(owner_.shard); }
bool ModelDisk::is_full() const { return world().time.now() < owner_.node.machine().full_until; }
bool ModelDisk::verifies() const { return !world().breaks(Breach::checksums_are_not_verified); }
std::size_t ModelDisk::count_through(std::int64_t seq_no) const { return (seq_no + 1) / world().stride; }

void ModelDisk::later(Step step) {
  Timeline& time = world().time;
  owner_.later(
      std::max(Time(), owner_.node.machine().hung_until - time.now()) + time.between(50us, world().slowest_disk),
      std::move(step));
}

void ModelDisk::while_open(Step step) {
  later([this, opening = opening_, step = std::move(step)] {
    if (opening == opening_) step();
  });
}

void ModelDisk::close(bool commit_first) {
  ++opening_;
  for (Waiter& waiter : std::exchange(waiters_, {}))
    owner_.node.later({}, [weak = owner_.weak_from_this(), reply = std::move(waiter.reply)] {
      if (const auto alive = weak.lock()) alive->here(reply)(copy_not_ready("closed"));
    });
  syncing_ = unwritable_ = refresh_due_ = false;
  damage_.reset();
  if (!std::exchange(open_, false)) return;
  if (is_full()) return files().writes.resize(files().durable);
  if (commit_first) commit();
}

void ModelDisk::open(OpenOrder order, Reply<Done> reply) {
  close(false);
  later([this, order = std::move(order), reply = std::move(reply)] {
    const std::optional<Error> error = recover(order);
    world().require_whole_copy(owner_.shard, "a copy was replaced or rolled back");
    if (error) return reply(*error);
    open_ = true;
    history_ = history_of(files().writes, world().stride);
    visible_ = files().writes.size();
    reply(Done());
  });
}

std::optional<Error> ModelDisk::recover(const OpenOrder& order) {
  using enum OpenOrder::Source;
  Machine& machine = owner_.node.machine();
  const ShardId& shard = owner_.shard;
  if (order.source == nothing) machine.files.erase(shard);
  if (order.source == fetched_files) {
    if (incoming_->damaged) throw Violation{"damaged files have replaced a copy"};
    machine.files[shard] = *std::exchange(incoming_, std::nullopt);
  }
  if (!machine.files.contains(shard)) {
    if (order.source == own_files || (order.source == own_files_if_ever && machine.ever_opened.contains(shard)))
      return corrupt_index("missing");
    if (is_full()) return io_error("full");
  }
  Files& own = machine.files[shard];
  if (own.unreadable) return corrupt_index("unreadable");
  if (own.committed < own.writes.size() && is_full()) return io_error("full");
  for (std::size_t i = own.committed; order.keep_only && i < own.writes.size(); ++i) {
    if (!order.keep_only->has(static_cast<std::int64_t>(i) * world().stride, own.writes[i].term)) own.writes.resize(i);
  }
  own.durable = own.committed = own.trimmed = own.writes.size();
  if (order.verify && own.damaged && verifies()) return corrupt_index("damaged");
  machine.ever_opened.insert(shard);
  return std::nullopt;
}

void ModelDisk::apply(std::span<const Write> writes) {
  files().writes.insert(files().writes.end(), writes.begin(), writes.end());
  history_ = history_of(writes, world().stride, std::move(history_));
  sync();
}

void ModelDisk::sync() {
  if (std::exchange(syncing_, true)) return;
  while_open([this, goal = files().writes.size()] {
    syncing_ = false;
    unwritable_ = is_full();
    if (unwritable_) {
      for (const Waiter& waiter : std::exchange(waiters_, {})) waiter.reply(io_error("full"));
      return owner_.later(1s, [this] { open_ ? sync() : void(); });
    }
    files().durable = std::max(files().durable, goal);
    if (world().time.random.chance(0.1)) commit();
    if (files().durable < files().writes.size()) sync();
    answer_waiters();
  });
}

void ModelDisk::commit() {
  Files& own = files();
  own.durable = own.committed = own.writes.size();
  const ShardPlacement& placement = owner_.copy.placement();
  if (placement.count(ShardCopy::State::started) == placement.copies.size() || world().time.random.chance(0.1))
    own.trimmed = own.committed;
}

void ModelDisk::await(std::int64_t seq_no, Visibility visibility, Reply<Acknowledged> reply) {
  if (!open_) return owner_.later({}, [reply = std::move(reply)] { reply(copy_not_ready("closed")); });
  waiters_.push_back({count_through(seq_no), visibility, std::move(reply)});
  if (visibility == Visibility::wait_for) refresh_when_due();
  if (visibility == Visibility::immediate) {
    while_open([this, goal = files().writes.size()] {
      visible_ = std::max(visible_, goal);
      answer_waiters();
    });
  } else if (count_through(seq_no) <= files().durable) {
    owner_.later({}, [this] { answer_waiters(); });
  }
}

void ModelDisk::refresh_when_due() {
  if (std::exchange(refresh_due_, true)) return;
  owner_.later(world().time.between({}, 1s), [this, opening = opening_] {
    if (opening != opening_) return;
    refresh_due_ = false;
    visible_ = files().writes.size();
    answer_waiters();
  });
}

void ModelDisk::answer_waiters() {
  for (Waiter& waiter : std::exchange(waiters_, {})) {
    const bool met =
        waiter.count <= files().durable && (waiter.visibility == Visibility::later || waiter.count <= visible_);
    met ? waiter.reply(Acknowledged()) : waiters_.push_back(std::move(waiter));
  }
}

bool ModelDisk::read() {
  if (!files().damaged || !world().time.random.chance(0.1)) return true;
  damage_ = corrupt_index("damaged");
  return false;
}

Excerpt ModelDisk::excerpt(std::size_t first, std::size_t count) const {
  const auto* bytes = reinterpret_cast<const char*>(files().writes.data() + first);
  return {nullptr,
          {std::make_shared<const std::string>(bytes, count * sizeof(Write))},
          static_cast<std::int64_t>(first + count) * world().stride - 1};
}

std::vector<Write> ModelDisk::writes_of(const Excerpt& excerpt) {
  std::vector<Write> writes;
  for (const auto& record : excerpt.records) {
    for (std::size_t at = 0; at < record->size(); at += sizeof(Write))
      std::memcpy(&writes.emplace_back(), record->data() + at, sizeof(Write));
  }
  return writes;
}

CopyDisk::LogReader ModelDisk::read_log() {
  return [this](std::int64_t after_seq_no, Reply<Excerpt> reply) {
    while_open([this, first = count_through(after_seq_no), reply = std::move(reply)] {
      if (first < files().trimmed || first >= files().durable) return reply(Excerpt());
      reply(excerpt(first, 1 + world().time.random.below(files().durable - first)));
    });
  };
}

void ModelDisk::offer(Reply<Offer> reply) {
  while_open([this, reply = std::move(reply)] {
    if (!is_full()) commit();
    owner_.later({}, [this] { answer_waiters(); });
    if (files().unreadable || (files().damaged && verifies())) return reply(*(damage_ = corrupt_index("damaged")));
    const auto pinned = std::make_shared<Files>(files());
    pinned->writes.resize(pinned->durable = pinned->trimmed = pinned->committed);
    const std::uint64_t number = world().time.steps();
    offers_[number] = pinned;
    reply(Offer{{owner_.node.machine().id, number, {}, history_of(pinned->writes, world().stride).max_seq_no}, pinned});
  });
}

void ModelDisk::fetch(FileOffer offer, Reply<Done> reply) {
  const auto serve = [shard = owner_.shard, number = offer.number](Node& callee, const Reply<Files>& answer) {
    const auto source = callee.copy_of(shard);
    const auto pinned = source ? source->disk.offers_[number].lock() : nullptr;
    answer(pinned ? Result<Files>(*pinned) : stale_primary("withdrawn"));
  };
  const auto keep = [this, reply = std::move(reply)](Result<Files> fetched) {
    later([this, reply, fetched = std::move(fetched)] {
      if (!fetched.ok() || is_full()) return reply(fetched.error.value_or(io_error("full")));
      incoming_ = fetched.value;
      reply(Done());
    });
  };
  owner_.node.call<Files>(offer.node, serve, owner_.here<Files>(keep));
}

}  // namespace troupe::simulation
