#include "cli/query/top_command.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/number_text.hpp"
#include "cli/client/terminal_text.hpp"

namespace troupe {
namespace {

/// A `--weight`.
struct KeywordWeight {
  std::string keyword;
  double factor = 1;
};

std::vector<KeywordWeight> parse_weights(const std::vector<std::string>& assignments) {
  std::vector<KeywordWeight> weights;
  for (const std::string& assignment : assignments) {
    // A keyword may hold an equals sign; a number cannot.
    const std::size_t equals = assignment.rfind('=');
    const auto factor = parse_number<double>(equals == std::string::npos ? "" : assignment.substr(equals + 1));
    if (!factor || !std::isfinite(*factor) || *factor < 0) {
      throw illegal_argument("--weight [{}] is not KEYWORD=NUMBER, with a number of 0 or more", assignment);
    }
    weights.push_back({assignment.substr(0, equals), *factor});
  }
  return weights;
}

/// The `size` leading values of `field`, by their count or by the sum of another field.
Json leaders_of(const std::string& field, const std::string& sum_field, std::int64_t size) {
  Json leaders = Json::object({{"terms", Json::object({{"field", field}, {"size", size}})}});
  if (!sum_field.empty()) {
    leaders["terms"]["order"]["total"] = "desc";
    leaders["aggs"]["total"]["sum"]["field"] = sum_field;
  }
  return leaders;
}

/// The weights by the terms that the index holds for their keywords, which a normalizer may have changed.
std::map<std::string, const KeywordWeight*> weights_by_term(const QueryScope& scope, const std::string& field,
                                                            const std::vector<KeywordWeight>& weights) {
  std::vector<std::string> keywords(weights.size());
  std::ranges::transform(weights, keywords.begin(), &KeywordWeight::keyword);
  const std::vector<std::set<std::string>> terms = scope.terms_of(field, keywords);
  std::map<std::string, const KeywordWeight*> by_term;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (const std::string& term : terms[i]) {
      if (!by_term.emplace(term, &weights[i]).second) throw illegal_argument("--weight names [{}] twice", term);
    }
  }
  return by_term;
}

/// The server ranks the weighted terms and the others apart. A factor applies to a whole bucket, so the best of both
/// lists are the best of all.
Json::Array weighted_buckets(const QueryScope& scope, const TopCommandOptions& options, const std::string& field,
                             const std::vector<KeywordWeight>& weights) {
  const auto by_term = weights_by_term(scope, field, weights);
  Json terms = Json::array();
  for (const auto& [term, weight] : by_term) terms.push_back(term);
  Json body = Json::object({{"size", 0}});
  (body["aggs"]["others"] = leaders_of(field, options.sum_field, options.size))["terms"]["exclude"] = terms;
  (body["aggs"]["weighted"] = leaders_of(field, options.sum_field, std::ssize(by_term)))["terms"]["include"] = terms;
  Json found = std::move(scope.search(std::move(body))["aggregations"]);

  Json::Array buckets = std::move(found["others"]["buckets"].items());
  std::ranges::move(found["weighted"]["buckets"].items(), std::back_inserter(buckets));
  std::set<const KeywordWeight*> used;
  for (Json& bucket : buckets) {
    const double total = (options.sum_field.empty() ? bucket["doc_count"] : bucket["total"]["value"]).as_double();
    const auto found = by_term.find(bucket["key"].string());
    if (found != by_term.end()) used.insert(found->second);
    bucket["total"]["value"] = found == by_term.end() ? total : total * found->second->factor;
  }
  for (const KeywordWeight& weight : weights) {
    if (!used.contains(&weight))
      fmt::print(stderr, "troupe: --weight has no effect on [{}]: no document has it\n", printable(weight.keyword));
  }
  std::ranges::sort(buckets, {}, [](const Json& bucket) {
    return std::pair(-bucket.find("total")->find("value")->as_double(), std::string_view(bucket.find("key")->string()));
  });
  buckets.resize(std::min<std::size_t>(buckets.size(), options.size));
  return buckets;
}

Json::Array plain_buckets(const QueryScope& scope, const TopCommandOptions& options, const std::string& field) {
  Json body = Json::object({{"size", 0}});
  body["aggs"]["top"] = leaders_of(field, options.sum_field, options.size);
  return std::move(scope.search(std::move(body))["aggregations"]["top"]["buckets"].items());
}

void print_ranking_table(const TopCommandOptions& options, Json& ranking, bool has_totals) {
  AlignedTable table{.columns = {{"#", true}, {options.field}, {"count", true}}};
  if (has_totals) table.columns.push_back({options.weights.empty() ? "sum" : "weighted", true});
  const bool whole = !has_totals || std::all_of(ranking.items().begin(), ranking.items().end(), [](Json& entry) {
    return std::trunc(entry["total"].as_double()) == entry["total"].as_double();
  });
  for (Json& entry : ranking.items()) {
    table.rows.push_back({entry["rank"].as_string(), entry["key"].as_string(), entry["count"].as_string()});
    if (has_totals) table.rows.back().push_back(fmt::format("{:.{}f}", entry["total"].as_double(), whole ? 0 : 2));
  }
  table.print();
}

}  // namespace

void print_ranking(const TopCommandOptions& options) {
  const std::vector<KeywordWeight> weights = parse_weights(options.weights);
  const QueryScope scope(options);
  const std::string field = scope.sortable(options.field);
  if (!options.weights.empty() && scope.type_of(field) != "keyword") {
    throw illegal_argument("--weight is for keywords and text, and [{}] is a {}", field, scope.type_of(field));
  }
  if (!options.sum_field.empty()) {
    const std::string& type = scope.type_of(options.sum_field);
    if (type == "text" || type == "keyword" || type == "object" || type.starts_with("date")) {
      throw illegal_argument("--sum needs a number field, and [{}] is {}", options.sum_field, type);
    }
  }

  const bool has_totals = !weights.empty() || !options.sum_field.empty();
  Json ranking = Json::array();
  for (Json& bucket :
       weights.empty() ? plain_buckets(scope, options, field) : weighted_buckets(scope, options, field, weights)) {
    Json entry = Json::object({{"rank", ranking.items().size() + 1}});
    entry["key"] = bucket[bucket.find("key_as_string") != nullptr ? "key_as_string" : "key"];
    entry["count"] = bucket["doc_count"];
    if (has_totals) entry["total"] = bucket["total"]["value"];
    ranking.push_back(std::move(entry));
  }
  if (options.json) return fmt::print("{}\n", printable(ranking.dump()));
  if (!ranking.items().empty()) return print_ranking_table(options, ranking, has_totals);
  fmt::print("{}\n",
             printable(fmt::format("No matching document has [{}]{}", options.field, scope.empty_period_hint())));
}

}  // namespace troupe
