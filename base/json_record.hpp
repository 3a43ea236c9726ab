#pragma once

// A stored record lists its members once, in a function that hands each name and value to one of these. A member that
// is zero or empty is not stored, so one that a later release adds reads as that.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace troupe {

class JsonRecordWriter {
 public:
  explicit JsonRecordWriter(Json& stored) : stored_(stored) { stored = Json::object(); }

  template <class T>
  void operator()(std::string_view name, const T& value) const {
    if (value != T()) stored_[name] = value;
  }
  void operator()(std::string_view name, const std::vector<std::string>& values) const {
    for (const std::string& value : values) stored_[name].push_back(value);
  }

 private:
  Json& stored_;
};

class JsonRecordReader {
 public:
  explicit JsonRecordReader(const Json& stored) : stored_(stored) {}

  template <class T>
  void operator()(std::string_view name, T& value) const {
    if (const Json* member = stored_.find(name)) read(*member, value);
  }

 private:
  static void read(const Json& member, bool& value) { value = member.as_bool(); }
  static void read(const Json& member, std::int64_t& value) { value = member.as_long(); }
  static void read(const Json& member, std::string& value) { value = member.string(); }
  static void read(const Json& member, std::vector<std::string>& values) { values = member.as_strings(); }
  static void read(const Json& member, Json& value) { value = member; }

  const Json& stored_;
};

}  // namespace troupe
