#include "http/api/mappings/index_filter.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "base/one_or_many.hpp"
#include "http/api/inspect/inspection.hpp"

namespace troupe {
namespace {

Json may_match_own_copy(Request& request) {
  InspectedShard shard(request);
  const WeightPtr weight = shard.weigh(Scoring::none());
  for (const SegmentView& segment : shard.snapshot().segments()) {
    if (weight->scorer(segment) != nullptr) return true;
  }
  return false;
}

const NodePart may_match_part("may_match", may_match_own_copy);

class IndexFilter {
 public:
  IndexFilter(Request& request, const IndexEntry& index) : request_(request), index_(index) {}

  bool passes(const Json& query) const {
    checkpoint();
    if (!query.is_object() || query.members().empty()) return true;
    const auto& [type, body] = query.members().front();
    if (type == "bool" || type == "constant_score") return passes_clauses(body);
    if (type == "exists") return may_match_field(body.find("field")->as_string(), query);
    if (type != "term" && type != "terms" && type != "range" && type != "prefix" && type != "wildcard") {
      return type != "match_none";
    }
    for (const auto& [field, value] : body.members()) {
      if (type == "terms" && value.is_scalar()) continue;
      return (type != "terms" || value != Json::array()) && may_match_field(field, query);
    }
    return true;
  }

 private:
  bool passes_clauses(const Json& body) const {
    const auto clauses = [&](std::string_view key) {
      const Json* given = body.find(key);
      return given == nullptr ? std::span<const Json>() : one_or_many(*given);
    };
    const auto passed = [&](const Json& clause) { return passes(clause); };
    if (clauses("must").empty() && clauses("filter").empty()) {
      return clauses("should").empty() || std::ranges::any_of(clauses("should"), passed);
    }
    return std::ranges::all_of(clauses("must"), passed) && std::ranges::all_of(clauses("filter"), passed);
  }

  bool may_match_field(const std::string& name, const Json& query) const {
    const Mapping& mapping = *index_.metadata->mapping;
    const FieldType* field = mapping.field(name);
    if (name == "_index" || (field != nullptr && field->type_name() == "constant_keyword")) {
      // Without a document, the shards cannot tell.
      return may_match(query) || !may_match(Json::object({{"match_all", Json::object()}}));
    }
    if (field != nullptr) return !field->is_date() || query.find("range") == nullptr || may_match(query);
    return mapping.keyed_field(name) != nullptr ||
           (query.find("exists") != nullptr && (mapping.is_object(name) || !mapping.field_names(name).empty()));
  }

  /// False only if no document can match.
  bool may_match(const Json& query) const {
    for (std::uint32_t shard = 0; shard < index_.metadata->shard_count; ++shard) {
      if (inspect_shard(may_match_part, request_, {index_}, shard, query).as_bool()) return true;
    }
    return false;
  }

  Request& request_;
  const IndexEntry& index_;
};

}  // namespace

bool passes_index_filter(Request& request, const IndexEntry& index, const Json& filter) {
  return IndexFilter(request, index).passes(filter);
}

}  // namespace troupe
