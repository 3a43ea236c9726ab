#include <algorithm>

#include "base/error.hpp"
#include "search/sort/column_key.hpp"

namespace troupe {
namespace {

/// Ordinal n has rank 2n, before its complement is taken for a descending sort. An odd rank is the gap between two
/// terms, where a `missing` value that the segment lacks lies.
class KeywordKey final : public ColumnKey {
 public:
  explicit KeywordKey(FieldKey key) : ColumnKey(std::move(key), 1), format_(key_.field.format({}, {})) {
    const SortKey& spec = key_.spec();
    refuse_number_options(spec, key_.field.type_name());
    if (!spec.missing.is_null() && spec.missing != "_last" && !spec.missing_first()) missing_ = parse(spec.missing);
    direct_ = direct_ && prefix().empty();
  }

  void begin_segment(const SegmentView& segment) override {
    ColumnKey::begin_segment(segment);
    open_ordinals_ = {};
    missing_rank_ = missing_.index() == 0 ? end_rank() : rank_of_term(std::get<std::string>(missing_));
    if (stored_ == nullptr || prefix().empty()) return;
    own_ordinals_ = {stored_->terms().lower_bound(prefix()),
                     std::int64_t{stored_->terms().lower_bound(prefix() + "\xFF")} - 1};
  }

  RankScope scope() const override { return RankScope::segment; }

  SortValue value(std::int64_t rank) const override {
    return rank == missing_rank_ ? missing_ : stored_->terms().term((rank ^ flip_) / 2).substr(prefix().size());
  }

  Place place(const SortValue& wanted) const override {
    if (wanted.index() == 0) return {end_rank()};
    const auto* const term = std::get_if<std::string>(&wanted);
    // For a number, this throws the error that names the cause.
    if (term == nullptr) return {0, key_.sort.compare(key_.index, std::string(), wanted)};
    const std::int64_t rank = rank_of_term(*term);
    return {rank, rank == missing_rank_ ? key_.sort.compare(key_.index, missing_, wanted) : 0};
  }

  SortValue parse(const Json& given) const override {
    return given.is_null() ? SortValue() : SortValue(format_->parse_term(given));
  }

  void write(const SortValue& value, JsonWriter& out) const override {
    value.index() == 0 ? out.null() : out.value(format_->format_term(std::get<std::string>(value)));
  }

 private:
  /// What the terms of one key of a flat_object start with.
  const std::string& prefix() const { return key_.field.traits().term_prefix; }
  std::int64_t end_rank() const { return key_.spec().missing_first() ? INT64_MIN : INT64_MAX; }

  std::int64_t rank_of_term(const std::string& text) const {
    if (stored_ == nullptr) return -1 ^ flip_;
    const std::string term = prefix() + text;
    const auto cursor = stored_->terms().at_least(term);
    return (std::int64_t{cursor.ordinal()} * 2 - (cursor.valid() && cursor.term() == term ? 0 : 1)) ^ flip_;
  }

  std::optional<std::int64_t> reduce(std::span<const std::int64_t> stored) const override {
    const auto first = std::ranges::lower_bound(stored, own_ordinals_.min);
    const auto last = std::ranges::upper_bound(stored, own_ordinals_.max);
    if (first >= last) return std::nullopt;
    return rank_of(mode_ == SortMode::min ? *first : last[-1]);
  }

  /// Where documents have several terms, the postings of a few cost less than the column.
  std::uint32_t keep_range(ValueBounds range, DocWindow& docs) const override {
    constexpr std::int64_t most_open = 64;
    range = {std::max<std::int64_t>(range.min, 0), std::min<std::int64_t>(range.max, stored_->terms().size() - 1LL)};
    if (!stored_->column().multi_valued() || !key_.field.traits().indexed || range.empty() ||
        range.max - range.min >= std::min<std::int64_t>(most_open, docs.count()))
      return ColumnKey::keep_range(range, docs);
    if (range != open_ordinals_) {
      open_.clear();
      for (auto term = stored_->terms().at(range.min); term.ordinal() <= range.max; term.next())
        open_.push_back(std::make_unique<Postings>(stored_->postings(term.info())));
      open_ordinals_ = range;
    }
    DocWindow holders(docs.base);
    for (const auto& postings : open_) postings->add_to(holders);
    docs.intersect(holders);
    return 0;
  }

  mutable ValueBounds open_ordinals_;
  mutable std::vector<std::unique_ptr<Postings>> open_;
  ValueFormatPtr format_;
  SortValue missing_;
  ValueBounds own_ordinals_ = ValueBounds::everything();
};

}  // namespace

std::unique_ptr<KeyReader> open_keyword_key(FieldKey key) { return std::make_unique<KeywordKey>(std::move(key)); }

}  // namespace troupe
