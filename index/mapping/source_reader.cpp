#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/error.hpp"
#include "base/json_reader.hpp"
#include "base/memory_account.hpp"
#include "base/pacing.hpp"
#include "index/mapping/source_value.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_source_values = std::size_t{1} << 22;

/// The kind of a number or a literal. simdjson's own accessors are of no use here: a field wants the text as it was
/// written, and takes integers of any size.
bool classify_atom(std::string_view text, SourceValue::Kind& kind) {
  if (text == "true" || text == "false" || text == "null") {
    kind = text[0] == 'n' ? SourceValue::Kind::null : SourceValue::Kind::boolean;
    return true;
  }
  std::size_t at = text.starts_with('-') ? 1 : 0;
  const auto skip = [&](char one, char other) {
    return at < text.size() && (text[at] == one || text[at] == other) && ++at > 0;
  };
  const auto digits = [&] {
    const std::size_t start = at;
    while (at < text.size() && text[at] >= '0' && text[at] <= '9') pace_at(++at);
    return at > start;
  };
  if (!skip('0', '0') && !digits()) return false;
  kind = at == text.size() ? SourceValue::Kind::integer : SourceValue::Kind::real;
  if (skip('.', '.') && !digits()) return false;
  if (!skip('e', 'E')) return at == text.size();
  skip('+', '-');
  double in_range = 0;
  return digits() && at == text.size() && std::from_chars(text.begin(), text.end(), in_range).ec == std::errc();
}

}  // namespace

class SourceReader::State {
 public:
  /// False for anything but strict JSON with an object at its root.
  bool try_read(std::string_view source) {
    values.clear();
    assign_paced(padded_, source).append(simdjson::SIMDJSON_PADDING, ' ');
    make_room_for(source.size());
    simdjson::ondemand::document document;
    simdjson::ondemand::object root;
    if (parser_.iterate(padded_.data(), source.size(), padded_.size()).get(document) != simdjson::SUCCESS ||
        document.get_object().get(root) != simdjson::SUCCESS) {
      return false;
    }
    values.push_back({.kind = SourceValue::Kind::object});
    // There is no location once all of the text was read.
    return read_members(root, 1) && document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

  std::vector<SourceValue> values;

 private:
  /// simdjson reserves six times the text, and touches no more than the values take, which are charged.
  void make_room_for(std::size_t bytes) {
    if (parser_.capacity() >= bytes) return;
    const ChargeTo nobody(nullptr);
    if (parser_.allocate(bytes) == simdjson::MEMALLOC) throw std::bad_alloc();
  }

  bool read_members(simdjson::ondemand::object object, int depth) {
    const std::size_t index = values.size() - 1;
    for (auto member : object) {
      std::string_view key;
      simdjson::ondemand::value value;
      if (member.unescaped_key().get(key) != simdjson::SUCCESS || member.value().get(value) != simdjson::SUCCESS ||
          !read_value(value, key, depth)) {
        return false;
      }
    }
    values[index].size = values.size() - index;
    return has_distinct_keys(values[index]);
  }

  bool read_items(simdjson::ondemand::array array, int depth) {
    const std::size_t index = values.size() - 1;
    for (auto item : array) {
      simdjson::ondemand::value value;
      if (item.get(value) != simdjson::SUCCESS || !read_value(value, {}, depth)) return false;
    }
    values[index].size = values.size() - index;
    return true;
  }

  bool read_value(simdjson::ondemand::value value, std::string_view key, int depth) {
    pacer_.tick();
    if (values.size() >= max_source_values)
      throw illegal_argument("A document may hold at most [{}] values", max_source_values);
    push_paced(values, {.key = key});
    SourceValue& added = values.back();
    std::string_view token = value.raw_json_token();
    if (token.starts_with('"')) {
      added.kind = SourceValue::Kind::string;
      return value.get_string().get(added.text) == simdjson::SUCCESS;
    }
    if (token.starts_with('{')) {
      added.kind = SourceValue::Kind::object;
      simdjson::ondemand::object object;
      return depth < Json::max_depth && value.get_object().get(object) == simdjson::SUCCESS &&
             read_members(object, depth + 1);
    }
    if (token.starts_with('[')) {
      added.kind = SourceValue::Kind::array;
      simdjson::ondemand::array array;
      return depth < Json::max_depth && value.get_array().get(array) == simdjson::SUCCESS &&
             read_items(array, depth + 1);
    }
    while (!token.empty() &&
           (token.back() == ' ' || token.back() == '\n' || token.back() == '\t' || token.back() == '\r')) {
      token.remove_suffix(1);
    }
    added.text = token;
    return classify_atom(token, added.kind);
  }

  bool has_distinct_keys(const SourceValue& object) {
    keys_.clear();
    for (const SourceValue& member : object) push_paced(keys_, member.key);
    if (keys_.size() > 24) {
      sort_paced(keys_);
      return std::ranges::adjacent_find(keys_, pacing(std::equal_to(), pacer_)) == keys_.end();
    }
    for (auto key = keys_.begin(); key != keys_.end(); ++key) {
      if (std::find(keys_.begin(), key, *key) != key) return false;
    }
    return true;
  }

  simdjson::ondemand::parser parser_;
  std::string padded_;
  std::vector<std::string_view> keys_;
  Pacer pacer_;
};

SourceReader::SourceReader() : state_(std::make_unique<State>()) {}
SourceReader::~SourceReader() = default;

const SourceValue& SourceReader::read(std::string& source) {
  if (state_->try_read(source)) return state_->values.front();
  if (std::optional<std::string> mended = mend_surrogates(source)) source = std::move(*mended);
  if (!state_->try_read(source)) {
    // The parser of requests takes comments, and words the error for what is really wrong.
    const Json parsed = Json::parse(source);
    if (!parsed.is_object()) throw mapper_error("Malformed content, must start with an object");
    source = parsed.dump();
    if (!state_->try_read(source)) throw mapper_error("Malformed content");
  }
  return state_->values.front();
}

}  // namespace troupe
