#include "base/number_text.hpp"

#include <array>
#include <cmath>

namespace troupe {
namespace {

template <class T>
std::string java_text_of(T value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  const bool plain = value == 0 || (std::abs(value) >= T(1e-3) && std::abs(value) < T(1e7));
  std::array<char, 48> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), value,
                                  plain ? std::chars_format::fixed : std::chars_format::scientific)
                        .ptr;
  // Java prints at least two digits, and of those the nearest: 4.9E-324, where 5E-324 would do.
  if (std::fpclassify(value) == FP_SUBNORMAL && buffer[value < 0 ? 2 : 1] == 'e') {
    end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific, 1).ptr;
  }
  const std::string_view shortest(buffer.data(), end - buffer.data());
  const std::size_t exponent = shortest.find('e');
  std::string text(shortest.substr(0, exponent));
  if (text.find('.') == std::string::npos) text += ".0";
  if (!plain) text += 'E' + std::to_string(*parse_number<int>(shortest.substr(exponent + 1)));
  return text;
}

}  // namespace

std::string java_text(double value) { return java_text_of(value); }
std::string java_text(float value) { return java_text_of(value); }

}  // namespace troupe
