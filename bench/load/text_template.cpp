#include "bench/load/text_template.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/utf8.hpp"

namespace troupe::bench {
namespace {

constexpr std::int64_t hour_millis = 3'600'000;
constexpr std::int64_t first_millis = 1'704'067'200'000;  // 2024-01-01
constexpr std::int64_t covered_millis = 14 * 24 * hour_millis;

// The standard distributions differ among libraries, and the data must not.
double fraction(Draw& draw) { return static_cast<double>(draw.engine() >> 11) * 0x1p-53; }
std::int64_t between(Draw& draw, std::int64_t low, std::int64_t high) { return low + draw.engine() % (high - low + 1); }

/// Below `count`; the chance of a rank falls about as its inverse.
std::uint64_t zipf(Draw& draw, double count) {
  return static_cast<std::uint64_t>(std::pow(count + 1, fraction(draw))) - 1;
}

/// Each rank has its own word, and the frequent ones are short.
void append_word(std::uint64_t rank, std::string& out) {
  constexpr std::string_view consonants = "bdfghklmnprstvwz";
  for (++rank; rank > 0; rank /= 80) out.append({consonants[rank % 16], "aeiou"[rank % 80 / 16]});
}

void append_hangul(std::uint64_t rank, std::string& out) {
  for (rank += 399; rank > 0; rank /= 399) utf8::append(out, static_cast<UChar32>(0xAC00 + rank % 399 * 28));
}

using Number = std::function<std::int64_t(Draw&)>;
using Text = std::function<void(Draw&, std::string&)>;

/// Null if `words` name no number.
Number number_placeholder(const std::vector<std::string>& words) {
  const auto argument = [&](std::size_t index) { return Json(words.at(index)).as_long(); };
  if (words[0] == "n") return [](Draw& draw) { return draw.number; };
  if (words[0] == "time") return [](Draw& draw) { return first_millis + draw.number * covered_millis / draw.count; };
  if (words[0] == "to") return [](Draw& draw) { return draw.window_end; };
  if (words[0] == "zipf") return [count = argument(1)](Draw& draw) { return zipf(draw, count); };
  if (words[0] == "int" && argument(1) <= argument(2)) {
    return [low = argument(1), high = argument(2)](Draw& draw) { return between(draw, low, high); };
  }
  if (words[0] != "from" || argument(1) * hour_millis > covered_millis) return nullptr;
  return [length = argument(1) * hour_millis](Draw& draw) {
    draw.window_end = first_millis + between(draw, length, covered_millis);
    return draw.window_end - length;
  };
}

Text text_placeholder(const std::vector<std::string>& words) {
  if (words[0] == "pick" && words.size() > 1) {
    return [words](Draw& draw, std::string& out) { out += words[1 + zipf(draw, words.size() - 1)]; };
  }
  if (words[0] == "keyword") {
    return
        [count = Json(words.at(1)).as_long()](Draw& draw, std::string& out) { append_hangul(zipf(draw, count), out); };
  }
  if (words[0] != "words")
    throw illegal_argument("the placeholder [{}] is unknown, or its arguments are out of range", words[0]);
  return [least = Json(words.at(1)).as_long(), most = Json(words.back()).as_long()](Draw& draw, std::string& out) {
    for (std::int64_t left = between(draw, least, std::max(least, most)); left > 0; --left) {
      append_word(zipf(draw, 100'000), out);
      if (left > 1) out += ' ';
    }
  };
}

}  // namespace

TextTemplate::TextTemplate(const Json& json) {
  const std::string text = json.dump();
  const auto add_literal = [&](std::size_t from, std::size_t to) {
    parts_.emplace_back([literal = text.substr(from, to - from)](Draw&, std::string& out) { out += literal; });
  };
  std::size_t at = 0;
  // JSON itself never has two opening braces in a row.
  for (std::size_t open = 0; (open = text.find("{{", at)) != std::string::npos;) {
    const std::size_t close = text.find("}}", open);
    const auto words = split_list(std::string_view(text).substr(open + 2, close - open - 2), ' ');
    if (close == std::string::npos || words.empty())
      throw illegal_argument("a placeholder is empty or not closed in {}", text);
    const Number number = number_placeholder(words);
    const std::size_t quotes = number && text[open - 1] == '"' && text[close + 2] == '"' ? 1 : 0;
    add_literal(at, open - quotes);
    parts_.push_back(number ? [number](Draw& draw, std::string& out) { out += std::to_string(number(draw)); }
                            : text_placeholder(words));
    at = close + 2 + quotes;
  }
  add_literal(at, text.size());
}

void TextTemplate::append(Draw& draw, std::string& out) const {
  for (const auto& part : parts_) part(draw, out);
}

}  // namespace troupe::bench
