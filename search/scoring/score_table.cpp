#include "search/scoring/score_table.hpp"

#include <algorithm>

namespace troupe {

class ScoreTable::Reader final : public Scorer {
 public:
  explicit Reader(ScoreTable& table) : table_(table) {}

  void match(DocWindow& docs) override {
    DocWindow found(docs.base);
    for (const Match& match : table_.between(docs.base, docs.end())) found.set(match.doc);
    docs.intersect(found);
  }

  void score(std::span<const DocId> docs, float* scores) override {
    const std::span<const Match> matches = table_.between(docs.front(), docs.back() + 1);
    auto match = matches.begin();
    for (const DocId doc : docs) {
      while (match != matches.end() && match->doc < doc) ++match;
      *scores++ = match != matches.end() && match->doc == doc ? match->score : no_match;
    }
  }

  std::uint64_t cost() const override { return table_.cost_; }
  DocId next_candidate(DocId from) override { return table_.first_from(from); }

  float max_score(DocId base) override {
    float most = 0;
    for (const Match& match : table_.between(base, base + DocWindow::size)) most = std::max(most, match.score);
    return most;
  }

 private:
  ScoreTable& table_;
};

ScoreTable::ScoreTable(DocId doc_count, std::uint64_t cost, FindBatch find_batch)
    : doc_count_(doc_count), cost_(cost), find_batch_(std::move(find_batch)) {}

ScorerPtr ScoreTable::scorer() { return std::make_unique<Reader>(*this); }

std::span<const ScoreTable::Match> ScoreTable::rest_of_batch(DocId doc) {
  if (doc >= doc_count_) return {};
  while (batches_.empty() || batches_.back().end <= doc) {
    Batch batch;
    batch.end = find_batch_(batches_.empty() ? 0 : batches_.back().end, batch.matches);
    batches_.push_back(std::move(batch));
  }
  const std::vector<Match>& matches = std::ranges::upper_bound(batches_, doc, {}, &Batch::end)->matches;
  return {std::ranges::lower_bound(matches, doc, {}, &Match::doc), matches.end()};
}

std::span<const ScoreTable::Match> ScoreTable::between(DocId from, DocId to) {
  const std::span<const Match> rest = rest_of_batch(from);
  return {rest.begin(), std::ranges::lower_bound(rest, to, {}, &Match::doc)};
}

DocId ScoreTable::first_from(DocId from) {
  while (from < doc_count_) {
    if (const std::span<const Match> rest = rest_of_batch(from); !rest.empty()) return rest.front().doc;
    from = std::ranges::upper_bound(batches_, from, {}, &Batch::end)->end;
  }
  return no_more_docs;
}

}  // namespace troupe
