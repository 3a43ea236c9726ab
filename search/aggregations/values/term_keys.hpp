#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {

/// The strings that a script gives, or a field's terms spelt out one by one.
KeySourcePtr string_keys(BoundValues values);

/// Keys that are only known as they come, and are numbered so.
class InternedKeys : public KeySource {
 public:
  std::string key(Code code) const override { return keys_[code]; }
  Place place(std::string_view key) override { return {intern(key), true}; }
  Code ordered_below() const override { return 0; }
  bool less(Code a, Code b) const override { return keys_[a] < keys_[b]; }

 protected:
  /// `read` starts anew, adds the keys of each document in turn, and returns what it added.
  void start();
  void add(std::uint32_t place, std::string_view key);
  void add(std::uint32_t place, Code code) {
    codes_.push_back(code);
    places_.push_back(place);
  }
  Values<Code> added();

 private:
  Code intern(std::string_view key);

  std::deque<std::string> keys_;
  std::unordered_map<std::string_view, Code> codes_by_key_;
  std::vector<Code> codes_;
  std::vector<std::uint32_t> places_;
  Pacer pacer_;
};

}  // namespace troupe::aggs
