#include "actors/services/transforms/summary_update.hpp"

#include <algorithm>

namespace troupe {
namespace {

/// Whether the target may have documents from a release that kept no states.
bool adopts_documents(const TransformProgress& progress) { return progress.covered_baselines.is_null(); }

}  // namespace

Json SummaryUpdate::counted_writes(const TransformProgress& progress, const SourceCensus& census) {
  Json writes = Json::object({{"since", progress.covered.is_null() ? progress.pending : progress.covered},
                              {"until", progress.pending},
                              {"carried", Json::array()}});
  for (const auto& [uuid, index] : census.indices) {
    if (index.deletes || adopts_documents(progress)) writes["carried"].push_back(uuid);
  }
  return writes;
}

SummaryUpdate::SummaryUpdate(const ClusterState& cluster, const TransformRecord& record, const SourceCensus& census,
                             const Pivot& pivot)
    : transform_(record.transform),
      progress_(record.progress),
      census_(census),
      pivot_(pivot),
      definition_(definition_hash(transform_)) {
  for (const auto& [name, index] : cluster.indices) existing_.insert(index.metadata->uuid);
}

std::optional<GroupState> SummaryUpdate::own_state(const Json& document) const {
  std::optional<GroupState> state = GroupState::of(document);
  return state && state->definition == definition_ ? state : std::nullopt;
}

// Such a document may count writes beyond the checkpoints, so only a count above that of all live documents proves
// that some have expired.
GroupState SummaryUpdate::adopt(const SourceGroup& group, const Json& document) const {
  const aggs::PartialMetrics& metrics = pivot_.metrics();
  GroupState state{definition_};
  const Json* counted = document.find("transform._doc_count");
  if (counted == nullptr || counted->as_unsigned() <= pivot_.total_of(group).doc_count) return state;
  std::vector<aggs::Partial> shares;
  shares.reserve(group.shares.size());
  for (const auto& [uuid, share] : group.shares) shares.push_back(share.carried);
  const aggs::Partial carried = metrics.sum(shares);
  if (counted->as_unsigned() <= carried.doc_count) return state;

  // What an index that is closed or out of reach may hold must not count again when it returns.
  aggs::Partial* rest = &state.expired;
  for (const JsonMember& index :
       progress_.covered.is_null() ? progress_.pending.members() : progress_.covered.members()) {
    if (rest == &state.expired && existing_.contains(index.key) && !census_.indices.contains(index.key))
      rest = &state.shares[index.key];
  }
  *rest = metrics.without(metrics.from_shown(document, counted->as_unsigned()), carried);
  return state;
}

std::optional<TargetIndex::Write> SummaryUpdate::write_for(const SourceGroup& group, const StoredGroup& stored) {
  const std::optional<GroupState> before = own_state(stored.document);
  // The pass wrote it before it was interrupted.
  if (before && before->pass == progress_.pass) return std::nullopt;
  GroupState state = before                        ? *before
                     : adopts_documents(progress_) ? adopt(group, stored.document)
                                                   : GroupState{definition_};
  for (const auto& [uuid, counted] : state.shares) {
    const auto now = group.shares.find(uuid);
    traced_[uuid] += counted.docs - std::min(counted.docs, now == group.shares.end() ? 0 : now->second.unchanged);
  }
  state.advance(group, census_, existing_, pivot_.metrics());
  if (before && state.counts_same_as(*before)) return std::nullopt;

  TargetIndex::Write write{pivot_.id_of(group.key), {}, stored.unchanged};
  const aggs::Partial total = state.total(pivot_.metrics());
  if (total.docs == 0) return stored.document.is_null() ? std::nullopt : std::optional(write);
  state.pass = progress_.pass;
  state.key = group.key;
  write.document = pivot_.document_of(group.key, total);
  write.document["transform._id"] = transform_.id;
  write.document[GroupState::field] = state.to_text();
  return write;
}

bool SummaryUpdate::needs_sweep() const {
  return adopts_documents(progress_) || std::ranges::any_of(census_.indices, [&](const auto& entry) {
           const auto& [uuid, index] = entry;
           const auto traced = traced_.find(uuid);
           return index.lost > (index.one_group_each && traced != traced_.end() ? traced->second : 0);
         });
}

Json SummaryUpdate::key_to_sweep(const std::string& id, const Json& document) const {
  const auto has_lost = [&](const auto& share) {
    const auto index = census_.indices.find(share.first);
    return index != census_.indices.end() && index->second.lost != 0;
  };
  Json key;
  if (const std::optional<GroupState> state = own_state(document)) {
    if (state->pass != progress_.pass && std::ranges::any_of(state->shares, has_lost)) key = state->key;
  } else if (adopts_documents(progress_)) {
    for (const Transform::Group& group : transform_.groups) {
      if (const Json* part = document.find(group.target_field)) key[group.target_field] = *part;
    }
  }
  // The target may hold the documents of others.
  return !key.is_null() && pivot_.id_of(key) == id ? key : Json();
}

}  // namespace troupe
