#include "actors/shards/copy/copy.hpp"

#include <utility>

#include "index/shard/copy_role.hpp"

namespace troupe {

bool Copy::is_to_lead() const {
  return placement_.primary == node_ && placement_.is_led() && keeper_.phase() == Keeper::Phase::open;
}

void Copy::place(ShardPlacement placement) {
  placement_ = std::move(placement);
  retire_if_deposed();
  if (primary_) primary_->follow_placement();
}

void Copy::retire_if_deposed() {
  if (!primary_ || (is_to_lead() && primary_->term() == placement_.primary_term)) return;
  primary_->retire(stale_primary("this copy is no longer the primary of term [{}]", primary_->term()));
  primary_.reset();
}

void Copy::advance() {
  if (stopped_) return;
  keeper_.advance();
  retire_if_deposed();
  replica_.advance();
  if (!primary_ && is_to_lead() && last_led_ < placement_.primary_term) {
    last_led_ = placement_.primary_term;
    primary_.emplace(seams_, placement_);
  }
  if (primary_) primary_->advance();
}

void Copy::stop(const Error& why) {
  stopped_ = true;
  if (primary_) primary_->retire(why);
  primary_.reset();
  replica_.stop(why);
}

}  // namespace troupe
