#include "search/aggregations/values/ordinal_keys.hpp"

#include <algorithm>

#include "index/segment/shared_ordinals.hpp"
#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {
namespace {

/// The term that `missing` gives, where no document has it.
struct ExtraTerm {
  std::string term;
  Code code = UINT64_MAX;

  bool exists() const { return code != UINT64_MAX; }
};

/// The extra term takes its place in the order, and those after it move up by one.
class SortedTerms final : public KeySpace {
 public:
  /// `map` is null for a field that is not mapped.
  SortedTerms(const OrdinalMap* map, const std::optional<std::string>& missing) : map_(map) {
    if (!missing) return;
    if (const Place found = place_in_map(*missing); !found.exact) extra = {*missing, found.code};
  }

  std::uint64_t code_count() const override { return (map_ == nullptr ? 0 : map_->size()) + (extra.exists() ? 1 : 0); }
  std::string key(Code code) const override {
    return code == extra.code ? extra.term : map_->term(code - static_cast<Code>(code > extra.code));
  }

  Place place(std::string_view key) override {
    if (extra.exists() && key == extra.term) return {extra.code, true};
    const Place found = place_in_map(key);
    return {found.code + static_cast<Code>(extra.exists() && key > extra.term), found.exact};
  }

  ExtraTerm extra;

 private:
  Place place_in_map(std::string_view term) const {
    if (map_ == nullptr) return {};
    if (const std::optional<Ordinal> ordinal = map_->ordinal(term)) return {*ordinal, true};
    return {map_->lower_bound(term), false};
  }

  const OrdinalMap* map_;
};

/// The extra term comes after all ordinals.
class SharedTerms final : public KeySpace {
 public:
  SharedTerms(std::shared_ptr<const Vocabulary> vocabulary, const std::optional<std::string>& missing)
      : vocabulary_(std::move(vocabulary)) {
    if (missing && !vocabulary_->find(*missing)) extra_ = {*missing, vocabulary_->limit()};
  }

  std::uint64_t code_count() const override { return vocabulary_->limit() + (extra_.exists() ? 1 : 0); }
  std::string key(Code code) const override { return std::string(term(code)); }

  Place place(std::string_view key) override {
    if (extra_.exists() && key == extra_.term) return {extra_.code, true};
    const std::optional<Ordinal> found = vocabulary_->find(key);
    return {found.value_or(0), found.has_value()};
  }

  Code ordered_below() const override {
    const bool all_sorted = !extra_.exists() && vocabulary_->size() == vocabulary_->sorted_count();
    return all_sorted ? UINT64_MAX : vocabulary_->sorted_count();
  }

  bool less(Code a, Code b) const override {
    return a == extra_.code || b == extra_.code ? term(a) < term(b) : vocabulary_->less(a, b);
  }

  std::string signature() const override {
    std::string signature(extra_.exists() ? "T" : "t");
    append_fixed(signature, reinterpret_cast<std::uintptr_t>(vocabulary_.get()));
    return signature + extra_.term;
  }

 private:
  std::string_view term(Code code) const { return code == extra_.code ? extra_.term : vocabulary_->term(code); }

  std::shared_ptr<const Vocabulary> vocabulary_;
  ExtraTerm extra_;
};

class OrdinalKeys final : public SpacedKeys {
 public:
  OrdinalKeys(BoundValues values, bool shared) : bound_(std::move(values)) {
    std::optional<std::string> missing;
    if (!bound_.missing.is_null()) missing = bound_.format->parse_term(bound_.missing);
    const ShardContext& shard = bound_.scope.shard;
    const Snapshot& snapshot = shard.snapshot();
    if (shared && bound_.field != nullptr)
      shared_ = snapshot.numbering(shard.index().uuid, bound_.field->name()).number(snapshot.segments());
    if (shared_) {
      space_ = std::make_shared<SharedTerms>(shared_->vocabulary, missing);
    } else {
      if (bound_.field != nullptr) sorted_ = &snapshot.ordinals(bound_.field->name());
      auto terms = std::make_shared<SortedTerms>(sorted_, missing);
      inserted_ = terms->extra.code;
      space_ = std::move(terms);
    }
    if (missing) missing_ = place(*missing).code;
  }

  Values<Code> read(const Block& block) override {
    const Values<std::int64_t> ordinals = reader_.read(block);
    const Values<Code> codes{codes_.take(ordinals.size()), ordinals.places};
    if (const Ordinal* const map = ordinals.size() == 0 ? nullptr : map_of(block.segment())) {
      for (std::size_t i = 0; i < codes.size(); ++i) codes.values[i] = map[ordinals.values[i]];
    } else {
      std::copy(ordinals.values.begin(), ordinals.values.end(), codes.values.begin());
    }
    if (!missing_) return codes;
    for (Code& code : codes.values) code = shifted(code);
    return filled_.with_missing(codes, block, *missing_);
  }

  Narrow read_narrow(const Block& block, std::uint32_t* room) override {
    const Column* column = reader_.column(block);
    if (column == nullptr || inserted_ != UINT64_MAX || !gather_one_each(*column, block, room)) return {};
    return {room, map_of(block.segment())};
  }

  Ordinals ordinals_in(const SegmentView& segment) const override {
    if (!shared_ || shared_->segments[segment.index] == nullptr) return {};
    const Column& column = bound_.in(segment)->column();
    if (missing_ && !column.presence().all()) return {};
    return {&column, shared_->segments[segment.index]};
  }

  bool has_dictionary() const override { return true; }

  Bitset select(const TermSelector* selector) const override {
    Bitset chosen(code_count());
    Pacer pacer;
    for (const SegmentView& segment : bound_.scope.shard.snapshot().segments()) {
      const SegmentField* field = bound_.in(segment);
      if (field == nullptr || field->terms().size() == 0) continue;
      const auto choose = [&, map = map_of(segment)](Ordinal own) {
        chosen.set(shifted(map == nullptr ? own : map[own]));
      };
      if (selector != nullptr) {
        selector->select(field->terms(), [&](TermDictionary::Cursor& term) { choose(term.ordinal()); });
      } else {
        for (Ordinal own = 0; own < field->terms().size(); ++own, pacer.tick()) choose(own);
      }
    }
    if (missing_ && (selector == nullptr || selector->accepts(key(*missing_)))) chosen.set(*missing_);
    return chosen;
  }

 private:
  Code shifted(Code ordinal) const { return ordinal + static_cast<Code>(ordinal >= inserted_); }

  /// For a segment that has terms.
  const Ordinal* map_of(const SegmentView& segment) const {
    return shared_ ? shared_->segments[segment.index]->map() : sorted_->of_segment(segment.index);
  }

  BoundValues bound_;
  ColumnReader reader_{bound_};
  /// Either, unless the field is not mapped.
  std::optional<SharedOrdinals> shared_;
  const OrdinalMap* sorted_ = nullptr;
  std::optional<Code> missing_;
  /// The ordinals from this one on have a code that is one greater.
  Code inserted_ = UINT64_MAX;
  ValueBuffer<Code> codes_;
  ValueBuffer<Code> filled_;
};

}  // namespace

KeySourcePtr ordinal_keys(BoundValues values, bool shared) {
  return std::make_unique<OrdinalKeys>(std::move(values), shared);
}

}  // namespace troupe::aggs
