#include "http/server/filter_path.hpp"

#include <algorithm>
#include <utility>

#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/json_tokens.hpp"

namespace troupe {
namespace {

std::vector<std::string> filter_names(std::string_view filter) {
  std::vector<std::string> names(1);
  for (std::size_t i = 0; i < filter.size(); ++i) {
    if (filter.substr(i, 2) == "\\.") {
      names.back().push_back(filter[++i]);
    } else if (filter[i] == '.') {
      names.emplace_back();
    } else {
      names.back().push_back(filter[i]);
    }
  }
  return names;
}

bool opens(std::string_view token) { return token == "{" || token == "["; }
bool closes(std::string_view token) { return token == "}" || token == "]"; }

}  // namespace

PathFilter::PathFilter(std::span<const std::string> filters, bool including, JsonWriter::Sink sink)
    : including_(including), sink_(std::move(sink)) {
  for (const std::string& filter : filters) paths_.push_back(filter_names(filter));
}

PathFilter::Rests PathFilter::filters_below(const Rests& filters, std::string_view quoted_key) {
  const bool plain = quoted_key.find('\\') == std::string_view::npos;
  const std::string unescaped = plain ? "" : Json::parse(quoted_key).as_string();
  const std::string_view key = plain ? quoted_key.substr(1, quoted_key.size() - 2) : unescaped;
  Rests below;
  for (Rest rest : filters) {
    for (; rest.size() > 1 && rest.front() == "**"; rest = rest.subspan(1)) below.push_back(rest);
    if (glob_match(rest.front(), key)) below.push_back(rest.subspan(1));
  }
  // Each place in a filter once, or `**.**.**` would multiply at every level.
  const auto place = [](Rest rest) { return std::pair(rest.data(), rest.size()); };
  std::ranges::sort(below, {}, place);
  const auto same = [&](Rest a, Rest b) { return place(a) == place(b); };
  below.erase(std::unique(below.begin(), below.end(), same), below.end());
  return below;
}

void PathFilter::write(std::string_view json) {
  for (Pacer pacer; !json.empty(); pacer.tick(2 * paths_.size())) {
    if (whole_depth_ > 0) pass_whole(json);
    const std::string_view token = take_json_token(json);
    if (token.empty() || token == "," || token == ":") continue;
    if (closes(token)) {
      end_level();
    } else if (!levels_.empty() && levels_.back().is_object && levels_.back().key.empty()) {
      levels_.back().key = token;
    } else {
      begin_value(token);
    }
  }
}

void PathFilter::begin_value(std::string_view token) {
  if (levels_.empty()) {
    levels_.push_back({{paths_.begin(), paths_.end()}, token == "{"});
    written_ = 1;
    return sink_(token);
  }
  Level& level = levels_.back();
  Rests filters = level.is_object ? filters_below(level.filters, level.key) : level.filters;
  const bool matched = std::ranges::any_of(filters, &Rest::empty);
  if (opens(token) && !matched && !filters.empty()) return levels_.push_back({std::move(filters), token == "{"});
  whole_depth_ = opens(token) ? 1 : 0;
  keeps_whole_ = matched == including_;
  if (keeps_whole_) {
    make_way();
    sink_(token);
  }
  level.key.clear();
}

void PathFilter::end_level() {
  if (written_ == levels_.size()) sink_(levels_[--written_].is_object ? "}" : "]");
  levels_.pop_back();
  if (!levels_.empty()) levels_.back().key.clear();
}

void PathFilter::pass_whole(std::string_view& json) {
  const std::string_view all = json;
  for (Pacer pacer; whole_depth_ > 0 && !json.empty(); pacer.tick()) {
    const std::string_view token = take_json_token(json);
    if (opens(token)) ++whole_depth_;
    if (closes(token)) --whole_depth_;
  }
  if (keeps_whole_) sink_(all.substr(0, all.size() - json.size()));
}

void PathFilter::make_way() {
  std::string text;
  for (std::size_t at = written_ - 1; at < levels_.size(); ++at) {
    Level& level = levels_[at];
    if (at >= written_) text += level.is_object ? '{' : '[';
    if (std::exchange(level.has_kept, true)) text += ',';
    if (level.is_object) text.append(level.key) += ':';
  }
  written_ = levels_.size();
  sink_(text);
}

}  // namespace troupe
