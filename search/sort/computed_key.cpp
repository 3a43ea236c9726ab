// Keys whose values a script or a distance gives.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.hpp"
#include "base/pacing.hpp"
#include "search/sort/key_reader.hpp"
#include "search/sort/nested_descent.hpp"

namespace troupe {
namespace {

class ComputedKeyReader : public KeyReader {
 public:
  ComputedKeyReader(const SortKey& key, ShardContext& shard)
      : flip_(key.descending ? -1 : 0), values_(key.computed->open(shard)), descent_(key, shard, values_->unmapped()) {}

  void begin_segment(const SegmentView& segment) override {
    values_->begin_segment(segment);
    descent_.begin_segment(segment);
  }

 protected:
  SortValue nested_value(std::span<const DocId> docs, const float* scores, std::size_t place) {
    pacer_.tick(4);
    return values_->value(descent_.sources_of(docs[place]), scores == nullptr ? 0 : scores[place]);
  }

  std::int64_t flip_;
  std::unique_ptr<ComputedValues> values_;
  NestedDescent descent_;
  Pacer pacer_;
};

class ComputedNumberKey final : public ComputedKeyReader {
 public:
  using ComputedKeyReader::ComputedKeyReader;

  void read(std::span<const DocId> docs, const float* scores, std::int64_t* ranks) override {
    numbers_.resize(docs.size());
    if (descent_.descends()) {
      for (std::size_t i = 0; i < docs.size(); ++i) numbers_[i] = std::get<double>(nested_value(docs, scores, i));
    } else {
      values_->numbers(docs, scores, numbers_.data());
    }
    for (const double number : numbers_) *ranks++ = rank_of(number);
  }

  SortValue value(std::int64_t rank) const override { return sortable_double(rank ^ flip_); }
  Place place(const SortValue& value) const override { return {rank_of(std::get<double>(value))}; }
  SortValue parse(const Json& value) const override { return value.as_double(); }

  std::uint32_t narrow(ValueBounds ranks, DocWindow& docs) const override {
    if (flip_ == 0 && !descent_.descends()) values_->narrow(sortable_double(ranks.max), docs);
    return 0;
  }

 private:
  /// All NaNs are one, above every number.
  std::int64_t rank_of(double number) const { return to_sortable(std::isnan(number) ? double{NAN} : number) ^ flip_; }

  std::vector<double> numbers_;
};

/// The n-th of the distinct texts of a `read` has rank 2n, or its complement. A hit without a text comes last.
class ComputedTextKey final : public ComputedKeyReader {
 public:
  using ComputedKeyReader::ComputedKeyReader;

  RankScope scope() const override { return RankScope::read; }

  void read(std::span<const DocId> docs, const float* scores, std::int64_t* ranks) override {
    std::vector<std::string> texts;
    if (descent_.descends()) {
      for (std::size_t i = 0; i < docs.size(); ++i) {
        SortValue found = nested_value(docs, scores, i);
        ranks[i] = found.index() == 0 ? missing_rank : std::ssize(texts);
        if (found.index() != 0) texts.push_back(std::move(std::get<std::string>(found)));
      }
    } else {
      values_->texts(docs, scores, texts, ranks);
    }
    std::vector<std::uint32_t> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    sort_paced(order, {}, [&](std::uint32_t text) { return std::string_view(texts[text]); });
    std::vector<std::int64_t> rank_of_text(texts.size());
    sorted_.clear();
    for (const std::uint32_t text : paced(order)) {
      if (sorted_.empty() || sorted_.back() != texts[text]) sorted_.push_back(std::move(texts[text]));
      rank_of_text[text] = (2 * std::ssize(sorted_) - 2) ^ flip_;
    }
    for (std::int64_t& rank : std::span(ranks, docs.size())) rank = rank == missing_rank ? rank : rank_of_text[rank];
  }

  SortValue value(std::int64_t rank) const override {
    return rank == missing_rank ? SortValue() : SortValue(sorted_[(rank ^ flip_) / 2]);
  }

  Place place(const SortValue& value) const override {
    if (value.index() == 0) return {missing_rank};
    const auto& text = std::get<std::string>(value);
    const auto found = std::ranges::lower_bound(sorted_, text);
    return {(2 * (found - sorted_.begin()) - (found != sorted_.end() && *found == text ? 0 : 1)) ^ flip_};
  }

  SortValue parse(const Json& value) const override { return value.is_null() ? SortValue() : value.as_string(); }

 private:
  static constexpr std::int64_t missing_rank = INT64_MAX;

  std::vector<std::string> sorted_;
};

}  // namespace

std::unique_ptr<KeyReader> open_computed_key(const SortKey& key, ShardContext& shard) {
  if (key.computed->textual()) return std::make_unique<ComputedTextKey>(key, shard);
  return std::make_unique<ComputedNumberKey>(key, shard);
}

}  // namespace troupe
