#include "index/source/source_text.hpp"

#include <cstring>

#include "base/json.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

bool is_json_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

const char* skip_spaces(const char* at) {
  for (std::size_t count = 0; is_json_space(*at); pace_at(++count)) ++at;
  return at;
}

/// `at` is on the opening quote.
const char* skip_string(const char* at, const char* end) {
  for (std::size_t quotes = 0;; pace_at(++quotes)) {
    at = static_cast<const char*>(std::memchr(at + 1, '"', end - at - 1));
    const char* before = at - 1;
    while (*before == '\\') --before;
    if ((at - before) % 2 == 1) return at + 1;
  }
}

const char* skip_value(const char* at, const char* end) {
  if (*at == '"') return skip_string(at, end);
  if (*at != '{' && *at != '[') {
    while (*at != ',' && *at != '}' && *at != ']' && !is_json_space(*at)) ++at;
    return at;
  }
  int depth = 0;
  for (std::size_t steps = 0;; pace_at(++steps)) {
    if (*at == '"') {
      at = skip_string(at, end);
      continue;
    }
    const char c = *at++;
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && --depth == 0) return at;
  }
}

void append_items(std::string_view value, std::vector<std::string_view>& out) {
  if (value[0] == '[') {
    for (SourceCursor item(value); item.next();) append_items(item.value(), out);
  } else if (value != "null") {
    push_paced(out, value);
  }
}

void find_below(std::string_view value, std::string_view path, std::vector<std::string_view>& out) {
  if (value[0] == '{') find_source_values(value, path, out);
  if (value[0] != '[') return;
  for (SourceCursor item(value); item.next();) find_below(item.value(), path, out);
}

}  // namespace

SourceCursor::SourceCursor(std::string_view container)
    : at_(skip_spaces(container.data())), end_(container.data() + container.size()), in_object_(*at_ == '{') {
  ++at_;
}

bool SourceCursor::next() {
  at_ = skip_spaces(at_);
  if (*at_ == '}' || *at_ == ']') return false;
  if (*at_ == ',') at_ = skip_spaces(at_ + 1);
  if (in_object_) {
    const char* key_end = skip_string(at_, end_);
    quoted_key_ = {at_, key_end};
    key_ = {at_ + 1, key_end - 1};
    if (key_.find('\\') != std::string_view::npos) key_ = unescaped_key_ = source_scalar_text(quoted_key_);
    at_ = skip_spaces(skip_spaces(key_end) + 1);
  }
  value_ = {at_, skip_value(at_, end_)};
  at_ += value_.size();
  pacer_.tick(1 + value_.size() / 256);
  return true;
}

std::string source_scalar_text(std::string_view value) {
  if (!value.starts_with('"')) return std::string(value);
  if (value.find('\\') != std::string_view::npos) return Json::parse(value).string();
  return copy_paced(value.substr(1, value.size() - 2));
}

void find_source_values(std::string_view object, std::string_view path, std::vector<std::string_view>& out) {
  for (SourceCursor member(object); member.next();) {
    if (!path.starts_with(member.key())) continue;
    const std::string_view rest = path.substr(member.key().size());
    if (rest.empty()) {
      push_paced(out, member.value());
    } else if (rest[0] == '.') {
      find_below(member.value(), rest.substr(1), out);
    }
  }
}

void find_source_items(std::string_view object, std::string_view path, std::vector<std::string_view>& out) {
  std::vector<std::string_view> values;
  find_source_values(object, path, values);
  for (const std::string_view value : paced(values)) append_items(value, out);
}

}  // namespace troupe
