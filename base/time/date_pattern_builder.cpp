#include "base/time/date_pattern_builder.hpp"

#include <algorithm>

namespace troupe {
namespace {

/// This also bounds how deeply sections nest.
constexpr std::size_t max_date_elements = 1024;

bool has_digits(const DateElement& element) {
  using enum DateElement::Kind;
  return element.kind == number || element.kind == reduced ||
         (element.kind == fraction && element.least == element.most && element.text.empty());
}

}  // namespace

DateElement number_element(DateField field, int least, int most, SignStyle sign) {
  return {.kind = DateElement::Kind::number, .field = field, .least = least, .most = most, .sign = sign};
}

std::string localized_pattern(const DateElement& element, const DateLocale& locale) {
  const auto style = [](int number) {
    return number < 0 ? std::nullopt : std::optional(static_cast<FormatStyle>(number));
  };
  return locale.pattern(style(element.least), style(element.most));
}

void DatePatternBuilder::push(const DateElement& element) {
  if (elements_.size() >= max_date_elements) {
    throw illegal_argument("A date pattern may have at most [{}] parts", max_date_elements);
  }
  elements_.push_back(element);
  leading_number_.reset();
}

void DatePatternBuilder::end_section() {
  elements_[open_.back()].length = static_cast<std::uint32_t>(elements_.size() - open_.back() - 1);
  open_.pop_back();
  leading_number_.reset();
}

void DatePatternBuilder::end_padding() {
  while (!open_.empty() && elements_[open_.back()].kind == DateElement::Kind::padded) end_section();
}

DatePatternBuilder& DatePatternBuilder::add(const DateElement& element) {
  const std::optional<std::size_t> leading = leading_number_;
  push(element);
  if (has_digits(element)) {
    leading_number_ = elements_.size() - 1;
    if (leading && element.least == element.most && element.sign == SignStyle::not_negative) {
      elements_[*leading].reserved += element.most;
      elements_[*leading].fixed = elements_[*leading].least == elements_[*leading].most;
      elements_.back().fixed = true;
      leading_number_ = leading;
    } else if (leading) {
      elements_[*leading].reserved = 0;
      elements_[*leading].fixed = true;
    }
  }
  end_padding();
  return *this;
}

DatePatternBuilder& DatePatternBuilder::add(DatePattern other) {
  for (const DateElement& element : other) push(element);
  end_padding();
  return *this;
}

DatePatternBuilder& DatePatternBuilder::offset(std::string_view shape, std::string_view zero) {
  static constexpr std::array<std::string_view, 17> shapes{
      "+HH",     "+HHmm",     "+HH:mm", "+HHMM", "+HH:MM", "+HHMMss",  "+HH:MM:ss", "+HHMMSS", "+HH:MM:SS",
      "+HHmmss", "+HH:mm:ss", "+H",     "+H:mm", "+H:MM",  "+H:MM:ss", "+H:MM:SS",  "+H:mm:ss"};
  if (std::ranges::find(shapes, shape) == shapes.end()) {
    throw illegal_argument("Invalid or unsupported zone offset pattern: {}", shape);
  }
  const auto parts = [&](std::string_view letters) {
    return static_cast<int>(std::ranges::count_if(letters, [&](char c) { return shape.find(c) != shape.npos; }));
  };
  return add({.kind = DateElement::Kind::offset,
              .least = parts("HMS"),
              .most = parts("HMSms"),
              .colons = parts(":") > 0,
              .short_hours = !shape.starts_with("+HH"),
              .text = zero});
}

DatePatternBuilder& DatePatternBuilder::pad_next(int width, std::string_view fill) {
  if (width < 1 || width > static_cast<int>(max_date_elements)) {
    throw illegal_argument("The pad width must be from 1 to {} but was {}", max_date_elements, width);
  }
  push({.kind = DateElement::Kind::padded, .most = width, .text = fill});
  open_.push_back(elements_.size() - 1);
  return *this;
}

DatePatternBuilder& DatePatternBuilder::begin_optional() {
  push({.kind = DateElement::Kind::optional});
  open_.push_back(elements_.size() - 1);
  return *this;
}

DatePatternBuilder& DatePatternBuilder::end_optional() {
  end_padding();
  if (open_.empty()) {
    throw misuse("Cannot call optionalEnd() as there was no previous call to optionalStart()");
  }
  end_section();
  end_padding();
  return *this;
}

DatePattern DatePatternBuilder::finish() {
  while (!open_.empty()) end_section();
  return elements_;
}

}  // namespace troupe
