#include "search/query/positions/stretch_rule.hpp"

#include <algorithm>
#include <tuple>

#include "base/fiber.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

bool starts_earlier(const Stretch& one, const Stretch& other) {
  return std::tie(one.start, one.end) < std::tie(other.start, other.end);
}

std::int32_t inner_gaps(const Stretch& stretch, const LooseParts& loose, std::size_t part) {
  return !loose.empty() && loose[part] ? stretch.gaps : 0;
}

/// Whether `other` has that relation neither to `stretch` nor to any that follows it.
bool is_passed(StretchRelation relation, const Stretch& stretch, const Stretch& other) {
  switch (relation) {
    case StretchRelation::containing:
      return other.start < stretch.start;
    case StretchRelation::contained_by:
      return other.end < stretch.end;
    case StretchRelation::overlapping:
      return other.end <= stretch.start;
    case StretchRelation::before:
      return other.start < stretch.end;
    default:
      return false;
  }
}

/// For the first `other` that is not passed.
bool is_related(StretchRelation relation, const Stretch& stretch, const Stretch& other) {
  switch (relation) {
    case StretchRelation::containing:
      return other.end <= stretch.end;
    case StretchRelation::contained_by:
      return other.start <= stretch.start;
    case StretchRelation::overlapping:
      return other.start < stretch.end;
    case StretchRelation::after:
      return other.end <= stretch.start;
    default:
      return true;
  }
}

}  // namespace

StretchRule StretchRule::of_terms(const FieldType& field, std::vector<std::string> terms, std::string pattern) {
  return {.field = &field, .terms = std::move(terms), .name = std::move(pattern)};
}

StretchRule StretchRule::of_parts(std::string name, Needs needs, std::vector<StretchRule> parts, Combine combine) {
  return {.name = std::move(name), .needs = needs, .parts = std::move(parts), .combine = std::move(combine)};
}

Stretches StretchRule::find(
    const std::function<void(const FieldType&, const std::string&, Stretches&)>& add_term) const {
  checkpoint();
  Stretches out;
  if (field != nullptr) {
    for (const std::string& term : terms) add_term(*field, term, out);
    sort_paced(out, starts_earlier);
    return out;
  }
  std::vector<Stretches> found;
  for (const StretchRule& part : parts) {
    if (found.emplace_back(part.find(add_term)).empty() && needs_part(found.size() - 1)) return out;
  }
  combine(found, out);
  return out;
}

std::string StretchRule::describe(bool expansions) const {
  if (field != nullptr && !name.empty() && !expansions) return field->name() + ':' + name;
  std::string list;
  for (const std::string& term : terms) list += (list.empty() ? "" : ", ") + field->name() + ':' + term;
  for (const StretchRule& part : parts) list += (list.empty() ? "" : ", ") + part.describe(expansions);
  return terms.size() == 1 ? list : (field != nullptr ? "or" : name) + '(' + list + ')';
}

void StretchRule::for_each_term(const std::function<void(const FieldType&, const std::string&)>& visit) const {
  for (const std::string& term : terms) visit(*field, term);
  for (const StretchRule& part : parts) {
    part.for_each_term(visit);
    if (needs == Needs::first) break;
  }
}

void merge_stretches(std::span<const Stretches> parts, Stretches& out) {
  for (const Stretches& part : parts) out.insert(out.end(), part.begin(), part.end());
  stable_sort_paced(out, starts_earlier);
}

StretchRule::Combine related_stretches(StretchRelation relation, bool negated, std::int32_t before,
                                       std::int32_t after) {
  return [=](std::span<const Stretches> parts, Stretches& out) {
    auto other = parts[1].begin();
    for (const Stretch& stretch : parts[0]) {
      const Stretch padded{stretch.start - before, stretch.end + std::min(after, INT32_MAX - stretch.end)};
      while (other != parts[1].end() && is_passed(relation, padded, *other)) ++other;
      if (negated != (other != parts[1].end() && is_related(relation, padded, *other))) out.push_back(stretch);
    }
  };
}

void sweep_stretches(std::span<const Stretches> parts, const LooseParts& loose,
                     const std::function<void(Stretch)>& visit) {
  std::vector<std::size_t> places(parts.size());
  const auto is_later = [&](std::size_t a, std::size_t b) {
    return starts_earlier(parts[b][places[b]], parts[a][places[a]]);
  };
  // The parts, the earliest on top. Which of two that stand on one stretch moves on first shows in a span's score, so
  // the heap is kept as Lucene keeps it.
  std::vector<std::size_t> heap;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].empty()) return;
    heap.push_back(part);
    std::ranges::push_heap(heap, is_later);
  }
  std::int32_t end = 0;
  for (Pacer pacer;; pacer.tick(parts.size())) {
    std::int64_t covered = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Stretch& stretch = parts[i][places[i]];
      end = std::max(end, stretch.end);
      covered += stretch.length() - inner_gaps(stretch, loose, i);
    }
    const std::size_t earliest = heap[0];
    const std::int32_t start = parts[earliest][places[earliest]].start;
    visit({start, end, static_cast<std::int32_t>(std::max<std::int64_t>(end - start - covered, INT32_MIN))});
    if (++places[earliest] == parts[earliest].size()) return;
    for (std::size_t at = 0, child = 1; child < heap.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap.size() && is_later(heap[child], heap[child + 1])) ++child;
      if (!is_later(heap[at], heap[child])) break;
      std::swap(heap[at], heap[child]);
    }
  }
}

void chain_stretches(std::span<const Stretches> parts, std::span<const std::int32_t> spaces, const LooseParts& loose,
                     const std::function<void(Stretch)>& visit) {
  std::vector<std::size_t> places(parts.size());
  Pacer pacer;
  for (const Stretch& first : parts[0]) {
    pacer.tick(parts.size());
    Stretch chain{first.start, first.end, inner_gaps(first, loose, 0)};
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const std::int64_t from = std::int64_t{chain.end} + (spaces.empty() ? 0 : spaces[i]);
      while (places[i] < parts[i].size() && parts[i][places[i]].start < from) ++places[i];
      if (places[i] == parts[i].size()) return;
      chain.gaps +=
          static_cast<std::int32_t>(parts[i][places[i]].start - from) + inner_gaps(parts[i][places[i]], loose, i);
      chain.end = parts[i][places[i]].end;
    }
    visit(chain);
  }
}

}  // namespace troupe
