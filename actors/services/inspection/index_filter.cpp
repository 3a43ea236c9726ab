#include "actors/services/inspection/index_filter.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "base/one_or_many.hpp"

namespace troupe {
namespace {

class IndexFilter {
 public:
  IndexFilter(const Mapping& mapping, const std::function<bool(const Json&)>& may_match)
      : mapping_(mapping), may_match_(may_match) {}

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
    const FieldType* field = mapping_.field(name);
    if (name == "_index" || (field != nullptr && field->type_name() == "constant_keyword")) {
      // Without a document, the shards cannot tell.
      return may_match_(query) || !may_match_(Json::object({{"match_all", Json::object()}}));
    }
    if (field != nullptr) return !field->is_date() || query.find("range") == nullptr || may_match_(query);
    return mapping_.keyed_field(name) != nullptr ||
           (query.find("exists") != nullptr && (mapping_.is_object(name) || !mapping_.field_names(name).empty()));
  }

  const Mapping& mapping_;
  const std::function<bool(const Json&)>& may_match_;
};

}  // namespace

bool passes_index_filter(const Json& filter, const Mapping& mapping,
                         const std::function<bool(const Json& query)>& may_match) {
  return IndexFilter(mapping, may_match).passes(filter);
}

}  // namespace troupe
