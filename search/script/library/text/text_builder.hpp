#pragma once

#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>

#include "search/script/painless/object.hpp"

namespace troupe::painless {

/// A `StringBuilder` or a `StringBuffer`.
class TextBuilder final : public Object {
 public:
  static constexpr std::string_view java_name = "java.lang.StringBuilder";

  TextBuilder(const ObjectClass& type, Heap& heap) : type_(&type), units_(&heap) {}

  std::u16string_view units() const { return units_; }
  std::pmr::u16string& edit() {
    text_.reset();
    return units_;
  }
  /// As it is now. Later edits leave it alone.
  std::string_view text(Heap& heap, Meter& meter);

  const ObjectClass& java_class() const override { return *type_; }
  std::string to_text(Meter& meter) const override;
  Json to_json(Meter& meter) const override;

 private:
  const ObjectClass* type_;
  std::pmr::u16string units_;
  std::optional<std::string_view> text_;
};

}  // namespace troupe::painless
