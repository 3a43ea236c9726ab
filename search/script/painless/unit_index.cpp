#include "search/script/painless/unit_index.hpp"

#include <algorithm>

#include "search/script/painless/utf16.hpp"

namespace troupe::painless {

std::size_t UnitIndex::length(std::string_view text) {
  const Mark mark = mark_before(text, SIZE_MAX);
  return mark.units + unit_count(text.substr(mark.offset));
}

std::size_t UnitIndex::offset(std::string_view text, std::size_t index) {
  const Mark mark = mark_before(text, index);
  return mark.offset + byte_offset(text.substr(mark.offset), index - mark.units);
}

UnitIndex::Mark UnitIndex::mark_before(std::string_view text, std::size_t index) {
  if (std::min(text.size(), index) < block_bytes) return {};
  std::vector<std::uint32_t>& before = entry_for(text.data()).units_before;
  const std::size_t blocks = text.size() / block_bytes + 1;
  while (before.size() < blocks && before.back() <= index) {
    meter_.spend(block_bytes / 64);
    before.push_back(before.back() + unit_count(text.substr((before.size() - 1) * block_bytes, block_bytes)));
  }
  const auto known = before.begin() + static_cast<std::ptrdiff_t>(std::min(blocks, before.size()));
  const std::size_t block = std::upper_bound(before.begin(), known, index) - before.begin() - 1;
  const std::size_t start = block * block_bytes;
  return {start + byte_offset(text.substr(start), 0), before[block]};
}

UnitIndex::Entry& UnitIndex::entry_for(const char* text) {
  std::size_t at = 0;
  while (at < used_ && entries_[at].text != text) ++at;
  if (at == used_) {
    used_ = std::min(used_ + 1, entries_.size());
    at = used_ - 1;
    entries_[at].text = text;
    entries_[at].units_before.assign(1, 0);
  }
  std::rotate(entries_.begin(), entries_.begin() + at, entries_.begin() + at + 1);
  return entries_.front();
}

}  // namespace troupe::painless
