#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/json_writer.hpp"
#include "index/codec/value_bounds.hpp"
#include "search/sort/sort.hpp"

namespace troupe {

/// Where a sort value lies among the ranks of one segment.
struct Place {
  /// Negative if a document of that rank sorts before the value, zero for a tie.
  int compare(std::int64_t other) const { return other < rank ? -1 : other > rank ? 1 : at_rank; }

  std::int64_t rank = 0;
  /// Not zero if no document can have the value itself.
  int at_rank = 0;
};

/// Where a rank stands for the same value: among the documents of one `read`, in a segment, or everywhere.
enum class RankScope { read, segment, shard };

/// Reads one key of a sort, a segment at a time.
///
/// A document's value is stood in for by its rank: an integer that is lower for what sorts first.
/// Documents compete by rank, and only those that win are given their values.
class KeyReader {
 public:
  virtual ~KeyReader() = default;

  virtual void begin_segment(const SegmentView& segment) = 0;
  virtual RankScope scope() const { return RankScope::shard; }
  /// `docs` ascend. `scores` is null unless the sort needs them.
  virtual void read(std::span<const DocId> docs, const float* scores, std::int64_t* ranks) = 0;
  virtual SortValue value(std::int64_t rank) const = 0;
  virtual Place place(const SortValue& value) const = 0;

  /// Encloses the ranks of the documents [from, to).
  virtual ValueBounds bounds(DocId /*from*/, DocId /*to*/) const { return ValueBounds::everything(); }
  /// Removes documents whose rank is outside `ranks`, where that is cheaper than reading them. Returns the number of
  /// blocks that their bounds decided.
  virtual std::uint32_t narrow(ValueBounds /*ranks*/, DocWindow& /*docs*/) const { return 0; }

  /// A value of `search_after`, and a value as the response shows it.
  virtual SortValue parse(const Json& value) const = 0;
  virtual void write(const SortValue& value, JsonWriter& out) const;
};

/// Writes a number or a term as it is.
void write_sort_value(const SortValue& value, JsonWriter& out);

/// Throws a 400 for a field that cannot be sorted by. All arguments must outlive the reader.
std::unique_ptr<KeyReader> open_key(const Sort& sort, std::size_t key, ShardContext& shard);

/// What the readers of fields are made from.
struct FieldKey {
  const SortKey& spec() const { return sort.keys[index]; }

  const Sort& sort;
  std::size_t index;
  ShardContext& shard;
  const FieldType& field;
  /// Keeps `field` alive if the mapping does not.
  FieldTypePtr owned;
};

/// For a key whose values are no numbers.
void refuse_number_options(const SortKey& key, std::string_view type_name);
/// The number that a column value stands for.
SortValue number_sort_value(NumberEncoding encoding, std::int64_t stored);
std::unique_ptr<KeyReader> open_computed_key(const SortKey& key, ShardContext& shard);
std::unique_ptr<KeyReader> open_number_key(FieldKey key);
std::unique_ptr<KeyReader> open_keyword_key(FieldKey key);

}  // namespace troupe
