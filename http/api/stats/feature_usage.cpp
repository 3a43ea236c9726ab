#include "http/api/stats/feature_usage.hpp"

#include <map>
#include <set>
#include <utility>

#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "index/analysis/analysis_registry.hpp"

namespace troupe {
namespace {

class UsageTally {
 public:
  /// All the uses of one index come together.
  void add(const std::string& name, const IndexEntry& index) {
    Uses& uses = by_name_[name];
    ++uses.count;
    if (std::exchange(uses.last, &index) != &index) ++uses.indices;
  }

  Json to_json() const {
    Json json = Json::array();
    for (const auto& [name, uses] : by_name_)
      json.push_back(Json::object({{"name", name}, {"count", uses.count}, {"index_count", uses.indices}}));
    return json;
  }

 private:
  struct Uses {
    std::size_t count = 0;
    std::size_t indices = 0;
    const IndexEntry* last = nullptr;
  };

  std::map<std::string, Uses> by_name_;
};

/// Visits the definition of every object, field and multi-field below `parent`.
template <class Visit>
void visit_definitions(const Json& parent, const Visit& visit) {
  for (const char* key : {"properties", "fields"}) {
    const Json* const children = parent.find(key);
    if (children == nullptr) continue;
    for (const JsonMember& child : paced(children->members(), 4)) {
      visit(child.value);
      visit_definitions(child.value, visit);
    }
  }
}

/// Of analyzers, or of one kind of their steps.
class AnalysisKindUsage {
 public:
  explicit AnalysisKindUsage(std::string kind) : kind_(std::move(kind)) {}

  void add(const IndexEntry& index) {
    const Settings& settings = index.metadata->settings;
    const std::set<std::string> defined = defined_names(settings, kind_);
    for (const std::string& name : paced(defined, 4))
      types_.add(definition_of(settings, kind_, name).text("type").value_or("custom"), index);
    const auto add_built_in = [&](const Json* names) {
      if (names == nullptr || names->is_null()) return;
      for (const std::string& list : paced(names->as_strings())) {
        for (const std::string& name : split_list(list)) {
          if (!defined.contains(name)) built_in_.add(name, index);
        }
      }
    };
    if (kind_ == "analyzer") {
      visit_definitions(index.metadata->mapping->to_json(), [&](const Json& field) {
        for (const char* key : {"analyzer", "search_analyzer", "search_quote_analyzer"}) add_built_in(field.find(key));
      });
    } else {
      for (const std::string& analyzer : paced(defined_names(settings, "analyzer"), 4))
        add_built_in(definition_of(settings, "analyzer", analyzer).find(kind_));
    }
  }

  void write(Json& out) const {
    out[kind_ + "_types"] = types_.to_json();
    out["built_in_" + kind_ + 's'] = built_in_.to_json();
  }

 private:
  std::string kind_;
  UsageTally types_;
  UsageTally built_in_;
};

}  // namespace

Json field_type_usage(std::span<const IndexEntry> indices) {
  UsageTally types;
  for (const IndexEntry& index : paced(indices, 16)) {
    visit_definitions(index.metadata->mapping->to_json(), [&](const Json& field) {
      const Json* const type = field.find("type");
      types.add(type != nullptr ? type->string() : "object", index);
    });
  }
  return Json::object({{"field_types", types.to_json()}});
}

Json analysis_usage(std::span<const IndexEntry> indices) {
  Json json = Json::object();
  for (const char* kind : {"char_filter", "tokenizer", "filter", "analyzer"}) {
    AnalysisKindUsage usage(kind);
    for (const IndexEntry& index : paced(indices, 16)) usage.add(index);
    usage.write(json);
  }
  return json;
}

}  // namespace troupe
