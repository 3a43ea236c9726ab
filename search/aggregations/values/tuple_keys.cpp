#include "search/aggregations/values/tuple_keys.hpp"

#include <algorithm>
#include <map>

#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {
namespace {

/// One part of one tuple.
struct Element {
  Code code = 0;
  bool absent = false;
};
using Tuple = std::span<const Element>;

/// Reads the parts, and walks their combinations.
class Combinations : public KeySource {
 protected:
  explicit Combinations(std::vector<TuplePart> parts)
      : parts_(std::move(parts)), cursors_(parts_.size()), tuple_(parts_.size()) {}

  /// `code_of` gives the code of a tuple, or none to drop it. No tuple is made of a first part that `admits` refuses.
  template <class Admits, class CodeOf>
  Values<Code> combine(const Block& block, Admits admits, CodeOf code_of) {
    for (std::size_t p = 0; p < parts_.size(); ++p, checkpoint()) cursors_[p] = {parts_[p].keys->read(block)};
    out_.values.clear();
    out_.places.clear();
    const Values<Code> firsts = cursors_.front().codes;
    for (std::uint32_t place = 0; place < block.size(); ++place) {
      if (firsts.places == nullptr && firsts.size() != 0 && !admits(firsts.values[place])) continue;
      if (!enter(place)) continue;
      do {
        pacer_.tick(1 + parts_.size() / 4);
        const std::optional<Code> code = fill_tuple() ? code_of(Tuple(tuple_)) : std::nullopt;
        if (!code) continue;
        out_.values.push_back(*code);
        out_.places.push_back(place);
      } while (advance());
    }
    return {out_.values, out_.places.data()};
  }

  std::string spell(Tuple tuple) const {
    std::string key;
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      append_key_part(key, tuple[p].absent ? std::nullopt : std::optional(parts_[p].keys->key(tuple[p].code)),
                      parts_[p].order);
    }
    return key;
  }

  /// None if the shard lacks a part.
  std::optional<std::vector<Element>> parse(std::string_view key) const {
    std::vector<Element> tuple;
    for (const TuplePart& part : parts_) {
      const std::optional<std::string> text = take_key_part(key, part.order);
      const Place found = text ? part.keys->place(*text) : Place{0, true};
      if (!found.exact) return std::nullopt;
      tuple.push_back({found.code, !text});
    }
    return tuple;
  }

  std::vector<TuplePart> parts_;

 private:
  /// The current document's codes are those from `begin` to `end`.
  struct Cursor {
    Values<Code> codes;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t at = 0;
  };

  bool enter(std::uint32_t place) {
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      auto& [codes, begin, end, at] = cursors_[p];
      begin = codes.places == nullptr ? std::min<std::size_t>(place, codes.size()) : end;
      while (begin < codes.size() && codes.place(begin) < place) ++begin;
      for (end = at = begin; end < codes.size() && codes.place(end) == place;) ++end;
      if (begin == end && !parts_[p].optional) return false;
    }
    return true;
  }

  bool fill_tuple() {
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      const Cursor& cursor = cursors_[p];
      tuple_[p] = cursor.begin == cursor.end ? Element{0, true} : Element{cursor.codes.values[cursor.at]};
      if (std::ranges::binary_search(parts_[p].excluded, tuple_[p].code)) return false;
    }
    return true;
  }

  bool advance() {
    for (Cursor& cursor : cursors_) {
      if (++cursor.at < cursor.end) return true;
      cursor.at = cursor.begin;
    }
    return false;
  }

  std::vector<Cursor> cursors_;
  std::vector<Element> tuple_;
  ValueBuffer<Code> out_;
  Pacer pacer_;
};

/// Where the parts' codes are ordered and few, they are the digits of the tuple's code.
class PackedTuples final : public Combinations {
 public:
  /// The number of possible tuples; 0 if they cannot be packed.
  static std::uint64_t capacity(const std::vector<TuplePart>& parts) {
    std::uint64_t product = 1;
    for (const TuplePart& part : parts) {
      if (part.optional || part.order.descending || !part.keys->ordered()) return 0;
      if (__builtin_mul_overflow(product, part.keys->code_count(), &product)) return 0;
    }
    return product;
  }

  explicit PackedTuples(std::vector<TuplePart> parts) : Combinations(std::move(parts)), code_count_(capacity(parts_)) {
    for (const TuplePart& part : parts_) radixes_.push_back(part.keys->code_count());
  }

  Values<Code> read(const Block& block) override {
    return combine(
        block, [](Code) { return true; }, [&](Tuple tuple) { return std::optional(pack(tuple)); });
  }

  Narrow read_narrow(const Block& block, std::uint32_t* room) override {
    if (code_count_ > UINT32_MAX) return {};
    BlockArray<std::uint32_t> digits;
    const std::uint32_t size = block.size();
    std::fill_n(room, size, 0);
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      const auto [values, map] =
          parts_[p].excluded.empty() ? parts_[p].keys->read_narrow(block, digits.data()) : Narrow{};
      if (values == nullptr) return {};
      const auto radix = static_cast<std::uint32_t>(radixes_[p]);
      for (std::uint32_t i = 0; i < size; ++i)
        room[i] = room[i] * radix + (map == nullptr ? values[i] : map[values[i]]);
    }
    return {room};
  }

  std::uint64_t code_count() const override { return code_count_; }

  std::string key(Code code) const override {
    std::vector<Element> tuple(parts_.size());
    for (std::size_t p = parts_.size(); p-- > 0; code /= radixes_[p]) tuple[p].code = code % radixes_[p];
    return spell(tuple);
  }

  Place place(std::string_view key) override {
    const auto tuple = parse(key);
    return tuple ? Place{pack(*tuple), true} : Place{};
  }

 private:
  Code pack(Tuple tuple) const {
    Code code = 0;
    for (std::size_t p = 0; p < tuple.size(); ++p) code = code * radixes_[p] + tuple[p].code;
    return code;
  }

  std::uint64_t code_count_;
  std::vector<Code> radixes_;
};

/// Numbers tuples as they come, and keeps the first `limit` in key order. A tuple that drops out of those can never
/// come back, so one that stays has had the same code for all its documents.
class RankedTuples final : public Combinations {
 public:
  RankedTuples(std::vector<TuplePart> parts, const TupleKey& after, std::uint32_t limit)
      : Combinations(std::move(parts)), limit_(limit), kept_(Before{this}) {
    // A part that the shard lacks lies between two codes, and the parts after it do not matter.
    for (std::size_t p = 0; p < after.size() && after_exact_; ++p) {
      const Place found = after[p] ? parts_[p].keys->place(*after[p]) : Place{0, true};
      after_.push_back({found.code, !after[p]});
      after_exact_ = found.exact;
    }
  }

  Values<Code> read(const Block& block) override {
    const auto admits = [&](Code first) {
      if (!after_.empty() && compare(0, {first}, after_.front()) < 0) return false;
      return last_ == nullptr || compare(0, {first}, last_[0]) <= 0;
    };
    return combine(block, admits, [&](Tuple tuple) { return follows_after(tuple) ? rank(tuple) : std::nullopt; });
  }

  /// From now on no other tuples are kept.
  void keep_only(std::span<const TupleKey> listed) {
    for (const TupleKey& key : listed) {
      std::string spelt;
      for (std::size_t p = 0; p < key.size(); ++p) append_key_part(spelt, key[p], parts_[p].order);
      if (const auto tuple = parse(spelt)) rank(*tuple);
      checkpoint();
    }
    closed_ = true;
  }

  std::string key(Code code) const override { return spell(tuples_[code]); }
  bool ordered() const override { return false; }
  bool less(Code a, Code b) const override { return Before{this}(tuples_[a], tuples_[b]); }

  Place place(std::string_view key) override {
    const auto tuple = parse(key);
    const auto found = tuple ? kept_.find(*tuple) : kept_.end();
    return found == kept_.end() ? Place{} : Place{found->second, true};
  }

 private:
  struct Before {
    bool operator()(Tuple a, Tuple b) const {
      for (std::size_t p = 0; p < a.size(); ++p) {
        if (const int order = source->compare(p, a[p], b[p]); order != 0) return order < 0;
      }
      return false;
    }
    const RankedTuples* source;
  };

  int compare(std::size_t p, Element a, Element b) const {
    if (a.absent != b.absent) return a.absent == parts_[p].order.absent_first ? -1 : 1;
    if (a.code == b.code) return 0;
    const bool lower = ordered_[p] != 0 ? a.code < b.code : parts_[p].keys->less(a.code, b.code);
    return lower != parts_[p].order.descending ? -1 : 1;
  }

  bool follows_after(Tuple tuple) const {
    for (std::size_t p = 0; p < after_.size(); ++p) {
      if (const int order = compare(p, tuple[p], after_[p]); order != 0) return order > 0;
    }
    return after_.empty() || (!after_exact_ && !parts_[after_.size() - 1].order.descending);
  }

  std::optional<Code> rank(Tuple tuple) {
    if (last_ != nullptr && Before{this}({last_, tuple.size()}, tuple)) return std::nullopt;
    const auto next = kept_.lower_bound(tuple);
    if (next != kept_.end() && !Before{this}(tuple, next->first)) return next->second;
    if (closed_) return std::nullopt;
    const Code code = tuples_.size();
    kept_.emplace_hint(next, tuples_.emplace_back(tuple.begin(), tuple.end()), code);
    if (kept_.size() > limit_) kept_.erase(std::prev(kept_.end()));
    if (kept_.size() == limit_) last_ = kept_.rbegin()->first.data();
    return code;
  }

  std::vector<char> orderedness() const {
    std::vector<char> ordered(parts_.size());
    for (std::size_t p = 0; p < parts_.size(); ++p) ordered[p] = static_cast<char>(parts_[p].keys->ordered());
    return ordered;
  }

  std::uint32_t limit_;
  std::vector<char> ordered_ = orderedness();
  std::vector<Element> after_;
  bool after_exact_ = true;
  bool closed_ = false;
  /// By code.
  std::vector<std::vector<Element>> tuples_;
  std::map<Tuple, Code, Before> kept_;
  /// The last tuple kept, once there are `limit_`.
  const Element* last_ = nullptr;
};

}  // namespace

void check_tuple_size(const Definition& definition, std::size_t parts) {
  constexpr std::size_t most_parts = 1024;
  if (parts <= most_parts) return;
  throw illegal_argument("[{}] aggregation [{}] may have at most [{}] sources but had [{}]", definition.type,
                         definition.name, most_parts, parts);
}

KeySourcePtr tuple_keys(std::vector<TuplePart> parts) {
  if (PackedTuples::capacity(parts) != 0) return std::make_unique<PackedTuples>(std::move(parts));
  return leading_tuple_keys(std::move(parts), {}, UINT32_MAX);
}

KeySourcePtr leading_tuple_keys(std::vector<TuplePart> parts, const TupleKey& after, std::uint32_t size) {
  // Counting a few thousand possible tuples in an array is quicker than ranking them.
  constexpr std::uint64_t few = 4096;
  const std::uint64_t capacity = PackedTuples::capacity(parts);
  if (after.empty() && capacity != 0 && capacity <= few) return std::make_unique<PackedTuples>(std::move(parts));
  return std::make_unique<RankedTuples>(std::move(parts), after, size);
}

KeySourcePtr listed_tuple_keys(std::vector<TuplePart> parts, std::span<const TupleKey> listed) {
  auto keys = std::make_unique<RankedTuples>(std::move(parts), TupleKey(), listed.size());
  keys->keep_only(listed);
  return keys;
}

}  // namespace troupe::aggs
