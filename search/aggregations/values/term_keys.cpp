#include "search/aggregations/values/term_keys.hpp"

#include <algorithm>

#include "base/hash_tables.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {
namespace {

/// A `missing` term that the shard lacks takes its place in the order, and those after it move up by one.
class OrdinalKeys final : public KeySource {
 public:
  explicit OrdinalKeys(BoundValues values) : bound_(std::move(values)) {
    if (bound_.field != nullptr) map_ = &bound_.scope.shard.snapshot().ordinals(bound_.field->name());
    if (bound_.missing.is_null()) return;
    missing_term_ = bound_.format->parse_term(bound_.missing);
    const Place found = place_in_map(missing_term_);
    missing_ = found.code;
    if (!found.exact) inserted_ = found.code;
  }

  Values<Code> read(const Block& block) override {
    const Values<std::int64_t> ordinals = reader_.read(block);
    const Values<Code> codes{codes_.take(ordinals.size()), ordinals.places};
    const Ordinal* const globals = ordinals.size() == 0 ? nullptr : map_->of_segment(block.segment().index);
    if (globals == nullptr) {
      std::copy(ordinals.values.begin(), ordinals.values.end(), codes.values.begin());
    } else {
      for (std::size_t i = 0; i < codes.size(); ++i) codes.values[i] = globals[ordinals.values[i]];
    }
    if (!missing_) return codes;
    for (Code& code : codes.values) code = shifted(code);
    return filled_.with_missing(codes, block, *missing_);
  }

  Narrow read_narrow(const Block& block, std::uint32_t* room) override {
    const Column* column = reader_.column(block);
    if (column == nullptr || !column->dense() || inserted_ != none_inserted) return {};
    column->gather(block.docs(), room);
    return {room, map_->of_segment(block.segment().index)};
  }

  std::uint64_t code_count() const override { return shifted(map_ == nullptr ? 0 : map_->size()); }

  std::string key(Code code) const override {
    return code == missing_ ? missing_term_ : map_->term(code - static_cast<Code>(code > inserted_));
  }

  Place place(std::string_view key) override {
    if (missing_ && key == missing_term_) return {*missing_, true};
    const Place found = place_in_map(key);
    return {found.code + static_cast<Code>(inserted_ != none_inserted && key > missing_term_), found.exact};
  }

  bool has_dictionary() const override { return true; }

  Bitset select(const TermSelector& selector) const override {
    Bitset chosen(code_count());
    for (const SegmentView& segment : bound_.scope.shard.snapshot().segments()) {
      const SegmentField* field = bound_.in(segment);
      if (field == nullptr) continue;
      const Ordinal* globals = map_->of_segment(segment.index);
      selector.select(field->terms(), [&](TermDictionary::Cursor& term) {
        chosen.set(shifted(globals == nullptr ? term.ordinal() : globals[term.ordinal()]));
      });
    }
    if (missing_ && selector.accepts(missing_term_)) chosen.set(*missing_);
    return chosen;
  }

 private:
  static constexpr Code none_inserted = UINT64_MAX;

  Code shifted(Code ordinal) const { return ordinal + static_cast<Code>(ordinal >= inserted_); }

  Place place_in_map(std::string_view term) const {
    if (map_ == nullptr) return {};
    if (const std::optional<Ordinal> ordinal = map_->ordinal(term)) return {*ordinal, true};
    return {map_->lower_bound(term), false};
  }

  BoundValues bound_;
  ColumnReader reader_{bound_};
  const OrdinalMap* map_ = nullptr;
  std::string missing_term_;
  std::optional<Code> missing_;
  Code inserted_ = none_inserted;
  ValueBuffer<Code> codes_;
  ValueBuffer<Code> filled_;
};

class StringKeys final : public InternedKeys {
 public:
  explicit StringKeys(BoundValues values) : bound_(std::move(values)) {
    if (bound_.script != nullptr) script_.emplace(*bound_.script, bound_.scope.shard);
    if (!bound_.missing.is_null()) missing_ = place(bound_.format->parse_term(bound_.missing)).code;
  }

  Values<Code> read(const Block& block) override {
    const std::span<const DocId> docs = block.docs();
    if (script_) script_->begin_segment(block.segment());
    start();
    if (script_ && bound_.field == nullptr) {
      script_->evaluate(docs, scores_of(block, docs, scores_), evaluated_);
      std::vector<Code> codes;
      for (const std::string& text : paced(evaluated_.texts, 2)) codes.push_back(code_of(text));
      for (std::size_t i = 0; i < evaluated_.values.size(); ++i) add(evaluated_.places[i], codes[evaluated_.values[i]]);
    } else {
      const Values<std::int64_t> ordinals = reader_.read(block);
      for (std::size_t i = 0; i < ordinals.size(); ++i) {
        const DocId doc = docs[ordinals.place(i)];
        const std::pair value(block.segment().index, ordinals.values[i]);
        if (const auto known = mapped_.find(value); known != mapped_.end() && script_->maps_by_value()) {
          add(ordinals.place(i), known->second);
          continue;
        }
        std::string text = bound_.spells_numbers ? spell_number(ordinals.values[i])
                                                 : reader_.field(block)->terms().term(ordinals.values[i]);
        if (!script_) {
          add(ordinals.place(i), text);
          continue;
        }
        if (!bound_.format->raw()) text = bound_.format->format_term(text).as_string();
        const Code code = code_of(script_->map(doc, block.score(doc), text));
        add(ordinals.place(i), code);
        if (script_->maps_by_value() && mapped_.size() < most_mapped) mapped_.emplace(value, code);
      }
    }
    return missing_ ? filled_.with_missing(added(), block, *missing_) : added();
  }

 private:
  std::string spell_number(std::int64_t stored) const {
    const NumberEncoding encoding = bound_.field->encoding();
    if (encoding == NumberEncoding::integer) return std::to_string(stored);
    if (encoding == NumberEncoding::unsigned_integer) return std::to_string(sortable_unsigned(stored));
    return java_text(decode_number(encoding, stored));
  }

  Code code_of(const std::string& text) {
    return (bound_.format->raw() ? place(text) : place(bound_.format->parse_term(text))).code;
  }

  BoundValues bound_;
  ColumnReader reader_{bound_};
  std::optional<DocumentScript> script_;
  std::optional<Code> missing_;
  ScriptResults<std::string> evaluated_;
  /// What the script has made of a segment's value.
  static constexpr std::size_t most_mapped = 100'000;
  HashMap<std::pair<std::uint32_t, std::int64_t>, Code> mapped_;
  ValueBuffer<float> scores_;
  ValueBuffer<Code> filled_;
};

}  // namespace

KeySourcePtr ordinal_keys(BoundValues values) { return std::make_unique<OrdinalKeys>(std::move(values)); }
KeySourcePtr string_keys(BoundValues values) { return std::make_unique<StringKeys>(std::move(values)); }

Code InternedKeys::intern(std::string_view key) {
  if (const auto found = codes_by_key_.find(key); found != codes_by_key_.end()) return found->second;
  codes_by_key_.emplace(keys_.emplace_back(key), codes_by_key_.size());
  return keys_.size() - 1;
}

void InternedKeys::start() {
  codes_.clear();
  places_.clear();
}

void InternedKeys::add(std::uint32_t place, std::string_view key) {
  add(place, intern(key));
  pacer_.tick(2);
}

Values<Code> InternedKeys::added() { return distinct_codes({codes_, places_.data()}, places_); }

}  // namespace troupe::aggs
