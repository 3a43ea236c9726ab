#include "actors/services/ingest/field_path.hpp"

#include <utility>

#include "base/error.hpp"

namespace troupe::ingest {

FieldPath::FieldPath(std::string given) : text(std::move(given)), in_ingest(text.starts_with("_ingest.")) {
  // Errors repeat it, and each use compares it with keys.
  constexpr std::size_t most_bytes = 65'536;
  if (text.size() > most_bytes) throw illegal_argument("a path may have at most [{}] bytes", most_bytes);
  std::string_view rest = text;
  if (in_ingest || rest.starts_with("_source.")) rest.remove_prefix(rest.find('.') + 1);
  rest = rest.substr(0, rest.find_last_not_of('.') + 1);
  while (!rest.empty()) {
    if (parts.size() == Json::max_depth) throw illegal_argument("a path may have at most [{}] parts", Json::max_depth);
    const std::string& part = parts.emplace_back(rest.substr(0, rest.find('.')));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
}

}  // namespace troupe::ingest
