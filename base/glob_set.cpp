#include "base/glob_set.hpp"

#include <algorithm>
#include <tuple>

#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "base/prefix_search.hpp"

namespace troupe {

namespace {

/// Two patterns with a star in each share a text unless their beginnings or their ends disagree.
bool globs_overlap(std::string_view a, std::string_view b) {
  if (!is_glob(a) || !is_glob(b)) return glob_match(a, b) || glob_match(b, a);
  const std::size_t head = std::min(a.find('*'), b.find('*'));
  const std::size_t tail = std::min(a.size() - a.rfind('*'), b.size() - b.rfind('*')) - 1;
  return a.starts_with(b.substr(0, head)) && a.ends_with(b.substr(b.size() - tail));
}

}  // namespace

GlobSet::GlobSet(const std::vector<std::string>& patterns) {
  entries_.reserve(patterns.size());
  for (const std::string& pattern : paced(patterns))
    entries_.push_back({pattern, std::min(pattern.find('*'), pattern.size()), entries_.size()});
  sort_paced(entries_, {}, [](const Entry& entry) {
    return std::tuple(entry.head(), std::string_view(entry.pattern), SIZE_MAX - entry.place);
  });
  Pacer pacer;
  const auto same = [](const Entry& one, const Entry& other) { return one.pattern == other.pattern; };
  entries_.erase(std::unique(entries_.begin(), entries_.end(), pacing(same, pacer)), entries_.end());
}

template <class Visit>
void GlobSet::for_each_candidate(std::string_view text, const Visit& visit) const {
  Pacer pacer;
  for (auto last = find_longest_prefix(entries_, text, &Entry::head); last != entries_.end();) {
    const std::string_view head = last->head();
    for (auto entry = std::reverse_iterator(last + 1); entry != entries_.rend() && entry->head() == head; ++entry) {
      pacer.tick(1 + text.size() / 64);
      visit(*entry);
    }
    if (head.empty()) return;
    last = find_longest_prefix(entries_, head.substr(0, head.size() - 1), &Entry::head);
  }
}

std::optional<std::size_t> GlobSet::last_match(std::string_view text) const {
  std::optional<std::size_t> last;
  for_each_candidate(text, [&](const Entry& entry) {
    if ((!last || entry.place > *last) && glob_match(entry.pattern, text)) last = entry.place;
  });
  return last;
}

// Of two patterns that overlap, the head of one starts with the head of the other.
bool GlobSet::overlaps(const GlobSet& other) const {
  const auto continues = [](const GlobSet& longer, const GlobSet& shorter) {
    return std::ranges::any_of(longer.entries_, [&](const Entry& entry) {
      checkpoint();
      bool found = false;
      shorter.for_each_candidate(entry.head(), [&](const Entry& candidate) {
        found = found || globs_overlap(entry.pattern, candidate.pattern);
      });
      return found;
    });
  };
  return continues(*this, other) || continues(other, *this);
}

bool GlobSet::reaches(std::string_view prefix) const {
  const auto longer = std::ranges::lower_bound(entries_, prefix, {}, &Entry::head);
  if (longer != entries_.end() && longer->head().starts_with(prefix)) return true;
  bool reached = false;
  for_each_candidate(prefix, [&](const Entry& entry) { reached = reached || entry.head_size < entry.pattern.size(); });
  return reached;
}

}  // namespace troupe
