#include "search/fetch/inner_hits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "search/fetch/doc_scorer.hpp"
#include "search/fetch/fetch.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/query/nested/nested_level.hpp"
#include "search/sort/top_hits.hpp"

namespace troupe {

struct InnerHitsSpec {
  const std::string& shown_name() const { return name ? *name : path; }

  std::string path;
  std::optional<std::string> name;
  std::uint32_t from = 0;
  std::uint32_t size = 3;
  Sort sort;
  bool track_scores = false;
  std::shared_ptr<const FetchSpec> fetch;
};

/// Inner hits bound to one shard.
class InnerHits {
 public:
  InnerHitsSpecPtr spec;
  WeightPtr query;
  std::vector<std::shared_ptr<const InnerHits>> below;
};

namespace {

std::uint32_t take_inner_count(JsonFields& fields, std::string_view key, std::int32_t otherwise) {
  const std::int32_t count = fields.take_int(key).value_or(otherwise);
  if (count >= 0) return count;
  throw content_error("[inner_hits] failed to parse field [{}]", key)
      .caused_by(illegal_argument("illegal {} value, at least 0 or higher", key));
}

/// Finds, ranks and writes the inner hits of one `nested` query.
class InnerHitsWriter {
 public:
  InnerHitsWriter(const InnerHits& inner, const FetchContext& outer)
      : spec_(*inner.spec),
        shard_(outer.shard),
        total_as_number_(outer.total_as_number),
        scorer_(inner.query),
        sort_(spec_.sort, shard_),
        fetcher_({*spec_.fetch, shard_, inner.query.get(), &sort_, inner.below, total_as_number_}) {}

  void write(const FetchedDoc& parent, JsonWriter& out) {
    checkpoint();
    find_matches(parent);
    const std::vector<Hit> hits = rank(parent.view());
    out.begin_object(spec_.shown_name()).begin_object("hits");
    if (total_as_number_) {
      out.field("total", docs_.size());
    } else {
      out.begin_object("total").field("value", docs_.size()).field("relation", "eq").end_object();
    }
    out.key("max_score");
    shows_scores() && !hits.empty() ? out.value(std::ranges::max(scores_)) : out.null();
    out.begin_array("hits");
    for (std::size_t i = spec_.from; i < hits.size(); ++i) write_hit(hits[i], out);
    out.end_array().end_object().end_object();
  }

 private:
  bool shows_scores() const { return spec_.sort.relevance || spec_.track_scores; }

  void find_matches(const FetchedDoc& parent) {
    std::vector<DocId> children;
    // The nested documents that `top_hits` shows may lie anywhere.
    if (parent.level().empty() || spec_.path.starts_with(parent.level() + '.')) {
      NestedLevel(parent.segment(), parent.level())
          .append_children(parent.doc(), NestedLevel(parent.segment(), spec_.path), children);
    }
    docs_.clear();
    scores_.clear();
    Pacer pacer;
    for (const DocId child : children) {
      pacer.tick(8);
      const float score = scorer_.score(parent.view(), child);
      if (score == no_match) continue;
      docs_.push_back(child);
      scores_.push_back(score);
    }
  }

  std::vector<Hit> rank(const SegmentView& segment) {
    if (spec_.size == 0 || docs_.empty()) return {};
    sort_.begin_segment(segment);
    TopHits top(sort_, spec_.from + spec_.size);
    for (std::size_t i = 0; i < docs_.size(); ++i) top.collect({&docs_[i], 1}, &scores_[i]);
    std::vector<Hit> hits = top.take();
    for (Hit& hit : hits) {
      const auto place = std::ranges::lower_bound(docs_, hit.doc - segment.doc_base) - docs_.begin();
      hit.score = shows_scores() ? scores_[place] : std::numeric_limits<float>::quiet_NaN();
    }
    return hits;
  }

  void write_hit(const Hit& hit, JsonWriter& out) {
    out.begin_object();
    if (explains(*spec_.fetch)) {
      out.field("_shard", fmt::format("[{}][{}]", shard_.index().name, shard_.reader().shard))
          .field("_node", shard_.node_id);
    }
    fetcher_.write(hit, out);
    out.end_object();
  }

  const InnerHitsSpec& spec_;
  ShardContext& shard_;
  bool total_as_number_;
  DocScorer scorer_;
  ShardSort sort_;
  HitFetcher fetcher_;
  /// The current parent's matching children.
  std::vector<DocId> docs_;
  std::vector<float> scores_;
};

}  // namespace

InnerHitsSpecPtr parse_inner_hits(const Json& json, const std::string& path, ParseContext& context) {
  JsonFields fields(json, "inner_hits");
  auto spec = std::make_shared<InnerHitsSpec>();
  spec->path = path;
  spec->name = fields.take_string("name");
  spec->from = take_inner_count(fields, "from", 0);
  spec->size = take_inner_count(fields, "size", 3);
  const Json* sort = fields.take("sort");
  spec->sort = sort != nullptr ? Sort::parse(*sort, context) : Sort::by_relevance();
  spec->track_scores = fields.take_bool("track_scores").value_or(false);
  // As in OpenSearch, the query's own `ignore_unmapped` decides.
  fields.take_bool("ignore_unmapped");
  spec->fetch = parse_fetch_spec(fields, context);
  fields.finish();
  return spec;
}

void register_inner_hits(ShardContext& shard, InnerHitsSpecPtr spec, WeightPtr child, std::size_t first_inner) {
  const std::int64_t limit = shard.index().settings.integer("index.max_inner_result_window", 100);
  if (const std::int64_t window = std::int64_t{spec->from} + spec->size; window > limit) {
    throw illegal_argument(
        "Inner result window is too large, the inner hit definition's [{}]'s from + size must be less than or equal "
        "to: [{}] but was [{}]. This limit can be set by changing the [index.max_inner_result_window] index level "
        "setting.",
        spec->name.value_or("null"), limit, window);
  }
  auto& all = shard.inner_hits;
  InnerHits inner{std::move(spec), std::move(child), {all.begin() + first_inner, all.end()}};
  all.resize(first_inner);
  all.push_back(std::make_shared<const InnerHits>(std::move(inner)));
}

SubPhase inner_hits_phase(const FetchContext& context) {
  if (context.inner_hits.empty()) return {};
  std::vector<std::shared_ptr<InnerHitsWriter>> writers;
  std::vector<std::string_view> names;
  for (const auto& inner : context.inner_hits) {
    checkpoint();
    const std::string& name = inner->spec->shown_name();
    if (std::ranges::count(names, name) != 0)
      throw illegal_argument("[inner_hits] already contains an entry for key [{}]", name);
    names.push_back(name);
    // Sort keys and highlight queries are bound as if they stood within the `nested` query.
    std::string outer_path = std::exchange(context.shard.nested_path, inner->spec->path);
    writers.push_back(std::make_shared<InnerHitsWriter>(*inner, context));
    context.shard.nested_path = std::move(outer_path);
  }
  return [writers = std::move(writers)](FetchedDoc& doc, JsonWriter& out) {
    out.begin_object("inner_hits");
    for (const auto& writer : writers) writer->write(doc, out);
    out.end_object();
  };
}

}  // namespace troupe
