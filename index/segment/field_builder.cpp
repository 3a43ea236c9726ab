#include "index/segment/field_builder.hpp"

#include <algorithm>
#include <utility>

namespace troupe {

FieldBuilder::Holder& FieldBuilder::holder(DocId doc) {
  if (holders_.empty() || holders_.back().doc != doc) holders_.emplace_back().doc = doc;
  return holders_.back();
}

template <class Visit>
void FieldBuilder::for_each_holder(Visit&& visit) const {
  std::uint32_t begin = 0;
  for (const Holder& holder : holders_) visit(holder, std::exchange(begin, holder.end));
}

void FieldBuilder::add_number(DocId doc, std::int64_t value) {
  numbers_.push_back(value);
  holder(doc).end = numbers_.size();
}

void FieldBuilder::add_keyword(DocId doc, std::string_view term) {
  append_sized(keywords_, term);
  holder(doc).end = ++keyword_count_;
  if (keyword_count_ % 1024 == 0) intern_keywords();
}

void FieldBuilder::intern_keywords() {
  tokens_.clear();
  for (ByteReader in(keywords_.data()); in.position() != keywords_.data() + keywords_.size();)
    tokens_.push_back(in.sized());
  terms_.intern(tokens_, term_ids_);
  keywords_.clear();
}

void FieldBuilder::read_options(ByteReader& in) {
  const auto detail = in.fixed<PostingsDetail>();
  const bool norms = in.fixed<std::uint8_t>() != 0;
  // A mapping may give up norms, but never changes the rest.
  if (holders_.empty()) detail_ = detail;
  has_norms_ = norms && (has_norms_ || holders_.empty());
}

void FieldBuilder::add_scored_keyword(DocId doc, ByteReader& in) {
  read_options(in);
  add_keyword(doc, in.sized());
  ++holder(doc).length;
}

void FieldBuilder::add_text(DocId doc, ByteReader& in) {
  read_options(in);
  tokens_.clear();
  while (const std::uint64_t size = in.varint()) {
    tokens_.push_back(in.bytes(size - 1));
    const std::uint64_t position = in.varint();
    if (detail_ == PostingsDetail::positions) payloads_.push_back(position);
  }
  terms_.intern(tokens_, term_ids_);
  Holder& current = holder(doc);
  current.end = term_ids_.size();
  current.length += in.varint();
}

void FieldBuilder::add_feature(DocId doc, ByteReader& in) {
  detail_ = PostingsDetail::freqs;
  has_features_ = true;
  add_keyword(doc, in.sized());
  payloads_.push_back(in.varint());
}

std::vector<std::uint8_t> FieldBuilder::make_norms(DocId doc_count) const {
  std::vector<std::uint8_t> norms(has_norms_ ? doc_count : 0);
  if (!has_norms_) return norms;
  // Without frequencies, Lucene takes the number of distinct terms for the length.
  std::vector<DocId> seen_in(detail_ == PostingsDetail::docs ? terms_.size() : 0, no_more_docs);
  for_each_holder([&](const Holder& holder, std::uint32_t begin) {
    std::uint32_t length = seen_in.empty() ? holder.length : 0;
    for (std::uint32_t at = begin; !seen_in.empty() && at < holder.end; ++at) {
      length += std::exchange(seen_in[term_ids_[at]], holder.doc) != holder.doc ? 1 : 0;
    }
    norms[holder.doc] = encode_norm(length);
  });
  return norms;
}

std::vector<Ordinal> FieldBuilder::write_terms(FieldWriter& out) const {
  struct Occurrence {
    DocId doc;
    std::uint32_t payload;
  };
  // A counting sort by term, which keeps each term's occurrences in order. A term's start becomes its end.
  const std::vector<std::uint32_t> sorted = terms_.sorted_ids();
  std::vector<std::uint32_t> ends(terms_.size());
  for (const std::uint32_t id : term_ids_) ++ends[id];
  std::uint32_t total = 0;
  for (const std::uint32_t id : sorted) total += std::exchange(ends[id], total);
  const auto occurrences = std::make_unique_for_overwrite<Occurrence[]>(total);  // NOLINT(modernize-avoid-c-arrays)
  const bool positional = detail_ == PostingsDetail::positions;
  for_each_holder([&](const Holder& holder, std::uint32_t begin) {
    for (std::uint32_t at = begin; at < holder.end; ++at) {
      occurrences[ends[term_ids_[at]]++] = {holder.doc, payloads_.empty() ? 0 : payloads_[at]};
    }
  });

  std::vector<Ordinal> ordinals(terms_.size());
  PostingsWriter& postings = out.postings();
  std::uint32_t at = 0;
  for (const std::uint32_t id : sorted) {
    for (const std::uint32_t end = ends[id]; at < end;) {
      const std::uint32_t first = at;
      for (std::uint32_t previous = 0; at < end && occurrences[at].doc == occurrences[first].doc; ++at) {
        if (positional) postings.position_gaps().push_back(occurrences[at].payload - previous);
        previous = occurrences[at].payload;
      }
      postings.add(occurrences[first].doc, has_features_ ? occurrences[first].payload : at - first);
    }
    ordinals[id] = *out.end_term(terms_.term(id));
  }
  return ordinals;
}

void FieldBuilder::write_column(FieldWriter& out) {
  const bool multi_valued = numbers_.size() > holders_.size();
  ColumnWriter& column = out.begin_column(multi_valued);
  for_each_holder([&](const Holder& holder, std::uint32_t begin) {
    const auto first = numbers_.begin() + begin;
    auto last = numbers_.begin() + holder.end;
    if (multi_valued) std::sort(first, last);
    if (multi_valued && kind_ == FieldEncoder::Kind::keyword) last = std::unique(first, last);
    column.begin_doc();
    std::for_each(first, last, [&](std::int64_t value) { column.add(value); });
  });
}

void FieldBuilder::write(SegmentWriter& segment, std::string_view name, DocId doc_count) {
  intern_keywords();
  Bitset present(doc_count);
  for (const Holder& holder : holders_) present.set(holder.doc);
  const std::vector<std::uint8_t> norms = make_norms(doc_count);
  FieldWriter out(segment, name, kind_, detail_, present, norms);
  const auto ordinals = kind_ == FieldEncoder::Kind::number ? std::vector<Ordinal>() : write_terms(out);
  if (kind_ == FieldEncoder::Kind::keyword) {
    numbers_.reserve(term_ids_.size());
    for (const std::uint32_t id : term_ids_) numbers_.push_back(ordinals[id]);
  }
  if (kind_ != FieldEncoder::Kind::text) write_column(out);
  out.finish();
}

}  // namespace troupe
