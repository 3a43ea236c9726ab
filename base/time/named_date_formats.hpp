#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/time/date_pattern.hpp"

namespace troupe {

/// One of OpenSearch's formats with a name, other than the counts since 1970. It reads with `Tolerance::named`.
struct NamedDateFormat {
  /// `name` is as "strict_date_time", or in the older spelling, "strictDateTime".
  static std::optional<NamedDateFormat> find(std::string_view name);

  std::vector<DateElement> printer;
  std::vector<DateElement> reader;
  /// Whether it reads all that `parse_common_iso` reads.
  bool reads_common_iso = false;
  /// Whether it prints as `print_common_iso` does.
  bool prints_common_iso = false;
};

}  // namespace troupe
