#pragma once

#include <string>
#include <vector>

#include "cli/client/server_client.hpp"

namespace troupe {

struct MigrateOptions {
  ServerAddress source{
      .url = "", .url_option = "--from", .option_prefix = "--from-", .password_variable = "TROUPE_FROM_PASSWORD"};
  ServerAddress target;
  /// Names and patterns of indices and data streams; a later one that starts with "-" excludes.
  std::vector<std::string> indices;
  std::string progress_path = "troupe-migrate.json";
  bool check_only = false;
  bool skip_refused = false;
  /// Only copy documents, so that a later run can add to them.
  bool first_pass = false;
};

/// Copies what another server holds into a Troupe, and only reads the former. Returns false if anything was refused, or
/// a count differs.
bool migrate(const MigrateOptions& options);

}  // namespace troupe
