#include "http/server/security/users_file.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "base/json_pretty.hpp"
#include "http/server/security/password_hash.hpp"

namespace troupe {
namespace {

UserRecord read_user_record(const Json& json) {
  JsonFields fields(json, "user");
  UserRecord user{fields.require("password_hash").string()};
  if (!is_password_hash(user.password_hash)) throw illegal_argument("not a password hash");
  for (const Right right : {Right::read, Right::write, Right::admin}) {
    const Json* patterns = fields.take(right_names[static_cast<int>(right)]);
    if (patterns == nullptr) continue;
    for (std::string& pattern : patterns->as_strings()) user.grants.push_back({right, std::move(pattern)});
  }
  fields.finish();
  return user;
}

}  // namespace

UserTable read_users_file(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw io_error("cannot read the users file [{}]: {}", path, std::strerror(errno));
  UserTable users;
  try {
    const Json all = Json::parse(std::string(std::istreambuf_iterator<char>(file), {}));
    for (const auto& [name, json] : all.members()) {
      check_user_name(name);
      users[name] = read_user_record(json);
    }
  } catch (const std::exception&) {
    throw io_error("the users file [{}] is malformed after its first {} users; `troupe user add` writes one", path,
                   users.size());
  }
  return users;
}

std::string users_file_text(const UserTable& users) {
  Json all = Json::object();
  for (const auto& [name, user] : users) {
    Json& json = all[name] = Json::object({{"password_hash", user.password_hash}});
    for (const Grant& grant : user.grants) json[right_names[static_cast<int>(grant.right)]].push_back(grant.pattern);
  }
  return pretty_json(all.dump());
}

void check_user_name(std::string_view name) {
  const auto allowed = [](char byte) {
    return absl::ascii_isalnum(byte) || std::string_view("_-.@").find(byte) != std::string_view::npos;
  };
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, allowed)) {
    throw illegal_argument("a user's name has 1 to 64 letters, digits, '_', '-', '.' and '@'");
  }
}

}  // namespace troupe
