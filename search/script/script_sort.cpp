#include "search/script/script_sort.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "search/query/query_body.hpp"
#include "search/script/document_script.hpp"

namespace troupe {
namespace {

class ScriptSortValues final : public ComputedValues {
 public:
  ScriptSortValues(const Script& script, ShardContext& shard, bool textual, SortMode mode)
      : script_(script, shard), textual_(textual), mode_(mode) {}

  void begin_segment(const SegmentView& segment) override { script_.begin_segment(segment); }
  SortValue value(std::span<const DocId> docs, float score) override {
    return textual_ ? text(docs, score) : SortValue(number(docs, score));
  }

  void numbers(std::span<const DocId> docs, const float* scores, double* out) override {
    script_.numbers(docs, scores, out);
  }

  void texts(std::span<const DocId> docs, const float* scores, std::vector<std::string>& texts,
             std::int64_t* places) override {
    script_.texts(docs, scores, texts_);
    std::ranges::copy(texts_.values, places);
    texts = std::move(texts_.texts);
  }

 private:
  double number(std::span<const DocId> docs, float score) {
    if (docs.empty()) return std::numeric_limits<double>::max();
    if (docs.size() == 1) return script_.number(docs.front(), score);
    numbers_.clear();
    for (const DocId doc : docs) numbers_.push_back(script_.number(doc, score));
    if (std::ranges::any_of(numbers_, [](double number) { return std::isnan(number); })) return NAN;
    std::ranges::sort(numbers_);
    return apply_sort_mode(mode_, numbers_);
  }

  SortValue text(std::span<const DocId> docs, float score) {
    if (docs.empty()) return {};
    std::string best = script_.text(docs.front(), score);
    for (const DocId doc : docs.subspan(1)) {
      std::string own = script_.text(doc, score);
      if (mode_ == SortMode::min ? own < best : own > best) best = std::move(own);
    }
    return best;
  }

  DocumentScript script_;
  bool textual_;
  SortMode mode_;
  std::vector<double> numbers_;
  ScriptResults<std::string> texts_;
};

class ScriptSortKey final : public ComputedKey {
 public:
  ScriptSortKey(Script script, bool textual, SortMode mode)
      : script_(std::move(script)), textual_(textual), mode_(mode) {}

  std::unique_ptr<ComputedValues> open(ShardContext& shard) const override {
    return std::make_unique<ScriptSortValues>(script_, shard, textual_, mode_);
  }
  bool needs_scores() const override { return script_.needs_scores(); }
  bool textual() const override { return textual_; }

 private:
  Script script_;
  bool textual_;
  SortMode mode_;
};

}  // namespace

SortKey parse_script_sort(const Json& body, ParseContext& context) {
  JsonFields fields(body, "_script");
  if (body.find("script") == nullptr || body.find("type") == nullptr) throw illegal_argument("Required [script, type]");
  const bool textual = take_choice(fields, "type", {"number", "string"}) == 1;
  SortKey key{.kind = SortKey::Kind::computed, .descending = take_choice(fields, "order", {"asc", "desc"}) == 1};
  take_value_choice(fields, context, key);
  if (textual && key.mode > SortMode::max)
    throw illegal_argument("script sort of type [string] doesn't support mode [{}]", body.find("mode")->as_string());
  key.computed = std::make_shared<ScriptSortKey>(Script::parse(fields.require("script"), context, ScriptUse::sort),
                                                 textual, key.mode_or_default());
  fields.finish();
  return key;
}

}  // namespace troupe
