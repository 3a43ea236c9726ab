#include "search/suggest/completion_search.hpp"

#include <algorithm>
#include <bit>
#include <forward_list>
#include <map>
#include <set>
#include <tuple>

#include "base/fiber.hpp"
#include "base/hash_tables.hpp"
#include "base/pacing.hpp"
#include "search/query/nested/nested_level.hpp"
#include "search/query/terms/skip_to_branch.hpp"
#include "search/suggest/completion_bounds.hpp"

namespace troupe {

class CompletionSearch::Queue {
 public:
  /// Some consecutive terms whose keys match, with one boost.
  struct Run {
    const SegmentView* view;
    const SegmentField* field;
    const CompletionBounds* bounds;
    Ordinal from;
    Ordinal to;
    float boost;
  };

  Queue(const ContextFilter& contexts, std::size_t count, bool distinct_texts)
      : contexts_(contexts),
        context_boost_(contexts.greatest_boost()),
        count_(count),
        distinct_texts_(distinct_texts) {}

  const CompletionBounds& bounds_of(const SegmentField& field) {
    const auto* const shared = field.derived<CompletionBounds>();
    return shared != nullptr ? *shared : own_bounds_.emplace_front(field.terms());
  }

  void add(const Run& run) {
    pacer_.tick(4);
    const CompletionBounds::Bound bound = run.bounds->at(level_of(run), run.from);
    push({{score_of(context_boost_ + run.boost, bound.weight)}, bound.text, false, run});
  }

  std::vector<Completion> take_best() {
    while (best_.size() < count_ && !waiting_.empty()) {
      pacer_.tick(8);
      std::ranges::pop_heap(waiting_, after);
      Item item = std::move(waiting_.back());
      waiting_.pop_back();
      item.is_entry ? take(std::move(item)) : split(item.run);
    }
    return std::move(best_);
  }

 private:
  /// A run with its bounds, or one entry with the first of its documents that has not been taken.
  struct Item {
    Completion completion;
    std::uint64_t text_key;
    bool is_entry;
    Run run;
    /// Of an entry; `completion.doc` is no greater than its next root until `placed` is set.
    TermInfo term;
    bool placed = false;
  };

  static bool after(const Item& a, const Item& b) {
    if (a.completion.score != b.completion.score) return a.completion.score < b.completion.score;
    return std::tie(a.text_key, a.is_entry, a.completion.text, a.completion.doc) >
           std::tie(b.text_key, b.is_entry, b.completion.text, b.completion.doc);
  }

  /// It never falls as the weight grows, or the boost beyond 0.
  static float score_of(float boost, std::int32_t stored_weight) {
    const auto weight = static_cast<float>(stored_weight);
    return boost == 0 || weight == 0 ? boost + weight : boost * weight;
  }

  /// Of the lowest node that covers the run.
  static unsigned level_of(const Run& run) {
    return std::bit_width((run.from ^ (run.to - 1)) / CompletionBounds::span(0));
  }

  void push(Item item) {
    push_paced(waiting_, std::move(item));
    std::ranges::push_heap(waiting_, after);
  }

  void split(Run run) {
    const unsigned level = level_of(run);
    if (level == 0) return add_entries(run);
    const Ordinal end = run.to;
    run.to = (end - 1) & ~(CompletionBounds::span(level - 1) - 1);
    add(run);
    run.from = std::exchange(run.to, end);
    add(run);
  }

  void add_entries(const Run& run) {
    for (auto cursor = run.field->terms().at(run.from); cursor.ordinal() < run.to; cursor.next(), pacer_.tick(4)) {
      const CompletionEntry entry = CompletionEntry::decode(cursor.term());
      const std::optional<float> context_boost = contexts_.boost(entry);
      if (!context_boost) continue;
      push({{score_of(*context_boost + run.boost, entry.weight), std::string(entry.surface), run.view->doc_base},
            CompletionBounds::text_key(entry.surface),
            true,
            run,
            cursor.info()});
    }
  }

  /// Takes an entry's document, and lets it wait with its next one.
  void take(Item item) {
    Completion& completion = item.completion;
    if (texts_.contains(completion.text)) return;
    if (item.placed) {
      if (docs_.insert(completion.doc).second) {
        best_.push_back(completion);
        if (distinct_texts_) texts_.insert(completion.text);
      }
      ++completion.doc;
    }
    const SegmentView& view = *item.run.view;
    const Bitset* const roots = view.segment->roots();
    Postings docs = item.run.field->postings(item.term);
    for (DocId from = completion.doc - view.doc_base; (from = docs.seek(from)) != no_more_docs; ++from, pacer_.tick()) {
      if (roots != nullptr) from = roots->next(from);
      if (!view.is_live(from)) continue;
      completion.doc = view.doc_base + from;
      item.placed = true;
      return push(std::move(item));
    }
  }

  const ContextFilter& contexts_;
  float context_boost_;
  std::size_t count_;
  bool distinct_texts_;
  std::forward_list<CompletionBounds> own_bounds_;
  /// A heap.
  std::vector<Item> waiting_;
  std::vector<Completion> best_;
  HashSet<DocId> docs_;
  HashSet<std::string> texts_;
  Pacer pacer_;
};

std::vector<Completion> CompletionSearch::best(std::size_t count, bool distinct_texts) {
  Queue queue(contexts_, count, distinct_texts);
  for (const SegmentView& view : snapshot_.segments()) {
    for (const auto& matcher : matchers_) add_runs(view, *matcher, queue);
  }
  return queue.take_best();
}

void CompletionSearch::add_runs(const SegmentView& view, KeyMatcher& matcher, Queue& queue) const {
  const SegmentField* stored = view.segment->field(field_.name());
  if (stored == nullptr) return;
  const std::string_view prefix = matcher.prefix();
  auto cursor = stored->terms().at_least(prefix);
  const CompletionBounds* bounds = nullptr;
  std::string target;
  for (Pacer pacer; cursor.valid() && cursor.term().starts_with(prefix); pacer.tick(8)) {
    const Ordinal from = cursor.ordinal();
    const std::string_view key = cursor.term().substr(0, cursor.term().find('\0'));
    const KeyMatcher::Verdict verdict = matcher.test(key);
    if (verdict.decided_by) {
      target.assign(key.substr(0, *verdict.decided_by));
      matcher.pass_over(target);
      skip_to(cursor, target);
    } else {
      cursor.next();
    }
    if (!verdict.matches) continue;
    if (bounds == nullptr) bounds = &queue.bounds_of(*stored);
    queue.add({&view, stored, bounds, from, cursor.ordinal(), verdict.boost});
  }
}

bool CompletionSearch::matches(const CompletionEntry& entry) {
  return contexts_.boost(entry) && std::ranges::any_of(matchers_, [&](const auto& matcher) {
           return entry.key.starts_with(matcher->prefix()) && matcher->test(entry.key).matches;
         });
}

Json CompletionSearch::matched_contexts(DocId shard_doc) {
  const std::vector<CompletionContext>& contexts = field_.completion()->contexts;
  if (contexts.empty()) return {};
  const SegmentView& view = snapshot_.segment_of(shard_doc);
  const SegmentField& stored = *view.segment->field(field_.name());
  const DocId root = shard_doc - view.doc_base;
  std::set<std::pair<std::uint32_t, std::string>> values;
  for (DocId doc = NestedLevel(*view.segment, {}).block_start(root); doc <= root; ++doc) {
    const Column::Slice slice = stored.column().slice(doc);
    for (std::uint32_t i = slice.begin; i < slice.end; ++i) {
      checkpoint();
      const std::string term = stored.terms().term(stored.column().value(i));
      if (const auto entry = CompletionEntry::decode(term); matches(entry))
        values.emplace(entry.context, entry.context_value);
    }
  }
  Json found;
  for (const auto& [context, value] : values) found[contexts[context].name].push_back(value);
  return found;
}

}  // namespace troupe
