#include "search/aggregations/values/term_keys.hpp"

#include <algorithm>

#include "base/hash_tables.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {
namespace {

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
