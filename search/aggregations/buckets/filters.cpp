// `filter`, `filters` and `adjacency_matrix`: buckets that queries define.

#include <algorithm>

#include "search/aggregations/buckets/labelled_results.hpp"
#include "search/aggregations/buckets/simplified_filter.hpp"
#include "search/aggregations/buckets/single_bucket.hpp"
#include "search/aggregations/framework/matcher.hpp"
#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {
namespace {

/// Which buckets follow those of the filters themselves.
enum class ExtraBuckets { none, other, pairs };

struct GivenFilter {
  Json json;
  QueryPtr query;
};

class FiltersCollector final : public SlotCollector {
 public:
  FiltersCollector(ShardScope& scope, const Aggregation& aggregation, std::span<const GivenFilter> filters,
                   std::uint32_t slots, ExtraBuckets extra)
      : SlotCollector(scope, aggregation, slots), extra_(extra) {
    grow(matched_, filters.size());
    for (const auto& [json, query] : filters) {
      matchers_.emplace_back(*query, scope.shard);
      if (is_simplified(json, scope.shard.mapping())) scope.with_meta.push_back(aggregation.id);
    }
  }

  void collect(const Block& block) override {
    std::uint32_t slot = 0;
    for (; slot < matchers_.size(); ++slot, checkpoint()) {
      matchers_[slot].keep(block.segment(), matched_[slot] = block.window());
      buckets_.add(block, matched_[slot], slot, slots_);
    }
    if (extra_ == ExtraBuckets::other) {
      DocWindow others = block.window();
      for (const DocWindow& matched : matched_) others.subtract(matched);
      buckets_.add(block, others, slot, slots_);
    }
    for (std::size_t a = 0; extra_ == ExtraBuckets::pairs && a < matched_.size(); ++a, checkpoint()) {
      for (std::size_t b = a + 1; b < matched_.size(); ++b) {
        DocWindow both = matched_[a];
        both.intersect(matched_[b]);
        buckets_.add(block, both, slot++, slots_);
      }
    }
  }

 private:
  ExtraBuckets extra_;
  std::vector<Matcher> matchers_;
  std::vector<DocWindow> matched_;
};

class Filter final : public SingleBucket {
 public:
  explicit Filter(Definition& definition)
      : SingleBucket(definition), filter_{definition.body, parse_query(definition.body, definition.context)} {
    for (const JsonMember& member : definition.body.members()) definition.fields.take(member.key);
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<FiltersCollector>(scope, *this, std::span(&filter_, 1), 1, ExtraBuckets::none);
  }

 private:
  GivenFilter filter_;
};

class ManyFilters : public Aggregation {
 public:
  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<FiltersCollector>(scope, *this, filters_, labels_.size(), extra_);
  }

 protected:
  /// Named filters are sorted by name.
  explicit ManyFilters(Definition& definition) : Aggregation(definition, Shape::many_buckets) {
    const Json* given = definition.fields.take("filters");
    named_ = given != nullptr && given->is_object();
    if (named_) {
      std::vector<const JsonMember*> members;
      for (const JsonMember& member : given->members()) members.push_back(&member);
      sort_paced(members, {}, &JsonMember::key);
      for (const JsonMember* member : members) add(member->key, member->value, definition);
    } else if (given != nullptr) {
      for (const Json& query : given->items()) add(std::to_string(labels_.size()), query, definition);
    }
    if (filters_.empty()) throw illegal_argument("[filters] cannot be empty.");
  }

  std::vector<GivenFilter> filters_;
  /// By slot.
  std::vector<std::string> labels_;
  ExtraBuckets extra_ = ExtraBuckets::none;
  bool named_;

 private:
  void add(const std::string& label, const Json& query, Definition& definition) {
    push_paced(labels_, label);
    push_paced(filters_, {query, parse_query(query, definition.context)});
  }
};

class Filters final : public ManyFilters {
 public:
  explicit Filters(Definition& definition) : ManyFilters(definition) {
    const std::optional<std::string> other_key = definition.fields.take_string("other_bucket_key");
    if (definition.fields.take_bool("other_bucket").value_or(other_key.has_value())) {
      extra_ = ExtraBuckets::other;
      labels_.push_back(other_key.value_or("_other_"));
    }
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    using Layout = BucketResults::Layout;
    auto results = std::make_unique<LabelledResults>(type, named_ ? Layout::keyed : Layout::list, labels_, false);
    reduction.reduce_slots(*this, rows, labels_.size(), *results);
    return results;
  }
};

class AdjacencyResults final : public BucketResults {
 public:
  AdjacencyResults() : BucketResults("adjacency_matrix", Layout::list) {}
  std::string label(std::uint32_t bucket) const override { return *labels[bucket]; }

  std::vector<const std::string*> labels;

 private:
  void write_key(std::uint32_t bucket, JsonWriter& out) const override { out.field("key", *labels[bucket]); }
};

class AdjacencyMatrix final : public ManyFilters {
 public:
  explicit AdjacencyMatrix(Definition& definition) : ManyFilters(definition) {
    if (!named_) throw content_error("[adjacency_matrix] failed to parse field [filters]: each filter needs a name");
    if (filters_.size() > most_filters) throw too_many_filters(most_filters);
    const std::string separator = definition.fields.take_string("separator").value_or("&");
    extra_ = ExtraBuckets::pairs;
    for (std::size_t a = 0; a < filters_.size(); ++a, checkpoint()) {
      for (std::size_t b = a + 1; b < filters_.size(); ++b) {
        if (labels_[a].size() + separator.size() + labels_[b].size() > longest_key) {
          throw illegal_argument("The keys of [{}] may be at most [{}] bytes long", name, longest_key);
        }
        labels_.push_back(labels_[a] + separator + labels_[b]);
      }
    }
    const bool only_pairs = definition.fields.take_bool("show_only_intersecting").value_or(false);
    for (std::size_t slot = only_pairs ? filters_.size() : 0; slot < labels_.size(); ++slot) shown_.push_back(slot);
    sort_paced(shown_, [&](std::uint32_t a, std::uint32_t b) { return labels_[a] < labels_[b]; });
  }

  CollectorPtr bind(ShardScope& scope) const override {
    const std::size_t limit = scope.shard.index().settings.integer("index.max_adjacency_matrix_filters", 100);
    if (filters_.size() > limit) throw too_many_filters(limit);
    return ManyFilters::bind(scope);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<AdjacencyResults>();
    Rows buckets;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      results->rows.emplace_back();
      for (const std::uint32_t slot : shown_) {
        reduction.pacer.tick();
        const std::uint64_t count = add_slot(rows[row], slot, labels_.size(), buckets);
        if (count == 0) {
          buckets.drop_row();
          continue;
        }
        reduction.count_buckets(1);
        buckets.close_row();
        results->add_bucket(count);
        results->labels.push_back(&labels_[slot]);
      }
    }
    reduction.reduce_children(*this, buckets, *results);
    return results;
  }

 private:
  /// These bound the keys of all pairs, which are made before any index's own limit is known.
  static constexpr std::size_t most_filters = 360;
  static constexpr std::size_t longest_key = 1024;

  Error too_many_filters(std::size_t limit) const {
    return illegal_argument(
        "Number of filters is too large, must be less than or equal to: [{}] but was [{}].This limit can be set, up to "
        "{}, by changing the [index.max_adjacency_matrix_filters] index level setting.",
        limit, filters_.size(), most_filters);
  }

  /// The slots, by label.
  std::vector<std::uint32_t> shown_;
};

}  // namespace

AggregationPtr make_filter(Definition& definition) { return make_aggregation<Filter>(definition); }
AggregationPtr make_filters(Definition& definition) { return make_aggregation<Filters>(definition); }
AggregationPtr make_adjacency_matrix(Definition& definition) { return make_aggregation<AdjacencyMatrix>(definition); }

}  // namespace troupe::aggs
