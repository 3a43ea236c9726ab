#include "index/mapping/fields/number_field.hpp"

#include "base/error.hpp"

namespace troupe {

std::string_view NumberField::numeric_text(const SourceValue& value, bool coerce, std::string_view java_type) {
  if (value.is_number()) [[likely]] {
    return value.text;
  }
  if (!value.is_string()) {
    throw json_error("Current token ({}) not numeric, can not use numeric value accessors", value.token_name());
  }
  if (!coerce) throw illegal_argument("{} value passed as String", java_type);
  std::string_view text = value.text;
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace troupe
