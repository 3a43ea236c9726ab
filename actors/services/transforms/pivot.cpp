#include "actors/services/transforms/pivot.hpp"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "actors/services/search/search_service.hpp"
#include "base/bytes.hpp"
#include "base/fiber.hpp"
#include "search/aggregations/aggregation_tree.hpp"
#include "search/aggregations/aggregations.hpp"

namespace troupe {
namespace {

Json single(std::string key, Json value) { return Json::object({{std::move(key), std::move(value)}}); }

Json composite_source(const Transform::Group& group) {
  Json body = Json::object({{"field", group.source_field}, {"missing_bucket", true}});
  for (const auto& [name, value] : group.options.members()) {
    if (name != "format") body[name == "timezone" ? "time_zone" : name] = value;
  }
  return single(group.target_field, single(group.type, std::move(body)));
}

SourceGroup group_of(Json& bucket) {
  SourceGroup group{std::move(bucket["key"])};
  if (bucket.find("shares") == nullptr) return group;
  for (auto& [uuid, share] : bucket["shares"].members()) {
    group.shares[uuid] = {aggs::Partial::from_json(share["live"]), aggs::Partial::from_json(share["carried"]),
                          share["unchanged"].as_unsigned()};
  }
  return group;
}

/// Whether a `terms` query for `keys` finds every document that has one of them.
bool finds_own_terms(const FieldType* field, const Json::Array& keys) {
  if (field == nullptr) return true;
  return field->type_name() == "keyword" && std::ranges::all_of(keys, [&](const Json& key) {
           return key.is_string() && field->term(key) == key.string();
         });
}

}  // namespace

Pivot::Pivot(const TransformTools& tools, const Transform& transform, const SourceView& view, Json writes)
    : tools_(tools),
      transform_(transform),
      view_(view),
      writes_(std::move(writes)),
      metrics_(parse_aggregations(transform.aggregations, *tools.searches.parse_context())->top.aggregations) {
  for (const Transform::Group& group : transform.groups) {
    const Json* pattern = group.options.find("format");
    if (pattern == nullptr) continue;
    formats_[group.target_field] =
        make_value_format({ValueFormatSpec::Kind::date, pattern->string(), group.options.find("timezone")->string()});
  }
}

Pivot::Page Pivot::search(Json filters, Json paging, bool with_shares) const {
  const std::size_t size = paging["size"].as_unsigned();
  Json groups = single("composite", std::move(paging));
  for (const Transform::Group& group : transform_.groups)
    groups["composite"]["sources"].push_back(composite_source(group));
  if (with_shares) groups["aggs"]["shares"] = Json::object({{"_partials", writes_}, {"aggs", transform_.aggregations}});
  filters.push_back(transform_.query);
  Json found = view_.aggregate(single("bool", single("filter", std::move(filters))), std::move(groups));
  Page page;
  if (found.is_null()) return page;
  for (Json& bucket : found["buckets"].items()) {
    page.groups.push_back(group_of(bucket));
    checkpoint();
  }
  if (page.groups.size() == size) page.after_key = found["after_key"];
  return page;
}

Json Pivot::page_after(const Json& after_key) const {
  Json paging = single("size", transform_.page_size);
  if (!after_key.is_null()) paging["after"] = after_key;
  return paging;
}

Json Pivot::filters_around(const Json::Array& keys) const {
  const std::vector<IndexEntry> indices = source_indices(*tools_.cluster.state(), transform_);
  Json filters = Json::array();
  for (const Transform::Group& group : transform_.groups) {
    Json::Array parts;
    for (const Json& key : keys) parts.push_back(*key.find(group.target_field));
    if (std::ranges::any_of(parts, &Json::is_null)) continue;
    const auto is_searchable = [&](const IndexEntry& index) {
      return finds_own_terms(index.metadata->mapping->field(group.source_field), parts);
    };
    if (group.type == "date_histogram") {
      const Json bound =
          Json::object({{"gte", std::ranges::min(parts, {}, &Json::as_long)}, {"format", "epoch_millis"}});
      filters.push_back(single("range", single(group.source_field, bound)));
    } else if (group.type == "terms" && std::ranges::all_of(indices, is_searchable)) {
      filters.push_back(single("terms", single(group.source_field, std::move(parts))));
    }
  }
  return filters;
}

Pivot::Page Pivot::all_groups(const Json& after_key) const {
  return search(Json::array(), page_after(after_key), true);
}

Pivot::Page Pivot::changed_groups(const Json& changes, const Json& after_key) const {
  Page changed = search(Json::array({changes}), page_after(after_key), false);
  Json::Array keys;
  for (SourceGroup& group : changed.groups) keys.push_back(std::move(group.key));
  return {listed_groups(keys), std::move(changed.after_key)};
}

std::vector<SourceGroup> Pivot::listed_groups(const Json::Array& keys) const {
  if (keys.empty()) return {};
  Page page = search(filters_around(keys), Json::object({{"size", keys.size()}, {"only", keys}}), true);
  std::map<std::string, SourceGroup> found;
  for (SourceGroup& group : page.groups) {
    std::string text = group.key.dump();
    found[std::move(text)] = std::move(group);
  }
  std::vector<SourceGroup> groups;
  groups.reserve(keys.size());
  for (const Json& key : keys) groups.push_back({key, std::move(found[key.dump()].shares)});
  return groups;
}

aggs::Partial Pivot::total_of(const SourceGroup& group) const {
  std::vector<aggs::Partial> live;
  live.reserve(group.shares.size());
  for (const auto& [uuid, share] : group.shares) live.push_back(share.live);
  return metrics_.sum(live);
}

std::string Pivot::id_of(const Json& key) const {
  const std::string text = Json::array({transform_.id, key}).dump();
  const std::uint64_t halves[] = {hash_bytes(text, 1), hash_bytes(text, 2)};
  return absl::WebSafeBase64Escape({reinterpret_cast<const char*>(halves), sizeof halves});
}

Json Pivot::document_of(const Json& key, const aggs::Partial& total) const {
  Json document = key;
  for (const auto& [name, format] : formats_) {
    if (!document[name].is_null()) document[name] = format->format_long(document[name].as_long());
  }
  for (const char* name : {"_doc_count", "transform._doc_count"}) document[name] = total.doc_count;
  Json values = metrics_.show(total);
  for (auto& [name, value] : values.members()) document[name] = std::move(value);
  return document;
}

}  // namespace troupe
