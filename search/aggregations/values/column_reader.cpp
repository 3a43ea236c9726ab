#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {

Values<std::int64_t> ColumnReader::read(const Block& block) {
  const Column* const source = column(block);
  if (source == nullptr) return {};
  grow(buffer_.values, block.size());
  if (gather_one_each(*source, block, buffer_.values.data())) return {{buffer_.values.data(), block.size()}};
  source->read(block.docs(), buffer_);
  return {buffer_.values, buffer_.places.data()};
}

}  // namespace troupe::aggs
