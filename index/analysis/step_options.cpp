#include "index/analysis/step_options.hpp"

#include <absl/strings/ascii.h>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "base/unicode/tidy_text.hpp"
#include "index/analysis/stop_lists.hpp"
#include "index/analysis/word_lists.hpp"

namespace troupe {
namespace {

/// Blank lines and comments are none. In a list of characters, "# => x" is a rule, and any character may be
/// meant as it stands.
void each_line(const std::string& path, std::string_view text, bool maps_characters,
               const std::function<void(std::string_view)>& take) {
  Pacer pacer;
  for (std::size_t number = 1; !text.empty(); ++number, pacer.tick(8)) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const absl::string_view stripped = absl::StripAsciiWhitespace({text.data(), end});
    const std::string_view written(stripped.data(), stripped.size());
    const std::string line =
        maps_characters || written.size() > piece_bytes ? copy_paced(written) : composed_text(without_spaces(written));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.empty() || (line.starts_with('#') && !(maps_characters && line.find("=>") != std::string_view::npos)))
      continue;
    try {
      take(line);
    } catch (const Error& error) {
      throw illegal_argument("Invalid rule at line {} of [{}]: {}", number, path, error.reason);
    }
  }
}

}  // namespace

std::string StepOptions::text(std::string_view key, std::string_view otherwise) const {
  return settings.text(key).value_or(std::string(otherwise));
}

std::uint32_t StepOptions::count(std::string_view key, std::uint32_t otherwise, std::uint32_t least,
                                 std::uint32_t most) const {
  const std::int64_t value = settings.integer(key, otherwise);
  if (value < least || value > most) {
    throw illegal_argument("[{}] of [{}] must be between {} and {}, but was [{}]", key, name, least, most, value);
  }
  return value;
}

std::vector<std::string> StepOptions::list(std::string_view key) const {
  if (has_file(key)) {
    std::vector<std::string> lines;
    each_item(key, [&](std::string_view line) { push_paced(lines, std::string(line)); });
    return lines;
  }
  const Json* value = settings.find(key);
  if (value == nullptr) return {};
  if (value->is_array()) return value->as_strings();
  std::vector<std::string> items = split_list(value->as_string());
  for (std::string& item : paced(items)) absl::StripAsciiWhitespace(&item);
  return items;
}

bool StepOptions::has_file(std::string_view key) const {
  const std::string option = file_option_for(key);
  return is_word_list_option(option) && settings.find(option) != nullptr;
}

void StepOptions::each_item(std::string_view key, const std::function<void(std::string_view)>& take) const {
  if (!has_file(key)) {
    for (const std::string& item : paced(list(key), 8)) take(item);
    return;
  }
  const std::string option = file_option_for(key);
  if (settings.find(key) != nullptr)
    throw illegal_argument("It is not allowed to use [{}] in conjunction with [{}], as [{}] does", option, key, name);
  const Json* content = settings.find(word_list_setting(option));
  if (content == nullptr) throw illegal_argument("The index does not hold the file [{}] of [{}]", text(option), name);
  each_line(text(option), content->string(), key == "mappings" || key == "type_table", take);
}

WordSet StepOptions::words(std::string_view key, std::string_view otherwise, bool ignore_case) const {
  if (!has_list(key)) return WordSet(named_stop_words(otherwise), ignore_case);
  std::vector<std::string> all;
  each_item(key, [&](std::string_view word) {
    if (word.size() > 2 && word.starts_with('_') && word.ends_with('_') && absl::ascii_isalpha(word[1])) {
      for (std::string& named : named_stop_words(word)) push_paced(all, std::move(named));
    } else {
      push_paced(all, std::string(word));
    }
  });
  return WordSet(all, ignore_case);
}

void StepOptions::refuse(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (settings.find(key) != nullptr) throw illegal_argument("[{}] of [{}] is not supported", key, name);
  }
}

}  // namespace troupe
