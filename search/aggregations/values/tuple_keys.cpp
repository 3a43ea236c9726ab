#include "search/aggregations/values/tuple_keys.hpp"

#include <algorithm>

#include "base/hash_tables.hpp"
#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {
namespace {

/// One part of one tuple.
struct Element {
  Code code = 0;
  bool absent = false;

  bool operator==(const Element&) const = default;
};
using Tuple = std::span<const Element>;

/// Turns tuples into keys and back.
class TupleSpelling {
 public:
  /// It refers to those of `parts` that have no shared space.
  explicit TupleSpelling(const std::vector<TuplePart>& parts) {
    for (const TuplePart& part : parts) {
      const KeySpacePtr shared = part.keys->shared_space();
      spaces_.push_back(shared != nullptr ? shared : KeySpacePtr(KeySpacePtr(), part.keys.get()));
      orders_.push_back(part.order);
    }
  }

  const std::vector<KeySpacePtr>& spaces() const { return spaces_; }

  std::string spell(Tuple tuple) const {
    std::string key;
    for (std::size_t p = 0; p < spaces_.size(); ++p)
      append_key_part(key, tuple[p].absent ? std::nullopt : std::optional(spaces_[p]->key(tuple[p].code)), orders_[p]);
    return key;
  }

  /// None if a part has no code.
  std::optional<std::vector<Element>> parse(std::string_view key) const {
    std::vector<Element> tuple;
    for (std::size_t p = 0; p < spaces_.size(); ++p) {
      const std::optional<std::string> text = take_key_part(key, orders_[p]);
      const KeySpace::Place found = text ? spaces_[p]->place(*text) : KeySpace::Place{0, true};
      if (!found.exact) return std::nullopt;
      tuple.push_back({found.code, !text});
    }
    return tuple;
  }

 private:
  std::vector<KeySpacePtr> spaces_;
  std::vector<PartOrder> orders_;
};

/// Reads the parts, and walks their combinations.
class Combinations {
 protected:
  explicit Combinations(std::vector<TuplePart> parts)
      : parts_(std::move(parts)), cursors_(parts_.size()), tuple_(parts_.size()) {}

  /// `code_of` gives the code of a tuple, or none to drop it. `admits` gets a document's code of the first part, and
  /// that of the second or null, where each document has one. No tuple is made of what it refuses.
  template <class Admits, class CodeOf>
  Values<Code> combine(const Block& block, Admits admits, CodeOf code_of) {
    for (std::size_t p = 0; p < parts_.size(); ++p, checkpoint()) cursors_[p] = {parts_[p].keys->read(block)};
    out_.values.clear();
    out_.places.clear();
    const auto one_each = [&](std::size_t p) {
      return p < parts_.size() && cursors_[p].codes.places == nullptr && cursors_[p].codes.size() != 0
                 ? cursors_[p].codes.values.data()
                 : nullptr;
    };
    const Code* const firsts = one_each(0);
    const Code* const seconds = one_each(1);
    for (std::uint32_t place = 0; place < block.size(); ++place) {
      if (firsts != nullptr && !admits(firsts[place], seconds == nullptr ? nullptr : seconds + place)) continue;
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

/// Where the parts' codes are few, they are the digits of the tuple's code.
class PackedSpace final : public KeySpace {
 public:
  /// The number of possible tuples; 0 if they cannot be packed.
  static std::uint64_t capacity(const std::vector<TuplePart>& parts) {
    std::uint64_t product = 1;
    for (const TuplePart& part : parts) {
      if (part.optional || part.order.descending) return 0;
      if (__builtin_mul_overflow(product, part.keys->code_count(), &product)) return 0;
    }
    return product;
  }

  explicit PackedSpace(const std::vector<TuplePart>& parts) : spelling_(parts), code_count_(capacity(parts)) {
    for (const TuplePart& part : parts) radixes.push_back(part.keys->code_count());
  }

  Code pack(Tuple tuple) const {
    Code code = 0;
    for (std::size_t p = 0; p < tuple.size(); ++p) code = code * radixes[p] + tuple[p].code;
    return code;
  }

  std::uint64_t code_count() const override { return code_count_; }

  std::string key(Code code) const override {
    std::vector<Element> tuple(radixes.size());
    for (std::size_t p = radixes.size(); p-- > 0; code /= radixes[p]) tuple[p].code = code % radixes[p];
    return spelling_.spell(tuple);
  }

  Place place(std::string_view key) override {
    const auto tuple = spelling_.parse(key);
    return tuple ? Place{pack(*tuple), true} : Place{};
  }

  Code ordered_below() const override {
    return std::ranges::all_of(spelling_.spaces(), &KeySpace::ordered) ? UINT64_MAX : 0;
  }

  bool less(Code a, Code b) const override {
    if (a == b) return false;
    std::size_t p = radixes.size() - 1;
    for (; p != 0 && a / radixes[p] != b / radixes[p]; --p) {
      a /= radixes[p];
      b /= radixes[p];
    }
    return spelling_.spaces()[p]->less(a % radixes[p], b % radixes[p]);
  }

  std::string signature() const override {
    std::string signature;
    for (const KeySpacePtr& space : spelling_.spaces()) {
      const std::string part = space->signature();
      if (part.empty()) return {};
      append_key_part(signature, part, {});
    }
    return signature;
  }

  std::vector<Code> radixes;

 private:
  TupleSpelling spelling_;
  std::uint64_t code_count_;
};

class PackedTuples final : public SpacedKeys, Combinations {
 public:
  explicit PackedTuples(std::vector<TuplePart> parts)
      : Combinations(std::move(parts)), packed_(std::make_shared<PackedSpace>(parts_)) {
    space_ = packed_;
  }

  Values<Code> read(const Block& block) override {
    const std::span<Code> codes = codes_.take(block.size());
    if (pack_narrow(block, codes.data())) return {codes};
    return combine(
        block, [](Code, const Code*) { return true; },
        [&](Tuple tuple) { return std::optional(packed_->pack(tuple)); });
  }

  Narrow read_narrow(const Block& block, std::uint32_t* room) override {
    return code_count() <= UINT32_MAX && pack_narrow(block, room) ? Narrow{room} : Narrow{};
  }

 private:
  /// Returns false unless each document has one code for each part.
  template <class Packed>
  bool pack_narrow(const Block& block, Packed* out) {
    BlockArray<std::uint32_t> digits;
    const std::uint32_t size = block.size();
    std::fill_n(out, size, 0);
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      const auto [values, map] =
          parts_[p].excluded.empty() ? parts_[p].keys->read_narrow(block, digits.data()) : Narrow{};
      if (values == nullptr) return false;
      const auto radix = static_cast<Packed>(packed_->radixes[p]);
      for (std::uint32_t i = 0; i < size; ++i) out[i] = out[i] * radix + (map == nullptr ? values[i] : map[values[i]]);
    }
    return true;
  }

  std::shared_ptr<PackedSpace> packed_;
  ValueBuffer<Code> codes_;
};

/// Numbers tuples as they come, and keeps the first `limit` in key order. A tuple that drops out of those can never
/// come back, so one that stays has had the same code for all its documents.
class RankedTuples final : public KeySource, Combinations {
 public:
  RankedTuples(std::vector<TuplePart> parts, const TupleKey& after, std::uint32_t limit)
      : Combinations(std::move(parts)), limit_(limit) {
    // A part that the shard lacks lies between two codes, and the parts after it do not matter.
    for (std::size_t p = 0; p < after.size() && after_exact_; ++p) {
      const Place found = after[p] ? parts_[p].keys->place(*after[p]) : Place{0, true};
      after_.push_back({found.code, !after[p]});
      after_exact_ = found.exact;
    }
  }

  Values<Code> read(const Block& block) override {
    if (const auto ends = parts_.front().optional ? std::nullopt : parts_.front().keys->code_bounds(block)) {
      const auto side = [&](Code first) { return side_of_page(first, nullptr); };
      if (side(ends->first) * side(ends->second) > 0) return {};
    }
    const auto admits = [&](Code first, const Code* second) { return side_of_page(first, second) == 0; };
    return combine(block, admits, [&](Tuple tuple) { return follows_after(tuple) ? rank(tuple) : std::nullopt; });
  }

  /// From now on no other tuples are kept.
  void keep_only(std::span<const TupleKey> listed) {
    for (const TupleKey& key : listed) {
      std::string spelt;
      for (std::size_t p = 0; p < key.size(); ++p) append_key_part(spelt, key[p], parts_[p].order);
      if (const auto tuple = spelling_.parse(spelt)) rank(*tuple);
      checkpoint();
    }
    closed_ = true;
  }

  std::string key(Code code) const override { return spelling_.spell(tuples_[code]); }
  Code ordered_below() const override { return 0; }
  bool less(Code a, Code b) const override { return before(tuples_[a], tuples_[b]); }

  Place place(std::string_view key) override {
    const auto tuple = spelling_.parse(key);
    const auto found = tuple && !follows_last(*tuple) ? codes_.find(Known{*tuple}) : codes_.end();
    return found == codes_.end() ? Place{} : Place{found->second, true};
  }

 private:
  struct Known {
    bool operator==(const Known& other) const { return std::ranges::equal(tuple, other.tuple); }

    template <class State>
    friend State AbslHashValue(State state, const Known& known) {  // NOLINT(readability-identifier-naming)
      for (const Element& element : known.tuple) state = State::combine(std::move(state), element.code);
      return state;
    }

    Tuple tuple;
  };

  bool before(Tuple a, Tuple b) const {
    for (std::size_t p = 0; p < a.size(); ++p) {
      if (const int order = compare(p, a[p], b[p]); order != 0) return order < 0;
    }
    return false;
  }

  bool follows_last(Tuple tuple) const { return last_ != nullptr && before({last_, tuple.size()}, tuple); }

  /// Negative if all tuples that start so come before those that are wanted, and positive if after them. `second` may
  /// be null.
  int side_of_page(Code first, const Code* second) const {
    const auto side_of = [&](const Element* edge, bool has_second) {
      const int order = compare(0, {first}, edge[0]);
      return order == 0 && second != nullptr && has_second ? compare(1, {*second}, edge[1]) : order;
    };
    if (last_ != nullptr && side_of(last_, true) > 0) return 1;
    return !after_.empty() && side_of(after_.data(), after_.size() > 1) < 0 ? -1 : 0;
  }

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
    if (follows_last(tuple)) return std::nullopt;
    if (const auto found = codes_.find(Known{tuple}); found != codes_.end()) return found->second;
    if (closed_) return std::nullopt;
    const Code code = tuples_.size();
    codes_.emplace(Known{tuples_.emplace_back(tuple.begin(), tuple.end())}, code);
    if (limit_ == UINT32_MAX) return code;
    const auto by_key = [this](Code a, Code b) { return less(a, b); };
    kept_.push_back(code);
    std::ranges::push_heap(kept_, by_key);
    if (kept_.size() > limit_) {
      std::ranges::pop_heap(kept_, by_key);
      kept_.pop_back();
    }
    if (kept_.size() == limit_) last_ = tuples_[kept_.front()].data();
    return code;
  }

  std::vector<char> orderedness() const {
    std::vector<char> ordered(parts_.size());
    for (std::size_t p = 0; p < parts_.size(); ++p) ordered[p] = static_cast<char>(parts_[p].keys->ordered());
    return ordered;
  }

  TupleSpelling spelling_{parts_};
  std::uint32_t limit_;
  std::vector<char> ordered_ = orderedness();
  std::vector<Element> after_;
  bool after_exact_ = true;
  bool closed_ = false;
  /// By code.
  std::vector<std::vector<Element>> tuples_;
  HashMap<Known, Code> codes_;
  /// A heap with the last on top.
  std::vector<Code> kept_;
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
  if (PackedSpace::capacity(parts) != 0) return std::make_unique<PackedTuples>(std::move(parts));
  return leading_tuple_keys(std::move(parts), {}, UINT32_MAX);
}

KeySourcePtr leading_tuple_keys(std::vector<TuplePart> parts, const TupleKey& after, std::uint32_t size) {
  // Counting a few thousand possible tuples in an array is quicker than ranking them.
  constexpr std::uint64_t few = 4096;
  const std::uint64_t capacity = PackedSpace::capacity(parts);
  if (after.empty() && capacity != 0 && capacity <= few) return std::make_unique<PackedTuples>(std::move(parts));
  return std::make_unique<RankedTuples>(std::move(parts), after, size);
}

KeySourcePtr listed_tuple_keys(std::vector<TuplePart> parts, std::span<const TupleKey> listed) {
  auto keys = std::make_unique<RankedTuples>(std::move(parts), TupleKey(), listed.size());
  keys->keep_only(listed);
  return keys;
}

}  // namespace troupe::aggs
