#include "http/server/filter_path.hpp"

#include <algorithm>
#include <span>

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "index/source/source_text.hpp"

namespace troupe {
namespace {

/// The names of a filter that have yet to match; none once it has matched.
using FilterRest = std::span<const std::string>;

std::vector<std::string> filter_names(std::string_view filter) {
  std::vector<std::string> names(1);
  for (std::size_t i = 0; i < filter.size(); ++i) {
    if (filter.substr(i, 2) == "\\.") {
      names.back().push_back(filter[++i]);
    } else if (filter[i] == '.') {
      names.emplace_back();
    } else {
      names.back().push_back(filter[i]);
    }
  }
  return names;
}

/// The filters as they stand below the member `key`.
std::vector<FilterRest> filters_below(const std::vector<FilterRest>& filters, std::string_view key) {
  std::vector<FilterRest> below;
  for (FilterRest rest : filters) {
    for (; rest.size() > 1 && rest.front() == "**"; rest = rest.subspan(1)) below.push_back(rest);
    if (glob_match(rest.front(), key)) below.push_back(rest.subspan(1));
  }
  // Each place in a filter once, or `**.**.**` would multiply at every level.
  const auto place = [](FilterRest rest) { return std::pair(rest.data(), rest.size()); };
  std::ranges::sort(below, {}, place);
  const auto same = [&](FilterRest a, FilterRest b) { return place(a) == place(b); };
  below.erase(std::unique(below.begin(), below.end(), same), below.end());
  return below;
}

/// Appends what is kept of `value`, and returns whether that is anything.
bool filter_value(std::string_view value, const std::vector<FilterRest>& filters, bool including, std::string& out) {
  const bool matched = std::ranges::any_of(filters, &FilterRest::empty);
  const bool is_object = value.front() == '{';
  if (matched || filters.empty() || (!is_object && value.front() != '[')) {
    if (matched == including) out += value;
    return matched == including;
  }
  out += value.front();
  bool any = false;
  for (SourceCursor cursor(value); cursor.next();) {
    checkpoint();
    const std::size_t before = out.size();
    if (any) out += ',';
    if (is_object) out.append(cursor.quoted_key()) += ':';
    if (filter_value(cursor.value(), is_object ? filters_below(filters, cursor.key()) : filters, including, out)) {
      any = true;
    } else {
      out.resize(before);
    }
  }
  out += is_object ? '}' : ']';
  return any;
}

}  // namespace

std::string filter_paths(std::string_view json, const std::vector<std::string>& filters) {
  std::string kept(json);
  for (const bool including : {false, true}) {
    std::vector<std::vector<std::string>> paths;
    for (const std::string_view filter : filters) {
      if (filter.starts_with('-') != including) paths.push_back(filter_names(filter.substr(including ? 0 : 1)));
    }
    if (paths.empty()) continue;
    std::string out;
    filter_value(kept, {paths.begin(), paths.end()}, including, out);
    kept = std::move(out);
  }
  return kept;
}

}  // namespace troupe
