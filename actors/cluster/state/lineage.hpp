#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

namespace troupe {

struct ClusterState;

/// Which commits have led to a state.
///
/// A version cannot tell that a store was restored from a backup, as a new node may push it past what the others have
/// seen. So each commit names its *writer*, and the state keeps each writer's last version. A writer commits only on
/// top of its own last commit, so a state in which it has reached a version holds all that it committed up to there.
/// For that, a process draws a random writer, and a new one after any commit whose outcome it does not know.
///
/// Cheap to copy.
class Lineage {
 public:
  /// The last version, by writer.
  using Writers = std::map<std::uint64_t, std::uint64_t>;

  /// Beyond these, the writer whose last commit is the oldest is forgotten.
  static constexpr std::size_t most_writers = 512;

  Lineage() = default;
  Lineage(std::uint64_t era, Writers writers);

  void note_commit(std::uint64_t writer, std::uint64_t version);
  /// The lineage of a state that is rebuilt from this one and `other`: it has the commits of both, in a later era.
  void rebuild_with(const Lineage& other);

  /// Raised by each rebuild of the store.
  std::uint64_t era() const { return era_; }
  const Writers& writers() const { return *writers_; }
  /// Whether the writer is known to have reached the version.
  bool has(std::uint64_t writer, std::uint64_t version) const;

 private:
  std::uint64_t era_ = 0;
  std::shared_ptr<const Writers> writers_ = std::make_shared<const Writers>();
};

/// Whether `later` holds the commit that produced `seen`, so that what it lacks of `seen` has been deleted. A commit
/// that is too old to tell counts as held; of a state without a lineage only the version is compared.
bool descends_from(const ClusterState& later, const ClusterState& seen);

/// Whether a node that has seen `seen` may follow `store`: that descends from it, or an operator has rebuilt it since.
bool continues(const ClusterState& store, const ClusterState& seen);

}  // namespace troupe
