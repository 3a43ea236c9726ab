// Shards send their best hits unfetched, and are asked to fetch only those that are shown.

#include "search/sort/top_hits.hpp"

#include <algorithm>
#include <cmath>

#include "search/aggregations/framework/collector.hpp"
#include "search/aggregations/framework/reduction.hpp"
#include "search/fetch/fetch.hpp"

namespace troupe::aggs {
namespace {

struct TopHitsOptions {
  std::uint32_t from = 0;
  std::uint32_t size = 3;
  Sort sort = Sort::by_relevance();
  /// Whether hits have scores, and whether the best of them is shown.
  bool scores = false;
  bool max_score = false;
  bool total_as_number = false;
  std::shared_ptr<const FetchSpec> fetch;
};

class TopHitsCollector final : public Collector {
 public:
  TopHitsCollector(ShardScope& scope, const TopHitsOptions& options)
      : scope_(scope),
        options_(options),
        sort_(options.sort, scope.shard),
        fetcher_(*options.fetch, scope.shard, scope.query, sort_) {}

  void collect(const Block& block) override {
    if (segment_ != &block.segment()) sort_.begin_segment(*(segment_ = &block.segment()));
    grow(groups_, block.owner_limit());
    if (block.owners() == nullptr) return add(block, block.owner(), block.docs());

    // A counting sort, over those groups alone that the block has.
    const std::span<const BucketId> owners(block.owners(), block.size());
    present_.clear();
    for (const BucketId owner : owners) {
      if (groups_[owner].in_block++ == 0) present_.push_back(owner);
    }
    std::uint32_t start = 0;
    for (const BucketId owner : present_) start += std::exchange(groups_[owner].in_block, start);
    BlockArray<DocId> docs;
    for (std::uint32_t i = 0; i < owners.size(); ++i) docs[groups_[owners[i]].in_block++] = block.docs()[i];
    start = 0;
    for (const BucketId owner : present_) {
      const std::uint32_t end = std::exchange(groups_[owner].in_block, 0);
      add(block, owner, {&docs[start], end - start});
      start = end;
    }
  }

  AggregationTable build(Owners owners) override {
    AggregationTable table;
    for (const BucketId owner : owners) {
      Group none;
      Group& group = owner < groups_.size() ? groups_[owner] : none;
      for (Hit& hit : group.best ? group.best->take() : std::vector<Hit>()) {
        hit.shard = scope_.shard_index;
        table.hits.push_back(std::move(hit));
      }
      table.ends.push_back(table.hits.size());
      table.counts.push_back(group.count);
      table.numbers.push_back(group.max_score);
      pacer_.tick(16);
    }
    return table;
  }

  AggregationTable answer(const AggregationQuestion& question) override {
    AggregationTable table;
    for (const AggregationQuestion::Item& item : question.items) {
      for (const Hit& hit : item.hits) {
        JsonWriter out;
        out.begin_object();
        if (explains(*options_.fetch)) {
          out.field("_shard", fmt::format("[{}][{}]", scope_.shard.index().name, scope_.shard.reader().shard));
          out.field("_node", scope_.shard.node_id);
        }
        fetcher_.write(hit, out);
        out.end_object();
        table.sketches.push_back(out.take());
        checkpoint();
      }
      table.ends.push_back(table.sketches.size());
    }
    return table;
  }

 private:
  struct Group {
    std::unique_ptr<TopHits> best;
    std::uint64_t count = 0;
    float max_score = -INFINITY;
    /// For sorting a block by owner; otherwise 0.
    std::uint32_t in_block = 0;
  };

  void add(const Block& block, BucketId owner, std::span<const DocId> docs) {
    Group& group = groups_[owner];
    const std::uint32_t limit = options_.from + options_.size;
    if (group.best == nullptr) {
      group.best = std::make_unique<TopHits>(sort_, limit);
      checkpoint();
    }
    BlockArray<float> scores;
    for (std::size_t i = 0; options_.scores && i < docs.size(); ++i) {
      group.max_score = std::max(group.max_score, scores[i] = block.score(docs[i]));
    }
    group.count += docs.size();
    group.best->collect(docs, options_.scores ? scores.data() : nullptr);
    pacer_.tick(4);
  }

  ShardScope& scope_;
  const TopHitsOptions& options_;
  ShardSort sort_;
  HitFetcher fetcher_;
  const SegmentView* segment_ = nullptr;
  std::vector<Group> groups_;
  std::vector<BucketId> present_;
  Pacer pacer_;
};

class TopHitsResults final : public Results {
 public:
  struct Page {
    std::uint64_t total = 0;
    float max_score = -INFINITY;
    std::vector<std::string> hits;
  };

  TopHitsResults(const TopHitsOptions& options, std::size_t row_count)
      : Results("top_hits"), pages(row_count), options_(options) {}

  void write(std::uint32_t row, Output& out) const override {
    const Page& page = pages[row];
    JsonWriter& json = out.json.begin_object("hits").key("total");
    options_.total_as_number ? json.value(page.total)
                             : json.begin_object().field("value", page.total).field("relation", "eq").end_object();
    json.key("max_score");
    options_.max_score&& page.total != 0 ? json.value(page.max_score) : json.null();
    json.begin_array("hits");
    for (const std::string& hit : page.hits) json.raw(hit);
    json.end_array().end_object();
  }

  std::vector<Page> pages;

 private:
  const TopHitsOptions& options_;
};

class TopHitsAggregation final : public Aggregation {
 public:
  explicit TopHitsAggregation(Definition& definition) : Aggregation(definition, Shape::no_value) {
    JsonFields& fields = definition.fields;
    const std::int32_t from = fields.take_int("from").value_or(0);
    if (from < 0) throw illegal_argument("[from] must be greater than or equal to 0. Found [{}] in [{}]", from, name);
    options_.from = from;
    options_.size = take_positive(definition, "size", 3);
    if (const Json* sort = fields.take("sort")) options_.sort = Sort::parse(*sort, definition.context);
    options_.max_score = fields.take_bool("track_scores").value_or(false) || options_.sort.relevance;
    options_.scores = options_.max_score || options_.sort.needs_scores();
    options_.total_as_number = definition.needs.total_as_number;
    options_.fetch = parse_fetch_spec(fields, definition.context, options_.total_as_number);
    definition.needs.scores |= options_.scores;
    definition.needs.questions = true;
  }

  CollectorPtr bind(ShardScope& scope) const override {
    const std::int64_t limit = scope.shard.index().settings.integer("index.max_inner_result_window", 100);
    if (options_.from + options_.size > limit) {
      throw illegal_argument(
          "Top hits result window is too large, the top hits aggregator [{}]'s from + size must be less than or equal "
          "to: [{}] but was [{}]. This limit can be set by changing the [index.max_inner_result_window] index level "
          "setting.",
          name, limit, options_.from + options_.size);
    }
    return std::make_unique<TopHitsCollector>(scope, options_);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<TopHitsResults>(options_, rows.size());
    Round round(reduction, *this, AggregationQuestion::Kind::fetch);
    std::vector<std::vector<Round::Ticket>> tickets(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      TopHitsResults::Page& page = results->pages[row];
      std::vector<const Hit*> hits;
      for (const Part& part : rows[row]) {
        page.total += part.table->counts[part.index];
        page.max_score = std::max(page.max_score, static_cast<float>(part.table->numbers[part.index]));
        for (std::uint32_t i = part.begin(); i < part.end(); ++i) hits.push_back(&part.table->hits[i]);
      }
      sort_paced(hits, [&](const Hit* a, const Hit* b) { return options_.sort.before(*a, *b); });
      for (std::size_t i = options_.from; i < std::min<std::size_t>(hits.size(), options_.from + options_.size); ++i) {
        tickets[row].push_back(round.add(hits[i]->shard, {.hits = {*hits[i]}}));
      }
    }
    round.run();
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      for (const Round::Ticket ticket : tickets[row]) {
        const Part fetched = round.answer(ticket);
        const std::string& hit = fetched.table->sketches[fetched.begin()];
        results->pages[row].hits.push_back(hit);
        reduction.pacer.tick(8);
      }
    }
    return results;
  }

 private:
  TopHitsOptions options_;
};

}  // namespace

AggregationPtr make_top_hits(Definition& definition) { return make_aggregation<TopHitsAggregation>(definition); }

}  // namespace troupe::aggs
