#include "cli/user.hpp"

#include <unistd.h>

#include <filesystem>
#include <functional>
#include <iostream>

#include "base/error.hpp"
#include "base/file_lock.hpp"
#include "cli/private_file.hpp"
#include "http/server/security/password_hash.hpp"
#include "http/server/security/users_file.hpp"

namespace troupe {
namespace {

constexpr std::size_t least_password_bytes = 8;

std::string read_new_password() {
  std::string password;
  if (::isatty(STDIN_FILENO) == 1) {
    const auto ask = [](const char* prompt) {
      const char* typed = ::getpass(prompt);
      return std::string(typed == nullptr ? "" : typed);
    };
    password = ask("Password: ");
    if (password != ask("Once more: ")) throw illegal_argument("the passwords differ");
  } else if (std::getline(std::cin, password) && password.ends_with('\r')) {
    password.pop_back();
  }
  if (password.size() < least_password_bytes)
    throw illegal_argument("a password has at least {} characters", least_password_bytes);
  return password;
}

/// The folder is locked meanwhile, so that two changes at once lose neither.
void change_users(const std::string& path, const std::function<void(UserTable&)>& change) {
  const std::string folder = std::filesystem::absolute(path).parent_path().string();
  const auto lock = FileLock::take_folder(folder);
  UserTable users = std::filesystem::exists(path) ? read_users_file(path) : UserTable();
  change(users);
  write_private_file(path, users_file_text(users));
}

}  // namespace

void add_user(const UserOptions& options) {
  check_user_name(options.name);
  UserRecord user;
  for (const Right right : {Right::read, Right::write, Right::admin}) {
    for (const std::string& pattern : options.patterns[static_cast<int>(right)]) {
      if (pattern.empty() || pattern.starts_with('-'))
        throw illegal_argument("[{}] is not an index pattern; rights only add up", pattern);
      user.grants.push_back({right, pattern});
    }
  }
  if (user.grants.empty()) throw illegal_argument("give the user a right, such as --read 'logs-*' or --admin '*'");
  user.password_hash = hash_password(read_new_password());
  bool added = false;
  change_users(options.file, [&](UserTable& users) { added = users.insert_or_assign(options.name, user).second; });
  fmt::print("{} {} in {}\n", added ? "added" : "replaced", options.name, options.file);
}

void remove_user(const UserOptions& options) {
  change_users(options.file, [&](UserTable& users) {
    if (users.erase(options.name) == 0) throw illegal_argument("[{}] has no user [{}]", options.file, options.name);
  });
  fmt::print("removed {} from {}\n", options.name, options.file);
}

void list_users(const UserOptions& options) {
  for (const auto& [name, user] : read_users_file(options.file)) {
    std::string line = name;
    for (const Grant& grant : user.grants)
      line += fmt::format(" {}:{}", right_names[static_cast<int>(grant.right)], grant.pattern);
    fmt::print("{}\n", line);
  }
}

}  // namespace troupe
