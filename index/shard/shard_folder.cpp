#include "index/shard/shard_folder.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

constexpr std::string_view segment_suffix = ".segment";
constexpr std::string_view log_suffix = ".log";

}  // namespace

std::string ShardFolder::segment_path(std::uint64_t number) const {
  return fmt::format("{}/{}{}", path_, number, segment_suffix);
}

std::uint64_t ShardFolder::segment_number(const std::string& path) {
  return std::stoull(path.substr(path.rfind('/') + 1));
}

std::string ShardFolder::log_path(std::uint64_t generation) const {
  return fmt::format("{}/{}{}", path_, generation, log_suffix);
}

std::vector<std::uint64_t> ShardFolder::segment_numbers() const { return numbers_before(segment_suffix); }
std::vector<std::uint64_t> ShardFolder::log_generations() const { return numbers_before(log_suffix); }

std::vector<std::uint64_t> ShardFolder::numbers_before(std::string_view suffix) const {
  std::vector<std::uint64_t> numbers;
  for (const std::string& name : files_->list(path_)) {
    if (!name.ends_with(suffix)) continue;
    if (const auto number = parse_number<std::uint64_t>(name.substr(0, name.size() - suffix.size()))) {
      numbers.push_back(*number);
    }
  }
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

void ShardFolder::sync_parent() const { files_->sync(path_.substr(0, path_.rfind('/'))); }

void ShardFolder::replace_with_incoming() const {
  finish_replacing();
  files_->rename(incoming_path(), successor_path());
  finish_replacing();
}

void ShardFolder::finish_replacing() const {
  if (!files_->exists(successor_path())) return;
  sync_parent();
  files_->remove(path_);
  sync_parent();
  files_->rename(successor_path(), path_);
  sync_parent();
}

void ShardFolder::remove() const {
  for (const std::string& folder : {successor_path(), path_, incoming_path()}) {
    if (!files_->exists(folder)) continue;
    files_->remove(folder);
    sync_parent();
  }
}

void ShardFolder::remove_logs_before(std::uint64_t generation) const {
  for (const std::uint64_t older : log_generations()) {
    if (older < generation) files_->remove(log_path(older));
  }
}

void ShardFolder::discard() const {
  try {
    remove();
  } catch (const Error& error) {
    warn("be removed", error);
  }
}

void ShardFolder::discard_segment(std::uint64_t number) const {
  try {
    files_->remove(segment_path(number));
  } catch (const Error& error) {
    warn("remove a segment", error);
  }
}

void ShardFolder::warn(std::string_view action, const Error& error) const {
  spdlog::warn("the shard in {} could not {}: {}", path_, action, error.reason);
}

}  // namespace troupe
