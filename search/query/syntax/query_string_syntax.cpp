#include "search/query/syntax/query_string_syntax.hpp"

#include <absl/strings/ascii.h>
#include <unicode/unistr.h>

#include <charconv>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/number_text.hpp"
#include "base/utf8.hpp"
#include "search/query/limits.hpp"

namespace troupe {
namespace {

/// Resolves backslashes, and Java's `\uXXXX`.
std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size();) {
    icu::UnicodeString units;
    for (; text.substr(i).starts_with("\\u"); i += 6) {
      std::uint16_t unit = 0;
      const char* digits = text.data() + i + 2;
      if (i + 6 > text.size() || std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) {
        throw parse_error("Truncated unicode escape sequence.");
      }
      units.append(char16_t{unit});
    }
    if (units.length() > 0) {
      units.toUTF8String(plain);
      continue;
    }
    if (text[i] == '\\' && ++i == text.size()) throw parse_error("Term can not end with escape character.");
    plain += text[i++];
  }
  return plain;
}

class QuerySyntaxReader {
 public:
  explicit QuerySyntaxReader(std::string_view text) : text_(text) {}

  SyntaxClause whole() {
    SyntaxClause root;
    if (peek().sign != end) read_group(root, 0);
    if (peek().sign != end) fail();
    return root;
  }

 private:
  using Kind = SyntaxClause::Kind;

  // The signs of lexemes that are not a character of their own.
  static constexpr char end = '\0';
  static constexpr char term = 't';
  static constexpr char prefix = 'p';
  static constexpr char wildcard = 'w';
  static constexpr char bare_operator = 'b';
  static constexpr char unknown = '?';

  struct Lexeme {
    char sign;
    std::string_view text;
    /// The offset after it.
    std::size_t end;
  };

  std::size_t space_at(std::size_t offset) const {
    if (offset >= text_.size()) return 0;
    const char byte = text_[offset];
    if (byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r') return 1;
    return byte == '\xe3' && text_.substr(offset).starts_with("\u3000") ? 3 : 0;
  }

  std::size_t after_spaces(std::size_t offset) const {
    while (const std::size_t size = space_at(offset)) offset += size;
    return offset;
  }

  /// The end of a run of a term's characters. `wildcards` counts the `*` and `?` in it; if null, they end it.
  std::size_t term_end(std::size_t offset, int* wildcards) const {
    for (; offset < text_.size() && space_at(offset) == 0; ++offset) {
      const char byte = text_[offset];
      if (std::string_view("!():^[]\"{}~/").find(byte) != std::string_view::npos) break;
      if (byte == '*' || byte == '?') {
        if (wildcards == nullptr) break;
        ++*wildcards;
      }
      if (byte == '\\' && ++offset == text_.size()) fail();
    }
    return offset;
  }

  /// From an opening quote or slash to its closing one.
  Lexeme enclosed(std::size_t start) const {
    const char sign = text_[start];
    for (std::size_t offset = start + 1; offset < text_.size(); ++offset) {
      if (text_[offset] == sign) return {sign, text_.substr(start + 1, offset - start - 1), offset + 1};
      if (text_[offset] == '\\' && (sign == '"' || text_.substr(offset + 1).starts_with('/'))) ++offset;
    }
    return {unknown, text_.substr(start), text_.size()};
  }

  Lexeme lexeme_at(std::size_t start) const {
    start = after_spaces(start);
    if (start == text_.size()) return {end, "<EOF>", start};
    const char first = text_[start];
    const auto up_to = [&](char sign, std::size_t stop) {
      return Lexeme{sign, text_.substr(start, stop - start), stop};
    };
    if (first == '"' || first == '/') return enclosed(start);
    if (first == '~') return up_to('~', term_end(start + 1, nullptr));
    if (first == '+' || first == '-' || first == '!')
      return up_to(space_at(start + 1) > 0 ? bare_operator : first, start + 1);
    int wildcards = 0;
    const std::size_t stop = term_end(start, &wildcards);
    if (stop == start) return up_to(first, start + 1);
    const std::string_view word = text_.substr(start, stop - start);
    if (word == "*") return up_to('*', stop);
    if (wildcards > 0)
      return up_to(word.back() == '*' && term_end(start, nullptr) + 1 == stop ? prefix : wildcard, stop);
    if (word == "AND" || word == "&&") return up_to('&', stop);
    if (word == "OR" || word == "||") return up_to('|', stop);
    return up_to(word == "NOT" ? '!' : term, stop);
  }

  Lexeme peek() const { return lexeme_at(offset_); }
  bool skips(char sign) {
    const Lexeme next = peek();
    if (next.sign == sign) offset_ = next.end;
    return next.sign == sign;
  }

  [[noreturn]] void fail() const {
    const std::size_t offset = after_spaces(offset_);
    if (offset == text_.size()) throw parse_error("Encountered \"<EOF>\" where more was expected.");
    throw parse_error("Encountered unexpected text at column {}.", utf8::length(text_.substr(0, offset)));
  }

  void read_group(SyntaxClause& group, int depth) {
    if (depth > max_query_depth) throw parse_error("Groups are nested more than [{}] deep.", max_query_depth);
    do {
      SyntaxClause& clause = group.clauses.emplace_back();
      if (read_words(clause)) continue;
      if (group.clauses.size() > 1) {
        using Conjunction = SyntaxClause::Conjunction;
        clause.conjunction = skips('&') ? Conjunction::all : skips('|') ? Conjunction::any : Conjunction::none;
      }
      using Modifier = SyntaxClause::Modifier;
      clause.modifier = skips('+')                 ? Modifier::required
                        : skips('-') || skips('!') ? Modifier::prohibited
                                                   : Modifier::none;
      read_clause(clause, depth);
    } while (peek().sign != end && peek().sign != ')');
  }

  /// Two or more plain words, of which none is bound by what follows it.
  bool read_words(SyntaxClause& clause) {
    std::size_t count = 0;
    std::size_t stop = offset_;
    std::string words;
    for (Lexeme word = peek(); word.sign == term; ++count) {
      pacer_.tick(4);
      const Lexeme next = lexeme_at(word.end);
      if (std::string_view(":*~^&|").find(next.sign) != std::string_view::npos) break;
      if (count > 0) words += ' ';
      words += word.text;
      stop = word.end;
      word = next;
    }
    if (count < 2) return false;
    offset_ = stop;
    clause.kind = Kind::words;
    clause.text = without_escapes(words);
    return true;
  }

  void read_clause(SyntaxClause& clause, int depth) {
    pacer_.tick(16);
    Lexeme first = peek();
    if ((first.sign == term || first.sign == '*') && lexeme_at(first.end).sign == ':') {
      clause.field = without_escapes(first.text);
      offset_ = lexeme_at(first.end).end;
      first = peek();
    }
    if (std::string_view("tbpw*/\"([{").find(first.sign) == std::string_view::npos) fail();
    offset_ = first.end;
    if (first.sign == '(') {
      read_group(clause, depth + 1);
      if (!skips(')')) fail();
    } else if (first.sign == '[' || first.sign == '{') {
      clause.include_from = first.sign == '[';
      read_range(clause);
    } else if (first.sign == '/' || first.sign == '*' || first.sign == wildcard) {
      clause.kind = first.sign == '/' ? Kind::regexp : Kind::wildcard;
      clause.text = first.text;
    } else {
      clause.kind = first.sign == '"' ? Kind::phrase : first.sign == prefix ? Kind::prefix : Kind::word;
      clause.text = without_escapes(first.text.substr(0, first.text.size() - (first.sign == prefix ? 1 : 0)));
    }
    const bool takes_tilde = clause.kind != Kind::group && clause.kind != Kind::range;
    if (takes_tilde) read_tilde(clause);
    if (skips('^')) read_boost(clause);
    if (takes_tilde && !clause.tilde) read_tilde(clause);
  }

  void read_tilde(SyntaxClause& clause) {
    const Lexeme next = peek();
    if (next.sign != '~') return;
    clause.tilde = next.text.substr(1);
    offset_ = next.end;
  }

  void read_boost(SyntaxClause& clause) {
    const auto digit_at = [&](std::size_t offset) {
      return offset < text_.size() && absl::ascii_isdigit(text_[offset]);
    };
    std::size_t stop = offset_;
    while (digit_at(stop)) ++stop;
    if (stop > offset_ && digit_at(stop + 1) && text_[stop] == '.') {
      for (++stop; digit_at(stop);) ++stop;
    }
    const std::optional<float> boost = parse_number<float>(text_.substr(offset_, stop - offset_));
    if (!boost) fail();
    clause.boost = *boost;
    offset_ = stop;
  }

  void read_range(SyntaxClause& clause) {
    clause.kind = Kind::range;
    clause.from = read_range_part();
    if (read_range_part() != "TO") fail();
    clause.to = read_range_part();
    const Lexeme close = peek();
    if (close.sign != ']' && close.sign != '}') fail();
    clause.include_to = close.sign == ']';
    offset_ = close.end;
  }

  std::optional<std::string> read_range_part() {
    offset_ = after_spaces(offset_);
    if (text_.substr(offset_).starts_with('"')) {
      const Lexeme quoted = enclosed(offset_);
      if (quoted.sign == unknown) fail();
      offset_ = quoted.end;
      return without_escapes(quoted.text);
    }
    const std::string_view part = text_.substr(offset_, text_.find_first_of(" ]}", offset_) - offset_);
    if (part.empty()) fail();
    offset_ += part.size();
    return part == "*" ? std::nullopt : std::optional(without_escapes(part));
  }

  std::string_view text_;
  std::size_t offset_ = 0;
  Pacer pacer_;
};

}  // namespace

SyntaxClause parse_query_syntax(std::string_view text) { return QuerySyntaxReader(text).whole(); }

std::string escape_query_syntax(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (std::string_view("\\+-!():^[]\"{}~*?|&/").find(byte) != std::string_view::npos) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

}  // namespace troupe
