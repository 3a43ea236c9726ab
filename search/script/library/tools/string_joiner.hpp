#pragma once

#include <memory_resource>
#include <optional>
#include <string>

#include "search/script/library/library.hpp"

namespace troupe::painless {

class StringJoiner final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.StringJoiner";

  /// The arguments are none, a separator, or a separator, a prefix and a suffix.
  static StringJoiner& make(const Call& call);
  StringJoiner(Heap& heap, std::string_view separator, std::string_view prefix, std::string_view suffix)
      : separator_(separator), prefix_(prefix), suffix_(suffix), joined_(&heap) {}
  /// One that is still empty, with the same separator, prefix and suffix.
  StringJoiner& copy(Heap& heap) const;

  const ObjectClass& java_class() const override;
  std::string to_text(Meter& meter) const override;

  /// Adds the argument at `index`, which is text or null.
  void add(const Call& call, std::size_t index) { append(call[index].is_null() ? "null" : call.text(index)); }
  void merge(const StringJoiner& other, Meter& meter);

  /// The text as long as nothing has been added.
  std::optional<std::string_view> empty_text;

 private:
  void append(std::string_view part);

  std::string_view separator_;
  std::string_view prefix_;
  std::string_view suffix_;
  std::pmr::string joined_;
  bool empty_ = true;
};

}  // namespace troupe::painless
