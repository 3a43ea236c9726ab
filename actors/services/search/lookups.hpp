#pragma once

#include "actors/services/search/search_service.hpp"
#include "search/query/parse_context.hpp"

namespace troupe {

/// Looks stored scripts and documents up for a request that a job parses.
class NodeLookups final : public ParseContext {
 public:
  NodeLookups(SearchService& searches, const ShardReads& reads, const ShardOrders& orders, ClusterStatePtr state)
      : searches_(searches), reads_(reads), orders_(orders), state_(std::move(state)) {}

  const Settings& cluster_settings() const override { return state_->settings; }
  Json stored_script(const std::string& id) override;
  Json look_up(const TermsLookup& lookup) override;

 private:
  Json get_values(const TermsLookup& lookup);
  Json search_values(const TermsLookup& lookup, const Json& query);

  SearchService& searches_;
  const ShardReads& reads_;
  const ShardOrders& orders_;
  ClusterStatePtr state_;
};

}  // namespace troupe
