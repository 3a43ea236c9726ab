#include "actors/shards/copy/recovery.hpp"

#include <utility>

namespace troupe {

template <class T, class Next>
Reply<T> Recovery::then(Next next) {
  return lifetime_.guard([this, next = std::move(next)](Result<T> result) {
    result.ok() ? next(std::move(result.value)) : void(outcome_ = std::move(*result.error));
  });
}

Recovery::Recovery(const CopySeams& seams, std::int64_t term, std::string node, bool in_sync, bool can_lead)
    : seams_(seams), term_(term), node_(std::move(node)), in_sync_(in_sync), may_be_ahead_(can_lead && !has_written()) {
  match(std::nullopt);
}

bool Recovery::has_written() const {
  const WriteHistory& own = seams_.disk.history();
  return own.max_seq_no != no_seq_no && own.term_of(own.max_seq_no) == term_;
}

void Recovery::match(std::optional<FileOffer> files) {
  const auto matched = [this](const FollowAnswer& theirs) {
    pin_.reset();
    const bool was_spared = std::exchange(may_be_ahead_, false);
    if (!theirs) return offer_files();
    if (const WriteHistory& own = seams_.disk.history(); !own.starts_with(*theirs)) {
      if (!was_spared) return offer_files();
      is_ahead_ = !has_written() && theirs->starts_with(own);
      return is_ahead_ ? void() : match(std::nullopt);
    }
    seq_no_ = theirs->max_seq_no;
    log_ = seams_.disk.read_log();
    begin_round();
  };
  seams_.network.follow(node_, {term_, seams_.disk.history(), std::move(files), may_be_ahead_},
                        then<FollowAnswer>(matched));
}

void Recovery::offer_files() {
  holds_writes_ = false;
  if (std::exchange(offered_, true)) {
    outcome_ = illegal_state("the copy cannot go on from the files that it was sent");
    return;
  }
  const std::int64_t needed = in_sync_ ? seams_.disk.history().max_seq_no : no_seq_no;
  seams_.disk.offer(then<CopyDisk::Offer>([this, needed](CopyDisk::Offer offer) {
    if (offer.files.max_seq_no < needed) {
      outcome_ = illegal_state("the primary cannot commit its writes");
      return;
    }
    pin_ = std::move(offer.pin);
    match(std::move(offer.files));
  }));
}

void Recovery::begin_round() {
  constexpr int most_rounds = 10;
  constexpr std::int64_t few_writes = 10'000;
  goal_ = seams_.disk.history().max_seq_no;
  holds_writes_ = goal_ - seq_no_ <= few_writes || ++rounds_ > most_rounds;
  if (seq_no_ == goal_) return send_log();
  seams_.disk.await(goal_, Visibility::later, then<Acknowledged>([this](Acknowledged) { send_log(); }));
}

void Recovery::send_log() {
  if (seq_no_ >= goal_ && !holds_writes_) return begin_round();
  if (seq_no_ >= goal_) {
    return seams_.network.append(node_, {term_, seq_no_, seq_no_, Visibility::immediate}, {},
                                 then<Done>([this](Done done) { outcome_ = done; }));
  }
  log_(seq_no_, then<Excerpt>([this](Excerpt excerpt) {
         if (excerpt.records.empty()) return offer_files();
         const AppendOrder order{term_, seq_no_, excerpt.last_seq_no};
         seams_.network.append(node_, order, std::move(excerpt), then<Done>([this, order](Done) {
                                 seq_no_ = order.last_seq_no;
                                 send_log();
                               }));
       }));
}

}  // namespace troupe
