#include "search/sort/top_hits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fiber.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

/// A score that at least `count` of `scores` reach: the least of the greatest in each of as many groups.
float score_reached_by(std::uint32_t count, std::span<const float> scores) {
  float least = unbounded_score;
  const std::size_t group = scores.size() / count;
  for (std::uint32_t n = 0; n < count; ++n) least = std::min(least, std::ranges::max(scores.subspan(n * group, group)));
  return least;
}

}  // namespace

float HitCollector::min_score(DocId first) const {
  if (!bottom_.is_set() || !sort_->sort().led_by_score()) return 0;
  const float score = std::get<float>(bottom_.values()[0]);
  const bool ties_lose = bottom_.values().size() == 1 && bottom_.doc() <= first;
  return ties_lose ? std::nextafter(score, unbounded_score) : score;
}

void HitCollector::lower_bottom(const std::vector<SortValue>& values, DocId doc) {
  const int order = bottom_.is_set() ? sort_->sort().compare(values, bottom_.values()) : -1;
  if (order < 0 || (order == 0 && doc < bottom_.doc())) bottom_.set(values, doc);
}

bool TopHits::wins_tie(std::uint32_t a, std::uint32_t b) const {
  if (!sort_->ranks_last()) return sort_->sort().before(entries_[a].hit, entries_[b].hit);
  const std::size_t keys = sort_->sort().keys.size();
  for (std::size_t key = 1; key < keys; ++key) {
    if (ranks_[a * keys + key] != ranks_[b * keys + key]) return ranks_[a * keys + key] < ranks_[b * keys + key];
  }
  return entries_[a].hit.doc < entries_[b].hit.doc;
}

TopHits::Ticket TopHits::write_spare(std::uint32_t contender) {
  const Contenders& contenders = sort_->contenders();
  Entry& entry = entries_[spare_];
  entry.reported = false;
  entry.has_values = !sort_->ranks_last();
  if (entry.has_values) {
    contenders.make_hit(contender, entry.hit);
    return {0, spare_};
  }
  entry.hit.doc = sort_->segment().doc_base + contenders.doc(contender);
  entry.hit.score = contenders.score(contender);
  const std::size_t keys = sort_->sort().keys.size();
  for (std::size_t key = 0; key < keys; ++key) ranks_[spare_ * keys + key] = contenders.rank(key, contender);
  return {contenders.rank(0, contender), spare_};
}

Hit& TopHits::hit_of(std::uint32_t entry) {
  Hit& hit = entries_[entry].hit;
  if (std::exchange(entries_[entry].has_values, true)) return hit;
  const std::size_t keys = sort_->sort().keys.size();
  hit.sort.resize(keys);
  for (std::size_t key = 0; key < keys; ++key) hit.sort[key] = sort_->reader(key).value(ranks_[entry * keys + key]);
  return hit;
}

void TopHits::collect(std::span<const DocId> docs, const float* scores) {
  if (limit_ == 0) return;
  // A rough bottom spares most documents from being ranked.
  if (docs.size() / 4 >= limit_ && !after_.is_set() && sort_->sort().led_by_score() && sort_->sort().keys.size() == 1)
    cut_off({score_reached_by(limit_, {scores, docs.size()})});
  Contenders& contenders = sort_->contenders();
  std::span<std::uint32_t> chosen = contenders.select(docs, scores, after_, bottom_);
  if (chosen.empty()) return;
  if (chosen.size() > limit_) {
    std::nth_element(chosen.begin(), chosen.begin() + limit_, chosen.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return contenders.before(a, b); });
    chosen = chosen.first(limit_);
  }

  // One entry more than the heap can come to hold.
  const std::size_t room = std::min<std::size_t>(heap_.size() + chosen.size(), limit_) + 1;
  if (entries_.size() < room) {
    entries_.resize(room);
    if (sort_->ranks_last()) ranks_.resize(room * sort_->sort().keys.size());
  }
  const auto order = [this](Ticket a, Ticket b) { return before(a, b); };
  for (const std::uint32_t contender : paced(chosen, 2)) {
    const Ticket ticket = write_spare(contender);
    if (heap_.size() < limit_) {
      heap_.push_back(ticket);
      spare_ = heap_.size();
    } else if (before(ticket, heap_.front())) {
      std::pop_heap(heap_.begin(), heap_.end(), order);
      spare_ = std::exchange(heap_.back(), ticket).entry;
    } else {
      continue;
    }
    std::push_heap(heap_.begin(), heap_.end(), order);
  }
  if (heap_.size() < limit_) return;
  const Hit& worst = hit_of(heap_.front().entry);
  lower_bottom(worst.sort, worst.doc);
}

std::vector<std::vector<SortValue>> TopHits::take_news() {
  std::vector<std::vector<SortValue>> news;
  for (const Ticket ticket : heap_) {
    if (!std::exchange(entries_[ticket.entry].reported, true)) news.push_back(hit_of(ticket.entry).sort);
  }
  return news;
}

std::vector<Hit> TopHits::take() {
  sort_paced(heap_, [this](Ticket a, Ticket b) { return before(a, b); });
  std::vector<Hit> hits;
  hits.reserve(heap_.size());
  for (const Ticket ticket : paced(heap_)) hits.push_back(std::move(hit_of(ticket.entry)));
  heap_.clear();
  entries_ = {};
  spare_ = 0;
  return hits;
}

}  // namespace troupe
