#include "search/script/library/tools/string_joiner.hpp"

#include "search/script/library/tools/tools.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass string_joiner_class{StringJoiner::java_name, ""};

/// A copy, since the argument may be a builder.
std::string_view kept_text(const Call& c, std::size_t index) {
  return index < c.size() ? c.heap().copy(c.text(index)).text() : "";
}

StringJoiner& joiner_of(const Call& c) { return c[0].as<StringJoiner>(); }

constexpr Builtin string_joiner_table[] = {
    {"new StringJoiner/1|new StringJoiner/3", no_receiver,
     [](const Call& c) { return object_value(StringJoiner::make(c)); }},
    {"add/1", "StringJoiner", [](const Call& c) { return joiner_of(c).add(c, 1), c[0]; }},
    {"merge/1", "StringJoiner",
     [](const Call& c) { return joiner_of(c).merge(c.object<StringJoiner>(1), c.meter()), c[0]; }},
    {"setEmptyValue/1", "StringJoiner",
     [](const Call& c) {
       joiner_of(c).empty_text = kept_text(c, 1);
       return c[0];
     }},
    {"length/0", "StringJoiner",
     [](const Call& c) { return Value::of_int(unit_count(joiner_of(c).to_text(c.meter()))); }, Type::int32},
};

}  // namespace

void add_string_joiners(Package& package) {
  package.tables.emplace_back(string_joiner_table);
  package.classes.push_back(&string_joiner_class);
}

StringJoiner& StringJoiner::make(const Call& call) {
  return make_object<StringJoiner>(call.heap(), call.heap(), kept_text(call, 0), kept_text(call, 1), kept_text(call, 2))
      .as<StringJoiner>();
}

StringJoiner& StringJoiner::copy(Heap& heap) const {
  return make_object<StringJoiner>(heap, heap, separator_, prefix_, suffix_).as<StringJoiner>();
}

const ObjectClass& StringJoiner::java_class() const { return string_joiner_class; }

std::string StringJoiner::to_text(Meter& meter) const {
  std::string text = empty_ && empty_text ? std::string(*empty_text)
                                          : fmt::format("{}{}{}", prefix_, std::string_view(joined_), suffix_);
  meter.spend(text.size() / 16);
  return text;
}

void StringJoiner::append(std::string_view part) {
  if (!std::exchange(empty_, false)) joined_ += separator_;
  joined_ += part;
}

void StringJoiner::merge(const StringJoiner& other, Meter& meter) {
  meter.spend(other.joined_.size() / 64);
  if (!other.empty_) append(std::string(other.joined_));
}

}  // namespace troupe::painless
