// Holds the list of options without effect to the manual, and every other option to some code that reads it.

#include "index/metadata/inert_options.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "actors/cluster/state/cluster_settings.hpp"
#include "base/glob.hpp"
#include "http/api/routes.hpp"
#include "index/metadata/index_settings.hpp"

namespace troupe {
namespace {

using OptionNames = std::set<std::string>;

std::string file_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

OptionNames inert_names(OptionPlace place) {
  OptionNames names;
  for (const Setting& option : inert_options(place)) names.emplace(option.name);
  return names;
}

/// The names in the table's second column, by its first.
std::map<std::string, OptionNames> names_in_manual() {
  std::string page = file_text(TROUPE_SOURCE_DIR "/docs/compatibility.md");
  page.erase(0, page.find("## Accepted without effect"));
  std::map<std::string, OptionNames> names;
  for (const std::string& line : split_list(page.substr(0, page.find("\n## ")), '\n')) {
    if (!line.starts_with("| ")) continue;
    const std::vector<std::string> cells = split_list(line, '|');
    const std::vector<std::string> pieces = split_list(cells.at(1), '`');
    for (std::size_t i = 1; i < pieces.size(); i += 2) names[cells[0].substr(1, cells[0].size() - 2)].insert(pieces[i]);
  }
  return names;
}

/// All of the server's code but its tables of options.
const std::string& reading_code() {
  static const std::string code = [] {
    const OptionNames tables = {"index_settings.cpp", "cluster_settings.cpp", "inert_options.cpp"};
    std::string all;
    for (const char* layer : {"index", "search", "actors", "http", "cli"}) {
      for (const auto& file :
           std::filesystem::recursive_directory_iterator(std::filesystem::path(TROUPE_SOURCE_DIR) / layer)) {
        if (file.is_regular_file() && !tables.contains(file.path().filename())) all += file_text(file);
      }
    }
    return all;
  }();
  return code;
}

TEST(InertOptions, AreThoseThatTheManualLists) {
  const std::map<std::string, OptionNames> in_code = {{"Index setting", inert_names(OptionPlace::index_setting)},
                                                      {"Cluster setting", inert_names(OptionPlace::cluster_setting)},
                                                      {"Mapping", inert_names(OptionPlace::mapping_parameter)},
                                                      {"URL", inert_names(OptionPlace::url_parameter)},
                                                      {"Body", inert_names(OptionPlace::body_member)}};
  std::map<std::string, OptionNames> in_manual = names_in_manual();
  EXPECT_EQ(in_manual.size(), in_code.size());
  for (const auto& [place, names] : in_code) EXPECT_THAT(in_manual[place], testing::ContainerEq(names)) << place;
}

TEST(InertOptions, AreTheOnlySettingsThatNoCodeNames) {
  for (const auto& [registry, place] : {std::pair(&index_settings(), OptionPlace::index_setting),
                                        std::pair(&cluster_settings(), OptionPlace::cluster_setting)}) {
    const OptionNames inert = inert_names(place);
    for (const Setting& setting : registry->all()) {
      if (inert.contains(std::string(setting.name))) continue;
      // Code may add the scope, a user's own name or the level of a log to what it spells out.
      std::string_view stem = setting.name.substr(setting.name.find('.') + 1);
      stem = stem.substr(0, stem.find("slowlog") == std::string_view::npos ? stem.find('*') : stem.rfind('.'));
      EXPECT_NE(reading_code().find(stem), std::string::npos) << setting.name;
    }
  }
}

TEST(InertOptions, AreTheOnlyUrlParametersThatNoCodeNames) {
  OptionNames read;
  OptionNames dropped;
  for (const Route& route : all_routes()) {
    for (const std::string& name : split_list(route.params)) {
      name.starts_with('~') ? dropped.insert(name.substr(1)) : read.insert(name);
    }
  }
  EXPECT_THAT(dropped, testing::ContainerEq(inert_names(OptionPlace::url_parameter)));
  for (const std::string& name : read) EXPECT_NE(reading_code().find('"' + name + '"'), std::string::npos) << name;
}

}  // namespace
}  // namespace troupe
