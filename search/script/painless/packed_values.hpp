#pragma once

// Values as bytes that keep their types, which JSON would not: a `long` stays one, and so does a set.

#include <string>
#include <string_view>

#include "base/hash_tables.hpp"
#include "search/script/painless/machine.hpp"

namespace troupe::painless {

class ValuePacker {
 public:
  explicit ValuePacker(Meter& meter) : meter_(meter) {}

  /// A collection becomes a list or a set, and a date one in UTC. What else is no plain value becomes what JSON has for
  /// it, or throws.
  void add(Value value);
  /// Returns false, leaving bytes of no use, unless unpacking gives values that no script can tell from these.
  bool add_exactly(Value value);
  std::string_view bytes() const { return bytes_; }

 private:
  bool write(Value value, int depth);
  void write_head(Type type, std::uint8_t form, std::int64_t number);
  /// Whether a container can be made again, and nothing else that was packed refers to it.
  bool is_own(Value container);

  Meter& meter_;
  std::string bytes_;
  bool exactly_ = false;
  HashSet<std::int64_t> seen_;
};

/// Takes one value from the start of `bytes`, into the machine's heap.
Value unpack_value(std::string_view& bytes, Machine& machine);

}  // namespace troupe::painless
