#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/load/report.hpp"

namespace troupe::bench {
namespace {

constexpr double plot_left = 330;
constexpr double plot_width = 600;

std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : text) out += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  return out;
}

const char* colour_of(std::size_t server) {
  constexpr const char* colours[] = {"#0b6e99", "#c2571a", "#4d7c0f", "#7e22ce"};
  return colours[server % std::size(colours)];
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text,
                     std::string_view colour = "#333") {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}" fill="{}">{}</text>)", x, y, anchor, colour,
                     escaped(text));
}

std::string svg(const std::string& content, double height) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="960" height="{:.0f}" font-family="sans-serif" font-size="12">{}</svg>)",
      height, content);
}

/// For each row and server, a dot at the median and a line to the 99th percentile, on a logarithmic axis.
std::string latency_plot(const Outcome& outcome) {
  constexpr int lowest = -2;
  constexpr int decades = 6;
  const auto x_of = [](double millis) {
    return plot_left + plot_width * std::clamp((std::log10(millis) - lowest) / decades, 0.0, 1.0);
  };
  std::string marks;
  double y = 40;
  for (const Row& first : outcome.runs.front().rows) {
    if (!first.figure("p50_ms")) continue;
    marks += svg_text(plot_left - 10, y + 4, "end", first.name);
    for (std::size_t server = 0; server < outcome.runs.size(); ++server, y += 9) {
      const Row* row = outcome.runs[server].find(first.name);
      if (row == nullptr || !row->figure("p50_ms")) continue;
      marks += fmt::format(
          R"(<path d="M{0:.0f} {2}H{1:.0f}" stroke="{3}" stroke-width="2"/><circle cx="{0:.0f}" cy="{2}" r="4" fill="{3}"/>)",
          x_of(*row->figure("p50_ms")), x_of(*row->figure("p99_ms")), y, colour_of(server));
    }
    y += 9;
  }
  std::string axis;
  for (int decade = lowest; decade <= lowest + decades; ++decade) {
    const double millis = std::pow(10, decade);
    axis += fmt::format(R"(<path d="M{:.0f} 26V{}" stroke="#ddd"/>)", x_of(millis), y) +
            svg_text(x_of(millis), 18, "middle", fmt::format("{:g} ms", millis));
  }
  for (std::size_t server = 0; server < outcome.runs.size(); ++server) {
    axis += svg_text(plot_left + 150 * server, y + 16, "start", "● " + outcome.runs[server].server, colour_of(server));
  }
  return svg(axis + marks, y + 24);
}

std::string memory_plot(const Outcome& outcome) {
  constexpr double height = 120;
  double last = 1;
  double most = 1;
  for (const Run& run : outcome.runs) {
    for (const auto& [seconds, megabytes] : run.memory) {
      last = std::max(last, seconds);
      most = std::max(most, megabytes);
    }
  }
  std::string marks =
      fmt::format(R"(<path d="M{} 10v{}h{}" fill="none" stroke="#999"/>)", plot_left, height, plot_width);
  marks += svg_text(plot_left - 10, 16, "end", fmt::format("{:.0f} MB", most)) +
           svg_text(plot_left + plot_width, height + 26, "end", fmt::format("{:.0f} s", last));
  for (std::size_t server = 0; server < outcome.runs.size(); ++server) {
    std::string points;
    for (const auto& [seconds, megabytes] : outcome.runs[server].memory) {
      points +=
          fmt::format("{:.0f},{:.0f} ", plot_left + plot_width * seconds / last, 10 + height * (1 - megabytes / most));
    }
    marks +=
        fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>)", points, colour_of(server));
  }
  return svg(marks, height + 34);
}

std::string table_html(const Table& table) {
  std::string html = "<table>";
  for (const auto& line : table) {
    html += "<tr>";
    for (const std::string& cell : line) html += "<td>" + escaped(cell);
  }
  return html + "</table>";
}

}  // namespace

std::string html_report(const std::vector<Outcome>& outcomes, const std::string& command) {
  std::string page = R"(<!doctype html><meta charset="utf-8"><title>troupe-bench</title><style>
body { font: 14px sans-serif; margin: 2em; color: #222 } table { border-collapse: collapse }
td { padding: 2px 8px; text-align: right; border-bottom: 1px solid #eee; white-space: nowrap }
td:nth-child(-n+2) { text-align: left } tr:first-child { font-weight: bold }
</style><h1>troupe-bench</h1><p><code>)" +
                     escaped(command) + "</code>" + table_html(make_summary(outcomes));
  for (const Outcome& outcome : outcomes) {
    page += fmt::format("<h2>{}</h2><p>{}<h3>Latency, from the median to the 99th percentile</h3>{}<h3>Memory</h3>{}",
                        escaped(outcome.scenario.name), escaped(outcome.scenario.description), latency_plot(outcome),
                        memory_plot(outcome));
    page += table_html(make_table(outcome));
    for (const std::string& note : make_notes(outcome)) page += "<p>" + escaped(note);
  }
  return page + '\n';
}

}  // namespace troupe::bench
