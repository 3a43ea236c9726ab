#include "cli/input/delimited_rows.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace troupe {
namespace {

/// No UTF-8 text has this byte.
constexpr unsigned char no_quote = 0xFF;
/// How far a closing quote is looked for on later lines.
constexpr std::size_t most_quoted_bytes = 8 << 20;

}  // namespace

DelimitedRows::DelimitedRows(std::function<bool(TextLine&)> next_line, char delimiter, QuoteRule quotes)
    : next_line_(std::move(next_line)), delimiter_(delimiter), quotes_(quotes) {
  csv_init(&parser_, 0);
  csv_set_delim(&parser_, delimiter);
  csv_set_blk_size(&parser_, 64 << 10);
}

bool DelimitedRows::take_line(TextLine& line) {
  if (put_back_.empty()) return next_line_(line);
  line = std::move(put_back_.front());
  put_back_.pop_front();
  return true;
}

DelimitedRows::Outcome DelimitedRows::feed(const std::string& line) {
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    static_cast<DelimitedRows*>(self)->cells_.emplace_back(std::string_view(static_cast<const char*>(text), size));
  };
  const auto on_row = [](int, void* self) { static_cast<DelimitedRows*>(self)->outcome_ = Outcome::complete; };
  outcome_ = Outcome::within_quotes;
  if (csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) < line.size()) return Outcome::malformed;
  if (!line.ends_with('\n') && !line.ends_with('\r')) csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
  return outcome_;
}

DelimitedRows::Outcome DelimitedRows::parse_alone(const std::string& line, unsigned char options, unsigned char quote) {
  csv_set_opts(&parser_, 0);
  csv_fini(&parser_, nullptr, nullptr, nullptr);
  cells_.clear();
  csv_set_opts(&parser_, options);
  csv_set_quote(&parser_, quote);
  return feed(line);
}

bool DelimitedRows::needed_quotes(const std::vector<TextLine>& later_lines, const std::string& first_line) const {
  // Lines that are each a whole row are not one row, whatever their stray quotes say.
  const auto is_whole_row = [&](const std::string& text) {
    return static_cast<std::size_t>(std::count(text.begin(), text.end(), delimiter_)) + 1 == cells_.size();
  };
  if (!later_lines.empty()) {
    return !is_whole_row(first_line) || !std::all_of(later_lines.begin(), later_lines.end(),
                                                     [&](const auto& line) { return is_whole_row(line.text); });
  }
  // Excel quotes for a comma even between tabs.
  return std::any_of(cells_.begin(), cells_.end(),
                     [](const std::string& cell) { return cell.find_first_of("\"\t,") != std::string::npos; });
}

bool DelimitedRows::parse_quoted(InputRecord& row) {
  std::vector<TextLine> later_lines;
  Outcome outcome = parse_alone(row.text, CSV_STRICT, '"');
  std::size_t bytes = 0;
  for (TextLine line; outcome == Outcome::within_quotes && bytes < most_quoted_bytes && take_line(line);) {
    outcome = feed(line.text);
    bytes += line.text.size();
    later_lines.push_back(std::exchange(line, {}));
  }
  if (outcome == Outcome::complete && (quotes_ == QuoteRule::csv || needed_quotes(later_lines, row.text))) {
    for (const TextLine& line : later_lines) row.text += line.text;
    return true;
  }
  put_back_.insert(put_back_.begin(), std::move_iterator(later_lines.begin()), std::move_iterator(later_lines.end()));
  if (quotes_ != QuoteRule::csv) return false;
  if (parse_alone(row.text, 0, '"') == Outcome::complete) return true;
  // `"exact phrase" more` is a field that someone typed, but a lone quote has lost a part of its row.
  if (std::count(row.text.begin(), row.text.end(), '"') % 2 != 0) {
    row.problem = "a quote is not closed; if quotes are ordinary characters in this file, give --quotes none";
  }
  return false;
}

bool DelimitedRows::next(InputRecord& row) {
  if (!take_line(line_)) return false;
  row.line = line_.number;
  row.text.swap(line_.text);
  row.problem.clear();
  const bool has_quotes = quotes_ != QuoteRule::none && row.text.find('"') != std::string::npos;
  if (!has_quotes || !parse_quoted(row)) parse_alone(row.text, 0, no_quote);
  row.cells.swap(cells_);
  return true;
}

}  // namespace troupe
