#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "base/pacing.hpp"

namespace troupe {

/// A map by name that may grow so large that its copy or its end takes more than a slice.
template <class Value>
class PacedMap : public std::map<std::string, Value, std::less<>> {
 public:
  using Map = std::map<std::string, Value, std::less<>>;
  using Map::Map;

  PacedMap() = default;
  PacedMap(const PacedMap& other) : PacedMap() {
    for (const auto& entry : paced(other, 4)) this->insert(this->end(), entry);
  }
  PacedMap(PacedMap&& other) noexcept = default;
  PacedMap& operator=(PacedMap other) noexcept {
    this->swap(other);
    return *this;
  }
  ~PacedMap() {
    constexpr std::size_t batch = 256;
    while (this->size() > batch) {
      this->erase(this->begin(), std::next(this->begin(), batch));
      Fiber::pause_if_due();
    }
  }
};

}  // namespace troupe
