#include "search/aggregations/partials/partial.hpp"

#include <absl/strings/escaping.h>

#include "search/aggregations/partials/partial_metric.hpp"

namespace troupe::aggs {
namespace {

std::string_view state_at(const Partial& partial, std::size_t metric) {
  return metric < partial.metrics.size() ? std::string_view(partial.metrics[metric]) : std::string_view();
}

}  // namespace

Partial Partial::from_json(const Json& json) {
  const Json::Array& items = json.items();
  if (items.size() < 2) throw illegal_argument("a partial summary lacks its counts");
  Partial partial{items[0].as_unsigned(), items[1].as_unsigned()};
  for (const Json& state : std::span(items).subspan(2)) {
    if (!absl::WebSafeBase64Unescape(state.string(), &partial.metrics.emplace_back()))
      throw illegal_argument("a partial summary is not in Base64");
  }
  return partial;
}

Json Partial::to_json() const {
  Json json = Json::array({docs, doc_count});
  for (const std::string& state : metrics) json.push_back(absl::WebSafeBase64Escape(state));
  return json;
}

PartialMetrics::PartialMetrics(std::span<const AggregationPtr> metrics) {
  for (const AggregationPtr& metric : metrics) {
    names_.push_back(metric->name);
    forms_.push_back(metric->partial_form());
    if (forms_.back() == nullptr) throw illegal_argument("Unsupported aggregation [{}]", metric->type);
  }
}

std::vector<std::string> PartialMetrics::states_of(const Part& bucket) const {
  std::vector<std::string> states(forms_.size());
  for (std::size_t i = 0; i < forms_.size(); ++i)
    states[i] = forms_[i]->of({&bucket.table->children[i], bucket.index, bucket.shard});
  return states;
}

Partial PartialMetrics::sum(std::span<const Partial> partials) const {
  Partial total;
  for (const Partial& partial : partials) {
    total.docs += partial.docs;
    total.doc_count += partial.doc_count;
  }
  for (std::size_t i = 0; i < forms_.size() && total.docs != 0; ++i) {
    std::vector<std::string_view> states;
    for (const Partial& partial : partials) states.push_back(state_at(partial, i));
    total.metrics.push_back(forms_[i]->merge(states));
  }
  return total;
}

Partial PartialMetrics::without(const Partial& whole, const Partial& part) const {
  Partial rest{whole.docs - part.docs};
  rest.doc_count = std::max(rest.docs, whole.doc_count - std::min(whole.doc_count, part.doc_count));
  for (std::size_t i = 0; i < forms_.size(); ++i) {
    rest.metrics.push_back(forms_[i]->without(state_at(whole, i), state_at(part, i)));
  }
  return rest;
}

Json PartialMetrics::show(const Partial& partial) const {
  Json shown = Json::object();
  for (std::size_t i = 0; i < forms_.size(); ++i) {
    shown[names_[i]] = forms_[i]->show(state_at(partial, i));
  }
  return shown;
}

Partial PartialMetrics::from_shown(const Json& shown, std::uint64_t doc_count) const {
  Partial partial{doc_count, doc_count};
  for (std::size_t i = 0; i < forms_.size(); ++i) {
    const Json* value = shown.find(names_[i]);
    partial.metrics.push_back(value == nullptr ? std::string()
                                               : forms_[i]->from_shown(*value, static_cast<double>(doc_count)));
  }
  return partial;
}

}  // namespace troupe::aggs
