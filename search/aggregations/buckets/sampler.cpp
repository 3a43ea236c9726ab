// `sampler` and `diversified_sampler`: a bucket of each shard's best-scoring documents.

#include <map>
#include <set>

#include "search/aggregations/buckets/doc_queue.hpp"
#include "search/aggregations/buckets/single_bucket.hpp"
#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {
namespace {

class SampleCollector final : public SlotCollector {
 public:
  /// `keys` may be null. No more than `most_per_key` documents of a sample share a key.
  SampleCollector(ShardScope& scope, const Aggregation& aggregation, std::uint32_t size, KeySourcePtr keys,
                  std::uint32_t most_per_key)
      : SlotCollector(scope, aggregation), size_(size), keys_(std::move(keys)), most_per_key_(most_per_key) {}

  void collect(const Block& block) override {
    grow(samples_, block.owner_limit());
    const Values<Code> codes = keys_ == nullptr ? Values<Code>() : keys_->read(block);
    std::size_t next = 0;
    for (std::uint32_t place = 0; place < block.size(); ++place) {
      const DocId doc = block.docs()[place];
      Sampled sampled{block.score(doc), block.segment().doc_base + doc, std::nullopt};
      for (; next < codes.size() && codes.place(next) == place; ++next) {
        if (sampled.key) throw illegal_argument("Sample diversifying key must be a single valued-field");
        sampled.key = codes.values[next];
      }
      offer(samples_[block.owner_at(place)], sampled);
    }
  }

  void finish() override {
    std::map<std::uint32_t, DocQueue> by_segment;
    const Snapshot& snapshot = scope_.shard.snapshot();
    for (BucketId owner = 0; owner < samples_.size(); ++owner) {
      for (const Sampled& sampled : samples_[owner].best) {
        const SegmentView& segment = snapshot.segment_of(sampled.doc);
        by_segment.try_emplace(segment.index).first->second.push(sampled.doc - segment.doc_base, owner, sampled.score);
        pacer_.tick(2);
      }
    }
    for (auto& [segment, queue] : by_segment) queue.flush(snapshot.segments()[segment], true, buckets_);
    SlotCollector::finish();
  }

  // The size of a sample is that of its documents, whatever their `_doc_count`.
  AggregationTable build(Owners owners) override {
    AggregationTable table = SlotCollector::build(owners);
    paced_for(owners.size(), [&](std::size_t i) { table.counts[i] = size_of(owners[i]); });
    return table;
  }

  AggregationTable build_for_order(Owners owners) override {
    AggregationTable table{.numbers = std::vector<double>(owners.size())};
    paced_for(owners.size(), [&](std::size_t i) { table.numbers[i] = static_cast<double>(size_of(owners[i])); });
    return table;
  }

 private:
  struct Sampled {
    /// The better is the lesser.
    bool operator<(const Sampled& other) const { return score != other.score ? score > other.score : doc < other.doc; }

    float score;
    DocId doc;
    std::optional<Code> key;
  };

  struct Sample {
    std::set<Sampled> best;
    std::map<std::optional<Code>, std::set<Sampled>> by_key;
  };

  std::size_t size_of(BucketId owner) const { return owner < samples_.size() ? samples_[owner].best.size() : 0; }

  void offer(Sample& sample, const Sampled& sampled) {
    if (sample.best.size() == size_ && !(sampled < *sample.best.rbegin())) return;
    pacer_.tick(8);
    std::set<Sampled>& peers = sample.by_key[sampled.key];
    peers.insert(sampled);
    sample.best.insert(sampled);
    if (peers.size() <= most_per_key_ && sample.best.size() <= size_) return;

    const Sampled dropped = peers.size() > most_per_key_ ? *peers.rbegin() : *sample.best.rbegin();
    sample.best.erase(dropped);
    const auto group = sample.by_key.find(dropped.key);
    group->second.erase(dropped);
    if (group->second.empty()) sample.by_key.erase(group);
  }

  std::uint32_t size_;
  KeySourcePtr keys_;
  std::uint32_t most_per_key_;
  std::vector<Sample> samples_;
  Pacer pacer_;
};

class Sampler final : public SingleBucket {
 public:
  explicit Sampler(Definition& definition)
      : SingleBucket(definition), size_(take_positive(definition, "shard_size", 100)) {
    definition.needs.scores = true;
    if (type == "sampler") return;
    values_ = ValueSpec::parse(definition, term_values, string_values);
    most_per_key_ = take_positive(definition, "max_docs_per_value", 1);
    const std::string hint = definition.fields.take_string("execution_hint").value_or("map");
    if (hint != "map" && hint != "global_ordinals" && hint != "bytes_hash") {
      throw illegal_argument("Unknown `execution_hint`: [{}], expected any of [map, bytes_hash, global_ordinals]",
                             hint);
    }
  }

  CollectorPtr bind(ShardScope& scope) const override {
    KeySourcePtr keys = values_ ? value_keys(BoundValues(scope, *this, *values_)) : nullptr;
    return std::make_unique<SampleCollector>(scope, *this, size_, std::move(keys), most_per_key_);
  }

 private:
  std::uint32_t size_;
  std::optional<ValueSpec> values_;
  std::uint32_t most_per_key_ = UINT32_MAX;
};

}  // namespace

AggregationPtr make_sampler(Definition& definition) { return make_aggregation<Sampler>(definition); }

}  // namespace troupe::aggs
