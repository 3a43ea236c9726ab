#include "search/sort/contenders.hpp"

#include <limits>

namespace troupe {

void Edge::set(const std::vector<SortValue>& values, DocId doc) {
  values_ = values;
  doc_ = doc;
  placed_in_ = 0;
}

const std::vector<Place>& Edge::places(const ShardSort& sort) {
  if (placed_in_ == sort.ranking()) return places_;
  places_.clear();
  for (std::size_t key = 0; key < values_.size(); ++key) places_.push_back(sort.reader(key).place(values_[key]));
  placed_in_ = sort.ranking();
  return places_;
}

Contenders::Contenders(ShardSort& sort) : sort_(sort), ranks_(sort.sort().keys.size()) {}

ValueBounds Contenders::window(Edge& after, Edge& bottom) const {
  return {after.is_set() ? after.places(sort_)[0].rank : INT64_MIN,
          bottom.is_set() ? bottom.places(sort_)[0].rank : INT64_MAX};
}

int Contenders::side_of(std::uint32_t contender, Edge& edge) const {
  const std::vector<Place>& places = edge.places(sort_);
  for (std::size_t key = 0; key < ranks_.size(); ++key) {
    if (const int side = places[key].compare(ranks_[key][contender])) return side;
  }
  return sort_.segment().doc_base + docs_[contender] < edge.doc() ? -1 : 1;
}

std::span<std::uint32_t> Contenders::select(std::span<const DocId> docs, const float* scores, Edge& after,
                                            Edge& bottom) {
  if (docs_.size() < docs.size()) {
    docs_.resize(docs.size());
    scores_.resize(docs.size());
    numbers_.resize(docs.size());
    for (auto& ranks : ranks_) ranks.resize(docs.size());
  }
  scored_ = scores != nullptr;
  std::int64_t* const first = ranks_[0].data();
  sort_.read(0, docs, scores, first);
  const ValueBounds open = window(after, bottom);
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < docs.size(); ++i) {
    const std::int64_t rank = first[i];
    first[count] = rank;
    docs_[count] = docs[i];
    scores_[count] = scored_ ? scores[i] : std::numeric_limits<float>::quiet_NaN();
    count += static_cast<std::uint32_t>(rank >= open.min) & static_cast<std::uint32_t>(rank <= open.max);
  }
  if (count == 0) return {};

  for (std::size_t key = 1; key < ranks_.size(); ++key) {
    sort_.read(key, {docs_.data(), count}, scored_ ? scores_.data() : nullptr, ranks_[key].data());
  }
  std::size_t kept = 0;
  for (std::uint32_t contender = 0; contender < count; ++contender) {
    if (after.is_set() && first[contender] == open.min && side_of(contender, after) < 0) continue;
    if (bottom.is_set() && first[contender] == open.max && side_of(contender, bottom) > 0) continue;
    numbers_[kept++] = contender;
  }
  return {numbers_.data(), kept};
}

bool Contenders::before(std::uint32_t a, std::uint32_t b) const {
  for (const std::vector<std::int64_t>& ranks : ranks_) {
    if (ranks[a] != ranks[b]) return ranks[a] < ranks[b];
  }
  return a < b;
}

void Contenders::make_hit(std::uint32_t contender, Hit& hit) const {
  hit.doc = sort_.segment().doc_base + docs_[contender];
  hit.score = scores_[contender];
  hit.sort.resize(ranks_.size());
  for (std::size_t key = 0; key < ranks_.size(); ++key) hit.sort[key] = sort_.reader(key).value(rank(key, contender));
}

}  // namespace troupe
