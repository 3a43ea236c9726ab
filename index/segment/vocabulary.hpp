#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_tables.hpp"
#include "base/mutex.hpp"
#include "index/codec/term_dictionary.hpp"

namespace troupe {

/// Terms in memory, in byte order. They take less than 4 GB.
class TermList {
 public:
  std::uint32_t size() const { return starts_.size() - 1; }
  std::size_t memory_bytes() const { return text_.size() + starts_.size() * sizeof(std::uint32_t); }
  std::string_view operator[](Ordinal at) const { return {text_.data() + starts_[at], starts_[at + 1] - starts_[at]}; }
  /// The first term that is not less than `term`, which lies at or after `from`. The nearer, the quicker.
  Ordinal lower_bound(std::string_view term, Ordinal from) const;

  void add(std::string_view term);
  void shrink_to_fit();

 private:
  std::string text_;
  std::vector<std::uint32_t> starts_{0};
};

/// Numbers terms for good. Those that it starts with are numbered in byte order. There is room for an eighth as many
/// more, which are numbered after them as they come. It refers to no segment. Thread-safe.
class Vocabulary {
 public:
  explicit Vocabulary(TermList sorted);
  Vocabulary(const Vocabulary&) = delete;
  Vocabulary& operator=(const Vocabulary&) = delete;
  ~Vocabulary();

  /// All ordinals are below it, now and later.
  Ordinal limit() const { return sorted_.size() + added_.size(); }
  /// The ordinals below this one order as their terms do.
  Ordinal sorted_count() const { return sorted_.size(); }
  Ordinal size() const { return sorted_.size() + added_count_; }
  std::size_t memory_bytes() const { return bytes_; }
  /// What all vocabularies of the process may take together, and what they leave of that.
  static void set_memory_limit(std::size_t bytes);
  static std::size_t memory_left();

  std::string_view term(Ordinal ordinal) const {
    return ordinal < sorted_.size() ? sorted_[ordinal] : added_[ordinal - sorted_.size()].term;
  }
  bool less(Ordinal a, Ordinal b) const;
  std::optional<Ordinal> find(std::string_view term) const;
  /// The ordinals so far, by their terms.
  std::vector<Ordinal> in_order() const;

  /// The ordinal of each of `terms`, of which the new ones are added. None if there is no room for those.
  std::optional<std::vector<Ordinal>> number(const TermList& terms);

 private:
  struct Added {
    std::string_view term;
    /// How many of the sorted terms are less.
    Ordinal rank = 0;
  };

  /// Orders as the terms do, but is the same for added ones that no sorted one separates.
  std::uint64_t rough_rank(Ordinal ordinal) const;
  void count_bytes(std::size_t more);

  const TermList sorted_;
  /// An entry is written once, under the lock and before anyone learns its ordinal, so it is read without.
  std::vector<Added> added_;
  std::atomic<std::uint32_t> added_count_ = 0;
  std::atomic<std::size_t> bytes_ = 0;
  mutable Mutex mutex_;
  std::deque<std::string> added_text_ ABSL_GUARDED_BY(mutex_);
  HashMap<std::string_view, Ordinal> added_ordinals_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
