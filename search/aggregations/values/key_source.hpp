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

namespace troupe {
class SegmentOrdinals;
}  // namespace troupe

namespace troupe::aggs {

/// What codes stand for. A key is a code, such as a term's ordinal, as long as it can be; only the few keys that leave
/// the node are spelt out, as framework/bucket_key.hpp describes.
class KeySpace {
 public:
  /// Where a key stands among the codes.
  struct Place {
    /// That of the key if `exact`. Otherwise, for numbers and for `TermCodes::sorted`, that of the next greater key.
    Code code = 0;
    bool exact = false;
  };

  KeySpace() = default;
  KeySpace(const KeySpace&) = delete;
  KeySpace& operator=(const KeySpace&) = delete;
  virtual ~KeySpace() = default;

  /// All codes are below it; 0 if no useful bound is known.
  virtual std::uint64_t code_count() const { return 0; }
  virtual std::string key(Code code) const = 0;
  virtual Place place(std::string_view key) = 0;
  /// The codes below it order as their keys do. For others, `less` compares the keys.
  virtual Code ordered_below() const { return UINT64_MAX; }
  bool ordered() const { return ordered_below() == UINT64_MAX; }
  virtual bool less(Code a, Code b) const { return a < b; }
  /// Spaces of one process that have the same signature give each key the same code. One that has a signature refers
  /// to no shard, and is thread-safe.
  virtual std::string signature() const { return {}; }
};

using KeySpacePtr = std::shared_ptr<KeySpace>;

/// From so many terms on, the shared ordinals of a segment outgrow the cache, and it pays to work by its own.
constexpr std::uint32_t many_terms = 1 << 13;

/// The keys of one shard's documents.
class KeySource : public KeySpace {
 public:
  /// Exactly one code for each document of a block: the values themselves, or where there is a `map`, its entries.
  struct Narrow {
    const std::uint32_t* values = nullptr;
    const std::uint32_t* map = nullptr;
  };

  /// A segment in which the codes of each document are the shared ordinals of those that it has in a column.
  struct Ordinals {
    const Column* column = nullptr;
    std::shared_ptr<const SegmentOrdinals> shared{};
  };

  /// The codes of a document are distinct.
  virtual Values<Code> read(const Block& block) = 0;
  /// A quicker way for most blocks of a plain field. The values are written to `room`; null if it does not apply.
  virtual Narrow read_narrow(const Block& /*block*/, std::uint32_t* /*room*/) { return {}; }
  /// The least and the greatest code that the block's documents may have, if that is known without reading them.
  virtual std::optional<std::pair<Code, Code>> code_bounds(const Block& /*block*/) { return std::nullopt; }
  /// Null if that does not apply.
  virtual Ordinals ordinals_in(const SegmentView& /*segment*/) const { return {}; }
  /// The space of these keys, if it has a signature.
  virtual KeySpacePtr shared_space() const { return nullptr; }

  /// Whether the codes are those of a field's terms.
  virtual bool has_dictionary() const { return false; }
  /// The codes of those of the shard's terms that are chosen; without a selector, of all. Only with a dictionary.
  virtual Bitset select(const TermSelector* /*selector*/) const { return {}; }
};

using KeySourcePtr = std::unique_ptr<KeySource>;

/// A source whose space is an object of its own, and so can outlive it.
class SpacedKeys : public KeySource {
 public:
  std::uint64_t code_count() const final { return space_->code_count(); }
  std::string key(Code code) const final { return space_->key(code); }
  Place place(std::string_view key) final { return space_->place(key); }
  Code ordered_below() const final { return space_->ordered_below(); }
  bool less(Code a, Code b) const final { return space_->less(a, b); }
  KeySpacePtr shared_space() const final { return space_->signature().empty() ? nullptr : space_; }

 protected:
  KeySpacePtr space_;
};

/// How a field's terms are numbered.
enum class TermCodes {
  /// Alike on all shards of the index, if there is memory for that; otherwise `sorted`.
  shared,
  /// In byte order, anew for each snapshot.
  sorted,
  /// As they come. They are slow to read, but nothing is built beforehand.
  spelt,
};

/// The values themselves as keys.
KeySourcePtr value_keys(BoundValues values, TermCodes terms = TermCodes::shared);

/// The segment's own ordinal for the term that has `code` among `keys`; none if it lacks the term.
std::optional<std::uint32_t> own_ordinal(const SegmentOrdinals& segment, const KeySpace& keys, Code code);

/// The key that `value` stands for in a request.
std::string parse_key(const BoundValues& values, const Json& value);
/// A key as `format` shows it.
Json format_key(std::string_view key, ValueStyle::Kind kind, const ValueFormat& format);
/// A number's key as a plain number.
Json plain_key(std::string_view key, ValueStyle::Kind kind);

/// Sorts each document's codes and drops those that repeat. The result lies in `codes.values` and `places`.
Values<Code> distinct_codes(Values<Code> codes, std::vector<std::uint32_t>& places);

}  // namespace troupe::aggs
