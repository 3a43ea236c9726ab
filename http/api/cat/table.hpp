#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "http/server/request.hpp"

namespace troupe {

struct CatColumn {
  /// All but text are numbers, which sort as such and stand on the right. The `bytes` and `time` parameters choose the
  /// units of sizes and durations.
  enum class Kind { text, number, bytes, millis, nanos };

  /// The `path` of a count of what Troupe never does: it is 0 in each row that has `figures`.
  static constexpr std::string_view never = "-";

  /// Its name, then its aliases, with commas between. A leading `-` keeps it out unless `h` names it.
  std::string_view names;
  std::string_view description;
  Kind kind = Kind::text;
  /// Where a row without a member of the column's name has its value, such as "docs.count".
  std::string_view path;
  /// A parameter, such as "detailed", that says whether it is shown without `h`.
  std::string_view shown_by;
};

using CatColumns = std::vector<CatColumn>;

/// One `_cat` endpoint.
struct CatTable {
  std::vector<std::string_view> paths;
  /// Beyond those that every table takes.
  std::string params;
  CatColumns columns;
  /// An object for each row.
  std::function<Json::Array(Request&)> rows;
  /// Further ones that `h` and `s` may name. OpenSearch lacks them, and `help` leaves them out.
  CatColumns unlisted;
};

/// Serves a table as text or JSON, as `help`, `h`, `s`, `v`, `bytes`, `time` and `format` ask.
Route cat_route(CatTable table);

void add_cluster_tables(std::vector<CatTable>& tables);
void add_index_tables(std::vector<CatTable>& tables);
void add_recovery_table(std::vector<CatTable>& tables);
void add_snapshot_tables(std::vector<CatTable>& tables);
/// Appends the columns that come from a row's `figures`, which `figures_json` makes; `before_warmers` stand among them.
CatColumns with_figure_columns(CatColumns columns, const CatColumns& before_warmers);
/// Those of the request cache, from the same.
CatColumns request_cache_columns();
/// A row with the `epoch` and `timestamp` of now.
Json timed_row();
/// "13:27:02", in UTC.
std::string clock_text(std::int64_t millis);

}  // namespace troupe
