#include "actors/cluster/stores/etcd_image.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

constexpr std::size_t longest_cell = most_etcd_bytes / 4;
constexpr std::string_view member_cells = "live/nodes/";

std::string part_cell(const std::string& key, std::size_t number) {
  return number == 0 ? "meta/" + key : fmt::format("part/{}/{}", number, key);
}

}  // namespace

void EtcdImage::put(const std::string& cell, std::optional<std::string> value, std::int64_t revision) {
  if (cell.starts_with("live/")) {
    live_revisions_.erase(cell);
    if (value) live_revisions_.emplace(cell, revision);
  }
  set(cell, std::move(value));
  if (cell == "commit") settle();
}

void EtcdImage::settle() {
  for (auto& [cell, value] : journal().value_or(EntryChanges())) set(cell, std::move(value));
}

void EtcdImage::set(const std::string& cell, std::optional<std::string> value) {
  const auto held = cells_.find(cell);
  if (held == cells_.end() ? !value : held->second == value) return;
  note_change(cell);
  apply_changes(cells_, {{cell, std::move(value)}});
}

void EtcdImage::note_change(std::string_view cell) {
  const auto [family, rest] = split_key(cell);
  if (family == "meta") changed_.emplace(rest);
  if (family == "part") changed_.emplace(split_key(rest).second);
  if (cell.starts_with(member_cells)) members_.reset();
}

void EtcdImage::replace_with(EtcdImage other) {
  for (const auto& [cell, value] : changes_between(cells_, other.cells_)) note_change(cell);
  cells_ = std::move(other.cells_);
  live_revisions_ = std::move(other.live_revisions_);
}

std::string EtcdImage::value_of(std::string_view cell) const {
  const auto found = cells_.find(cell);
  return found == cells_.end() ? std::string() : found->second;
}

EtcdImage::Mark EtcdImage::mark() const {
  Mark mark{value_of("commit"), std::ssize(live_revisions_)};
  for (const auto& [cell, revision] : live_revisions_) mark.live_revision = std::max(mark.live_revision, revision);
  return mark;
}

std::uint64_t EtcdImage::version() const { return parse_number<std::uint64_t>(value_of("live/version")).value_or(0); }

Entries EtcdImage::entries() const {
  Entries entries;
  for (const auto& [cell, start] : cells_) {
    const auto [family, key] = split_key(cell);
    if (family == "meta") entries.emplace(key, entry(std::string(key)).value_or(""));
  }
  return entries;
}

std::optional<std::string> EtcdImage::entry(const std::string& key) const {
  std::string value;
  for (std::size_t number = 0;; ++number) {
    const auto part = cells_.find(part_cell(key, number));
    if (part == cells_.end()) return number == 0 ? std::nullopt : std::optional(std::move(value));
    value += part->second;
  }
}

const Members& EtcdImage::members() {
  if (members_) return *members_;
  Members members;
  for (const auto& [cell, revision] : live_revisions_) {
    if (!cell.starts_with(member_cells)) continue;
    const Member member = Member::from_json(Json::parse(value_of(cell)));
    members.emplace(member.id, member);
  }
  return members_.emplace(std::move(members));
}

std::set<std::string> EtcdImage::take_changed_keys() { return std::exchange(changed_, {}); }

EntryChanges EtcdImage::cell_changes(const EntryChanges& changes) const {
  EntryChanges cells;
  for (const auto& [key, value] : changes) {
    std::size_t number = 0;
    for (; value && (number == 0 || number * longest_cell < value->size()); ++number)
      cells[part_cell(key, number)] = value->substr(number * longest_cell, longest_cell);
    for (; cells_.contains(part_cell(key, number)); ++number) cells[part_cell(key, number)].reset();
  }
  return cells;
}

std::optional<EntryChanges> EtcdImage::journal() const {
  const std::string commit = value_of("commit");
  std::string bytes;
  for (std::size_t number = 0; cells_.contains(journal_cell(commit, number)); ++number)
    bytes += value_of(journal_cell(commit, number));
  if (bytes.empty()) return std::nullopt;
  const std::string_view changes = std::string_view(bytes).substr(std::min(bytes.size(), sizeof(std::uint64_t)));
  if (changes.empty() || hash_bytes(changes) != load<std::uint64_t>(bytes.data()))
    throw illegal_state("the journal of the last commit in etcd is damaged");
  return read_changes(changes);
}

std::vector<std::pair<std::string, std::string>> EtcdImage::journal_cells(const std::string& commit,
                                                                          const EntryChanges& cells) {
  std::string changes;
  append_changes(changes, cells);
  std::string bytes;
  append_fixed(bytes, hash_bytes(changes));
  bytes += changes;
  std::vector<std::pair<std::string, std::string>> pieces;
  for (std::size_t start = 0; start < bytes.size(); start += most_etcd_bytes)
    pieces.emplace_back(journal_cell(commit, pieces.size()), bytes.substr(start, most_etcd_bytes));
  return pieces;
}

std::string EtcdImage::journal_cell(const std::string& commit, std::size_t number) {
  return fmt::format("staged/{}/{}", commit, number);
}

}  // namespace troupe
