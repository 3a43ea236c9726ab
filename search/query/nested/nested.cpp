#include <algorithm>
#include <utility>

#include "base/fiber.hpp"
#include "search/fetch/inner_hits.hpp"
#include "search/query/limits.hpp"
#include "search/query/nested/block_join.hpp"
#include "search/query/nested/nested_level.hpp"
#include "search/query/parsers.hpp"

namespace troupe {
namespace {

enum class ChildScores { avg, sum, min, max, none };

/// Sums up the scores of one document's matching children.
struct ChildTally {
  void add(float score) {
    ++count;
    sum += score;
    least = std::min(least, score);
    most = std::max(most, score);
  }

  float result(ChildScores mode) const {
    if (count == 0) return no_match;
    const double by_mode[] = {sum / count, sum, least, most, 0};
    return static_cast<float>(by_mode[static_cast<int>(mode)]);
  }

  std::uint32_t count = 0;
  double sum = 0;
  float least = unbounded_score;
  float most = 0;
};

class ParentScorer final : public Scorer {
 public:
  ParentScorer(ScorerPtr child, NestedLevel parents, NestedLevel children, ChildScores mode)
      : child_(std::move(child)), parents_(parents), children_(children), mode_(mode) {}

  void match(DocWindow& docs) override {
    keep_parents(docs, [&](DocWindow& children) { child_->match(children); });
  }
  void approximate(DocWindow& docs) override {
    keep_parents(docs, [&](DocWindow& children) { child_->approximate(children); });
  }
  bool approximates() const override { return child_->approximates(); }

  void score(std::span<const DocId> docs, float* scores) override {
    tallies_.assign(docs.size(), {});
    std::size_t place = 0;
    const DocWindow level = level_window(parents_, docs.front());
    for_each_child_window(DocWindow::of(docs), level, [&](const DocWindow& children) {
      ScoredDocs& scored = scored_children(children, 0);
      for (std::uint32_t i = 0; i < scored.size; ++i) {
        while (docs[place] < scored.docs[i]) ++place;
        tallies_[place].add(scored.scores[i]);
      }
    });
    for (std::size_t i = 0; i < docs.size(); ++i) scores[i] = tallies_[i].result(mode_);
  }

  float max_score(DocId base) override {
    if (mode_ == ChildScores::none || mode_ == ChildScores::sum)
      return mode_ == ChildScores::none ? 0 : unbounded_score;
    float most = 0;
    for (DocId from = DocWindow::base_of(parents_.block_start(base)); from <= base; from += DocWindow::size)
      most = std::max(most, child_->max_score(from));
    return most;
  }

  /// Unless scores are summed, a parent needs a child that scores as much as it does.
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override {
    if (min_score == 0 || mode_ == ChildScores::sum) return Scorer::top(candidates, min_score, out);
    out.size = 0;
    if (max_score(candidates.base) < min_score) return;
    DocWindow likely = candidates;
    keep_parents(likely, [&](DocWindow& children) {
      const std::span<const DocId> good = scored_children(children, min_score).doc_span();
      children = good.empty() ? DocWindow(children.base) : DocWindow::of(good);
    });
    if (!likely.none()) Scorer::top(likely, min_score, out);
  }

  std::uint64_t cost() const override { return child_->cost(); }
  DocId next_candidate(DocId from) override {
    return from >= parents_.doc_count() ? no_more_docs
                                        : std::max(from, child_->next_candidate(parents_.block_start(from)));
  }

 private:
  ScoredDocs& scored_children(const DocWindow& children, float min_score) {
    if (scored_ == nullptr) scored_ = std::make_unique_for_overwrite<ScoredDocs>();
    child_->top(children, min_score, *scored_);
    return *scored_;
  }

  void keep_parents(DocWindow& docs, absl::FunctionRef<void(DocWindow&)> keep_children) {
    const DocWindow level = level_window(parents_, docs.base);
    DocWindow found(docs.base);
    for_each_child_window(docs, level, [&](DocWindow& children) {
      keep_children(children);
      if (children.none()) return;
      if (children.base == docs.base) {
        found.unite(parents_of(children, level));
      } else {
        found.set(level.next(level.base));
      }
    });
    docs = found;
  }

  /// Visits the children of `parents`, in order. Those of the level's first document may lie in earlier windows.
  template <class Visit>
  void for_each_child_window(DocWindow parents, const DocWindow& level, const Visit& visit) {
    parents.intersect(level);
    if (parents.none()) return;
    const auto offer = [&](DocWindow children) {
      children_.keep(children);
      if (!children.none()) visit(children);
    };
    if (const DocId first = level.next(level.base); parents.test(first)) {
      for (DocId from = parents_.block_start(first); from < parents.base; checkpoint()) {
        DocWindow earlier(from);
        earlier.fill(std::exchange(from, earlier.end()), first);
        offer(earlier);
      }
    }
    offer(blocks_of(parents, level));
  }

  ScorerPtr child_;
  NestedLevel parents_;
  NestedLevel children_;
  ChildScores mode_;
  std::vector<ChildTally> tallies_;
  std::unique_ptr<ScoredDocs> scored_;
};

class ParentWeight final : public Weight {
 public:
  ParentWeight(WeightPtr child, std::string parent_path, std::string path, ChildScores mode)
      : child_(std::move(child)), parent_path_(std::move(parent_path)), path_(std::move(path)), mode_(mode) {}

  ScorerPtr scorer(const SegmentView& view) const override {
    const NestedLevel children(*view.segment, path_);
    ScorerPtr child = children.empty() ? nullptr : child_->scorer(view);
    if (!child) return nullptr;
    return std::make_unique<ParentScorer>(std::move(child), NestedLevel(*view.segment, parent_path_), children, mode_);
  }

  Explanation explain(const SegmentView& view, DocId doc) const override {
    const float score = score_of(view, doc);
    if (score == no_match) return Explanation::mismatch("Not a match");
    const NestedLevel parents(*view.segment, parent_path_);
    std::vector<DocId> children;
    parents.append_children(doc, NestedLevel(*view.segment, path_), children);
    std::size_t matches = 0;
    Explanation best;
    for (const DocId child : children) {
      checkpoint();
      Explanation one = child_->explain(view, child);
      if (one.matched && (++matches == 1 || one.value > best.value)) best = std::move(one);
    }
    static constexpr const char* mode_names[] = {"Avg", "Total", "Min", "Max", "None"};
    return Explanation::match(score,
                              fmt::format("Score based on {} child docs in range from {} to {}, using score mode {}",
                                          matches, view.doc_base + parents.block_start(doc), view.doc_base + doc - 1,
                                          mode_names[static_cast<int>(mode_)]),
                              {std::move(best)});
  }

  std::string describe() const override { return fmt::format("ToParentBlockJoinQuery ({})", child_->describe()); }
  void visit(TermVisitor& visitor) const override { child_->visit(visitor); }

 private:
  WeightPtr child_;
  std::string parent_path_;
  std::string path_;
  ChildScores mode_;
};

/// Sets the shard's nested path while it lasts.
class NestedScope {
 public:
  NestedScope(ShardContext& shard, std::string path)
      : shard_(shard), outer_(std::exchange(shard.nested_path, std::move(path))) {}
  NestedScope(const NestedScope&) = delete;
  NestedScope& operator=(const NestedScope&) = delete;
  ~NestedScope() { shard_.nested_path = std::move(outer_); }

 private:
  ShardContext& shard_;
  std::string outer_;
};

/// How many nested queries stand within each other in a query.
std::int64_t nested_levels(const Json& json) {
  std::int64_t most = 0;
  if (json.is_array()) {
    for (const Json& item : json.items()) most = std::max(most, nested_levels(item));
  } else if (json.is_object()) {
    for (const auto& [key, value] : json.members()) {
      most = std::max(most, nested_levels(value) + (key == "nested" && value.find("path") != nullptr ? 1 : 0));
    }
  }
  return most;
}

class NestedQuery final : public Query {
 public:
  NestedQuery(const Json& body, ParseContext& context) {
    JsonFields fields(body, "nested");
    path_ = fields.require("path").as_string();
    child_ = parse_query(fields.require("query"), context);
    levels_ = 1 + nested_levels(fields.require("query"));
    mode_ = static_cast<ChildScores>(take_choice(fields, "score_mode", {"avg", "sum", "min", "max", "none"}));
    ignore_unmapped_ = fields.take_bool("ignore_unmapped").value_or(false);
    if (const Json* json = fields.take("inner_hits")) inner_hits_ = parse_inner_hits(*json, path_, context);
    take_common(fields);
    refuse_leftover(fields);
  }

 private:
  WeightPtr make_weight(ShardContext& shard, Scoring scoring) const override {
    require_expensive_queries(shard, "[joining] queries");
    if (!shard.mapping().is_object(path_)) {
      if (ignore_unmapped_) return none_weight("unmapped path");
      throw illegal_argument("[nested] failed to find nested object under path [{}]", path_);
    }
    if (!shard.mapping().is_nested(path_))
      throw illegal_argument("[nested] nested object under path [{}] is not of nested type", path_);
    if (const std::int64_t limit = shard.index().settings.integer("index.query.max_nested_depth", 20);
        levels_ > limit) {
      throw illegal_argument(
          "The depth of Nested Query is [{}] has exceeded the allowed maximum of [{}]. This maximum can be set by "
          "changing the [index.query.max_nested_depth] index level setting.",
          levels_, limit);
    }
    const std::size_t first_inner = shard.inner_hits.size();
    WeightPtr child =
        weigh_child(shard, inner_hits_ ? Scoring{} : Scoring{1, scoring.needed && mode_ != ChildScores::none});
    if (inner_hits_) register_inner_hits(shard, inner_hits_, child, first_inner);
    const std::string& outer = shard.nested_path;
    if (!outer.empty() && !path_.starts_with(outer + '.'))
      return none_weight("the path is not below that of the query around it");
    return boosted_weight(std::make_shared<ParentWeight>(std::move(child), outer, path_, mode_), scoring);
  }

  WeightPtr weigh_child(ShardContext& shard, Scoring scoring) const {
    const NestedScope scope(shard, path_);
    return child_->weigh(shard, scoring);
  }

  std::string path_;
  QueryPtr child_;
  std::int64_t levels_;
  ChildScores mode_;
  bool ignore_unmapped_;
  InnerHitsSpecPtr inner_hits_;
};

}  // namespace

QueryPtr parse_nested_query(const Json& body, ParseContext& context) {
  return std::make_shared<NestedQuery>(body, context);
}

}  // namespace troupe
