#include "search/sort/shard_sort.hpp"

#include "base/error.hpp"
#include "search/sort/contenders.hpp"

namespace troupe {

ShardSort::ShardSort(const Sort& sort, ShardContext& shard) : sort_(sort) {
  for (std::size_t key = 0; key < sort.keys.size(); ++key) readers_.push_back(open_key(sort, key, shard));
  for (const auto& reader : readers_) ranks_last_ = ranks_last_ && reader->scope() == RankScope::shard;
  contenders_ = std::make_unique<Contenders>(*this);
}

ShardSort::~ShardSort() = default;

void ShardSort::begin_segment(const SegmentView& segment) {
  if (segment_ == &segment) return;
  segment_ = nullptr;
  for (const auto& reader : readers_) reader->begin_segment(segment);
  segment_ = &segment;
  ++ranking_;
}

void ShardSort::read(std::size_t key, std::span<const DocId> docs, const float* scores, std::int64_t* ranks) {
  if (readers_[key]->scope() == RankScope::read) ++ranking_;
  readers_[key]->read(docs, scores, ranks);
}

std::vector<SortValue> ShardSort::parse_values(const Json& values) const {
  if (sort_.relevance) throw illegal_argument("Sort must contain at least one field.");
  if (values.items().size() != readers_.size()) {
    throw illegal_argument("search_after has {} value(s) but sort has {}.", values.items().size(), readers_.size());
  }
  std::vector<SortValue> parsed;
  for (std::size_t key = 0; key < readers_.size(); ++key) {
    try {
      parsed.push_back(readers_[key]->parse(values.items()[key]));
    } catch (const Error& error) {
      throw illegal_argument("Failed to parse search_after value for field [{}].", sort_.keys[key].field)
          .caused_by(error);
    }
  }
  return parsed;
}

void ShardSort::write_values(const std::vector<SortValue>& values, JsonWriter& out) const {
  out.begin_array();
  for (std::size_t key = 0; key < values.size(); ++key) readers_[key]->write(values[key], out);
  out.end_array();
}

}  // namespace troupe
