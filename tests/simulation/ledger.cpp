#include "tests/simulation/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace troupe::simulation {

std::string Ledger::acknowledge(const std::vector<Write>& writes, std::size_t count, bool visible,
                                std::uint64_t version) {
  const Promise& promise =
      promises_.emplace_back(Promise{count, count == 0 ? 0 : writes[count - 1].id, visible, version});
  if (count <= longest_.count) return {};
  if (!longest_.is_kept_by(writes, count))
    return fmt::format("write {} is acknowledged on a copy that lacks write {}", promise.last, longest_.last);
  longest_ = promise;
  return {};
}

bool Ledger::is_whole(const Files& files) const {
  return !files.is_harmed() && longest_.is_kept_by(files.writes, files.durable);
}

std::string Ledger::check_search(const std::vector<Write>& writes, std::size_t visible, std::uint64_t version) const {
  for (const Promise& promise : promises_) {
    if (promise.version <= version && !promise.is_kept_by(writes, promise.visible ? visible : writes.size()))
      return fmt::format("a search silently lacks write {}", promise.last);
  }
  return {};
}

std::string Ledger::check_linearizable(const std::vector<Write>& writes) const {
  // By a write's id: its place, counted from 1, and the write of its document before it.
  std::map<std::uint32_t, std::pair<std::size_t, std::uint32_t>> placed{{0, {0, 0}}};
  std::map<std::uint32_t, std::uint32_t> last_of_document;
  for (std::size_t i = 0; i < writes.size(); ++i) {
    if (!placed.try_emplace(writes[i].id, i + 1, std::exchange(last_of_document[writes[i].document], writes[i].id))
             .second)
      return fmt::format("write {} was applied twice", writes[i].id);
  }
  std::vector<std::pair<const Operation*, std::size_t>> answered;
  for (const Operation& operation : operations) {
    const auto own = placed.find(operation.id);
    if (operation.end == Operation::End::unknown) continue;
    if (operation.end == Operation::End::written) {
      if (own == placed.end()) return fmt::format("the acknowledged write {} is lost", operation.id);
      if (own->second.second != operation.found)
        return fmt::format("write {} does not follow the write that it replaced", operation.id);
      answered.emplace_back(&operation, 2 * own->second.first);
    } else if (own != placed.end()) {
      return fmt::format("write {} was refused, and applied", operation.id);
    } else if (operation.end == Operation::End::read) {
      if (!placed.contains(operation.found))
        return fmt::format("noop {} vouches for write {}, which is lost", operation.id, operation.found);
      answered.emplace_back(&operation, 2 * placed.at(operation.found).first + 1);
    }
  }
  for (const auto& [first, first_place] : answered) {
    for (const auto& [second, second_place] : answered) {
      if (first->document == second->document && first->ended < second->began && first_place > second_place)
        return fmt::format("operation {} began after {} had ended, and took effect before it", second->id, first->id);
    }
  }
  return {};
}

}  // namespace troupe::simulation
