#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "actors/runtime/caller.hpp"

namespace troupe {

struct UserRecord {
  std::string password_hash;
  std::vector<Grant> grants;
};

using UserTable = std::map<std::string, UserRecord, std::less<>>;

/// Throws if the file is missing or malformed; the error holds none of its text.
UserTable read_users_file(const std::string& path);
std::string users_file_text(const UserTable& users);
/// Throws unless the name is 1 to 64 letters, digits, `_`, `-`, `.` and `@`.
void check_user_name(std::string_view name);

}  // namespace troupe
