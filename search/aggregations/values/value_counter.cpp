#include "search/aggregations/values/value_counter.hpp"

namespace troupe::aggs {

ValueCounter::ValueCounter(BoundValues values) : bound_(std::move(values)) {
  if (bound_.script != nullptr && bound_.field == nullptr) script_.emplace(*bound_.script, bound_.scope.shard);
}

std::optional<DocWindow> ValueCounter::holders(const Block& block) {
  if (script_ || !bound_.missing.is_null()) return std::nullopt;
  DocWindow docs = block.window();
  const Column* column = reader_.column(block);
  column == nullptr ? docs.clear() : column->presence().keep(docs);
  return docs;
}

std::span<const std::uint32_t> ValueCounter::count(const Block& block) {
  const Column* column = reader_.column(block);
  if (column != nullptr && column->dense()) return {};
  const std::span<const DocId> docs = block.docs();
  const std::span<std::uint32_t> counts = counts_.take(docs.size());
  for (std::size_t i = 0; i < docs.size(); ++i) counts[i] = column == nullptr ? 0 : column->slice(docs[i]).size();
  if (script_) {
    script_->begin_segment(block.segment());
    script_->evaluate(docs, scores_of(block, docs, scores_), evaluated_);
    for (const std::uint32_t place : evaluated_.places) ++counts[place];
  }
  if (!bound_.missing.is_null()) {
    for (std::uint32_t& count : counts) count = std::max(count, 1U);
  }
  return counts;
}

}  // namespace troupe::aggs
