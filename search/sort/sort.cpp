#include "search/sort/sort.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/one_or_many.hpp"
#include "base/pacing.hpp"
#include "search/query/geo/distance_sort.hpp"
#include "search/script/script_sort.hpp"

namespace troupe {
namespace {

constexpr std::size_t most_sort_keys = 128;

bool parse_descending(const Json& order) {
  const std::string name = absl::AsciiStrToUpper(order.as_string());
  if (name != "ASC" && name != "DESC") throw illegal_argument("unknown sort order [{}]; use [asc] or [desc]", name);
  return name == "DESC";
}

std::shared_ptr<const SortKey::Nested> parse_nested_sort(const Json& json, ParseContext& context) {
  JsonFields fields(json, "nested");
  auto nested = std::make_shared<SortKey::Nested>();
  nested->path = fields.require("path").as_string();
  if (const Json* filter = fields.take("filter")) nested->filter = parse_query(*filter, context);
  if (const auto most = fields.take_int("max_children")) nested->max_children = std::max(*most, 0);
  if (const Json* inner = fields.take("nested")) nested->inner = parse_nested_sort(*inner, context);
  fields.finish();
  return nested;
}

void parse_field_options(JsonFields& options, ParseContext& context, SortKey& key) {
  if (const Json* missing = options.take("missing"))
    key.missing = missing->is_scalar() ? *missing : missing->as_string();
  take_value_choice(options, context, key);
  key.unmapped_type = options.take_string("unmapped_type");
  if (const auto type = options.take_string("numeric_type")) {
    key.numeric_type = absl::AsciiStrToLower(*type);
    const auto known = {"long", "double", "date", "date_nanos", "unsigned_long"};
    if (std::ranges::find(known, *key.numeric_type) == known.end()) {
      throw illegal_argument(
          "invalid value for [numeric_type], must be one of [long, double, date, date_nanos, unsigned_long], got {}",
          *type);
    }
  }
}

/// `body` is null, an order, or an object of options.
SortKey parse_key(const std::string& name, const Json& body, ParseContext& context) {
  if (body.is_object() && name == "_script") return parse_script_sort(body, context);
  if (body.is_object() && (name == "_geo_distance" || name == "_geoDistance"))
    return parse_geo_distance_sort(body, context);
  using Kind = SortKey::Kind;
  const Kind kind = name == "_score"       ? Kind::score
                    : name == "_doc"       ? Kind::doc
                    : name == "_shard_doc" ? Kind::shard_doc
                                           : Kind::field;
  SortKey key{.kind = kind, .descending = kind == Kind::score, .field = name};
  if (!body.is_object()) {
    if (!body.is_null()) key.descending = parse_descending(body);
    return key;
  }
  JsonFields options(body, kind == Kind::score ? "_score" : "field_sort");
  if (const Json* order = options.take("order")) key.descending = parse_descending(*order);
  if (kind != Kind::score) parse_field_options(options, context, key);
  options.finish();
  return key;
}

template <class T>
int three_way(const T& a, const T& b) {
  return a < b ? -1 : b < a ? 1 : 0;
}

/// Every number of a sort is exact as a `long double`.
long double widen(const SortValue& number) {
  if (const auto* integer = std::get_if<std::int64_t>(&number)) return *integer;
  if (const auto* real = std::get_if<float>(&number)) return *real;
  if (const auto* real = std::get_if<double>(&number)) return *real;
  if (std::holds_alternative<std::string>(number)) {
    throw illegal_argument(
        "Can't do sort across indices, as a field is a number in one index, and a keyword in another");
  }
  throw illegal_argument(
      "Can't do sort across indices, as a field has [unsigned_long] type in one index, and different type in another "
      "index!");
}

bool is_nan(const SortValue& value) {
  if (const auto* real = std::get_if<double>(&value)) return std::isnan(*real);
  const auto* real = std::get_if<float>(&value);
  return real != nullptr && std::isnan(*real);
}

/// As Java orders numbers: -0.0 is below 0.0, and NaN, whatever its sign bit, is above all.
int ascending(const SortValue& a, const SortValue& b) {
  const auto* const text = std::get_if<std::string>(&a);
  if (const auto* other = std::get_if<std::string>(&b); text != nullptr && other != nullptr)
    return three_way(text->compare(*other), 0);
  if (is_nan(a) || is_nan(b)) return three_way(is_nan(a), is_nan(b));
  if (a.index() != b.index()) return three_way(widen(a), widen(b));
  if (const auto* score = std::get_if<float>(&a))
    return three_way(to_sortable(*score), to_sortable(std::get<float>(b)));
  if (const auto* real = std::get_if<double>(&a))
    return three_way(to_sortable(*real), to_sortable(std::get<double>(b)));
  return three_way(a, b);
}

}  // namespace

SortMode parse_sort_mode(const Json& name) {
  static const std::map<std::string, SortMode> modes = {{"min", SortMode::min},
                                                        {"max", SortMode::max},
                                                        {"sum", SortMode::sum},
                                                        {"avg", SortMode::avg},
                                                        {"median", SortMode::median}};
  const auto found = modes.find(absl::AsciiStrToLower(name.as_string()));
  if (found == modes.end()) throw illegal_argument("Unknown SortMode [{}]", name.as_string());
  return found->second;
}

double apply_sort_mode(SortMode mode, std::span<const double> numbers) {
  const std::size_t count = numbers.size();
  if (mode == SortMode::min) return numbers.front();
  if (mode == SortMode::max) return numbers.back();
  if (mode == SortMode::median)
    return count % 2 == 1 ? numbers[count / 2] : (numbers[count / 2 - 1] + numbers[count / 2]) / 2;
  const double sum = std::accumulate(numbers.begin(), numbers.end(), 0.0);
  return mode == SortMode::sum ? sum : sum / static_cast<double>(count);
}

void take_value_choice(JsonFields& options, ParseContext& context, SortKey& key) {
  if (const Json* mode = options.take("mode")) key.mode = parse_sort_mode(*mode);
  if (const Json* nested = options.take("nested")) key.nested = parse_nested_sort(*nested, context);
  if (const Json* path = options.take("nested_path")) {
    if (key.nested != nullptr) throw illegal_argument("Setting both nested_path/nested_filter and nested not allowed");
    const Json* filter = options.take("nested_filter");
    key.nested = parse_nested_sort(Json::object({{"path", *path}, {"filter", filter ? *filter : Json()}}), context);
  }
}

Sort Sort::by_relevance() { return {.keys = {SortKey()}, .relevance = true}; }

Sort Sort::parse(const Json& json, ParseContext& context) {
  Sort sort;
  const auto add = [&](const std::string& name, const Json& body) {
    if (sort.keys.size() == most_sort_keys) throw illegal_argument("[sort] has more than [{}] keys", most_sort_keys);
    sort.keys.push_back(parse_key(name, body, context));
  };
  for (const Json& item : paced(one_or_many(json))) {
    if (item.is_string()) {
      add(item.string(), {});
    } else if (item.is_object()) {
      for (const auto& [name, body] : item.members()) add(name, body);
    } else {
      throw illegal_argument(
          "malformed sort format, within the sort array, an object, or an actual string are allowed");
    }
  }
  return sort.keys.empty() || (sort.keys.size() == 1 && sort.led_by_score()) ? by_relevance() : sort;
}

bool Sort::needs_scores() const {
  return std::ranges::any_of(keys, [](const SortKey& key) {
    return key.kind == SortKey::Kind::score || (key.computed != nullptr && key.computed->needs_scores());
  });
}

int Sort::compare(std::size_t key, const SortValue& a, const SortValue& b) const {
  const auto* const first = std::get_if<std::int64_t>(&a);
  if (const auto* second = std::get_if<std::int64_t>(&b); first != nullptr && second != nullptr)
    return keys[key].descending ? three_way(*second, *first) : three_way(*first, *second);
  if (a.index() == 0 || b.index() == 0) {
    const int missing_last = three_way(a.index() == 0, b.index() == 0);
    return keys[key].missing_first() ? -missing_last : missing_last;
  }
  return keys[key].descending ? ascending(b, a) : ascending(a, b);
}

int Sort::compare(const std::vector<SortValue>& a, const std::vector<SortValue>& b) const {
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (const int order = compare(key, a[key], b[key])) return order;
  }
  return 0;
}

bool Sort::before(const Hit& a, const Hit& b) const {
  const int order = compare(a.sort, b.sort);
  return order != 0 ? order < 0 : std::tie(a.shard, a.doc) < std::tie(b.shard, b.doc);
}

}  // namespace troupe
