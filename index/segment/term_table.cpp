#include "index/segment/term_table.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <span>
#include <utility>

namespace troupe {

const std::uint64_t TermTable::seed = std::mt19937_64(std::random_device()())();

void TermTable::intern(std::span<const std::string_view> terms, std::vector<std::uint32_t>& ids) {
  std::array<std::uint64_t, 32> keys;
  for (; !terms.empty(); terms = terms.subspan(std::min(terms.size(), keys.size()))) {
    const std::size_t count = std::min(terms.size(), keys.size());
    for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(&slots_[home_of(keys[i] = key_of(terms[i]))]);
    for (std::size_t i = 0; i < count; ++i) ids.push_back(find(keys[i], terms[i]));
  }
}

inline std::uint32_t TermTable::find(std::uint64_t key, std::string_view term) {
  for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.key == key && slot.size == term.size() && (term.size() <= sizeof key || term == this->term(slot.id))) {
      return slot.id;
    }
    if (slot.size == vacant) return insert(at, key, term);
  }
}

std::uint32_t TermTable::insert(std::size_t at, std::uint64_t key, std::string_view term) {
  const std::uint32_t id = size();
  slots_[at] = {key, static_cast<std::uint32_t>(term.size()), id};
  bytes_.append(term);
  starts_.push_back(bytes_.size());
  if (size() * std::size_t{2} <= slots_.size()) return id;

  ++bits_;
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::size_t{1} << bits_))) {
    if (slot.size == vacant) continue;
    std::size_t free = home_of(slot.key);
    while (slots_[free].size != vacant) free = (free + 1) & (slots_.size() - 1);
    slots_[free] = slot;
  }
  return id;
}

namespace {

/// The terms agree in their first `known` bytes. The next twelve and the id make one number to sort by, and those that
/// tie, such as the URLs of one site, go round again.
void sort_by_terms(const TermTable& table, std::span<std::uint32_t> ids, std::size_t known) {
  constexpr std::size_t step = 12;
  constexpr std::size_t most_known = 8 * step;
  if (ids.size() < 16 || known == most_known)
    return std::sort(ids.begin(), ids.end(), [&](auto a, auto b) { return table.term(a) < table.term(b); });
  using Entry = unsigned __int128;
  std::vector<Entry> entries(ids.size());
  for (std::size_t at = 0; at < ids.size(); ++at) {
    std::array<char, 16> head{};
    const std::string_view term = table.term(ids[at]);
    term.copy(head.data(), step, std::min(known, term.size()));
    const std::uint64_t high = __builtin_bswap64(load<std::uint64_t>(head.data()));
    entries[at] = Entry{high} << 64 | __builtin_bswap64(load<std::uint64_t>(&head[8])) | ids[at];
  }
  std::sort(entries.begin(), entries.end());
  std::copy(entries.begin(), entries.end(), ids.begin());
  for (std::size_t first = 0, end = 0; first < ids.size(); first = end) {
    while (end < ids.size() && entries[end] >> 32 == entries[first] >> 32) ++end;
    if (end - first > 1) sort_by_terms(table, ids.subspan(first, end - first), known + step);
  }
}

}  // namespace

std::vector<std::uint32_t> TermTable::sorted_ids() const {
  std::vector<std::uint32_t> ids(size());
  std::iota(ids.begin(), ids.end(), 0);
  sort_by_terms(*this, ids, 0);
  return ids;
}

}  // namespace troupe
