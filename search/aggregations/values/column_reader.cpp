#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {

Values<std::int64_t> ColumnReader::read(const Block& block) {
  const Column* const source = column(block);
  if (source == nullptr) return {};
  const std::span<const DocId> docs = block.docs();
  if (source->dense()) {
    if (buffer_.values.size() < docs.size()) buffer_.values.resize(docs.size());
    source->gather(docs, buffer_.values.data());
    return {{buffer_.values.data(), docs.size()}};
  }
  source->read(docs, buffer_);
  const bool one_each = !source->multi_valued() && buffer_.values.size() == docs.size();
  return {buffer_.values, one_each ? nullptr : buffer_.places.data()};
}

}  // namespace troupe::aggs
