#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/runtime/job.hpp"
#include "base/error.hpp"
#include "index/metadata/index_metadata.hpp"
#include "index/shard/visibility.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {

struct DocumentUpdate;

enum class WriteAction : std::uint8_t { index, create, update, remove };
enum class WriteEffect : std::uint8_t { created, updated, deleted, not_found, noop };

/// One write, and later what became of it. Its text outlives the bulk, or is kept by `Bulk::keep`.
struct BulkItem {
  WriteAction action = WriteAction::index;
  /// Whether `index` must be an alias.
  bool require_alias = false;
  /// An index or an alias.
  std::string_view index;
  /// If it is empty, an id is made up and put here.
  std::string_view id;
  std::string_view routing;
  /// For `index` and `create`: a JSON object.
  std::string_view source;
  WriteCondition condition;
  /// For `update`.
  std::shared_ptr<DocumentUpdate> update;
  /// The ingest pipeline that takes the place of the index's default; empty for that.
  std::string_view pipeline;

  // The outcome.

  /// Whether it is still to be written, or has been.
  bool goes_on() const { return !error && !dropped; }

  /// By a pipeline. That is a noop without a `target`.
  bool dropped = false;
  /// Null if the write succeeded. An item that has an error from the start is skipped.
  std::shared_ptr<const Error> error;
  /// The index that the write went to; null if it got to none. The bulk keeps it.
  const IndexMetadata* target = nullptr;
  WriteEffect effect = WriteEffect::noop;
  Acknowledged acknowledged;
  Stamp stamp;
};

/// What a request asks of all its writes.
struct WriteOptions {
  /// From a job: when a wait that starts now ends.
  Deadline deadline() const { return timeout.count() < 0 ? no_deadline : this_job::deadline_after(timeout); }

  Visibility visibility = Visibility::later;
  /// `wait_for_active_shards`: a number or "all"; empty for the index's setting.
  std::string active_copies;
  /// How long to wait for a shard that recovers, has no primary, or has too few copies; negative for ever.
  std::chrono::nanoseconds timeout = std::chrono::minutes(1);
};

/// Writes to any indices. Those to one document happen in order; each succeeds or fails by itself.
class Bulk {
 public:
  /// A copy of `text` that lives as long as the bulk.
  std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }
  /// Keeps what items point to, such as a `target`.
  void keep(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }

  std::vector<BulkItem> items;
  /// How long its pipelines took; none if no item had any.
  std::optional<std::chrono::nanoseconds> ingest_time;

 private:
  std::deque<std::string> kept_;
  std::vector<std::shared_ptr<const void>> owners_;
};

}  // namespace troupe
