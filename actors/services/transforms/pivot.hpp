#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "actors/services/transforms/source_view.hpp"
#include "actors/services/transforms/transform_tools.hpp"
#include "index/mapping/value_format.hpp"
#include "search/aggregations/partials/partial.hpp"

namespace troupe {

/// One group, as the source has it now.
struct SourceGroup {
  /// See the aggregation `_partials`.
  struct Share {
    aggs::Partial live;
    aggs::Partial carried;
    std::uint64_t unchanged = 0;
  };

  /// By the groups' target fields. Dates are milliseconds.
  Json key;
  /// By the UUIDs of the indices that have documents in it.
  std::map<std::string, Share> shares{};
};

/// Reads a transform's groups from its source, a page at a time in key order, and makes documents of them.
/// Called from a job. The arguments must outlive it.
class Pivot {
 public:
  struct Page {
    std::vector<SourceGroup> groups;
    /// Where the next page starts; null after the last.
    Json after_key;
  };

  /// `writes` are the options of `_partials`, which say what counts; by default all documents do.
  Pivot(const TransformTools& tools, const Transform& transform, const SourceView& view, Json writes = Json::object());

  /// `after_key` is null for the first page.
  Page all_groups(const Json& after_key) const;
  /// The groups that hold a document which matches `changes`, each computed from all of its documents.
  Page changed_groups(const Json& changes, const Json& after_key) const;
  /// One group for each of `keys`, in their order, whether or not it has documents.
  std::vector<SourceGroup> listed_groups(const Json::Array& keys) const;

  const aggs::PartialMetrics& metrics() const { return metrics_; }
  /// What all the live documents of a group add up to.
  aggs::Partial total_of(const SourceGroup& group) const;
  /// The same for a group whenever it is computed, so that writing it again replaces it.
  std::string id_of(const Json& key) const;
  Json document_of(const Json& key, const aggs::Partial& total) const;

 private:
  /// `paging` holds options of `composite`.
  Page search(Json filters, Json paging, bool with_shares) const;
  Json page_after(const Json& after_key) const;
  /// Filters that keep at least the documents of `keys`, which are not empty.
  Json filters_around(const Json::Array& keys) const;

  const TransformTools& tools_;
  const Transform& transform_;
  const SourceView& view_;
  Json writes_;
  aggs::PartialMetrics metrics_;
  /// By target field, for the groups that have a `format`.
  std::map<std::string, ValueFormatPtr> formats_;
};

}  // namespace troupe
