#include "search/fetch/fetch.hpp"

#include <array>

#include "base/fiber.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"

namespace troupe {
namespace {

/// Writes what the sub-phases before it have gathered.
SubPhase gathered_fields_phase(const FetchContext& /*context*/) {
  return [](FetchedDoc& doc, JsonWriter& out) {
    if (!doc.fields.empty()) out.field("fields", doc.fields.take());
  };
}

/// In the order of a hit's members.
constexpr std::array sub_phase_makers = {
    identity_phase,      version_phase,         seq_no_phase,          score_phase,
    metadata_phase,      source_phase,          stored_fields_phase,   docvalue_fields_phase,
    script_fields_phase, source_fields_phase,   gathered_fields_phase, highlight_phase,
    sort_values_phase,   matched_queries_phase, explain_phase,         inner_hits_phase,
};

}  // namespace

HitFetcher::HitFetcher(const FetchSpec& spec, ShardContext& shard, const Weight& query, const ShardSort& sort)
    : HitFetcher(FetchContext{spec, shard, &query, &sort, shard.inner_hits, spec.total_as_number}) {}

HitFetcher::HitFetcher(const FetchContext& context) : shard_(context.shard) {
  check_fetch_limits(context.spec, shard_.index());
  phases_.reserve(sub_phase_makers.size());
  for (const auto make : sub_phase_makers) {
    if (SubPhase phase = make(context)) phases_.push_back(std::move(phase));
  }
}

void HitFetcher::write(const Hit& hit, JsonWriter& out) {
  checkpoint();
  FetchedDoc doc(shard_, hit, sources_);
  for (const SubPhase& phase : phases_) phase(doc, out);
}

}  // namespace troupe
