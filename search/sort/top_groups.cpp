#include "search/sort/top_groups.hpp"

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/hash_tables.hpp"

namespace troupe {

TopGroups::TopGroups(ShardSort& sort, std::uint32_t limit, const std::string& field, ShardContext& shard)
    : HitCollector(sort, limit),
      field_(shard.mapping().field(field)),
      by_order_([&order = sort.sort()](const Hit& a, const Hit& b) { return order.before(a, b); }) {
  if (field_ == nullptr) throw illegal_argument("no mapping found for `{}` in order to collapse on", field);
  if (field_->family() != FieldFamily::keyword && field_->family() != FieldFamily::number) {
    throw illegal_argument("unknown type for collapse field `{}`, only keywords and numbers are accepted", field);
  }
  if (!field_->traits().doc_values) throw illegal_argument("cannot collapse on field `{}` without `doc_values`", field);
}

void TopGroups::collect(std::span<const DocId> docs, const float* scores) {
  if (limit_ == 0) return;
  Contenders& contenders = sort_->contenders();
  const SegmentField* const stored = sort_->segment().segment->field(field_->name());
  using StoredGroup = std::optional<std::int64_t>;
  Pacer pacer;
  const auto enter = [&](std::uint32_t contender, StoredGroup group) {
    pacer.tick(16);
    Hit hit;
    contenders.make_hit(contender, hit);
    if (!group) return offer(std::move(hit), {});
    const bool keyword = field_->family() == FieldFamily::keyword;
    offer(std::move(hit), keyword ? stored->terms().term(*group) : number_sort_value(field_->encoding(), *group));
  };

  // Only a group's best in the window needs its values.
  HashMap<StoredGroup, std::uint32_t> best;
  for (const std::uint32_t contender : contenders.select(docs, scores, after_, bottom_)) {
    const Column::Slice held = stored == nullptr ? Column::Slice() : stored->column().slice(contenders.doc(contender));
    if (held.size() > 1)
      throw illegal_argument("failed to collapse on [{}], the collapse field must be single valued", field_->name());
    const StoredGroup group = held.empty() ? StoredGroup() : stored->column().value(held.begin);
    std::uint32_t& leader = best.try_emplace(group, contender).first->second;
    if (contenders.before(contender, leader)) leader = contender;
  }
  // And of those, only as many as there are groups wanted.
  std::vector<std::pair<StoredGroup, std::uint32_t>> leaders(best.begin(), best.end());
  if (leaders.size() > limit_) {
    std::nth_element(leaders.begin(), leaders.begin() + limit_, leaders.end(),
                     [&](const auto& a, const auto& b) { return contenders.before(a.second, b.second); });
    leaders.resize(limit_);
  }
  for (const auto& [group, contender] : leaders) enter(contender, group);
  if (by_order_.size() == limit_) lower_bottom(by_order_.rbegin()->first.sort, by_order_.rbegin()->first.doc);
}

void TopGroups::offer(Hit hit, const SortValue& group) {
  const auto [held, is_new] = by_group_.try_emplace(group);
  if (!is_new) {
    if (!sort_->sort().before(hit, held->second->first)) return;
    by_order_.erase(held->second);
  }
  held->second = by_order_.emplace(std::move(hit), group).first;
  if (by_order_.size() <= limit_) return;
  by_group_.erase(by_order_.rbegin()->second);
  by_order_.erase(std::prev(by_order_.end()));
}

void TopGroups::take(std::vector<Hit>& hits, std::vector<SortValue>& groups) {
  for (const auto& [hit, group] : by_order_) {
    hits.push_back(hit);
    groups.push_back(group);
  }
}

}  // namespace troupe
