#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "index/analysis/analyzer.hpp"
#include "index/codec/value_bounds.hpp"
#include "index/mapping/value_format.hpp"
#include "index/segment/document.hpp"

namespace troupe {

struct CompletionOptions;

/// Fields that the mapping adds to documents.
namespace meta_field {
/// A keyword: the names of the fields whose values `ignore_malformed` dropped.
constexpr std::string_view ignored = "_ignored";
/// A number: how many documents this one stands for in a bucket's count. Most documents have none, which means 1.
constexpr std::string_view doc_count = "_doc_count";
}  // namespace meta_field

/// How a number field's values stand in its column. The order of the encoded values is that of the numbers.
enum class NumberEncoding {
  /// As they are: integers, booleans (0 and 1), dates (milliseconds, or nanoseconds for `date_nanos`).
  integer,
  /// Through `to_sortable` of a `uint64_t`, a `float` (`half_float` too) or a `double` (`scaled_float` too).
  unsigned_integer,
  float32,
  float64,
};

inline bool holds_fractions(NumberEncoding encoding) {
  return encoding == NumberEncoding::float32 || encoding == NumberEncoding::float64;
}

/// The number that a column value stands for.
inline double decode_number(NumberEncoding encoding, std::int64_t value) {
  switch (encoding) {
    case NumberEncoding::unsigned_integer:
      return static_cast<double>(sortable_unsigned(value));
    case NumberEncoding::float32:
      return sortable_float(value);
    case NumberEncoding::float64:
      return sortable_double(value);
    default:
      return static_cast<double>(value);
  }
}

/// Types that a search treats alike.
enum class FieldFamily {
  /// Stored as text: text, match_only_text, search_as_you_type and its subfields.
  text,
  /// Stored as keywords: keyword, constant_keyword, wildcard, `_id`, `_routing`, `_ignored`.
  keyword,
  /// Stored as numbers. token_count and `_seq_no` are numbers too.
  number,
  boolean,
  date,
  /// A number: see values/geo_point.hpp.
  geo_point,
  /// Keywords of 16 bytes: see values/ip_address.hpp.
  ip,
  /// Keywords that are the decoded bytes.
  binary,
  /// Keywords: see values/range_value.hpp.
  range,
  /// Keywords: see values/completion_entry.hpp.
  completion,
  /// Keywords: every leaf value of the object. For the values of one key, see `Mapping::keyed_field`.
  flat_object,
};

/// A range as a request gives it. A null end is open.
struct RangeSpec {
  Json from;
  Json to;
  bool include_from = true;
  bool include_to = true;
  std::optional<std::string> format;
  std::optional<std::string> time_zone;
  /// What `now` means in date math.
  std::int64_t now_millis = 0;
};

/// The terms from `from`, included, up to `to`, excluded; without end if there is no `to`.
struct TermRange {
  std::string from;
  std::optional<std::string> to;
};

/// What a field's mapping says, with the defaults of its type filled in.
struct FieldTraits {
  std::string name;
  std::string type_name;
  FieldFamily family = FieldFamily::keyword;
  /// For numbers, and for the ends of ranges.
  NumberEncoding encoding = NumberEncoding::integer;
  /// Whether this is a `date_nanos`.
  bool nanos = false;

  /// The parameters `index`, `doc_values`, `store` and `fielddata`. Stored values are read from `_source`.
  bool indexed = true;
  bool doc_values = true;
  bool stored = false;
  bool fielddata = false;
  /// Null, or an object of strings.
  Json meta;
  /// Empty for the index's default.
  std::string similarity;
  /// The mapping's `boost`, which multiplies the score of term queries.
  float boost = 1;
  /// For keywords: whether term queries score by BM25 (`use_similarity`) and not by a constant.
  bool use_similarity = false;

  /// For text.
  PostingsDetail detail = PostingsDetail::docs;
  bool norms = false;
  /// Whether a norm leaves out the tokens that are stacked on another, as the similarity says.
  bool discount_overlaps = true;
  /// The parameters `term_vector` and `index_options: offsets`. Nothing is stored for them: highlighters analyse again.
  std::string term_vector = "no";
  bool offsets = false;
  /// For keywords: longer values, in UTF-16 units, are not indexed.
  std::uint32_t ignore_above = INT32_MAX;
  /// The positions left empty between two values.
  std::uint32_t position_increment_gap = 0;
  /// Null unless the field holds strings that a match query analyses (for a keyword, with its normalizer).
  AnalyzerPtr index_analyzer;
  AnalyzerPtr search_analyzer;
  /// For phrases.
  AnalyzerPtr quote_analyzer;

  /// For search_as_you_type: the words in each term (2 for `._2gram`), and the name of the `._index_prefix` subfield,
  /// whose terms are the prefixes, of 1 to 20 characters, of the longest shingle at each position.
  std::uint32_t shingle_size = 1;
  std::string prefix_field;
  /// The lengths of those prefixes, in characters. `index_prefixes` gives a text field the same subfield, of its words.
  std::uint32_t shortest_prefix = 1;
  std::uint32_t longest_prefix = 20;
  /// For `index_phrases`: the name of the `._index_phrase` subfield, whose terms are pairs of words.
  std::string phrase_field;
  /// Why a request may not define such a field, if it may not. An index that holds one already still opens.
  std::string objection;
  /// For one key of a flat_object: what all its terms start with. `term` and `term_range` add it.
  std::string term_prefix;
  /// The path of the nearest nested object around the field; empty if it belongs to the root document.
  std::string nested_parent;
};

/// What a search needs to know of a mapped field: how it is stored, and how a request's values translate to that.
/// Immutable; thread-safe. A value that the field cannot take, or a method that does not suit it, throws a 400.
class FieldType {
 public:
  virtual ~FieldType() = default;

  const FieldTraits& traits() const { return traits_; }
  /// The name under which segments store the field; for an alias, its target's.
  const std::string& name() const { return traits_.name; }
  /// As the mapping spells it: "keyword", "long", "date".
  std::string_view type_name() const { return traits_.type_name; }
  FieldFamily family() const { return traits_.family; }
  FieldEncoder::Kind kind() const;
  bool is_date() const { return family() == FieldFamily::date; }

  /// As `_field_caps` reports them.
  virtual bool searchable() const { return traits_.indexed; }
  virtual bool aggregatable() const { return traits_.doc_values || traits_.fielddata; }
  /// Throws what OpenSearch does when the field is searched though the mapping forbids it.
  virtual void require_searchable() const;
  /// Throws what OpenSearch does when the field is sorted, aggregated or read by a script though it has no doc values.
  /// Text passes if it has `fielddata`, and its column is then built from its postings.
  virtual void require_column() const;
  /// A date's format takes milliseconds, as aggregations want, even for `date_nanos`.
  virtual ValueFormatPtr format(const std::optional<std::string>& pattern,
                                const std::optional<std::string>& time_zone) const;
  /// The same, but in the unit of the column.
  ValueFormatPtr column_format(const std::optional<std::string>& pattern,
                               const std::optional<std::string>& time_zone) const;

  /// Appends what the `fields` option shows for `value`, which is what a source holds at one of the field's
  /// `Mapping::source_paths`: an array is flattened, and what was not indexed is left out.
  virtual void append_source_values(const Json& value, const std::optional<std::string>& format,
                                    Json::Array& out) const = 0;

  // Numbers.

  NumberEncoding encoding() const { return traits_.encoding; }
  /// The column values that a range covers. A term query is the range from its value to its value.
  virtual ValueBounds number_range(const RangeSpec& range) const;

  // Keywords and text.

  /// The term that a term query looks for: normalised, but not analysed.
  virtual std::string term(const Json& value) const;
  virtual TermRange term_range(const RangeSpec& range) const;
  /// The terms that `value` stands for if they are several, as for "10.0.0.0/8" on an ip field. Ask before `term`.
  virtual std::optional<TermRange> term_block(const Json& value) const;
  const Analyzer* index_analyzer() const { return traits_.index_analyzer.get(); }
  const Analyzer* search_analyzer() const { return traits_.search_analyzer.get(); }
  const Analyzer* quote_analyzer() const { return traits_.quote_analyzer.get(); }
  /// The name of the similarity that the mapping asks for; empty for the index's default.
  std::string_view similarity() const { return traits_.similarity; }

  // Ranges and completions.

  /// A query's range in the form of this range field's terms; none if it is empty.
  virtual std::optional<std::string> range_term(const RangeSpec& range) const;
  /// Null unless this is a completion field.
  virtual const CompletionOptions* completion() const { return nullptr; }

 protected:
  FieldTraits traits_;
};

using FieldTypePtr = std::shared_ptr<const FieldType>;

/// A field of that type with default parameters, in no mapping: for `unmapped_type` and `value_type`. Null if there is
/// no such type.
FieldTypePtr make_field_type(std::string_view name, std::string_view type_name);

}  // namespace troupe
