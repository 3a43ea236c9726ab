#include "index/metadata/setting_registry.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/glob_set.hpp"
#include "base/number_text.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

void check_integer_setting(std::string_view name, const std::string& text, const SettingType& type) {
  const auto number = parse_number<std::int64_t>(text);
  const std::string problem = fmt::format("Failed to parse value [{}] for setting [{}]", text, name);
  if (!number) {
    throw illegal_argument("{}", problem).caused_by(unparsable_number(text));
  }
  if (*number < type.least) throw illegal_argument("{} must be >= {}", problem, type.least);
  if (*number > type.most) throw illegal_argument("{} must be <= {}", problem, type.most);
}

void check_real_setting(std::string_view name, const std::string& text, const SettingType& type) {
  const auto number = parse_number<double>(text);
  if (number && *number >= static_cast<double>(type.least) && *number <= static_cast<double>(type.most)) return;
  throw illegal_argument("Failed to parse value [{}] for setting [{}] must be a number from {} to {}", text, name,
                         type.least, type.most);
}

bool is_choice(const std::string& text, const SettingType& type) {
  const std::vector<std::string> choices = absl::StrSplit(std::string(type.choices), ',');
  return std::ranges::count(choices, text) + std::ranges::count(choices, absl::AsciiStrToLower(text)) > 0;
}

bool is_percentage(std::string_view text) {
  if (!text.ends_with('%')) return false;
  const double number = parse_number<double>(text.substr(0, text.size() - 1)).value_or(-1);
  return number >= 0 && number <= 100;
}

}  // namespace

void Setting::check(std::string_view as, const Json& value) const {
  using Kind = SettingType::Kind;
  if (value.is_null() || type.kind == Kind::list) return;
  if (type.kind == Kind::nothing) {
    if (value == "" || value == Json::array() || value == Json::object()) return;
    throw illegal_argument("[{}] is not supported; it must be empty", as);
  }
  if (!value.is_string()) throw illegal_argument("setting [{}] takes one value, but got {}", as, value.dump());
  const std::string& text = value.string();
  if (type.kind == Kind::flag && text != "true" && text != "false") {
    throw illegal_argument("Failed to parse value [{}] as only [true] or [false] are allowed.", text);
  }
  if (type.kind == Kind::integer) check_integer_setting(as, text, type);
  if (type.kind == Kind::real) check_real_setting(as, text, type);
  if (type.kind == Kind::duration && parse_duration(text, as) < std::chrono::milliseconds(type.least) &&
      type.least >= 0) {
    throw illegal_argument("failed to parse value [{}] for setting [{}], must be >= [{}ms]", text, as, type.least);
  }
  if (type.kind == Kind::bytes || (type.kind == Kind::memory && !is_percentage(text))) parse_byte_size(text, as);
  if (type.kind == Kind::choice && !is_choice(text, type)) {
    throw illegal_argument("value [{}] for setting [{}] is not supported; it must be one of [{}]", text, as,
                           type.choices);
  }
}

SettingRegistry::SettingRegistry(std::span<const Setting> settings, std::span<const Setting> inert)
    : settings_(inert.begin(), inert.end()) {
  settings_.insert(settings_.end(), settings.begin(), settings.end());
}

const Setting* SettingRegistry::find(std::string_view name) const {
  const auto found = std::ranges::find_if(settings_, [&](const Setting& one) { return glob_match(one.name, name); });
  return found == settings_.end() ? nullptr : &*found;
}

Settings SettingRegistry::defaults_beside(const Settings& set) const {
  Settings defaults;
  for (const Setting& setting : settings_) {
    if (setting.fallback.empty() || set.find(setting.name) != nullptr) continue;
    const bool is_list = setting.type.kind == SettingType::Kind::list;
    defaults.values.emplace(setting.name, is_list ? Json::array({setting.fallback}) : Json(setting.fallback));
  }
  return defaults;
}

Settings SettingRegistry::with_defaults(const Settings& set) const {
  Settings all = defaults_beside(set);
  all.values.insert(set.values.begin(), set.values.end());
  return all;
}

void SettingRegistry::apply(const Settings& update, Settings& settings) const {
  check_setting_count(update);
  std::vector<std::string> removed;
  for (const auto& [name, value] : update.values) {
    if (value.is_null() && is_glob(name)) removed.push_back(name);
    if (value.is_null()) settings.values.erase(name);
  }
  if (const GlobSet patterns(removed); !patterns.empty()) {
    std::erase_if(settings.values, [&](const auto& held) {
      checkpoint();
      if (!patterns.matches(held.first)) return false;
      const Setting* setting = find(held.first);
      return setting == nullptr || setting->change == Setting::Change::dynamic;
    });
  }
  for (const auto& [name, value] : update.values) {
    checkpoint();
    if (!value.is_null()) settings.values[name] = value;
  }
  check_setting_count(settings);
}

void check_setting_count(const Settings& settings) {
  if (settings.values.size() <= SettingRegistry::max_settings) return;
  throw illegal_argument("[{}] settings are more than the limit of [{}]", settings.values.size(),
                         SettingRegistry::max_settings);
}

std::vector<std::string> list_setting(const Settings& settings, std::string_view name) {
  const Json* value = settings.find(name);
  if (value == nullptr) return {};
  std::vector<std::string> items = value->is_array() ? value->as_strings() : split_list(value->string());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

}  // namespace troupe
