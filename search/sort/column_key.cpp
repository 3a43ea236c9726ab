#include "search/sort/column_key.hpp"

#include <algorithm>
#include <utility>

#include "base/fiber.hpp"
#include "base/pacing.hpp"

namespace troupe {

ColumnKey::ColumnKey(FieldKey key, unsigned spacing)
    : key_(std::move(key)),
      mode_(key_.spec().mode_or_default()),
      flip_(key_.spec().descending ? -1 : 0),
      direct_(mode_ == SortMode::min || mode_ == SortMode::max),
      spacing_(spacing),
      descent_(key_.spec(), key_.shard, key_.owned != nullptr) {}

void ColumnKey::begin_segment(const SegmentView& segment) {
  stored_ = segment.segment->field(key_.field.name());
  column_ = stored_ == nullptr ? nullptr : &stored_->column();
  descent_.begin_segment(segment);
}

void ColumnKey::read(std::span<const DocId> docs, const float* /*scores*/, std::int64_t* ranks) {
  if (column_ == nullptr) {
    std::fill_n(ranks, docs.size(), missing_rank_);
  } else if (direct_ && descent_.descends()) {
    for (const DocId doc : paced(docs, 2)) {
      ValueBounds values;
      for (const DocId source : descent_.sources_of(doc)) {
        const Column::Slice held = column_->slice(source);
        if (held.empty()) continue;
        const std::int64_t value = chosen_value(held);
        values.extend({value, value});
      }
      *ranks++ = values.empty() ? missing_rank_ : rank_of(mode_ == SortMode::min ? values.min : values.max);
    }
  } else if (direct_ && column_->dense()) {
    column_->gather(docs, ranks);
    for (std::size_t i = 0; i < docs.size(); ++i) ranks[i] = rank_of(ranks[i]);
  } else if (direct_) {
    for (const DocId doc : docs) {
      const Column::Slice held = column_->slice(doc);
      *ranks++ = held.empty() ? missing_rank_ : rank_of(chosen_value(held));
    }
  } else {
    Pacer pacer;
    for (const DocId doc : docs) {
      collected_.clear();
      for (const DocId source : descent_.sources_of(doc)) {
        for (auto rest = column_->slice(source); !rest.empty(); ++rest.begin)
          collected_.push_back(column_->value(rest.begin));
      }
      std::ranges::sort(collected_);
      *ranks++ = collected_.empty() ? missing_rank_ : reduce(collected_).value_or(missing_rank_);
      pacer.tick(1 + collected_.size());
    }
  }
}

ValueBounds ColumnKey::bounds(DocId from, DocId to) const {
  if (column_ == nullptr) return {missing_rank_, missing_rank_};
  if (!direct_) return ValueBounds::everything();
  ValueBounds ranks;
  if (const ValueBounds held = column_->bounds(descent_.first_source(from), to); !held.empty()) {
    ranks = flip_ == 0 ? ValueBounds{rank_of(held.min), rank_of(held.max)}
                       : ValueBounds{rank_of(held.max), rank_of(held.min)};
  }
  const Presence& present = column_->presence();
  if (descent_.descends() || present.rank(to) - present.rank(from) != to - from)
    ranks.extend({missing_rank_, missing_rank_});
  return ranks;
}

std::uint32_t ColumnKey::narrow(ValueBounds ranks, DocWindow& docs) const {
  if (column_ == nullptr || !direct_) return 0;
  const auto [least, greatest] = std::minmax({(ranks.min ^ flip_) >> spacing_, (ranks.max ^ flip_) >> spacing_});
  if (descent_.descends()) {
    const auto keep = [this, values = ValueBounds{least, greatest}](DocWindow& nested) { keep_range(values, nested); };
    if (!ranks.contains(missing_rank_)) descent_.keep_holders(docs, keep);
    return 0;
  }
  if (column_->presence().all() || !ranks.contains(missing_rank_)) return keep_range({least, greatest}, docs);
  DocWindow missing = docs;
  column_->presence().keep(docs);
  missing.subtract(docs);
  const std::uint32_t decided = keep_range({least, greatest}, docs);
  docs.unite(missing);
  return decided;
}

}  // namespace troupe
