#include "bench/load/results.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.hpp"

namespace troupe::bench {
namespace {

/// By the nearest rank.
double percentile(const std::vector<double>& sorted, double share) {
  return sorted[std::max<std::size_t>(1, std::ceil(share * sorted.size())) - 1];
}

}  // namespace

// Only the head of a reply is read: parsing it all would cost the CPU that the server is measured on.
bool has_succeeded(const Reply& reply) {
  const std::string_view head = std::string_view(reply.body).substr(0, 1000);
  const auto says = [&](std::string_view text) { return head.find(text) != std::string_view::npos; };
  return reply.status / 100 == 2 && !says(R"("errors":true)") && !says(R"("timed_out":true)") &&
         !says(R"("failures":[{)") && (!says(R"("failed":)") || says(R"("failed":0)") || head.ends_with(':'));
}

void Tally::add(const Reply& reply) {
  const double millis = std::chrono::duration<double, std::milli>(reply.latency).count();
  if (reply.status == Reply::hung_up) {
    ++hung_up_;
  } else if (reply.status == 429) {
    refused_.push_back(millis);
  } else if (!has_succeeded(reply)) {
    if (errors_++ == 0) first_error_ = fmt::format("{} {}", reply.status, reply.body.substr(0, 400));
  } else {
    answered_.push_back(millis);
    constexpr std::string_view profiled = R"("docs_visited")";
    if (::memmem(reply.body.data(), reply.body.size(), profiled.data(), profiled.size()) == nullptr) return;
    Json body = Json::parse(reply.body);
    for (Json& shard : body["profile"]["shards"].items())
      docs_visited_ = docs_visited_.value_or(0) + shard["docs_visited"].as_double();
  }
}

Row Tally::finish(std::string name, Clock::duration elapsed) {
  Row row{std::move(name),
          {{"per_second", answered_.size() / std::chrono::duration<double>(elapsed).count()}},
          first_error_};
  std::ranges::sort(answered_);
  std::ranges::sort(refused_);
  for (const auto& [figure, share] :
       {std::pair("p50_ms", 0.5), {"p90_ms", 0.9}, {"p99_ms", 0.99}, {"p999_ms", 0.999}, {"max_ms", 1.0}}) {
    if (!answered_.empty()) row.figures[figure] = percentile(answered_, share);
  }
  row.figures["answered"] = answered_.size();
  if (!refused_.empty())
    row.figures.insert({{"refused", refused_.size()}, {"refused_p99_ms", percentile(refused_, 0.99)}});
  if (hung_up_ != 0) row.figures["hung_up"] = hung_up_;
  if (errors_ != 0) row.figures["errors"] = errors_;
  if (docs_visited_) row.figures["docs_visited"] = *docs_visited_ / answered_.size();
  return row;
}

const Row* Run::find(const std::string& name) const {
  const auto found = std::ranges::find(rows, name, &Row::name);
  return found == rows.end() ? nullptr : &*found;
}

std::optional<double> Run::value_of(const Check& check) const {
  const auto figure_of = [&](const std::string& name) {
    return find(name) == nullptr ? std::nullopt : find(name)->figure(check.figure);
  };
  const auto value = figure_of(check.row);
  const auto base = check.over.empty() ? 1 : figure_of(check.over);
  return value && base && *base != 0 ? std::optional(*value / *base) : std::nullopt;
}

}  // namespace troupe::bench
