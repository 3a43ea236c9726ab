#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::aggs {

/// Counts distinct 64-bit hashes: exactly while they are few, then as a HyperLogLog.
class DistinctSketch {
 public:
  /// The count is exact up to `threshold` at least, which also decides the number of registers, as in OpenSearch.
  explicit DistinctSketch(std::uint32_t threshold);

  void add(std::span<const std::uint64_t> hashes);
  std::string serialize() const;
  /// Takes in a sketch of the same threshold. Throws a 400 for other bytes.
  void merge(std::string_view serialized);
  std::uint64_t estimate() const;
  /// The same, of what `serialize` has given.
  static std::uint64_t estimate_of(std::string_view serialized, std::uint32_t threshold);

 private:
  /// Adds some of `hashes`, at least one, and returns their number.
  std::size_t add_exact(std::span<const std::uint64_t> hashes);
  /// Those of the cells. `out` has room for one more.
  void copy_exact(void* out) const;
  std::vector<std::uint64_t> exact_hashes() const;
  void add_to_registers(std::span<const std::uint64_t> hashes);
  void start_registers();

  unsigned precision_;
  std::uint32_t most_exact_;
  std::uint32_t size_ = 0;
  /// A hash set, in which 0 is an empty cell. Gone once there are registers.
  std::vector<std::uint64_t> cells_;
  std::vector<std::uint8_t> registers_;
};

}  // namespace troupe::aggs
