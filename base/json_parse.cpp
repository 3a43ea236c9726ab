#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/json.hpp"
#include "base/json_reader.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

void refuse_duplicate_keys(const Json::Object& members) {
  if (members.size() < 2) return;
  std::vector<std::string_view> keys;
  keys.reserve(members.size());
  for (const JsonMember& member : members) keys.emplace_back(member.key);
  std::sort(keys.begin(), keys.end());
  if (const auto twice = std::adjacent_find(keys.begin(), keys.end()); twice != keys.end()) {
    throw json_error("Duplicate field '{}'", *twice);
  }
}

enum class Surrogate { none, high, low };
constexpr std::size_t escape_size = 6;

Surrogate surrogate_at(std::string_view text, std::size_t at) {
  if (text.size() < at + escape_size || text[at] != '\\' || text[at + 1] != 'u') return Surrogate::none;
  const char* const end = text.data() + at + escape_size;
  unsigned unit = 0;
  if (std::from_chars(text.data() + at + 2, end, unit, 16).ptr != end || unit >> 11 != 0xD800 >> 11)
    return Surrogate::none;
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

/// Turns RapidJSON's events into a `Json`.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  bool Null() { return add(nullptr); }
  bool Bool(bool value) { return add(value); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) { return add(std::string(text, size)); }

  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view number(text, size);
    if (number.find_first_of(".eE") != std::string_view::npos) {
      const auto real = parse_number<double>(number);
      if (!real) throw json_error("Number [{}] is out of range", number);
      return add(*real);
    }
    if (const auto value = parse_number<std::int64_t>(number)) return add(*value);
    if (const auto value = parse_number<std::uint64_t>(number)) return add(*value);
    return add(Json::BigInteger{std::string(number)});
  }

  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    open_.back().members().push_back({std::string(text, size), Json()});
    return true;
  }

  bool StartObject() { return open(Json::Object()); }
  bool StartArray() { return open(Json::Array()); }
  bool EndArray(rapidjson::SizeType /*count*/) { return close(); }

  bool EndObject(rapidjson::SizeType /*count*/) {
    refuse_duplicate_keys(open_.back().members());
    return close();
  }

  Json take() { return std::move(root_); }

 private:
  bool open(Json container) {
    if (open_.size() >= Json::max_depth) {
      throw json_error("Document nesting depth exceeds the maximum allowed ({})", Json::max_depth);
    }
    open_.push_back(std::move(container));
    return true;
  }

  bool close() {
    Json container = std::move(open_.back());
    open_.pop_back();
    return add(std::move(container));
  }

  bool add(Json value) {
    pacer_.tick();
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().is_array()) {
      open_.back().items().push_back(std::move(value));
    } else {
      open_.back().members().back().value = std::move(value);
    }
    return true;
  }

  std::vector<Json> open_;
  Json root_;
  Pacer pacer_;
};

}  // namespace

std::optional<std::string> mend_surrogates(std::string_view text) {
  std::optional<std::string> mended;
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    const Surrogate half = surrogate_at(text, at);
    if (half == Surrogate::none) continue;
    if (half == Surrogate::high && surrogate_at(text, at + escape_size) == Surrogate::low) {
      at += escape_size;
      continue;
    }
    if (!mended) mended = text;
    mended->replace(at, escape_size, "\\ufffd");
  }
  return mended;
}

Json Json::parse(std::string_view text) {
  const std::optional<std::string> mended = mend_surrogates(text);
  if (mended) text = *mended;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  constexpr unsigned flags =
      rapidjson::kParseCommentsFlag | rapidjson::kParseValidateEncodingFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::MemoryStream stream(text.data(), text.size());
  TreeBuilder builder;
  rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
  // RapidJSON takes a NUL for the end.
  if (!result.IsError() && stream.Tell() != text.size())
    result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  if (result.IsError()) {
    const std::string_view before = text.substr(0, result.Offset());
    throw json_error("{} (line {}, column {})", rapidjson::GetParseError_En(result.Code()),
                     std::count(before.begin(), before.end(), '\n') + 1, before.size() - before.rfind('\n'));
  }
  return builder.take();
}

}  // namespace troupe
