#include "cli/configuration.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "actors/cluster/state/cluster_settings.hpp"
#include "base/error.hpp"

namespace troupe {
namespace {

/// `origin` says where the assignment stands.
void assign_setting(Settings& settings, const std::string& assignment, const std::string& origin) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw illegal_argument("{} takes KEY=VALUE", origin);
  const auto trimmed = [](const std::string& text) { return std::string(absl::StripAsciiWhitespace(text)); };
  const std::string name = trimmed(assignment.substr(0, equals));
  const Settings one{{{name, trimmed(assignment.substr(equals + 1))}}};
  try {
    check_node_settings(one);
  } catch (const Error& error) {
    throw illegal_argument("{}: {}", origin, error.reason);
  }
  settings.values[name] = one.values.at(name);
}

void read_configuration_file(Settings& settings, const std::string& path) {
  std::ifstream file(path);
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    absl::StripAsciiWhitespace(&line);
    if (!line.empty() && line[0] != '#') assign_setting(settings, line, fmt::format("{}, line {}", path, number));
  }
  if (!file.eof()) throw io_error("cannot read the configuration [{}]: {}", path, std::strerror(errno));
}

void read_environment(Settings& settings) {
  constexpr std::string_view prefix = "TROUPE_";
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const std::string name = variable.substr(0, variable.find('='));
    if (!name.starts_with(prefix) || name.find("__") == std::string::npos) continue;
    const std::string setting = absl::StrReplaceAll(absl::AsciiStrToLower(name.substr(prefix.size())), {{"__", "."}});
    assign_setting(settings, setting + variable.substr(name.size()), name);
  }
}

}  // namespace

Settings read_configuration(const std::string& path, const std::vector<std::string>& assignments) {
  Settings settings;
  if (!path.empty()) read_configuration_file(settings, path);
  read_environment(settings);
  for (const std::string& assignment : assignments) assign_setting(settings, assignment, "--set");
  return settings;
}

}  // namespace troupe
