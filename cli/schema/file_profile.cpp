#include "cli/schema/file_profile.hpp"

#include "base/error.hpp"
#include "base/json_reader.hpp"

namespace troupe {
namespace {

constexpr std::size_t most_profiled_fields = 20'000;

/// The names of the methods are RapidJSON's.
class LeafProfiler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, LeafProfiler> {
 public:
  LeafProfiler(FileProfile& file, std::uint64_t line) : file_(file), line_(line) {}

  bool StartObject() {
    object_path_sizes_.push_back(path_.size());
    return object_path_sizes_.size() <= Json::max_depth;
  }

  bool Key(const char* text, rapidjson::SizeType size, bool) {
    path_.resize(object_path_sizes_.back());
    path_.append(path_.empty() ? "" : ".").append(text, size);
    return true;
  }

  bool EndObject(rapidjson::SizeType) {
    path_.resize(object_path_sizes_.back());
    object_path_sizes_.pop_back();
    return true;
  }

  bool StartArray() { return ++open_arrays_ <= Json::max_depth; }
  bool EndArray(rapidjson::SizeType) { return --open_arrays_ >= 0; }

  bool Bool(bool value) {
    file_.field(path_).add_text(value ? "true" : "false", line_);
    return true;
  }

  bool RawNumber(const char* text, rapidjson::SizeType size, bool) {
    file_.field(path_).add_json_number({text, size}, line_);
    return true;
  }

  bool String(const char* text, rapidjson::SizeType size, bool) {
    FieldProfile& profile = file_.field(path_);
    ++profile.json_strings;
    const std::uint64_t values_before = profile.values;
    profile.add_text({text, size}, line_);
    profile.json_blanks += static_cast<std::uint64_t>(profile.values == values_before);
    return true;
  }

 private:
  FileProfile& file_;
  std::uint64_t line_;
  std::string path_;
  std::vector<std::size_t> object_path_sizes_;
  int open_arrays_ = 0;
};

}  // namespace

FieldProfile& FileProfile::field(const std::string& path) {
  const auto [place, is_new] = places_.try_emplace(path, fields_.size());
  if (is_new && fields_.size() == most_profiled_fields) {
    throw illegal_argument("[{}] has more than {} different fields, such as [{}]; are values used as names?", file_name,
                           most_profiled_fields, path);
  }
  if (is_new) fields_.push_back({path});
  return fields_[place->second].profile;
}

void FileProfile::add_document(const std::string& json, std::uint64_t line) {
  LeafProfiler profiler(*this, line);
  const std::optional<std::string> mended = mend_surrogates(json);
  rapidjson::StringStream stream((mended ? *mended : json).c_str());
  rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, profiler);
}

}  // namespace troupe
