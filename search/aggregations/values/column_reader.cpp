#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {

Values<std::int64_t> read_column(const Column& column, const Block& block, ColumnValues& buffer) {
  grow(buffer.values, block.size());
  if (gather_one_each(column, block, buffer.values.data())) return {{buffer.values.data(), block.size()}};
  column.read(block.docs(), buffer);
  return {buffer.values, buffer.places.data()};
}

Values<std::int64_t> ColumnReader::read(const Block& block) {
  const Column* const source = column(block);
  return source == nullptr ? Values<std::int64_t>() : read_column(*source, block, buffer_);
}

}  // namespace troupe::aggs
