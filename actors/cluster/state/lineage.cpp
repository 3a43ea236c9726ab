#include "actors/cluster/state/lineage.hpp"

#include <algorithm>
#include <utility>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {
namespace {

constexpr auto last_version_of = &Lineage::Writers::value_type::second;

}  // namespace

Lineage::Lineage(std::uint64_t era, Writers writers) : era_(era) {
  while (writers.size() > most_writers) writers.erase(std::ranges::min_element(writers, {}, last_version_of));
  writers_ = std::make_shared<const Writers>(std::move(writers));
}

void Lineage::note_commit(std::uint64_t writer, std::uint64_t version) {
  Writers writers = *writers_;
  writers[writer] = version;
  *this = Lineage(era_, std::move(writers));
}

void Lineage::rebuild_with(const Lineage& other) {
  Writers writers = *writers_;
  for (const auto& [writer, version] : other.writers()) writers[writer] = std::max(writers[writer], version);
  *this = Lineage(std::max(era_, other.era_ + 1), std::move(writers));
}

bool Lineage::has(std::uint64_t writer, std::uint64_t version) const {
  const auto found = writers_->find(writer);
  return found != writers_->end() && found->second >= version;
}

bool descends_from(const ClusterState& later, const ClusterState& seen) {
  if (seen.version == 0) return true;
  if (later.cluster_uuid != seen.cluster_uuid || later.version < seen.version) return false;
  if (later.lineage.era() < seen.lineage.era()) return false;

  const bool same_era = later.lineage.era() == seen.lineage.era();
  const auto last = std::ranges::max_element(seen.lineage.writers(), {}, last_version_of);
  if (last == seen.lineage.writers().end()) return same_era;
  if (later.lineage.has(last->first, last->second)) return true;
  const Lineage::Writers& kept = later.lineage.writers();
  return same_era && kept.size() == Lineage::most_writers &&
         std::ranges::min_element(kept, {}, last_version_of)->second > seen.version;
}

bool continues(const ClusterState& store, const ClusterState& seen) {
  return descends_from(store, seen) ||
         (store.cluster_uuid == seen.cluster_uuid && store.lineage.era() > seen.lineage.era());
}

}  // namespace troupe
