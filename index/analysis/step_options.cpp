#include "index/analysis/step_options.hpp"

#include <absl/strings/ascii.h>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

constexpr std::string_view shared_stop_words =
    "a and are as at be but by for if in into is it no not of on or such that the their then there these they this to "
    "was will with";

std::vector<std::string> named_stop_words(std::string_view name) {
  if (name == "_none_") return {};
  if (name == "_english_") return split_list(std::string(shared_stop_words) + " an", ' ');
  if (name == "_cjk_") return split_list(std::string(shared_stop_words) + " s t www", ' ');
  throw illegal_argument("The stop words [{}] are not built in: list the words themselves", name);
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
  const Json* value = settings.find(key);
  if (value == nullptr) return {};
  if (value->is_array()) return value->as_strings();
  std::vector<std::string> items = split_list(value->as_string());
  for (std::string& item : paced(items)) absl::StripAsciiWhitespace(&item);
  return items;
}

WordSet StepOptions::words(std::string_view key, std::string_view otherwise, bool ignore_case) const {
  if (settings.find(key) == nullptr) return WordSet(named_stop_words(otherwise), ignore_case);
  std::vector<std::string> all;
  for (std::string& word : paced(list(key))) {
    if (word.size() > 2 && word.starts_with('_') && word.ends_with('_') && absl::ascii_isalpha(word[1])) {
      for (std::string& named : named_stop_words(word)) push_paced(all, std::move(named));
    } else {
      push_paced(all, std::move(word));
    }
  }
  return WordSet(all, ignore_case);
}

void StepOptions::refuse(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (settings.find(key) != nullptr) throw illegal_argument("[{}] of [{}] is not supported", key, name);
  }
}

}  // namespace troupe
