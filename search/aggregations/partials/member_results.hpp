#pragma once

#include <string>
#include <vector>

#include "search/aggregations/framework/results.hpp"

namespace troupe::aggs {

/// Results that are shown as they are given: the members of an object for each row.
class MemberResults final : public Results {
 public:
  using Results::Results;

  void add(const Json& object) {
    const std::string text = object.dump();
    members_.push_back(text.substr(1, text.size() - 2));
  }

  void write(std::uint32_t row, Output& out) const override {
    if (!members_[row].empty()) out.json.raw(members_[row]);
  }

 private:
  std::vector<std::string> members_;
};

}  // namespace troupe::aggs
