// `BitSet`.

#include <algorithm>
#include <bit>

#include "search/script/library/tools/tools.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass bit_set_class{"java.util.BitSet", ""};
constexpr std::uint64_t all_bits = ~std::uint64_t{0};

class BitSet final : public Object {
 public:
  static constexpr std::string_view java_name = bit_set_class.name;

  BitSet(Heap& heap, std::size_t capacity) : words(&heap), capacity(capacity) {}

  const ObjectClass& java_class() const override { return bit_set_class; }
  bool equals(const Object& other, Meter& meter) const override {
    meter.spend(words.size() / 8);
    return &other.java_class() == &bit_set_class && words == static_cast<const BitSet&>(other).words;
  }
  std::int32_t hash_code(Meter& meter) const override {
    meter.spend(words.size());
    std::uint64_t hash = 1234;
    for (std::size_t i = 0; i < words.size(); ++i) hash ^= words[i] * (i + 1);
    return static_cast<std::int32_t>((hash >> 32) ^ hash);
  }
  std::string to_text(Meter& meter) const override {
    std::string text = "{";
    for (std::int64_t bit = next(0, true, meter); bit >= 0; bit = next(bit + 1, true, meter)) {
      if (text.size() > max_heap_bytes / 4) fail(limit_error, "The text of a set is too long.");
      text += fmt::format("{}{}", text.size() == 1 ? "" : ", ", bit);
    }
    return text + "}";
  }

  std::uint64_t word(std::size_t index) const { return index < words.size() ? words[index] : 0; }
  std::int64_t length() const { return words.empty() ? 0 : std::ssize(words) * 64 - std::countl_zero(words.back()); }

  /// The first bit from `from` up that is `wanted`; -1 if there is none.
  std::int64_t next(std::int64_t from, bool wanted, Meter& meter) const {
    std::uint64_t mask = all_bits << (from % 64);
    for (std::size_t i = from / 64; !wanted || i < words.size(); ++i, mask = all_bits) {
      meter.spend();
      const std::uint64_t found = (wanted ? word(i) : ~word(i)) & mask;
      if (found != 0) return static_cast<std::int64_t>(i * 64) + std::countr_zero(found);
    }
    return -1;
  }

  /// The same, going down from `from`, which may be -1.
  std::int64_t previous(std::int64_t from, bool wanted, Meter& meter) const {
    if (wanted) from = std::min(from, length() - 1);
    for (; from >= 0; from = from / 64 * 64 - 1) {
      meter.spend();
      const std::uint64_t found = (wanted ? word(from / 64) : ~word(from / 64)) << (63 - from % 64);
      if (found != 0) return from - std::countl_zero(found);
    }
    return -1;
  }

  /// Replaces each word from `from` up to `to` by `change(word, index)`.
  void change_words(std::size_t from, std::size_t to,
                    absl::FunctionRef<std::uint64_t(std::uint64_t, std::size_t)> change, Meter& meter) {
    if (to > capacity) capacity = std::max(2 * capacity, to);
    const std::size_t size = words.size();
    if (to > size) words.resize(to);
    for (std::size_t i = from; i < to; ++i) words[i] = change(words[i], i);
    const std::size_t longest = words.size();
    while (!words.empty() && words.back() == 0) words.pop_back();
    meter.spend(to - std::min(from, size) + longest - words.size());
  }

  /// The last is not 0.
  std::pmr::vector<std::uint64_t> words;
  /// How many words Java would have room for, which `size()` shows.
  std::size_t capacity;
};

BitSet& bits_of(const Call& c) { return c[0].as<BitSet>(); }

std::int64_t bit_index(const Call& c, std::size_t argument, std::int64_t least = 0) {
  if (c.integer(argument) < least) fail(index_out_of_bounds, fmt::format("index < {}: {}", least, c.integer(argument)));
  return c.integer(argument);
}

enum class BitChange { set, clear, flip };

/// The arguments are a bit, or the two ends of a range.
Value changed_bits(const Call& c, BitChange change) {
  const std::int64_t from = bit_index(c, 1);
  std::int64_t to = c.size() > 2 ? bit_index(c, 2, from) : from + 1;
  if (change == BitChange::clear) to = std::min(to, bits_of(c).length());
  if (from >= to) return {};
  const std::size_t first = from / 64;
  const std::size_t last = (to - 1) / 64;
  const auto changed = [&](std::uint64_t word, std::size_t i) {
    const std::uint64_t mask =
        (i == first ? all_bits << (from % 64) : all_bits) & (i == last ? all_bits >> (63 - (to - 1) % 64) : all_bits);
    return change == BitChange::set ? word | mask : change == BitChange::flip ? word ^ mask : word & ~mask;
  };
  bits_of(c).change_words(first, last + 1, changed, c.meter());
  return {};
}

/// With `grows`, `op` can set a bit that the receiver lacks.
template <class Operator>
Value combined_bits(const Call& c, bool grows, Operator op) {
  const auto& other = c.object<BitSet>(1);
  bits_of(c).change_words(
      0, (grows ? other : bits_of(c)).words.size(),
      [&](std::uint64_t word, std::size_t i) { return op(word, other.word(i)); }, c.meter());
  return {};
}

Value bit_set_of(const Call& c, std::size_t count, absl::FunctionRef<std::uint64_t(std::size_t)> word_at) {
  auto& bits = make_object<BitSet>(c.heap(), c.heap(), 0).as<BitSet>();
  bits.change_words(
      0, count, [&](std::uint64_t, std::size_t i) { return word_at(i); }, c.meter());
  bits.capacity = bits.words.size();
  return object_value(bits);
}

template <Type element, int width>
Value bits_as_array(const Call& c) {
  const Value array = make_array(c.heap(), element);
  for (std::int64_t bit = 0; bit < bits_of(c).length(); bit += width) {
    c.meter().spend();
    const auto part = static_cast<std::int64_t>(bits_of(c).word(bit / 64) >> (bit % 64));
    array.as<List>().items.push_back(cast_number(Value::of_long(part), element));
  }
  return array;
}

/// The sum of `count(word, index)` over the words of the receiver.
std::int64_t counted_in_words(const Call& c, absl::FunctionRef<int(std::uint64_t, std::size_t)> count) {
  const auto& words = bits_of(c).words;
  c.meter().spend(words.size());
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < words.size(); ++i) sum += count(words[i], i);
  return sum;
}

template <bool wanted>
Value next_bit(const Call& c) {
  return Value::of_int(bits_of(c).next(bit_index(c, 1), wanted, c.meter()));
}

template <bool wanted>
Value previous_bit(const Call& c) {
  return Value::of_int(bits_of(c).previous(bit_index(c, 1, -1), wanted, c.meter()));
}

constexpr Builtin bit_set_table[] = {
    {"new BitSet/0|new BitSet/1", no_receiver,
     [](const Call& c) {
       const std::int64_t room = c.size() == 0 ? 64 : c.integer(0);
       if (room < 0) fail(negative_array_size_exception, fmt::format("nbits < 0: {}", room));
       return make_object<BitSet>(c.heap(), c.heap(), (room + 63) / 64);
     }},
    {"BitSet.valueOf/1", no_receiver,
     [](const Call& c) {
       const Values& words = c.object<List>(0, Type::list).items;
       return bit_set_of(c, words.size(), [&](std::size_t i) { return convert(words[i], Type::int64).bits; });
     }},
    {"clone/0", "BitSet",
     [](const Call& c) {
       return bit_set_of(c, bits_of(c).words.size(), [&](std::size_t i) { return bits_of(c).word(i); });
     }},

    {"set/1|set/2|set/3", "BitSet",
     [](const Call& c) {
       return changed_bits(c,
                           c.size() < 4 || convert(c[3], Type::boolean).bits != 0 ? BitChange::set : BitChange::clear);
     }},
    {"clear/0", "BitSet", [](const Call& c) { return bits_of(c).words.clear(), Value{}; }},
    {"clear/1|clear/2", "BitSet", [](const Call& c) { return changed_bits(c, BitChange::clear); }},
    {"flip/1|flip/2", "BitSet", [](const Call& c) { return changed_bits(c, BitChange::flip); }},
    {"and/1", "BitSet", [](const Call& c) { return combined_bits(c, false, std::bit_and()); }},
    {"or/1", "BitSet", [](const Call& c) { return combined_bits(c, true, std::bit_or()); }},
    {"xor/1", "BitSet", [](const Call& c) { return combined_bits(c, true, std::bit_xor()); }},
    {"andNot/1", "BitSet",
     [](const Call& c) { return combined_bits(c, false, [](std::uint64_t a, std::uint64_t b) { return a & ~b; }); }},

    {"isEmpty/0", "BitSet", [](const Call& c) { return Value::of_bool(bits_of(c).words.empty()); }, Type::boolean},
    {"length/0", "BitSet", [](const Call& c) { return Value::of_int(bits_of(c).length()); }, Type::int32},
    {"size/0", "BitSet", [](const Call& c) { return Value::of_int(bits_of(c).capacity * 64); }, Type::int32},
    {"cardinality/0", "BitSet",
     [](const Call& c) {
       return Value::of_int(counted_in_words(c, [](std::uint64_t word, std::size_t) { return std::popcount(word); }));
     },
     Type::int32},
    {"intersects/1", "BitSet",
     [](const Call& c) {
       const auto& other = c.object<BitSet>(1);
       const auto shared = [&](std::uint64_t word, std::size_t i) { return std::popcount(word & other.word(i)); };
       return Value::of_bool(counted_in_words(c, shared) != 0);
     },
     Type::boolean},
    {"nextSetBit/1", "BitSet", next_bit<true>, Type::int32},
    {"nextClearBit/1", "BitSet", next_bit<false>, Type::int32},
    {"previousSetBit/1", "BitSet", previous_bit<true>, Type::int32},
    {"previousClearBit/1", "BitSet", previous_bit<false>, Type::int32},
    {"toLongArray/0", "BitSet", bits_as_array<Type::int64, 64>},
    {"toByteArray/0", "BitSet", bits_as_array<Type::int8, 8>},
};

}  // namespace

void add_bit_sets(Package& package) {
  package.tables.emplace_back(bit_set_table);
  package.classes.push_back(&bit_set_class);
}

}  // namespace troupe::painless
