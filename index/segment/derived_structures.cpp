#include "index/segment/derived_structures.hpp"

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "base/memory_account.hpp"

namespace troupe {
namespace {

std::atomic<std::size_t> derived_structure_bytes = 0;

}  // namespace

DerivedStructures::~DerivedStructures() {
  for (const Slot& slot : slots_) {
    if (slot.bytes != 0) derived_structure_bytes -= slot.bytes;
  }
}

const void* DerivedStructures::get(Kind kind, absl::FunctionRef<std::size_t()> measure,
                                   absl::FunctionRef<std::shared_ptr<const void>()> build) const {
  Slot& slot = slots_[static_cast<std::size_t>(kind)];
  State state = slot.state;
  if (state == State::built) return slot.structure.get();
  if (state == State::building || !slot.state.compare_exchange_strong(state, State::building)) return nullptr;
  const absl::Cleanup settle = [&slot] {
    if (slot.structure == nullptr) derived_structure_bytes -= std::exchange(slot.bytes, 0);
    slot.state = slot.structure == nullptr ? State::absent : State::built;
  };
  slot.bytes = measure();
  if ((derived_structure_bytes += slot.bytes) > most_bytes) return nullptr;
  const ChargeTo nobody(nullptr);
  slot.structure = build();
  return slot.structure.get();
}

}  // namespace troupe
