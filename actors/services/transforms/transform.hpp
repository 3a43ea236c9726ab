#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/time/schedule.hpp"

namespace troupe {

/// What a transform computes, and when.
struct Transform {
  struct Group {
    /// "terms", "histogram" or "date_histogram".
    std::string type;
    std::string source_field;
    std::string target_field;
    /// The intervals, the time zone and the format, as the request names them.
    Json options = Json::object();
  };

  /// Takes the value of a request's `transform`, or what `to_json` gave. Throws a 400.
  static Transform parse(std::string id, const Json& json);
  Json to_json() const;

  std::string id;
  std::string description;
  bool enabled = true;
  bool continuous = false;
  Schedule schedule;
  std::string source_index;
  std::string target_index;
  Json query;
  std::int32_t page_size = 0;
  std::vector<Group> groups;
  Json aggregations;
};

}  // namespace troupe
