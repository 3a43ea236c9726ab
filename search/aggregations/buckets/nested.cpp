// `nested` and `reverse_nested`: buckets of the documents at another level than those that come in.

#include <utility>

#include "index/mapping/mapping.hpp"
#include "search/aggregations/buckets/doc_queue.hpp"
#include "search/aggregations/buckets/single_bucket.hpp"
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
    const std::span<const DocId> docs = block.docs();
    Pacer pacer;
    for (std::uint32_t place = 0; place < docs.size(); ++place, pacer.tick()) {
      related_.clear();
      if (upwards_) {
        related_.push_back(to_level_->ancestor_of(docs[place]));
      } else {
        from_level_->append_children(docs[place], *to_level_, related_);
      }
      for (const DocId doc : related_) {
        if (doc != no_more_docs) queue_.push(doc, block.owner_at(place), block.score(docs[place]));
      }
    }
    // The children of one parent may come in several blocks, and it must count once: parents wait for the segment's
    // end.
    if (!upwards_) flush();
  }

  void finish() override {
    flush();
    SlotCollector::finish();
  }

 private:
  void flush() {
    if (segment_ != nullptr) queue_.flush(*segment_, scope_.needs_scores, buckets_);
  }

  std::string from_;
  std::optional<std::string> to_;
  bool upwards_;
  const SegmentView* segment_ = nullptr;
  std::optional<NestedLevel> from_level_;
  std::optional<NestedLevel> to_level_;
  std::vector<DocId> related_;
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
