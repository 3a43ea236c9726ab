#include <algorithm>

#include "actors/services/ingest/processor.hpp"
#include "base/pacing.hpp"
#include "base/utf8.hpp"

namespace troupe::ingest {
namespace {

struct CsvDialect {
  /// One character each.
  std::string separator;
  std::string quote;
  bool trims;
};

/// The cells of one line.
class CsvCells {
 public:
  CsvCells(const CsvDialect& dialect, std::string_view line) : dialect_(dialect), line_(line) {}

  /// None at the end. As in OpenSearch, a cell of blanks is empty, and is none if it is the last.
  std::optional<std::string> next() {
    const std::size_t start = at_;
    skip_blanks();
    if (at_ == line_.size()) return std::nullopt;
    if (skips(dialect_.separator)) return "";
    return skips(dialect_.quote) ? quoted() : unquoted(dialect_.trims ? at_ : start);
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t'; }

  bool sees(std::string_view text) const { return line_.substr(at_).starts_with(text); }
  bool skips(std::string_view text) {
    if (!sees(text)) return false;
    at_ += text.size();
    return true;
  }
  void skip_blanks() {
    while (at_ < line_.size() && is_blank(line_[at_]) && !sees(dialect_.separator)) pace_at(++at_);
  }

  std::string unquoted(std::size_t start) {
    for (; at_ < line_.size() && !sees(dialect_.separator); pace_at(++at_)) {
      if (line_[at_] == '\n' || line_[at_] == '\r' || sees(dialect_.quote))
        throw illegal_argument("Illegal character inside unquoted field at {}", at_);
    }
    std::string_view cell = line_.substr(start, at_ - start);
    // OpenSearch leaves the end of a line as it is.
    while (dialect_.trims && at_ < line_.size() && is_blank(cell.back())) cell.remove_suffix(1);
    skips(dialect_.separator);
    return copy_paced(cell);
  }

  std::string quoted() {
    std::string cell;
    for (;; append_paced(cell, dialect_.quote)) {
      const std::size_t end = line_.find(dialect_.quote, at_);
      if (end == std::string_view::npos) throw illegal_argument("Unmatched quote");
      append_paced(cell, line_.substr(at_, end - at_));
      at_ = end + dialect_.quote.size();
      if (!skips(dialect_.quote)) break;
    }
    skip_blanks();
    if (at_ < line_.size() && !skips(dialect_.separator)) {
      throw illegal_argument("character '{}' after quoted field at {}",
                             line_.substr(at_, utf8::advance(line_, at_) - at_), at_);
    }
    return cell;
  }

  const CsvDialect& dialect_;
  std::string_view line_;
  std::size_t at_ = 0;
};

std::string take_csv_character(ProcessorOptions& options, std::string_view key, std::string_view otherwise) {
  std::string text = options.text(key, otherwise);
  if (utf8::length(text) != 1) throw bad_option(key, fmt::format("{} has to be a single character", key));
  return text;
}

}  // namespace

Processor make_csv(ProcessorOptions& options) {
  std::vector<FieldPath> targets;
  for (const std::string& name : paced(options.texts("target_fields"), 8)) targets.emplace_back(name);
  if (targets.empty()) throw bad_option("target_fields", "target fields list can't be empty");
  const CsvDialect dialect{take_csv_character(options, "separator", ","), take_csv_character(options, "quote", "\""),
                           options.flag("trim")};
  const Json* empty = options.take("empty_value");
  return [targets, dialect, empty_value = empty != nullptr ? *empty : Json(), field = options.path("field"),
          ignore_missing = options.flag("ignore_missing")](IngestDocument& document) {
    const std::string* given = document.text_input(field, ignore_missing);
    if (given == nullptr) return;
    const std::string line = copy_paced(*given);
    CsvCells cells(dialect, line);
    for (const FieldPath& target : targets) {
      std::optional<std::string> cell = cells.next();
      if (!cell) break;
      document.spend(8);
      if (!cell->empty() || !empty_value.is_null())
        document.set(target, cell->empty() ? empty_value : Json(std::move(*cell)));
    }
  };
}

}  // namespace troupe::ingest
