#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/fields.hpp"
#include "index/codec/postings_format.hpp"

namespace troupe {

/// Fields that every segment keeps by itself. `_id` and `_routing` are keywords, the others numbers.
namespace meta_field {
constexpr std::string_view id = "_id";
constexpr std::string_view routing = "_routing";
constexpr std::string_view version = "_version";
constexpr std::string_view seq_no = "_seq_no";
constexpr std::string_view primary_term = "_primary_term";
/// See `Segment::first_seq_no`. No mapping can have a field of this name.
constexpr std::string_view first_seq_no = ".first_seq_no";
/// A keyword that the mapping gives each nested document: the path of its object.
constexpr std::string_view nested_path = "_nested_path";
}  // namespace meta_field

/// The longest id that a document may be given.
constexpr std::size_t max_id_bytes = 512;

/// A shard numbers its writes from 0, and this comes before them all: the last write of a shard that has had none, or
/// the write to wait for when there is nothing to wait for.
constexpr std::int64_t no_seq_no = -1;

/// Which write made a document what it is.
struct Stamp {
  std::int64_t version = 0;
  std::int64_t seq_no = 0;
  std::int64_t primary_term = 0;

  bool operator==(const Stamp&) const = default;
  TROUPE_FIELDS(version, seq_no, primary_term)
};

/// A document that was parsed and analysed, ready for a segment.
struct Document {
  std::string id;
  /// Empty unless the writer gave one.
  std::string routing;
  /// Valid JSON without comments, so that a response may hold it as it is.
  std::string source;
  /// Written by a `FieldEncoder`.
  std::string fields;
  /// The fields of the nested documents, each after its own children. They precede this document in the segment.
  std::vector<std::string> nested;
  /// What a segment holds in place of `source`; empty if that is all of it.
  std::string kept_source;
};

/// Appends a document's values to a string, in any order. A field may be given several times; within an index it is
/// always of one kind, and as text always has the same options.
class FieldEncoder {
 public:
  enum class Kind : std::uint8_t { number, keyword, text };
  /// Stands in the place of the kind for `add_scored_keyword`.
  static constexpr Kind scored_keyword{3};
  /// Longer terms are refused before they get here.
  static constexpr std::size_t max_term_bytes = 32766;

  explicit FieldEncoder(std::string& out) : out_(out) {}

  /// Goes to the field's column, in an encoding whose order is the values' (see `to_sortable`).
  void add_number(std::string_view field, std::int64_t value) {
    begin(Kind::number, field);
    append_fixed(out_, value);
  }

  /// Goes to the field's terms, postings and column of ordinals.
  void add_keyword(std::string_view field, std::string_view term) {
    begin(Kind::keyword, field);
    append_sized(out_, term);
  }

  /// The same, for a keyword that keeps frequencies or norms.
  void add_scored_keyword(std::string_view field, std::string_view term, PostingsDetail detail, bool norms) {
    begin(scored_keyword, field);
    out_ += {static_cast<char>(detail), static_cast<char>(norms)};
    append_sized(out_, term);
  }

  /// Starts one value of a text field, which goes to its terms and postings. The field exists even without tokens.
  void begin_text(std::string_view field, PostingsDetail detail, bool norms) {
    begin(Kind::text, field);
    out_ += {static_cast<char>(detail), static_cast<char>(norms)};
  }

  /// Positions never decrease within a document's field, from one value to the next too.
  void add_token(std::string_view term, std::uint32_t position) {
    append_varint(out_, term.size() + 1);
    out_.append(term);
    append_varint(out_, position);
  }

  /// `length` is what the value adds to the field's norm: its tokens, less those stacked on another.
  void end_text(std::uint32_t length) {
    out_.push_back('\0');
    append_varint(out_, length);
  }

 private:
  void begin(Kind kind, std::string_view field) {
    out_.push_back(static_cast<char>(kind));
    append_sized(out_, field);
  }

  std::string& out_;
};

}  // namespace troupe
