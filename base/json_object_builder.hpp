#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "base/json.hpp"

namespace troupe {

/// An object whose members are set by key. `Json::operator[]` searches them all each time; this keeps an index, once
/// it has been asked often enough to repay one.
class JsonObjectBuilder {
 public:
  JsonObjectBuilder();
  explicit JsonObjectBuilder(Json::Object members);
  ~JsonObjectBuilder();

  /// The member called `key`, added as null if need be. Valid until the next call.
  Json& operator[](std::string_view key);
  bool empty() const { return object_.members().empty(); }
  /// The object, with its members in the order in which they came. Call it last.
  Json take() { return std::move(object_); }

 private:
  struct Places;

  Json object_;
  std::size_t lookups_ = 0;
  std::unique_ptr<Places> places_;
};

}  // namespace troupe
