#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/bitset.hpp"
#include "search/aggregations/framework/bucket_index.hpp"
#include "search/aggregations/values/value_spec.hpp"
#include "search/scoring/weights.hpp"

namespace troupe::aggs {

/// The keys of documents. Within the shard a key is a code, such as a term's ordinal; only the few keys that leave the
/// shard are spelt out, as framework/bucket_key.hpp describes.
class KeySource {
 public:
  /// Exactly one code for each document of a block: the values themselves, or where there is a `map`, its entries.
  struct Narrow {
    const std::uint32_t* values = nullptr;
    const std::uint32_t* map = nullptr;
  };

  /// Where a key stands among the codes.
  struct Place {
    /// That of the key if `exact`, otherwise that of the next greater key.
    Code code = 0;
    bool exact = false;
  };

  KeySource() = default;
  KeySource(const KeySource&) = delete;
  KeySource& operator=(const KeySource&) = delete;
  virtual ~KeySource() = default;

  /// The codes of a document are distinct.
  virtual Values<Code> read(const Block& block) = 0;
  /// A quicker way for most blocks of a plain field. The values are written to `room`; null if it does not apply.
  virtual Narrow read_narrow(const Block& /*block*/, std::uint32_t* /*room*/) { return {}; }
  /// All codes are below it; 0 if no useful bound is known.
  virtual std::uint64_t code_count() const { return 0; }

  virtual std::string key(Code code) const = 0;
  virtual Place place(std::string_view key) = 0;
  /// Whether codes order as their keys do. If not, `less` compares the keys.
  virtual bool ordered() const { return true; }
  virtual bool less(Code a, Code b) const { return a < b; }

  /// Whether every code below `code_count` is a term of the shard.
  virtual bool has_dictionary() const { return false; }
  /// The codes of the chosen terms. Only with a dictionary.
  virtual Bitset select(const TermSelector& /*selector*/) const { return {}; }
};

using KeySourcePtr = std::unique_ptr<KeySource>;

/// The values themselves as keys. Without `by_ordinals`, terms are slow to read but need no map across segments.
KeySourcePtr value_keys(BoundValues values, bool by_ordinals = true);
/// The key that `value` stands for in a request.
std::string parse_key(const BoundValues& values, const Json& value);
/// A key as `format` shows it.
Json format_key(std::string_view key, ValueStyle::Kind kind, const ValueFormat& format);
/// A number's key as a plain number.
Json plain_key(std::string_view key, ValueStyle::Kind kind);

/// Sorts each document's codes and drops those that repeat. The result lies in `codes.values` and `places`.
Values<Code> distinct_codes(Values<Code> codes, std::vector<std::uint32_t>& places);

}  // namespace troupe::aggs
