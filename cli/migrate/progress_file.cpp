#include "cli/migrate/progress_file.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/error.hpp"

namespace troupe {
namespace {

constexpr const char* marks_member = "troupe_migrate";

}  // namespace

ProgressFile::ProgressFile(std::string path) : path_(std::move(path)) {
  const std::ifstream file(path_);
  if (!file) return;
  std::ostringstream text;
  text << file.rdbuf();
  try {
    marks_ = Json::parse(text.str()).take(marks_member).members();
  } catch (const Error&) {
    throw illegal_argument("[{}] is not the progress of a migration; delete it, or see --progress-file", path_);
  }
}

ProgressFile::Mark ProgressFile::of(const std::string& shard) const {
  const Json* mark = marks_.find(shard);
  return mark == nullptr ? Mark() : Mark{mark->items().at(0).as_long(), mark->items().at(1).as_unsigned()};
}

void ProgressFile::set(const std::string& shard, Mark mark) {
  marks_[shard] = Json::array({mark.seq_no, mark.documents});
  const std::string draft = path_ + ".new";
  std::ofstream file(draft);
  file << Json::object({{marks_member, marks_}}).dump() << '\n';
  file.close();
  if (!file) throw io_error("cannot write [{}]; see --progress-file", draft);
  std::filesystem::rename(draft, path_);
}

}  // namespace troupe
