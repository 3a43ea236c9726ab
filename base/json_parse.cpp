#include <rapidjson/error/en.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/json_reader.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

void refuse_duplicate_keys(const Json::Object& members) {
  if (members.size() < 2) return;
  std::vector<std::string_view> keys;
  keys.reserve(members.size());
  for (const JsonMember& member : paced(members)) keys.emplace_back(member.key);
  sort_paced(keys);
  Pacer pacer;
  if (const auto twice = std::ranges::adjacent_find(keys, pacing(std::equal_to(), pacer)); twice != keys.end()) {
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

/// What RapidJSON reads from. It reaches a checkpoint after each piece, be that of values, of one string or of blanks.
class PacedInput {
 public:
  using Ch = char;

  explicit PacedInput(std::string_view text) : text_(text), piece_end_(std::min(text.size(), piece_bytes)) {}

  char Peek() const { return at_ == text_.size() ? '\0' : text_[at_]; }
  char Take() {
    if (at_ == piece_end_) [[unlikely]] {
      if (at_ == text_.size()) return '\0';
      piece_end_ = std::min(text_.size(), at_ + piece_bytes);
      checkpoint();
    }
    return text_[at_++];
  }
  std::size_t Tell() const { return at_; }

  // For parsing in place, which is compiled but never chosen.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t piece_end_;
};

/// Turns RapidJSON's events into a `Json`.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  bool Null() { return add(nullptr); }
  bool Bool(bool value) { return add(value); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) { return add(std::string_view(text, size)); }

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
    push_paced(open_.back().members(), {copy_paced({text, size}), Json()});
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
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().is_array()) {
      push_paced(open_.back().items(), std::move(value));
    } else {
      open_.back().members().back().value = std::move(value);
    }
    return true;
  }

  std::vector<Json> open_;
  Json root_;
};

}  // namespace

std::optional<std::string> mend_surrogates(std::string_view text) {
  std::optional<std::string> mended;
  Pacer pacer;
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    pacer.tick();
    const Surrogate half = surrogate_at(text, at);
    if (half == Surrogate::none) continue;
    if (half == Surrogate::high && surrogate_at(text, at + escape_size) == Surrogate::low) {
      at += escape_size;
      continue;
    }
    if (!mended) mended = copy_paced(text);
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
  PacedInput stream(text);
  TreeBuilder builder;
  // With room for the longest string from the start, the reader never copies one. Pages that it leaves alone are free.
  const std::size_t room = text.size() > piece_bytes ? text.size() : 256;
  rapidjson::ParseResult result = rapidjson::Reader(nullptr, room).Parse<flags>(stream, builder);
  // RapidJSON takes a NUL for the end.
  if (!result.IsError() && stream.Tell() != text.size())
    result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  if (result.IsError()) {
    const std::string_view before = text.substr(0, result.Offset());
    std::size_t line = 1;
    std::size_t column = 1;
    for_each_piece(before, [&](std::string_view piece) {
      line += std::ranges::count(piece, '\n');
      const std::size_t last = piece.rfind('\n');
      column = last == std::string_view::npos ? column + piece.size() : piece.size() - last;
    });
    throw json_error("{} (line {}, column {})", rapidjson::GetParseError_En(result.Code()), line, column);
  }
  return builder.take();
}

}  // namespace troupe
