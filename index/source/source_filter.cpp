#include "index/source/source_filter.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/json_strings.hpp"
#include "base/pacing.hpp"
#include "index/source/source_text.hpp"

namespace troupe {
namespace {

/// Whether a pattern fits the path, or the part of it before a dot. Shorter parts than `from` bytes were tried before.
bool covers_path(const GlobSet& patterns, std::string_view path, std::size_t from) {
  if (patterns.empty()) return false;
  Pacer pacer;
  for (std::size_t end = path.find('.', from);; end = path.find('.', end + 1)) {
    pacer.tick(1 + path.size() / 256);
    if (patterns.matches(path.substr(0, end))) return true;
    if (end == std::string_view::npos) return false;
  }
}

/// Copies what a filter keeps. An object or array that ends up empty is taken back, unless it was chosen by name or is
/// spared.
class SourceCopier {
 public:
  /// What the patterns say of a path, and so of all below it. Only an exclusion is final.
  enum class Choice { open, included, excluded };

  SourceCopier(const GlobSet& includes, const GlobSet& excludes, const SparedPaths& spared, std::string& out)
      : includes_(includes), excludes_(excludes), spared_(spared), out_(out) {}

  /// These return whether the copy holds anything. `path_` is the container's, with a final dot.
  bool copy_object(std::string_view object, Choice outer) {
    const std::size_t depth = path_.size();
    out_ += '{';
    for (SourceCursor member(object); member.next(); path_.resize(depth)) {
      pacer_.tick(4);
      path_ += member.key();
      Choice choice = outer;
      if (choice != Choice::excluded && covers_path(excludes_, path_, depth)) choice = Choice::excluded;
      if (choice == Choice::open && covers_path(includes_, path_, depth)) choice = Choice::included;
      copy_member(member, choice);
    }
    return close('}');
  }

 private:
  void copy_member(const SourceCursor& member, Choice choice) {
    const std::string_view value = member.value();
    const bool container = is_container(value);
    const bool spared_whole = spared_.has_value(path_);
    const bool spared = container && spared_.has_objects(path_);
    const bool included = choice == Choice::included;
    path_ += '.';
    const bool leads_on = container && choice == Choice::open && includes_.reaches(path_);
    if (!spared_whole && !spared && !included && !leads_on) return;
    const std::size_t start = out_.size();
    out_.append(member.quoted_key()) += ':';
    if (spared_whole || !container || (included && !excludes_.reaches(path_))) {
      append_paced(out_, value);
    } else if (!copy_container(value, choice, spared) && !included && !spared) {
      out_.resize(start);
      return;
    }
    out_ += ',';
  }

  static bool is_container(std::string_view value) { return value[0] == '{' || value[0] == '['; }

  bool copy_container(std::string_view value, Choice choice, bool spared) {
    return value[0] == '{' ? copy_object(value, choice) : copy_array(value, choice, spared);
  }

  bool copy_array(std::string_view array, Choice choice, bool spared) {
    out_ += '[';
    for (SourceCursor item(array); item.next();) {
      pacer_.tick();
      const std::string_view value = item.value();
      const std::size_t start = out_.size();
      const bool container = is_container(value);
      if (!container) append_paced(out_, value);
      if (container ? copy_container(value, choice, spared) || spared : choice == Choice::included) {
        out_ += ',';
      } else {
        out_.resize(start);
      }
    }
    return close(']');
  }

  bool close(char bracket) {
    const bool filled = out_.back() == ',';
    if (filled) out_.pop_back();
    out_ += bracket;
    return filled;
  }

  const GlobSet& includes_;
  const GlobSet& excludes_;
  const SparedPaths& spared_;
  std::string& out_;
  std::string path_;
  Pacer pacer_;
};

std::vector<std::string> parse_source_patterns(const Json& json, std::string_view name) {
  const auto check = [&](const Json& pattern) {
    if (!pattern.is_string()) throw parsing_error("Unknown key for a {} in [{}].", pattern.token_name(), name);
  };
  if (json.is_array()) {
    std::ranges::for_each(json.items(), check);
  } else {
    check(json);
  }
  return json.as_strings();
}

}  // namespace

void SparedPaths::add_value(std::string_view path) {
  values_.emplace(path);
  add_objects(path);
}

void SparedPaths::add_objects(std::string_view path) {
  for (std::size_t end = path.size(); end != std::string_view::npos; end = path.rfind('.')) {
    objects_.emplace(path = path.substr(0, end));
  }
}

bool SparedPaths::has_value(std::string_view path) const {
  // A key with dots can reach into a value.
  for (std::size_t end = path.size(); !values_.empty() && end != std::string_view::npos; end = path.rfind('.')) {
    if (values_.contains(path = path.substr(0, end))) return true;
  }
  return false;
}

SourceFilter SourceFilter::parse(const Json& json) {
  if (json.is_bool()) return {.enabled = json.as_bool()};
  if (json.is_string() || json.is_array()) return {.includes = parse_source_patterns(json, "_source")};
  if (!json.is_object()) {
    throw parsing_error("Expected one of [VALUE_BOOLEAN, VALUE_STRING, START_ARRAY, START_OBJECT] but found [{}]",
                        json.token_name());
  }
  SourceFilter filter;
  for (const auto& [key, value] : json.members()) {
    if (key == "includes" || key == "include") {
      filter.includes = parse_source_patterns(value, key);
    } else if (key == "excludes" || key == "exclude") {
      filter.excludes = parse_source_patterns(value, key);
    } else {
      throw parsing_error("Unknown key for a {} in [{}].", value.token_name(), key);
    }
  }
  return filter;
}

std::optional<SourceFilter> SourceFilter::from_parameters(std::optional<std::string_view> source,
                                                          std::optional<std::string_view> includes,
                                                          std::optional<std::string_view> excludes) {
  if (!source && !includes && !excludes) return std::nullopt;
  SourceFilter filter{.enabled = source != "false"};
  if (source && source != "true" && source != "false") filter.includes = split_list(*source);
  if (includes) filter.includes = split_list(*includes);
  if (excludes) filter.excludes = split_list(*excludes);
  return filter;
}

Json SourceFilter::to_json() const {
  if (!enabled) return false;
  return Json::object({{"includes", json_strings(includes)}, {"excludes", json_strings(excludes)}});
}

std::string SourceFilter::apply(std::string_view source, const SparedPaths& spared) const {
  return SourceSelector(*this).apply(source, spared);
}

std::string SourceSelector::apply(std::string_view source, const SparedPaths& spared) const {
  if (keeps_all()) return copy_paced(source);
  std::string out;
  using Choice = SourceCopier::Choice;
  SourceCopier(includes_, excludes_, spared, out)
      .copy_object(source, includes_.empty() ? Choice::included : Choice::open);
  return out;
}

}  // namespace troupe
