#pragma once

#include "actors/node/node.hpp"
#include "search/query/parse_context.hpp"

namespace troupe {

/// Looks stored scripts and documents up for a request that a job parses.
class NodeLookups final : public ParseContext {
 public:
  NodeLookups(Node& node, ClusterStatePtr state) : node_(node), state_(std::move(state)) {}

  const Settings& cluster_settings() const override { return state_->settings; }
  Json stored_script(const std::string& id) override;
  Json look_up(const TermsLookup& lookup) override;

 private:
  Json get_values(const TermsLookup& lookup);
  Json search_values(const TermsLookup& lookup, const Json& query);

  Node& node_;
  ClusterStatePtr state_;
};

}  // namespace troupe
