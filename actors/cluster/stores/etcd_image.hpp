#pragma once

// What a cluster keeps in etcd, below `troupe/CLUSTER_NAME/`. A key there with its value is a *cell*.
//
//   live/version      the store's version
//   live/nodes/ID     a member, under its lease
//   commit            the random name of the last commit, which the next one compares
//   meta/KEY          an entry, or the start of a long one
//   part/N/KEY        the rest of a long entry, from 1 up
//   staged/COMMIT/N   a commit that is too large for one transaction, as a journal of its changes to cells
//
// Such a commit writes its journal's first piece last, together with `commit`, and that is the moment at which all of
// it holds. Readers lay the journal over the cells. It is then folded into them, a transaction at a time, by its author
// or else by whoever commits next.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/cluster/stores/entries.hpp"
#include "actors/net/member.hpp"

namespace troupe {

/// What one transaction may carry. By default etcd takes 128 operations, and 1.5 MB.
inline constexpr std::size_t most_etcd_cells = 120;
inline constexpr std::size_t most_etcd_bytes = 1 << 20;

/// The cells as of one revision. No I/O.
class EtcdImage {
 public:
  /// Little to read, and equal for two images only if they have the same entries and members.
  struct Mark {
    bool operator==(const Mark&) const = default;

    std::string commit;
    /// Of the cells below `live/`.
    std::int64_t live_count = 0;
    std::int64_t live_revision = 0;
  };

  /// Takes in the changes in etcd's order, or in any order followed by `settle`. No value removes the cell.
  void put(const std::string& cell, std::optional<std::string> value, std::int64_t revision);
  /// Lays the last commit's journal over the cells.
  void settle();
  /// Becomes `other`, which may be of any time or history.
  void replace_with(EtcdImage other);

  Mark mark() const;
  std::uint64_t version() const;
  Entries entries() const;
  std::optional<std::string> entry(const std::string& key) const;
  const Members& members();
  /// The keys of the entries that may have changed since the last call.
  std::set<std::string> take_changed_keys();

  EntryChanges cell_changes(const EntryChanges& changes) const;
  /// The changes to cells of the last commit, if they have yet to be folded in.
  std::optional<EntryChanges> journal() const;
  /// The cells of such a journal, the first of them at the front.
  static std::vector<std::pair<std::string, std::string>> journal_cells(const std::string& commit,
                                                                        const EntryChanges& cells);
  static std::string journal_cell(const std::string& commit, std::size_t number);

 private:
  void set(const std::string& cell, std::optional<std::string> value);
  void note_change(std::string_view cell);
  std::string value_of(std::string_view cell) const;

  Entries cells_;
  /// When each cell below `live/` was last written.
  std::map<std::string, std::int64_t> live_revisions_;
  std::set<std::string> changed_;
  /// None when they have to be parsed anew.
  std::optional<Members> members_;
};

}  // namespace troupe
