#include "search/scoring/open_phrase.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace troupe {

/// The proposed documents of some consecutive windows, each with the positions at which it has a last word.
class OpenPhrase::Batch {
 public:
  Batch(OpenPhrase& owner, DocId from) : owner_(owner), from_(from) {}

  std::size_t size() const { return proposals_.size(); }
  DocId end() const { return from_ + words_.size() * 64; }

  /// Adds those of `docs` in which the leading words stand as they should. It lies past the windows added before.
  void propose(DocWindow docs) {
    owner_.phrase_->approximate(docs);
    words_.resize((docs.base - from_) / 64, {0, static_cast<std::uint32_t>(size())});
    for (std::uint32_t w = 0; w < DocWindow::word_count; ++w) {
      Word& word = words_.emplace_back(Word{0, static_cast<std::uint32_t>(size())});
      for_each_bit(docs.words[w], docs.base + w * 64, [&](DocId doc) {
        const std::uint64_t ends = owner_.phrase_->folded_ends(doc);
        if (ends == 0) return;
        word.docs |= 1ULL << (doc % 64);
        proposals_.push_back({ends, doc});
      });
    }
    pacer_.tick(16 + docs.count() / 4);
  }

  /// Calls `take` with each document that has the phrase, in order, and its frequency there.
  template <class Take>
  void find(const Take& take) {
    if (proposals_.empty()) return;
    owner_.last_word_.select(owner_.field_.terms(), [&](TermDictionary::Cursor& term) { read(term.info()); });
    std::vector<std::uint32_t>& positions = owner_.phrase_->last_positions();
    for (const Proposal& proposal : proposals_) {
      positions.clear();
      for (std::uint32_t at = proposal.latest; at != none; at = found_[at].earlier)
        positions.push_back(found_[at].position);
      pacer_.tick(1 + positions.size());
      if (positions.empty()) continue;
      std::ranges::sort(positions);
      if (const float freq = owner_.phrase_->freq(proposal.doc, false); freq > 0) take(proposal.doc, freq);
    }
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// 64 documents, and how many were proposed before them.
  struct Word {
    std::uint64_t docs;
    std::uint32_t rank;
  };
  struct Proposal {
    std::uint64_t folded_ends;
    DocId doc;
    /// The head of its list in `found_`.
    std::uint32_t latest = none;
  };
  struct Found {
    std::uint32_t position;
    std::uint32_t earlier;
  };

  /// How many documents before `doc` were proposed.
  std::size_t rank(DocId doc) const {
    if (doc < from_ || doc >= end()) return doc < from_ ? 0 : size();
    const Word& word = words_[(doc - from_) / 64];
    return word.rank + std::popcount(word.docs & low_bits(doc % 64));
  }

  bool holds(DocId doc) const {
    return doc >= from_ && doc < end() && ((words_[(doc - from_) / 64].docs >> (doc % 64)) & 1) != 0;
  }

  void note(Proposal& proposal, std::uint32_t position) {
    if (((proposal.folded_ends >> (position % 64)) & 1) == 0) return;
    found_.push_back({position, proposal.latest});
    proposal.latest = found_.size() - 1;
  }

  void read(const TermInfo& term) {
    if (term.single()) {
      if (holds(term.postings)) note(proposals_[rank(term.postings)], term.position);
      return;
    }
    Postings postings = owner_.field_.postings(term);
    for (std::size_t next = 0; next < size();) {
      const std::uint32_t block = postings.block_for(proposals_[next].doc);
      if (block == postings.block_count()) break;
      read_block(postings, block);
      next = rank(postings.last_doc(block) + 1);
    }
  }

  void read_block(Postings& postings, std::uint32_t block) {
    const std::span<const DocId> docs = postings.docs(block);
    pacer_.tick(2 + docs.size() / 8);
    // Gathered without a branch, which would often be mispredicted.
    std::array<std::uint8_t, postings_block> held;
    std::size_t held_count = 0;
    for (std::size_t i = 0; i < docs.size(); ++i) {
      held[held_count] = i;
      held_count += holds(docs[i]) ? 1 : 0;
    }
    if (held_count == 0) return;
    const std::span<const std::uint32_t> freqs = postings.freqs(block);
    gaps_.clear();
    postings.append_position_gaps(block, gaps_);
    pacer_.tick(gaps_.size() / 4);
    std::array<std::uint32_t, postings_block> starts;
    std::exclusive_scan(freqs.begin(), freqs.begin() + docs.size(), starts.begin(), 0U);
    for (const std::size_t i : std::span(held).first(held_count)) {
      Proposal& proposal = proposals_[rank(docs[i])];
      std::uint32_t position = 0;
      for (const std::uint32_t gap : std::span(gaps_).subspan(starts[i], freqs[i])) note(proposal, position += gap);
    }
  }

  OpenPhrase& owner_;
  DocId from_;
  std::vector<Word> words_;
  std::vector<Proposal> proposals_;
  std::vector<Found> found_;
  std::vector<std::uint32_t> gaps_;
  Pacer pacer_;
};

OpenPhrase::OpenPhrase(std::unique_ptr<PhraseScorer> phrase, const TermSelector& last_word, const SegmentField& field,
                       const TermScoring& scoring)
    : phrase_(std::move(phrase)), last_word_(last_word), field_(field), scoring_(scoring) {}

DocId OpenPhrase::find_batch(DocId from, std::vector<ScoreTable::Match>& out, std::size_t batch_size) {
  const DocId doc_count = field_.presence().doc_count();
  Batch batch(*this, from);
  DocId next = phrase_->next_candidate(from);
  for (; next < doc_count && batch.size() < batch_size; next = phrase_->next_candidate(batch.end())) {
    DocWindow docs(next);
    docs.fill(next, doc_count);
    batch.propose(docs);
  }
  batch.find([&](DocId doc, float freq) {
    out.push_back({doc, scoring_.score(freq, TermScoring::norm_of(field_.norms(), doc))});
  });
  return next < doc_count ? batch.end() : DocWindow(doc_count).end();
}

float OpenPhrase::freq(DocId doc) {
  Batch batch(*this, DocWindow::base_of(doc));
  batch.propose(DocWindow::of({&doc, 1}));
  float found = 0;
  batch.find([&](DocId /*doc*/, float freq) { found = freq; });
  return found;
}

}  // namespace troupe
