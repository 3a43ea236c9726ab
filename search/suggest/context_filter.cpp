#include "search/suggest/context_filter.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/one_or_many.hpp"
#include "base/pacing.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/suggest/suggester.hpp"

namespace troupe {
namespace {

std::uint32_t find_completion_context(const CompletionOptions& options, const std::string& name) {
  const auto found = std::ranges::find(options.contexts, name, &CompletionContext::name);
  if (found != options.contexts.end()) return found - options.contexts.begin();
  std::string names;
  for (const CompletionContext& context : options.contexts) names += (names.empty() ? "" : ", ") + context.name;
  throw illegal_argument("Unknown context name [{}], must be one of [{}]", name, names);
}

/// Appends the cell and the cells around it.
void append_cell_block(const std::string& hash, std::vector<std::string>& out) {
  const auto [low, high] = decode_geohash(hash);
  for (const double up : {-0.5, 0.5, 1.5}) {
    const double lat = low.lat + up * (high.lat - low.lat);
    if (std::abs(lat) > 90) continue;
    for (const double right : {-0.5, 0.5, 1.5}) {
      const GeoPoint centre = normalize_geo_point({lat, low.lon + right * (high.lon - low.lon)});
      out.push_back(encode_geohash(centre, static_cast<int>(hash.size())));
    }
  }
}

/// The geohash of a context's point, of at most `precision` characters.
std::string context_geohash(const Json& point, int precision) {
  if (point.is_string() && point.string().find_first_of(", ") == std::string::npos) {
    decode_geohash(point.string());
    return point.string().substr(0, precision);
  }
  const GeoPoint place = parse_geo_point(point);
  if (!is_valid(place)) throw illegal_argument("[{}] is no place on earth", point.dump());
  return encode_geohash(place, precision);
}

}  // namespace

ContextFilter::ContextFilter(const Json& contexts, const std::string& field, const CompletionOptions& options) {
  if (options.contexts.empty()) {
    if (!contexts.is_null()) throw illegal_argument("suggester [{}] doesn't expect any context", field);
    return;
  }
  for (const auto& [name, values] : contexts.is_null() ? Json::Object() : contexts.members()) {
    const std::uint32_t context = find_completion_context(options, name);
    const CompletionContext& mapped = options.contexts[context];
    for (const Json& value : paced(one_or_many(values), 16)) {
      mapped.geo ? add_place(context, mapped.precision, value) : add_category(context, value);
    }
  }
  if (wanted_.empty()) throw illegal_argument("Missing mandatory contexts in context query");
  // Of two with one value, the later counts.
  std::ranges::reverse(wanted_);
  stable_sort_paced(wanted_, std::greater(), [](const Wanted& wanted) { return wanted.value.size(); });
}

void ContextFilter::add_category(std::uint32_t context, const Json& json) {
  if (!json.is_object()) return wanted_.push_back({context, json.as_string()});
  JsonFields fields(json, "category");
  wanted_.push_back({context, fields.require("context").as_string(), fields.take_bool("prefix").value_or(false),
                     static_cast<float>(take_positive(fields, "boost", 1))});
  fields.finish();
}

void ContextFilter::add_place(std::uint32_t context, int indexed_precision, const Json& json) {
  const Json full = json.is_object() ? json : Json::object({{"context", json}});
  JsonFields fields(full, "geo");
  const Json* given = fields.take("context");
  const Json point =
      given != nullptr ? *given : Json::object({{"lat", fields.require("lat")}, {"lon", fields.require("lon")}});
  const Json* precision = fields.take("precision");
  const std::string hash = context_geohash(
      point, std::min(indexed_precision, precision != nullptr ? parse_geohash_precision(*precision) : 12));
  const auto boost = static_cast<float>(take_positive(fields, "boost", 1));
  const Json* neighbours = fields.take("neighbours");
  fields.finish();

  std::vector<std::string> cells = {hash};
  if (neighbours != nullptr && !neighbours->items().empty()) {
    for (const Json& level : paced(neighbours->items(), 64)) {
      const std::size_t length = parse_geohash_precision(level);
      if (length < hash.size()) append_cell_block(hash.substr(0, length), cells);
    }
  } else if (std::ssize(hash) == indexed_precision) {
    append_cell_block(hash, cells);
  }
  for (std::string& cell : cells) wanted_.push_back({context, std::move(cell), true, boost});
}

float ContextFilter::greatest_boost() const {
  return wanted_.empty() ? 0 : std::ranges::max_element(wanted_, {}, &Wanted::boost)->boost;
}

std::optional<float> ContextFilter::boost(const CompletionEntry& entry) const {
  if (wanted_.empty()) return 0;
  for (const Wanted& wanted : paced(wanted_)) {
    if (wanted.context != entry.context) continue;
    if (wanted.prefix ? entry.context_value.starts_with(wanted.value) : entry.context_value == wanted.value)
      return wanted.boost;
  }
  return std::nullopt;
}

}  // namespace troupe
