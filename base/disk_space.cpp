#include "base/disk_space.hpp"

#include <algorithm>
#include <utility>

#include "base/number_text.hpp"
#include "base/units.hpp"

namespace troupe {

Watermark Watermark::parse(std::string_view text, std::string_view setting) {
  const bool is_percent = text.ends_with('%');
  if (const auto number = parse_number<double>(text.substr(0, text.size() - (is_percent ? 1 : 0)))) {
    const double share = is_percent ? *number / 100 : *number;
    if (share >= 0 && share <= 1) return {.used_share = share};
    throw illegal_argument("failed to parse setting [{}] with value [{}] as a share from 0% to 100%", setting, text);
  }
  return {.free_bytes = parse_byte_size(text, setting)};
}

std::int64_t Watermark::least_free_bytes(std::int64_t disk_bytes) const {
  return std::min(free_bytes, static_cast<std::int64_t>(static_cast<double>(disk_bytes) * (1 - used_share)));
}

bool DiskSpace::Claim::try_add(std::int64_t bytes, bool accepted) {
  space_.measure();
  const Lock lock(space_.mutex_);
  const std::int64_t room = space_.measured_room();
  if ((!accepted && room < space_.wanted_room_) || room < bytes - space_.headroom() / 2) return false;
  bytes_ += bytes;
  space_.claimed_ += bytes;
  return true;
}

void DiskSpace::Claim::set(std::int64_t bytes, bool stuck) {
  if (bytes == bytes_ && stuck == stuck_) return;
  const Lock lock(space_.mutex_);
  space_.claimed_ += bytes - std::exchange(bytes_, bytes);
  if (std::exchange(stuck_, stuck) != stuck) space_.stuck_shards_ += stuck ? 1 : -1;
}

void DiskSpace::set_flood_stage(std::optional<Watermark> mark) {
  {
    const Lock lock(mutex_);
    flood_stage_ = mark;
    wanted_room_ = 0;
  }
  measure();
}

bool DiskSpace::has_flood_stage() const {
  const Lock lock(mutex_);
  return flood_stage_.has_value();
}

std::int64_t DiskSpace::headroom() const {
  return flood_stage_ ? std::max<std::int64_t>(flood_stage_->least_free_bytes(capacity_.total_bytes), 0) : 0;
}

std::int64_t DiskSpace::measured_room() const {
  return flood_stage_ && capacity_.total_bytes > 0 ? capacity_.available_bytes - claimed_ - headroom() : INT64_MAX;
}

void DiskSpace::measure() {
  const Capacity capacity = files_.capacity(path_);
  {
    const Lock lock(mutex_);
    capacity_ = capacity;
    const std::int64_t room = last_room_ = measured_room();
    if (room >= wanted_room_) wanted_room_ = 0;
    status_.headroom_bytes = headroom();
    const bool flooded = room < wanted_room_ || stuck_shards_ > 0;
    if (std::exchange(status_.flooded, flooded) == flooded) return;
  }
  if (on_change) on_change();
}

DiskSpace::Status DiskSpace::status() {
  measure();
  const Lock lock(mutex_);
  return status_;
}

std::int64_t DiskSpace::room() {
  measure();
  return last_room_;
}

void DiskSpace::require(std::uint64_t bytes, std::string_view purpose) {
  const auto left = static_cast<std::uint64_t>(std::max<std::int64_t>(room(), 0));
  if (bytes <= left) return;
  throw disk_full("the disk is too full: {} needs [{}] more, and [{}] is left before the flood-stage watermark",
                  purpose, byte_size_text(bytes), byte_size_text(left));
}

Error DiskSpace::refuse(std::int64_t bytes) {
  Error error;
  {
    const Lock lock(mutex_);
    ++status_.refusals;
    // One huge document must not keep the others out.
    wanted_room_ = std::max(wanted_room_, std::min(bytes - headroom() / 2, headroom()));
    error = disk_full("the disk has [{}] free, of which the watermark keeps [{}], and these writes need [{}]",
                      byte_size_text(capacity_.available_bytes), byte_size_text(headroom()), byte_size_text(bytes));
  }
  measure();
  return error;
}

}  // namespace troupe
