// `nested` and `reverse_nested`: buckets of the documents at another level than those that come in.

#include <utility>

#include "index/mapping/mapping.hpp"
#include "search/aggregations/buckets/doc_queue.hpp"
#include "search/aggregations/buckets/single_bucket.hpp"
#include "search/aggregations/values/column_reader.hpp"
#include "search/query/nested/nested_level.hpp"

namespace troupe::aggs {
namespace {

class LevelCollector final : public SlotCollector {
 public:
  /// Without a path to go `to`, the bucket stays empty.
  LevelCollector(ShardScope& scope, const Aggregation& aggregation, std::string from, std::optional<std::string> to,
                 bool upwards)
      : SlotCollector(scope, aggregation), from_(std::move(from)), to_(std::move(to)), upwards_(upwards) {}

  void collect(const Block& block) override {
    if (!to_) return;
    if (segment_ != &block.segment()) {
      flush();
      segment_ = &block.segment();
      from_level_.emplace(*segment_->segment, from_);
      to_level_.emplace(*segment_->segment, *to_);
    }
    if (to_level_->empty()) return;
    if (!upwards_) return collect_children(block);
    // The children of one parent may come in several blocks, and it must count once: parents wait for the segment's
    // end.
    const std::span<const DocId> docs = block.docs();
    Pacer pacer;
    for (std::uint32_t place = 0; place < docs.size(); ++place, pacer.tick()) {
      const DocId parent = to_level_->ancestor_of(docs[place]);
      if (parent != no_more_docs) queue_.push(parent, block.owner_at(place), block.score(docs[place]));
    }
  }

  void finish() override {
    flush();
    SlotCollector::finish();
  }

 private:
  void collect_children(const Block& block) {
    grow(children_, DocWindow::size + 1);
    grow(owners_, DocWindow::size + 1);
    BlockOrigin origin = block.origin();
    if (origin.scores != nullptr) origin.scores = scores_.take(DocWindow::size).data();
    std::uint32_t size = 0;
    const auto pass_on = [&] {
      const BucketId* const owners = block.owners() == nullptr ? nullptr : owners_.data();
      if (size != 0)
        buckets_.add(Block(origin, {children_.data(), std::exchange(size, 0)}, owners, block.owner_limit()));
    };
    std::optional<DocWindow> level;
    const std::span<const DocId> parents = block.docs();
    for (std::uint32_t place = 0; place < parents.size(); ++place) {
      const DocId parent = parents[place];
      const BucketId owner = block.owner_at(place);
      for (DocId doc = from_level_->block_start(parent); doc < parent; ++doc) {
        if (!level || doc >= level->end()) {
          pass_on();
          checkpoint();
          level.emplace(doc).fill(doc, to_level_->doc_count());
          to_level_->keep(*level);
        }
        children_[size] = doc;
        owners_[size] = owner;
        if (origin.scores != nullptr) scores_.values[doc % DocWindow::size] = block.score(parent);
        size += level->test(doc) ? 1 : 0;
      }
    }
    pass_on();
  }

  void flush() {
    if (segment_ != nullptr) queue_.flush(*segment_, scope_.needs_scores, buckets_);
  }

  std::string from_;
  std::optional<std::string> to_;
  bool upwards_;
  const SegmentView* segment_ = nullptr;
  std::optional<NestedLevel> from_level_;
  std::optional<NestedLevel> to_level_;
  std::vector<DocId> children_;
  std::vector<BucketId> owners_;
  ValueBuffer<float> scores_;
  DocQueue queue_;
};

class Nested final : public SingleBucket {
 public:
  explicit Nested(Definition& definition)
      : SingleBucket(definition),
        upwards_(type == "reverse_nested"),
        path_(definition.fields.take_string("path").value_or("")) {
    if (!upwards_ && path_.empty()) throw parsing_error("Missing [path] field for nested aggregation [{}]", name);
    const Definition* above = definition.parent;
    while (above != nullptr && above->type != "nested") above = above->parent;
    if (upwards_ && above == nullptr) {
      throw illegal_argument("Reverse nested aggregation [{}] can only be used inside a [nested] aggregation", name);
    }
  }

  CollectorPtr bind(ShardScope& scope) const override {
    const Mapping& mapping = scope.shard.mapping();
    if (mapping.is_object(path_) && !mapping.is_nested(path_) && !path_.empty()) {
      throw aggregation_error("[{}] nested path [{}] is not nested", type, path_);
    }
    // Filters below are weighed for the level that they see.
    const std::string from = std::exchange(scope.shard.nested_path, path_);
    const auto encloses = [](const std::string& outer, const std::string& inner) {
      return outer.empty() || outer == inner || inner.starts_with(outer + '.');
    };
    const bool reachable = (path_.empty() || mapping.is_nested(path_)) &&
                           (upwards_ ? encloses(path_, from) : from != path_ && encloses(from, path_));
    auto collector =
        std::make_unique<LevelCollector>(scope, *this, from, reachable ? std::optional(path_) : std::nullopt, upwards_);
    scope.shard.nested_path = from;
    return collector;
  }

 private:
  bool upwards_;
  std::string path_;
};

}  // namespace

AggregationPtr make_nested(Definition& definition) { return make_aggregation<Nested>(definition); }

}  // namespace troupe::aggs
