#include "index/segment/shared_ordinals.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/bitset.hpp"
#include "base/pacing.hpp"
#include "index/codec/term_union.hpp"

namespace troupe {
namespace {

template <class Ordinals>
SegmentOrdinalsPtr translated(const Ordinals& ordinals, const std::vector<Ordinal>& translation) {
  std::vector<Ordinal> shared(ordinals.size());
  Pacer pacer;
  for (Ordinal own = 0; own < shared.size(); ++own, pacer.tick()) shared[own] = translation[ordinals[own]];
  return std::make_shared<const SegmentOrdinals>(std::move(shared));
}

constexpr auto is_dropped = [](const auto& entry) { return entry.second.segment.expired(); };

}  // namespace

SegmentOrdinals::SegmentOrdinals(std::vector<Ordinal> shared) : size_(shared.size()) {
  Ordinal same = 0;
  while (same < size_ && shared[same] == same) ++same;
  if (same != size_) shared_ = std::move(shared);
}

std::size_t SegmentOrdinals::memory_bytes() const {
  return (shared_.size() + (doc_freqs_.made() == nullptr ? 0 : size_)) * sizeof(Ordinal);
}

std::span<const std::uint32_t> SegmentOrdinals::doc_freqs(const Column& column) const {
  return doc_freqs_.get([&] {
    std::vector<std::uint32_t> counts(size_);
    const DocId doc_count = column.presence().doc_count();
    std::vector<DocId> docs;
    ColumnValues read;
    for (DocId base = 0; base < doc_count; base += DocWindow::size, checkpoint()) {
      docs.resize(std::min(DocWindow::size, doc_count - base));
      std::iota(docs.begin(), docs.end(), base);
      column.read(docs, read);
      for (const std::int64_t ordinal : read.values) ++counts[ordinal];
    }
    return counts;
  });
}

/// Segments that have no ordinals yet: all their terms, and the place among those of each one's own.
struct TermNumbering::NewSegments {
  std::vector<const SegmentView*> views;
  TermList terms;
  std::vector<std::vector<Ordinal>> places;

  /// Stops once the terms take more than `most_bytes`.
  void read(std::string_view field, std::size_t most_bytes) {
    std::vector<const TermDictionary*> dictionaries;
    for (const SegmentView* view : views) {
      dictionaries.push_back(&view->segment->field(field)->terms());
      places.emplace_back().reserve(dictionaries.back()->size());
    }
    Pacer pacer;
    for (TermUnion all(dictionaries); terms.memory_bytes() <= most_bytes && all.next(); pacer.tick(2)) {
      for (const std::uint32_t holder : all.holders()) places[holder].push_back(terms.size());
      terms.add(all.term());
    }
  }

  /// `ordinals` are those of `terms`.
  Entries entries(const std::vector<Ordinal>& ordinals) const {
    Entries made;
    for (std::size_t i = 0; i < views.size(); ++i)
      made[views[i]->segment.get()] = {views[i]->segment, translated(places[i], ordinals)};
    return made;
  }
};

std::shared_ptr<TermNumbering> TermNumbering::of(const std::string& index_uuid, std::string_view field) {
  static Mutex mutex;
  static std::map<std::pair<std::string, std::string>, std::weak_ptr<TermNumbering>> all;
  static std::size_t next_sweep = 0;
  const Lock lock(mutex);
  if (all.size() >= next_sweep) {
    std::erase_if(all, [](const auto& entry) { return entry.second.expired(); });
    next_sweep = 2 * all.size() + 16;
  }
  std::weak_ptr<TermNumbering>& known = all[{index_uuid, std::string(field)}];
  std::shared_ptr<TermNumbering> numbering = known.lock();
  if (numbering == nullptr) known = numbering = std::make_shared<TermNumbering>(std::string(field));
  return numbering;
}

SegmentOrdinalsPtr TermNumbering::known(const SegmentView& view) const {
  // Another segment may have had this address.
  const auto found = entries_.find(view.segment.get());
  return found == entries_.end() || is_dropped(*found) ? nullptr : found->second.ordinals;
}

// Numbering yields, so no lock is held meanwhile, and what is made counts only if the vocabulary is still the same.
std::optional<SharedOrdinals> TermNumbering::number(std::span<const SegmentView> segments) {
  NewSegments added;
  for (;;) {
    std::shared_ptr<Vocabulary> vocabulary;
    std::vector<SegmentOrdinalsPtr> found(segments.size());
    {
      const Lock lock(mutex_);
      if (2 * refused_bytes_ > Vocabulary::memory_left()) return std::nullopt;
      refused_bytes_ = 0;
      vocabulary = vocabulary_;
      for (std::size_t i = 0; i < segments.size(); ++i) found[i] = known(segments[i]);
    }
    std::vector<const SegmentView*> lacking;
    for (std::size_t i = 0; i < segments.size(); ++i) {
      const SegmentField* field = found[i] == nullptr ? segments[i].segment->field(field_) : nullptr;
      if (field != nullptr && field->terms().size() != 0) lacking.push_back(&segments[i]);
    }
    if (lacking.empty() && vocabulary != nullptr) return SharedOrdinals{std::move(vocabulary), std::move(found)};
    if (lacking.empty()) return SharedOrdinals{std::make_shared<Vocabulary>(TermList()), std::move(found)};
    if (lacking != added.views) {
      const std::size_t room = Vocabulary::memory_left();
      added = {std::move(lacking)};
      added.read(field_, room);
      if (added.terms.memory_bytes() > room) return give_up(added.terms.memory_bytes());
    }
    if (vocabulary == nullptr || !extend(vocabulary, added)) renew(vocabulary, added);
  }
}

std::nullopt_t TermNumbering::give_up(std::size_t bytes) {
  const Lock lock(mutex_);
  refused_bytes_ = bytes + (vocabulary_ == nullptr ? 0 : vocabulary_->memory_bytes());
  vocabulary_ = nullptr;
  entries_.clear();
  return std::nullopt;
}

bool TermNumbering::extend(const std::shared_ptr<Vocabulary>& vocabulary, const NewSegments& added) {
  const std::optional<std::vector<Ordinal>> ordinals = vocabulary->number(added.terms);
  const Entries made = ordinals ? added.entries(*ordinals) : Entries();
  const Lock lock(mutex_);
  if (vocabulary_ != vocabulary) return true;
  for (const auto& [segment, entry] : made) entries_[segment] = entry;
  return ordinals.has_value();
}

void TermNumbering::renew(const std::shared_ptr<Vocabulary>& vocabulary, const NewSegments& added) {
  Entries old;
  {
    const Lock lock(mutex_);
    if (vocabulary_ != vocabulary) return;
    old = entries_;
  }
  absl::erase_if(old, is_dropped);
  Pacer pacer;
  Bitset used(vocabulary == nullptr ? 0 : vocabulary->limit());
  for (const auto& [segment, entry] : old) {
    for (Ordinal own = 0; own < entry.ordinals->size(); ++own, pacer.tick()) used.set((*entry.ordinals)[own]);
  }

  TermList all;
  std::vector<Ordinal> of_old(used.size());
  std::vector<Ordinal> of_added(added.terms.size());
  const auto take = [&](std::string_view term) {
    if (all.size() == 0 || all[all.size() - 1] != term) all.add(term);
    pacer.tick(2);
    return all.size() - 1;
  };
  Ordinal next = 0;
  for (const Ordinal ordinal : paced(old.empty() ? std::vector<Ordinal>() : vocabulary->in_order())) {
    if (!used.test(ordinal)) continue;
    const std::string_view term = vocabulary->term(ordinal);
    for (; next < of_added.size() && added.terms[next] < term; ++next) of_added[next] = take(added.terms[next]);
    of_old[ordinal] = take(term);
  }
  for (; next < of_added.size(); ++next) of_added[next] = take(added.terms[next]);
  all.shrink_to_fit();

  Entries made = added.entries(of_added);
  for (const auto& [segment, entry] : old) made.insert({segment, {entry.segment, translated(*entry.ordinals, of_old)}});
  auto renewed = std::make_shared<Vocabulary>(std::move(all));
  const Lock lock(mutex_);
  if (vocabulary_ != vocabulary) return;
  vocabulary_.swap(renewed);
  entries_.swap(made);
}

void TermNumbering::forget_dropped_segments() {
  const Lock lock(mutex_);
  absl::erase_if(entries_, is_dropped);
  if (entries_.empty()) vocabulary_ = nullptr;
}

std::size_t TermNumbering::memory_bytes(std::span<const SegmentView> segments) const {
  const Lock lock(mutex_);
  std::size_t bytes = 0;
  for (const SegmentView& view : segments) {
    const SegmentOrdinalsPtr ordinals = known(view);
    if (ordinals != nullptr) bytes += ordinals->memory_bytes() + vocabulary_->memory_bytes() / entries_.size();
  }
  return bytes;
}

}  // namespace troupe
