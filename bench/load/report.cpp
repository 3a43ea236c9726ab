#include "bench/load/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/load/comparison.hpp"

namespace troupe::bench {
namespace {

constexpr const char* shown_figures[] = {
    "per_second",     "p50_ms",  "p90_ms", "p99_ms",  "max_ms",      "docs_per_second", "docs_visited", "refused",
    "refused_p99_ms", "hung_up", "errors", "seconds", "cpu_seconds", "cpu_us_each",     "memory_mb",    "disk_mb"};

std::string number_text(std::optional<double> value) {
  if (!value) return "";
  return fmt::format("{:.{}f}", *value, *value >= 100 || *value == std::floor(*value) ? 0 : *value >= 10 ? 1 : 2);
}

std::optional<bool> holds(const Check& check, std::optional<double> value) {
  if (!value) return std::nullopt;
  return *value <= check.at_most.value_or(*value) && *value >= check.at_least.value_or(*value);
}

std::string check_text(const Check& check) {
  return fmt::format("{} of [{}]{} is at {} {}", check.figure, check.row,
                     check.over.empty() ? "" : " over [" + check.over + "]", check.at_most ? "most" : "least",
                     number_text(check.at_most ? check.at_most : check.at_least));
}

std::string table_text(const Table& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& line : table) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const auto& line : table) {
    for (std::size_t i = 0; i < line.size(); ++i)
      text += i < 2 ? fmt::format("{:<{}}  ", line[i], widths[i]) : fmt::format("{:>{}}  ", line[i], widths[i]);
    text += '\n';
  }
  return text;
}

Json comparison_json(const Comparison& found) {
  const auto named = [](const Comparison::Operation& operation) {
    return Json::object({{"operation", operation.name}, {"ratio", operation.ratio}});
  };
  return Json::object({{"geometric_mean", found.geometric_mean},
                       {"worst", named(found.worst)},
                       {"best", named(found.best)},
                       {"ingest", found.ingest}});
}

}  // namespace

Table make_table(const Outcome& outcome) {
  std::vector<std::string> names;
  std::vector<std::string> figures;
  for (const Run& run : outcome.runs) {
    for (const Row& row : run.rows) {
      if (std::ranges::count(names, row.name) == 0) names.push_back(row.name);
    }
  }
  for (const char* figure : shown_figures) {
    const auto has_it = [&](const Run& run) {
      return std::ranges::any_of(run.rows, [&](const Row& row) { return row.figures.contains(figure); });
    };
    if (std::ranges::any_of(outcome.runs, has_it)) figures.emplace_back(figure);
  }
  const bool compared = outcome.runs.size() > 1;
  Table table = {{"", "server"}};
  table[0].insert(table[0].end(), figures.begin(), figures.end());
  if (compared) table[0].emplace_back("p50_ratio");
  for (const std::string& name : names) {
    for (const Run& run : outcome.runs) {
      const Row* row = run.find(name);
      if (row == nullptr) continue;
      auto& line = table.emplace_back(std::vector{name, run.server});
      for (const std::string& figure : figures) line.push_back(number_text(row->figure(figure)));
      if (compared) line.push_back(number_text(slowdown(outcome, *row)));
    }
  }
  return table;
}

std::vector<std::string> make_notes(const Outcome& outcome) {
  std::vector<std::string> notes;
  for (const Run& run : outcome.runs) {
    for (const Check& check : outcome.scenario.checks) {
      const auto value = run.value_of(check);
      const char* verdict = !value ? "not measured" : *holds(check, value) ? "holds" : "MISSED";
      notes.push_back(fmt::format("{}: {}: {} {}", run.server, check_text(check), verdict,
                                  value ? "(" + number_text(value) + ")" : ""));
    }
    for (const Row& row : run.rows) {
      if (!row.error.empty()) notes.push_back(fmt::format("{}: [{}] had errors: {}", run.server, row.name, row.error));
    }
  }
  return notes;
}

Table make_summary(const std::vector<Outcome>& outcomes) {
  Table table;
  const auto named = [](const Comparison::Operation& operation) {
    return fmt::format("{} ({})", number_text(operation.ratio), operation.name);
  };
  for (const Outcome& outcome : outcomes) {
    for (const Run& run : outcome.runs) {
      const auto found = Comparison::of(outcome, run);
      if (!found) continue;
      if (table.empty())
        table.push_back(
            {"", "against", "operations", "geometric mean", "worst", "best", "ingest", "disk_mb", "its disk_mb"});
      table.push_back({outcome.scenario.name, run.server, std::to_string(found->operations),
                       number_text(found->geometric_mean), named(found->worst), named(found->best),
                       number_text(found->ingest), number_text(found->disk_mb), number_text(found->other_disk_mb)});
    }
  }
  return table;
}

std::string text_summary(const std::vector<Outcome>& outcomes) {
  const Table table = make_summary(outcomes);
  if (table.empty()) return "";
  return fmt::format("\nHow many times as fast {} is:\n{}", outcomes[0].runs[0].server, table_text(table));
}

std::string text_report(const Outcome& outcome) {
  std::string text =
      fmt::format("\n{}: {}\n{}", outcome.scenario.name, outcome.scenario.description, table_text(make_table(outcome)));
  for (const std::string& note : make_notes(outcome)) text += note + '\n';
  return text;
}

Json json_report(const std::vector<Outcome>& outcomes) {
  Json report = Json::object();
  for (const Outcome& outcome : outcomes) {
    for (const Run& run : outcome.runs) {
      Json shown = Json::object({{"server", run.server}, {"rows", Json::object()}, {"checks", Json::array()}});
      for (const Row& row : run.rows) {
        for (const auto& [figure, value] : row.figures) shown["rows"][row.name][figure] = value;
      }
      for (const Check& check : outcome.scenario.checks) {
        const auto value = run.value_of(check);
        shown["checks"].push_back(Json::object({{"check", check_text(check)},
                                                {"value", value ? Json(*value) : Json()},
                                                {"holds", value ? Json(*holds(check, value)) : Json()}}));
      }
      if (const auto found = Comparison::of(outcome, run)) shown["comparison"] = comparison_json(*found);
      report[outcome.scenario.name].push_back(std::move(shown));
    }
  }
  return report;
}

}  // namespace troupe::bench
