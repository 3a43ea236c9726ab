#include "http/api/cat/table.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

struct ChosenColumn {
  std::string heading;
  const CatColumn* column;
};

std::vector<std::string> names_of(const CatColumn& column) {
  return split_list(column.names.substr(column.names.starts_with('-') ? 1 : 0));
}

/// Null if the row has none.
const Json* cell_of(const Json& row, const CatColumn& column) {
  const std::string_view names = column.names.substr(column.names.starts_with('-') ? 1 : 0);
  static const Json zero = 0;
  if (column.path == CatColumn::never) return row.find("figures") != nullptr ? &zero : nullptr;
  const Json* value = row.find(names.substr(0, names.find(',')));
  if (value == nullptr && !column.path.empty()) {
    value = &row;
    for (const std::string& name : split_list(column.path, '.')) value = value != nullptr ? value->find(name) : nullptr;
  }
  return value != nullptr && value->is_null() ? nullptr : value;
}

/// As in OpenSearch, a name that no column has chooses nothing.
std::vector<ChosenColumn> choose_columns(const CatColumns& columns, const std::vector<std::string>& wanted) {
  std::vector<ChosenColumn> chosen;
  for (const std::string& pattern : wanted) {
    checkpoint();
    for (const CatColumn& column : columns) {
      const std::vector<std::string> names = names_of(column);
      if (std::ranges::none_of(names, [&](const std::string& name) { return glob_match(pattern, name); })) continue;
      const std::string& heading = is_glob(pattern) ? names.front() : pattern;
      if (std::ranges::count(chosen, heading, &ChosenColumn::heading) == 0) chosen.push_back({heading, &column});
    }
  }
  return chosen;
}

std::vector<ChosenColumn> columns_to_show(const CatColumns& columns, const Request& request) {
  if (!request.text("h").empty()) return choose_columns(columns, request.list("h"));
  std::vector<ChosenColumn> chosen;
  for (const CatColumn& column : columns) {
    if (request.flag(column.shown_by, !column.names.starts_with('-')))
      chosen.push_back({names_of(column).front(), &column});
  }
  return chosen;
}

void sort_rows(Json::Array& rows, const CatColumns& columns, const std::vector<std::string>& keys) {
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    const bool descending = key->ends_with(":desc");
    const std::string name = key->substr(0, descending || key->ends_with(":asc") ? key->rfind(':') : key->size());
    const std::vector<ChosenColumn> named = choose_columns(columns, {name});
    if (named.empty()) throw illegal_argument("Unable to sort by unknown sort key `{}`", name);
    const CatColumn& column = *named.front().column;
    stable_sort_paced(rows, [&](const Json& left, const Json& right) {
      const Json* a = cell_of(descending ? right : left, column);
      const Json* b = cell_of(descending ? left : right, column);
      if (a == nullptr || b == nullptr) return b != nullptr;
      return column.kind == CatColumn::Kind::text ? a->as_string() < b->as_string() : a->as_double() < b->as_double();
    });
  }
}

std::string cell_text(const Request& request, const Json& value, CatColumn::Kind kind) {
  if (kind == CatColumn::Kind::text || kind == CatColumn::Kind::number) return value.as_string();
  if (kind == CatColumn::Kind::bytes) {
    const auto unit = request.param("bytes");
    if (!unit) return byte_size_text(value.as_unsigned());
    return std::to_string(value.as_long() / parse_byte_size('1' + *unit, "bytes"));
  }
  const std::chrono::nanoseconds time(value.as_long() * (kind == CatColumn::Kind::millis ? 1'000'000 : 1));
  const auto unit = request.param("time");
  return unit ? std::to_string(time / parse_duration('1' + *unit, "time")) : duration_text(time);
}

using TextRows = std::vector<std::vector<std::string>>;

/// `on_right` says how each column is aligned.
std::string aligned_text(TextRows rows, const std::vector<bool>& on_right, std::string_view separator) {
  std::vector<std::size_t> widths(on_right.size());
  for (const auto& row : paced(rows, 8)) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], utf8::length(row[i]));
  }
  std::string out;
  for (auto& row : paced(rows, 16)) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      // A user's text must not start a row of its own, or speak to the terminal.
      std::ranges::replace_if(
          row[i], [](unsigned char c) { return c < ' '; }, ' ');
      const std::string padding(widths[i] - utf8::length(row[i]), ' ');
      out += on_right[i] ? padding + row[i] : row[i];
      if (i + 1 < row.size()) out.append(on_right[i] ? "" : padding).append(separator);
    }
    append_paced(out, "\n");
    row = std::vector<std::string>();
  }
  return out;
}

Response help_response(const CatColumns& columns) {
  TextRows rows;
  for (const CatColumn& column : columns) {
    const std::size_t comma = column.names.find(',');
    const std::string aliases(comma == std::string_view::npos ? "" : column.names.substr(comma + 1));
    rows.push_back({names_of(column).front(), aliases, std::string(column.description)});
  }
  return Response::text(aligned_text(std::move(rows), {false, false, false}, " | "));
}

Response table_response(const CatTable& table, Request& request) {
  if (request.flag("help", false)) return help_response(table.columns);
  CatColumns columns = table.columns;
  columns.insert(columns.end(), table.unlisted.begin(), table.unlisted.end());
  const std::vector<ChosenColumn> chosen = columns_to_show(columns, request);
  Json::Array rows = table.rows(request);
  sort_rows(rows, columns, request.list("s"));
  for (Json& row : rows) {
    checkpoint();
    Json::Object shown;
    for (const auto& [heading, column] : chosen) {
      const Json* value = cell_of(row, *column);
      shown.push_back({heading, value == nullptr ? Json() : Json(cell_text(request, *value, column->kind))});
    }
    row = std::move(shown);
  }
  const bool accepts_json = request.header("accept").starts_with("application/json");
  if (request.param("format") ? request.text("format") == "json" : accepts_json)
    return Response::json(Json(std::move(rows)));

  TextRows lines(request.flag("v", false) ? 1 : 0);
  std::vector<bool> on_right;
  for (const auto& [heading, column] : chosen) {
    if (!lines.empty()) lines.front().push_back(heading);
    on_right.push_back(column->kind != CatColumn::Kind::text);
  }
  lines.reserve(rows.size() + 1);
  for (Json& row : paced(rows, 16)) {
    auto& line = lines.emplace_back();
    for (const JsonMember& cell : row.members()) line.push_back(cell.value.is_null() ? "" : cell.value.string());
    row = Json();
  }
  return Response::text(aligned_text(std::move(lines), on_right, " "));
}

}  // namespace

Route cat_route(CatTable table) {
  Route route{"GET", table.paths, metadata_params + "help,h,s,v,bytes,time,~local," + table.params};
  route.handler = [table = std::move(table)](Request& request) { return table_response(table, request); };
  return route;
}

Json timed_row() {
  const std::int64_t now = now_millis();
  return Json::object({{"epoch", now / 1000}, {"timestamp", clock_text(now)}});
}

std::string clock_text(std::int64_t millis) {
  const std::int64_t seconds = millis / 1000;
  return fmt::format("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
}

}  // namespace troupe
