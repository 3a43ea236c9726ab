#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/hash_tables.hpp"
#include "index/codec/doc_window.hpp"
#include "search/script/blocks/value_range.hpp"

namespace troupe::painless {

/// How many documents a plan evaluates at a time. Its registers then stay in the first-level cache.
constexpr std::uint32_t lane_count = 256;
/// One value for each document, as `Value::bits` holds it. A boolean is 0 or 1.
struct Lanes : std::array<std::int64_t, lane_count> {
  /// What `BlockPlan::bound` has found of them.
  mutable ValueRange range;
};

/// Numbers the strings that a plan meets, from 0 for the empty one.
class TextTable {
 public:
  TextTable() { number_of({}); }

  std::int64_t number_of(std::string_view text) {
    if (const auto found = numbers_.find(text); found != numbers_.end()) return found->second;
    bytes_ += text.size() + 64;
    const std::int64_t number = std::ssize(texts_);
    return numbers_[texts_.emplace_back(text)] = number;
  }
  const std::string& operator[](std::int64_t number) const { return texts_[number]; }
  std::size_t size() const { return texts_.size(); }
  std::size_t bytes() const { return bytes_; }

 private:
  std::deque<std::string> texts_;
  HashMap<std::string_view, std::int64_t> numbers_;
  std::size_t bytes_ = 0;
};

/// At most `lane_count` documents.
struct Block {
  std::span<const DocId> docs;
  /// These are null unless the script reads `_score` and `_value`. The values are 8 bytes each.
  const float* scores = nullptr;
  const void* values = nullptr;
};

/// A script as a sequence of typed loops without branches, for one segment and one set of `params`.
///
/// Both sides of every condition are computed, and the result is selected. Nothing throws: a document on which the
/// script would fail, or do what the plan cannot, is marked in `undecided`, and the caller gives it to the interpreter.
struct BlockPlan {
  void run(const Block& block) const {
    for (const auto& step : steps) step(block);
  }

  /// Chooses the documents that `bound` speaks of.
  void enter(const DocWindow& docs) const {
    for (const auto& step : window_steps) step(docs);
  }

  /// Encloses the results for `_score` from 0 to `score`. Unknown too if any document may be undecided.
  ValueRange bound(float score) const {
    for (const auto& step : range_steps) step(score);
    return undecided == nullptr || undecided->range.is(0) ? result->range : ValueRange{};
  }

  std::vector<std::function<void(const Block&)>> steps;
  /// These set the ranges of the registers that `steps` fill, where they can.
  std::vector<std::function<void(const DocWindow&)>> window_steps;
  std::vector<std::function<void(float)>> range_steps;
  TextTable texts;
  std::deque<Lanes> registers;
  const Lanes* result = nullptr;
  /// Null if every document is decided.
  const Lanes* undecided = nullptr;
};

}  // namespace troupe::painless
