#include "index/segment/segment_merge.hpp"

#include <algorithm>
#include <set>

#include "index/codec/term_union.hpp"
#include "index/segment/segment_writer.hpp"

namespace troupe {
namespace {

/// A smaller segment's sources are recompressed: its dictionary and its last block would be much of it.
constexpr std::uint64_t least_copied_bytes = std::uint64_t{1} << 20;

struct MergeStopped {};

/// Numbers the documents that stay from `next` on. Nested documents stay with their root, which follows them.
std::vector<DocId> renumber(const SegmentView& input, DocId& next) {
  const Bitset* const roots = input.segment->roots();
  std::vector<DocId> new_docs(input.segment->doc_count());
  for (DocId doc = 0; doc < new_docs.size(); ++doc) {
    new_docs[doc] = input.is_live(roots == nullptr ? doc : roots->next(doc)) ? next++ : no_more_docs;
  }
  return new_docs;
}

class Merge {
 public:
  Merge(std::span<const SegmentView> inputs, const std::vector<std::vector<DocId>>& new_docs, DocId doc_count,
        SegmentWriter& out, const std::atomic<bool>& stop, const SourceRules& rules)
      : inputs_(inputs), new_docs_(new_docs), doc_count_(doc_count), out_(out), stop_(stop), rules_(rules) {}

  void run() {
    std::set<std::string_view> names;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      merge_sources(inputs_[i], new_docs_[i]);
      for (const std::string_view name : inputs_[i].segment->field_names()) names.insert(name);
    }
    out_.end_sources(doc_count_);
    for (const std::string_view name : names) merge_field(name);
  }

 private:
  void heed_stop() const {
    if (stop_.load(std::memory_order_relaxed)) throw MergeStopped();
  }

  void merge_sources(const SegmentView& input, const std::vector<DocId>& new_docs) {
    heed_stop();
    if (input.segment->size_bytes() >= least_copied_bytes && input.deleted_count() == 0 && rules_.hides_nothing()) {
      return out_.sources().copy(input.segment->sources());
    }
    StoredSources::Reader reader(input.segment->sources());
    for (DocId doc = 0; doc < new_docs.size(); ++doc, heed_stop()) {
      if (new_docs[doc] == no_more_docs) continue;
      // That of a nested document is empty.
      const std::string_view source = reader.source(doc);
      source.empty() || rules_.hides_nothing() ? out_.sources().add(source) : out_.sources().add(rules_.kept(source));
    }
  }

  void merge_field(std::string_view name) {
    fields_.clear();
    const SegmentField* model = nullptr;
    bool has_norms = true;
    for (const SegmentView& input : inputs_) {
      if (fields_.emplace_back(input.segment->field(name)) == nullptr) continue;
      model = fields_.back();
      has_norms = has_norms && model->norms() != nullptr;
    }
    Bitset present(doc_count_);
    std::vector<std::uint8_t> norms(has_norms ? doc_count_ : 0);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      for (DocId doc = 0; fields_[i] != nullptr && doc < new_docs_[i].size(); ++doc) {
        if (new_docs_[i][doc] == no_more_docs || !fields_[i]->presence().test(doc)) continue;
        present.set(new_docs_[i][doc]);
        if (has_norms) norms[new_docs_[i][doc]] = fields_[i]->norms()[doc];
      }
    }
    if (present.next(0) == present.size()) return;

    FieldWriter out(out_, name, model->kind(), model->detail(), present, norms);
    new_ordinals_.assign(inputs_.size(), {});
    merge_terms(out, model->kind() == FieldEncoder::Kind::keyword);
    if (model->kind() != FieldEncoder::Kind::text) merge_column(out);
    out.finish();
  }

  void merge_terms(FieldWriter& out, bool keep_ordinals) {
    std::vector<const TermDictionary*> dictionaries;
    for (const SegmentField* field : fields_) dictionaries.push_back(field == nullptr ? nullptr : &field->terms());
    for (TermUnion terms(dictionaries); terms.next(); heed_stop()) {
      for (const std::uint32_t i : terms.holders()) {
        merge_postings(*fields_[i], terms.cursor(i).info(), new_docs_[i], out.postings());
      }
      const Ordinal ordinal = out.end_term(terms.term()).value_or(0);
      if (!keep_ordinals) continue;
      for (const std::uint32_t i : terms.holders()) new_ordinals_[i].push_back(ordinal);
    }
  }

  void merge_postings(const SegmentField& field, const TermInfo& term, const std::vector<DocId>& new_docs,
                      PostingsWriter& out) {
    const bool positional = field.detail() == PostingsDetail::positions;
    if (term.single()) {
      if (new_docs[term.postings] == no_more_docs) return;
      if (positional) out.position_gaps().push_back(term.position);
      return out.add(new_docs[term.postings], 1);
    }
    Postings in = field.postings(term);
    for (std::uint32_t block = 0; block < in.block_count(); ++block) {
      const auto docs = in.docs(block);
      const auto freqs = in.freqs(block);
      gaps_.clear();
      if (positional) in.append_position_gaps(block, gaps_);
      for (std::size_t i = 0, at = 0; i < docs.size(); at += freqs[i++]) {
        const DocId doc = new_docs[docs[i]];
        if (doc == no_more_docs) continue;
        for (std::size_t k = 0; positional && k < freqs[i]; ++k) out.position_gaps().push_back(gaps_[at + k]);
        out.add(doc, freqs[i]);
      }
    }
  }

  void merge_column(FieldWriter& out) {
    const auto multi_valued = [](const SegmentField* field) { return field && field->column().multi_valued(); };
    ColumnWriter& column = out.begin_column(std::ranges::any_of(fields_, multi_valued));
    std::vector<DocId> docs;
    ColumnValues read;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const std::vector<Ordinal>& ordinals = new_ordinals_[i];
      for (DocId doc = 0; fields_[i] != nullptr && doc < new_docs_[i].size(); heed_stop()) {
        docs.clear();
        for (const DocId end = std::min<DocId>(doc + DocWindow::size, new_docs_[i].size()); doc < end; ++doc) {
          if (new_docs_[i][doc] != no_more_docs) docs.push_back(doc);
        }
        fields_[i]->column().read(docs, read);
        for (std::size_t at = 0; at < read.values.size(); ++at) {
          if (at == 0 || read.places[at] != read.places[at - 1]) column.begin_doc();
          column.add(ordinals.empty() ? read.values[at] : ordinals[read.values[at]]);
        }
      }
    }
  }

  std::span<const SegmentView> inputs_;
  const std::vector<std::vector<DocId>>& new_docs_;
  DocId doc_count_;
  SegmentWriter& out_;
  const std::atomic<bool>& stop_;
  const SourceRules& rules_;
  /// For each input, the field that is being merged, or null; and the new ordinals of its terms.
  std::vector<const SegmentField*> fields_;
  std::vector<std::vector<Ordinal>> new_ordinals_;
  std::vector<std::uint32_t> gaps_;
};

}  // namespace

MergedSegment merge_segments(std::span<const SegmentView> inputs, FileSystem& files, const std::string& path,
                             const std::atomic<bool>& stop, const SourceRules& rules, DiskSpace* spare) {
  MergedSegment merged;
  DocId doc_count = 0;
  for (const SegmentView& input : inputs) merged.new_docs.push_back(renumber(input, doc_count));
  if (doc_count == 0) return merged;
  SegmentWriter out(&files, path, spare);
  Merge merge(inputs, merged.new_docs, doc_count, out, stop, rules);
  try {
    read_segments(inputs, [&] { merge.run(); });
  } catch (const MergeStopped&) {
    return merged;
  }
  merged.segment = out.finish();
  return merged;
}

}  // namespace troupe
