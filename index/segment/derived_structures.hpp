#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

namespace troupe {

class TermDictionary;

/// Reading fewer terms than this costs no more than asking a structure.
constexpr std::uint32_t fewest_indexed_terms = 256;

/// What searches build from one field's terms at first use, to find some of them faster. All of it in the process takes
/// at most `most_bytes`, so a search must be able to do without. Thread-safe.
class DerivedStructures {
 public:
  enum class Kind { grams, letters, completions };
  static constexpr std::size_t most_bytes = std::size_t{96} << 20;

  DerivedStructures() = default;
  DerivedStructures(const DerivedStructures&) = delete;
  DerivedStructures& operator=(const DerivedStructures&) = delete;
  ~DerivedStructures();

  /// Null if there is no room, or while another search builds it. `T` has a `kind`, and is built from the terms, in
  /// slices; `T::bytes_for` tells beforehand what that takes.
  template <class T>
  const T* get(const TermDictionary& terms) const {
    return static_cast<const T*>(get(
        T::kind, [&] { return T::bytes_for(terms); }, [&] { return std::make_shared<const T>(terms); }));
  }

 private:
  enum class State : std::uint8_t { absent, building, built };
  struct Slot {
    std::atomic<State> state = State::absent;
    std::size_t bytes = 0;
    std::shared_ptr<const void> structure;
  };

  const void* get(Kind kind, absl::FunctionRef<std::size_t()> measure,
                  absl::FunctionRef<std::shared_ptr<const void>()> build) const;

  mutable std::array<Slot, 3> slots_;
};

}  // namespace troupe
