#include "search/scoring/sloppy_phrase.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/fiber.hpp"

namespace troupe {

SloppyPhrase::SloppyPhrase(std::span<const PhraseSlot> slots, std::uint32_t slop) : slop_(slop) {
  std::map<std::string_view, std::size_t> first_slot;
  const auto join = [&](std::size_t earlier, std::size_t slot) {
    repeats_ = true;
    repeats_alternatives_ = repeats_alternatives_ || slots[earlier].terms.size() > 1 || slots[slot].terms.size() > 1;
    const std::size_t joined = walkers_[earlier].group;
    for (Walker& walker : walkers_) walker.group = walker.group == joined ? slot : walker.group;
  };
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    walkers_.push_back({.offset = slots[slot].position, .group = slot});
    if (slots[slot].selector != nullptr) {
      for (const auto& [term, earlier] : first_slot) {
        if (slots[slot].accepts(term)) join(earlier, slot);
      }
      continue;
    }
    for (const std::string& term : slots[slot].terms) {
      if (const auto [known, is_new] = first_slot.try_emplace(term, slot); !is_new) join(known->second, slot);
    }
  }
  for (auto walker = walkers_.begin(); repeats_ && walker != walkers_.end(); ++walker) {
    walker->twins_before =
        std::count_if(walkers_.begin(), walker, [&](const Walker& other) { return other.group == walker->group; });
  }
}

bool SloppyPhrase::behind(const Walker& a, const Walker& b) {
  return std::tie(a.position, a.offset) < std::tie(b.position, b.offset);
}

bool SloppyPhrase::advance(Walker& walker) {
  if (walker.rest.empty()) return false;
  walker.position = walker.rest.front() - walker.offset;
  walker.rest = walker.rest.subspan(1);
  foremost_ = std::max(foremost_, walker.position);
  return true;
}

SloppyPhrase::Walker* SloppyPhrase::collision_with(const Walker& walker) {
  const auto found = std::ranges::find_if(walkers_, [&](const Walker& other) {
    return &other != &walker && other.group == walker.group &&
           other.position + other.offset == walker.position + walker.offset;
  });
  return found == walkers_.end() ? nullptr : &*found;
}

bool SloppyPhrase::separate(Walker* moved) {
  while (Walker* const other = repeats_ ? collision_with(*moved) : nullptr) {
    if (!behind(*moved, *other)) moved = other;
    if (!advance(*moved)) return false;
  }
  return true;
}

SloppyPhrase::Walker* SloppyPhrase::hindmost(const Walker* except) {
  Walker* found = nullptr;
  for (Walker& walker : walkers_) {
    if (&walker != except && (found == nullptr || behind(walker, *found))) found = &walker;
  }
  return found;
}

bool SloppyPhrase::start(std::span<const std::vector<std::uint32_t>> positions, Pacer& pacer) {
  foremost_ = INT64_MIN;
  for (std::size_t slot = 0; slot < walkers_.size(); ++slot) {
    // The n-th slot of a repeated word starts on the word's n-th token, even if that is stacked on the one before.
    const std::size_t skipped = repeats_alternatives_ ? 0 : walkers_[slot].twins_before;
    if (skipped >= positions[slot].size()) return false;
    walkers_[slot].rest = std::span(positions[slot]).subspan(skipped);
    advance(walkers_[slot]);
  }
  if (!repeats_alternatives_) return true;
  for (Walker& walker : walkers_) {
    while (Walker* const other = collision_with(walker)) {
      pacer.tick(walkers_.size());
      if (!advance(behind(walker, *other) ? walker : *other)) return false;
    }
  }
  return true;
}

float SloppyPhrase::freq(std::span<const std::vector<std::uint32_t>> positions, bool any) {
  Pacer pacer;
  if (!start(positions, pacer)) return 0;
  float freq = 0;
  for (bool more = true; more && !(any && freq > 0); pacer.tick(walkers_.size())) {
    Walker& last = *hindmost(nullptr);
    const std::int64_t next = hindmost(&last)->position;
    std::int64_t spread = foremost_ - last.position;
    while ((more = advance(last) && separate(&last)) && last.position <= next) {
      spread = std::min(spread, foremost_ - last.position);
    }
    if (spread <= slop_) freq += 1 / (1 + static_cast<float>(spread));
  }
  return freq;
}

}  // namespace troupe
