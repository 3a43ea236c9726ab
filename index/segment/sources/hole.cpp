#include "index/segment/sources/hole.hpp"

#include <array>
#include <charconv>

#include "base/time/common_iso.hpp"

namespace troupe {
namespace {

template <class... Arguments>
void append_digits(std::string& out, Arguments... arguments) {
  std::array<char, 32> digits;
  const auto [end, error] = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...);
  if (error == std::errc()) out.append(digits.data(), end - digits.data());
}

}  // namespace

void Spelling::append(const SegmentField& field, std::int64_t value, std::string& out) const {
  switch (form) {
    case Form::term:
      return field.terms().append_term(value, out);
    case Form::integer:
      return append_digits(out, value);
    case Form::boolean:
      out += value == 0 ? "false" : "true";
      return;
    case Form::float64:
      return append_digits(out, sortable_double(value), std::chars_format::fixed);
    case Form::float32:
      return append_digits(out, sortable_float(value), std::chars_format::fixed);
    case Form::float32_widened:
      return append_digits(out, double{sortable_float(value)}, std::chars_format::fixed);
    case Form::date:
      if (auto text = print_common_iso(Instant::from_millis(value), TimeZone::fixed(offset_seconds))) {
        (*text)[10] = static_cast<char>(separator);
        out.append(*text, 0, width);
      }
  }
}

}  // namespace troupe
