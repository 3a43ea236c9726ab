#include "search/aggregations/metrics/statistics.hpp"

#include "base/number_text.hpp"

namespace troupe::aggs {

void Statistics::add(double value) {
  ++count;
  sum.add(value);
  min = least_of(min, value);
  max = greatest_of(max, value);
  squares.add(value * value);
}

std::optional<double> Statistics::property(std::string_view name, bool extended, double sigma) const {
  const double total = sum.value();
  if (name == "count") return count;
  if (name == "sum") return total;
  if (name == "min") return min;
  if (name == "max") return max;
  if (name == "avg") return total / count;
  if (!extended) return std::nullopt;
  if (name == "sum_of_squares") return squares.value();

  const bool sampling = name.ends_with("_sampling");
  if (sampling || name.ends_with("_population")) name = name.substr(0, name.rfind('_'));
  double variance = (squares.value() - total * total / count) / (sampling ? count - 1 : count);
  if (variance < 0) variance = 0;
  if (name == "variance") return variance;
  if (name == "std_deviation") return std::sqrt(variance);
  if (name == "std_upper") return total / count + std::sqrt(variance) * sigma;
  if (name == "std_lower") return total / count - std::sqrt(variance) * sigma;
  return std::nullopt;
}

double StatisticsResults::value(std::uint32_t row, std::string_view property) const {
  const std::optional<double> found = rows_[row].property(property, sigma_.has_value(), sigma_.value_or(0));
  return found ? *found : Results::value(row, property);
}

void StatisticsResults::write(std::uint32_t row, Output& out) const {
  JsonWriter& json = out.json;
  const bool empty = rows_[row].count == 0;
  const bool with_text = !empty && shows_text(format_);
  const auto write_value = [&](std::string_view property, bool as_text) {
    if (empty && property != "sum") {
      json.null();
    } else if (as_text) {
      json.value(format_->format_double(value(row, property)));
    } else {
      json.value(value(row, property));
    }
  };
  const auto write_all = [&](std::initializer_list<std::string_view> names, bool as_text) {
    for (const std::string_view name : names) {
      as_text ? json.key(std::string(name) + "_as_string") : json.key(name);
      write_value(name, as_text);
    }
  };

  json.field("count", static_cast<std::uint64_t>(rows_[row].count));
  for (const bool as_text : {false, true}) {
    if (!as_text || with_text) write_all({"min", "max", "avg", "sum"}, as_text);
  }
  for (const bool as_text : {false, true}) {
    if (!sigma_ || (as_text && !with_text)) return;
    write_all({"sum_of_squares", "variance", "variance_population", "variance_sampling", "std_deviation",
               "std_deviation_population", "std_deviation_sampling"},
              as_text);
    json.begin_object(as_text ? "std_deviation_bounds_as_string" : "std_deviation_bounds");
    for (const std::string_view name :
         {"upper", "lower", "upper_population", "lower_population", "upper_sampling", "lower_sampling"}) {
      json.key(name);
      write_value("std_" + std::string(name), as_text);
    }
    json.end_object();
  }
}

double take_sigma(Definition& definition) {
  const double sigma = definition.fields.take_double("sigma").value_or(2);
  if (!(sigma >= 0)) {
    throw illegal_argument("[sigma] must be greater than or equal to 0. Found [{}] in [{}]", java_text(sigma),
                           definition.name);
  }
  return sigma;
}

}  // namespace troupe::aggs
