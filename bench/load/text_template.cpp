#include "bench/load/text_template.hpp"

#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/time/date_format.hpp"
#include "base/utf8.hpp"

namespace troupe::bench {
namespace {

constexpr std::int64_t hour_millis = 3'600'000;
constexpr std::int64_t first_millis = 1'704'067'200'000;  // 2024-01-01
constexpr std::uint64_t vocabulary = 100'000;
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

/// One of at least four letters.
std::string long_word(Draw& draw) {
  constexpr std::uint64_t short_words = 79;
  std::string word;
  append_word(short_words + zipf(draw, vocabulary - short_words), word);
  return word;
}

/// Numbers that follow each other land far apart, and no two on the same.
std::int64_t scattered(std::uint64_t number) {
  return static_cast<std::int64_t>(number * 0x9E3779B97F4B % (1ULL << 40));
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
  if (words[0] == "some_n") return [](Draw& draw) { return draw.engine() % draw.count; };
  if (words[0] == "code") return [](Draw& draw) { return scattered(draw.number); };
  if (words[0] == "some_code") return [](Draw& draw) { return scattered(draw.engine() % draw.count); };
  if (words[0] == "before_to")
    return [length = argument(1) * hour_millis](Draw& draw) { return draw.window_end - length; };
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
  if (words[0] == "start") {
    return [letters = Json(words.at(1)).as_unsigned()](Draw& draw, std::string& out) {
      out += long_word(draw).substr(0, letters);
    };
  }
  if (words[0] == "http_time") {
    return [format = DateFormat("dd/MMM/yyyy:HH:mm:ss Z"), time = number_placeholder({"time"})](
               Draw& draw, std::string& out) { out += format.format_millis(time(draw)); };
  }
  if (words[0] == "typo") {
    return [](Draw& draw, std::string& out) {
      std::string word = long_word(draw);
      word[between(draw, 2, std::ssize(word) - 1)] = 'x';
      out += word;
    };
  }
  if (words[0] == "real") {
    return [low = Json(words.at(1)).as_double(), high = Json(words.at(2)).as_double(),
            digits = Json(words.at(3)).as_int()](Draw& draw, std::string& out) {
      out += fmt::format("{:.{}f}", low + fraction(draw) * (high - low), digits);
    };
  }
  if (words[0] != "words")
    throw illegal_argument("the placeholder [{}] is unknown, or its arguments are out of range", words[0]);
  return [least = Json(words.at(1)).as_long(), most = Json(words.back()).as_long()](Draw& draw, std::string& out) {
    for (std::int64_t left = between(draw, least, std::max(least, most)); left > 0; --left) {
      append_word(zipf(draw, vocabulary), out);
      if (left > 1) out += ' ';
    }
  };
}

/// The words of a `{{times}}`; none for anything else.
std::vector<std::string> repetition(const Json& first) {
  if (!first.is_string() || !first.string().starts_with("{{times ") || !first.string().ends_with("}}")) return {};
  return split_list(std::string_view(first.string()).substr(2, first.string().size() - 4), ' ');
}

}  // namespace

TextTemplate::TextTemplate(const Json& json) { add(json); }

void TextTemplate::add_literal(std::string text) {
  parts_.emplace_back([text = std::move(text)](Draw&, std::string& out) { out += text; });
}

void TextTemplate::add(const Json& json) {
  if (json.is_scalar() || json.is_null()) return add_string(json.dump());
  const char* separator = "";
  add_literal(json.is_object() ? "{" : "[");
  if (json.is_object()) {
    for (const auto& [key, value] : json.members()) {
      add_string(std::exchange(separator, ",") + Json(key).dump() + ':');
      add(value);
    }
  } else if (const auto words = json.items().size() == 2 ? repetition(json.items()[0]) : std::vector<std::string>();
             !words.empty()) {
    parts_.emplace_back([least = Json(words.at(1)).as_long(), most = Json(words.back()).as_long(),
                         item = TextTemplate(json.items()[1])](Draw& draw, std::string& out) {
      for (std::int64_t left = between(draw, least, std::max(least, most)); left > 0; --left) {
        item.append(draw, out);
        if (left > 1) out += ',';
      }
    });
  } else {
    for (const Json& item : json.items()) {
      add_literal(std::exchange(separator, ","));
      add(item);
    }
  }
  add_literal(json.is_object() ? "}" : "]");
}

void TextTemplate::add_string(const std::string& quoted) {
  std::size_t at = 0;
  for (std::size_t open = 0; (open = quoted.find("{{", at)) != std::string::npos;) {
    const std::size_t close = quoted.find("}}", open);
    const auto words = split_list(std::string_view(quoted).substr(open + 2, close - open - 2), ' ');
    if (close == std::string::npos || words.empty())
      throw illegal_argument("a placeholder is empty or not closed in {}", quoted);
    const Number number = number_placeholder(words);
    const std::size_t quotes = (number || words[0] == "real") && open == 1 && close + 3 == quoted.size() ? 1 : 0;
    add_literal(quoted.substr(at, open - quotes - at));
    parts_.push_back(number ? [number](Draw& draw, std::string& out) { out += std::to_string(number(draw)); }
                            : text_placeholder(words));
    at = close + 2 + quotes;
  }
  add_literal(quoted.substr(at));
}

void TextTemplate::append(Draw& draw, std::string& out) const {
  for (const auto& part : parts_) part(draw, out);
}

}  // namespace troupe::bench
