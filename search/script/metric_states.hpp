#pragma once

// The scripts of a `scripted_metric` at work. They throw a `script_exception` if they fail.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "index/codec/doc_window.hpp"
#include "search/script/script.hpp"

namespace troupe {

class ShardContext;
struct SegmentView;

struct MetricScripts {
  std::optional<Script> init;
  Script map;
  Script combine;
  Script reduce;
};

/// The `state` of each bucket on one shard. For one actor at a time; the shard's context must outlive it.
class MetricStates {
 public:
  MetricStates(const MetricScripts& scripts, ShardContext& shard);
  MetricStates(const MetricStates&) = delete;
  MetricStates& operator=(const MetricStates&) = delete;
  ~MetricStates();

  void map(std::uint32_t bucket, const SegmentView& segment, DocId doc, float score);
  /// What `combine_script` gives, packed. A bucket without documents has a state that was only initialised.
  std::string combine(std::uint32_t bucket);

 private:
  struct Machines;
  std::unique_ptr<Machines> machines_;
};

/// Runs `reduce_script`, for one bucket after another.
class MetricReducer {
 public:
  explicit MetricReducer(const Script& script);
  MetricReducer(const MetricReducer&) = delete;
  MetricReducer& operator=(const MetricReducer&) = delete;
  ~MetricReducer();

  /// `states` come from `MetricStates::combine`. Without any, the script sees one null, as in OpenSearch.
  Json reduce(std::span<const std::string_view> states);

 private:
  struct Reduce;
  std::unique_ptr<Reduce> machine_;
};

}  // namespace troupe
