#include "index/patterns/ruby_regex.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "base/wtf8.hpp"

namespace troupe {
namespace {

/// It leaves what is malformed in both syntaxes for Java's parser to refuse.
class RubyRewriter {
 public:
  explicit RubyRewriter(std::string_view pattern) : rest_(pattern) {}

  RubyRegex whole() && {
    while (!rest_.empty()) {
      if (!repetition()) atom();
    }
    constexpr int flags = RegexFlag::multiline | RegexFlag::unix_lines | RegexFlag::unicode_case;
    return {JavaRegex(out_, flags), std::move(names_)};
  }

 private:
  /// Of the constructs whose rewriting takes a pass over what came before.
  static constexpr int most_searches = 250;

  bool skips(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_character() {
    std::size_t size = 0;
    if (!rest_.empty()) wtf8::next(rest_, size);
    return take(size);
  }

  /// Also takes `close`.
  std::string_view take_until(char close) {
    const std::size_t end = rest_.find(close);
    if (end == std::string_view::npos) throw pattern_syntax_error("a [{}] is missing", close);
    return take(end + 1).substr(0, end);
  }

  void count_search() {
    if (++searches_ > most_searches) throw pattern_syntax_error("too many backreferences or repeated repetitions");
  }

  /// Any other brace stands for itself.
  std::size_t count_size() const {
    if (!rest_.starts_with('{')) return 0;
    const std::size_t end = rest_.find_first_not_of("0123456789,", 1);
    if (end == std::string_view::npos || rest_[end] != '}') return 0;
    const std::size_t commas = std::ranges::count(rest_.substr(0, end), ',');
    return commas <= 1 && end > 1 + commas ? end + 1 : 0;
  }

  bool repetition() {
    const std::size_t counted = count_size();
    if (counted == 0 && rest_[0] != '*' && rest_[0] != '+' && rest_[0] != '?') return false;
    if (std::exchange(repeated_, true)) {
      count_search();
      out_.insert(atom_start_, "(?:") += ')';
    }
    const std::string_view how = take(std::max<std::size_t>(counted, 1));
    out_ += how.starts_with("{,") ? "{0" + std::string(how.substr(1)) : std::string(how);
    // After a count, "+" repeats once more, and so does "?" after an exact one.
    if ((counted == 0 || how.find(',') != std::string_view::npos) && skips("?")) {
      out_ += '?';
    } else if (counted == 0 && skips("+")) {
      out_ += '+';
    }
    return true;
  }

  void atom() {
    if (skips("(?#")) {
      take_until(')');
      return;
    }
    repeated_ = false;
    atom_start_ = out_.size();
    if (skips("\\")) {
      escape(false);
    } else if (skips("[")) {
      bracketed();
    } else if (skips("(")) {
      open_.push_back(atom_start_);
      group_head();
    } else if (skips("^")) {
      // Java's does not match in an empty text.
      out_ += R"((?:\A|^))";
    } else {
      if (rest_[0] == '{') out_ += '\\';
      if (rest_[0] == ')' && !open_.empty()) {
        atom_start_ = open_.back();
        open_.pop_back();
      }
      out_ += take_character();
    }
  }

  void group_head() {
    for (const std::string_view same : {"?=", "?!", "?<=", "?<!", "?>"}) {
      if (skips(same)) return void((out_ += '(') += same);
    }
    if (const bool angled = skips("?<"); angled || skips("?'")) {
      if (names_.emplace_back(take_until(angled ? '>' : '\'')).empty())
        throw pattern_syntax_error("group name is empty");
      out_ += '(';
    } else if (skips("?")) {
      out_ += "(?";
      for (const char flag : take(rest_.find_first_not_of("imx-"))) out_ += flag == 'm' ? 's' : flag;
      if (!rest_.starts_with(':') && !rest_.starts_with(')')) throw pattern_syntax_error("undefined group option");
      if (skips(":")) out_ += ':';
    } else {
      out_ += "(?:";
    }
  }

  void bracketed() {
    out_ += skips("^") ? "[^" : "[";
    if (skips("]")) out_ += "\\]";
    for (int depth = 1; depth > 0 && !rest_.empty();) {
      if (skips("\\")) {
        escape(true);
      } else if (!posix_class()) {
        const char next = rest_[0];
        depth += static_cast<int>(next == '[') - static_cast<int>(next == ']');
        // Under the flag x, Java would skip these here too.
        if (next == ' ' || next == '#') out_ += '\\';
        out_ += take_character();
      }
    }
  }

  bool posix_class() {
    const std::size_t end = rest_.starts_with("[:") ? rest_.substr(0, 12).find(":]", 2) : std::string_view::npos;
    if (end == std::string_view::npos) return false;
    property(take(end + 2).substr(2, end - 2), false);
    return true;
  }

  void property(std::string_view name, bool negated) {
    if (name.starts_with('^')) return property_set(name.substr(1), !negated);
    property_set(name, negated);
  }

  void property_set(std::string_view name, bool negated) {
    out_ += fmt::format(R"([{}\p{{Is{}}}{}])", negated ? "^" : "", name, name == "punct" ? R"(\p{Punct})" : "");
  }

  void escape(bool in_class) {
    const std::string_view escaped = take_character();
    const char letter = escaped.empty() ? '\\' : escaped[0];
    const auto is_in = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (is_in("hH")) {
      out_ += letter == 'h' ? "[0-9A-Fa-f]" : "[^0-9A-Fa-f]";
    } else if (is_in("pP") && skips("{")) {
      property(take_until('}'), letter == 'P');
    } else if (letter == 'v' || (letter == 'b' && in_class)) {
      out_ += letter == 'v' ? "\\x0B" : "\\x08";
    } else if (is_in("bB") && !in_class) {
      // Unlike `\w`, an edge knows the letters of all scripts.
      out_ += fmt::format("(?U:\\{})", letter);
    } else if (letter == 'k' && !in_class && skips("<")) {
      backreference(take_until('>'));
    } else if (is_in("123456789gK")) {
      throw pattern_syntax_error("[\\{}] is not supported; a backreference is written \\k<name>", letter);
    } else if (letter == '0') {
      (out_ += "\\00") += take(std::min<std::size_t>(2, rest_.find_first_not_of("01234567")));
    } else {
      if (!absl::ascii_isalpha(letter) || is_in("acdDefnrsStuwWx") || (!in_class && is_in("AGRXzZ"))) out_ += '\\';
      out_ += escaped;
      if (letter == 'x' && skips("{")) out_ += fmt::format("{{{}}}", take_until('}'));
    }
  }

  void backreference(std::string_view name) {
    count_search();
    const auto last = std::find(names_.rbegin(), names_.rend(), name);
    if (last == names_.rend()) throw pattern_syntax_error("undefined name <{}> reference", name);
    out_ += fmt::format("(?:\\{})", names_.rend() - last);
  }

  std::string_view rest_;
  std::string out_;
  std::vector<std::string> names_;
  /// Where in `out_` the open groups start, and what a repetition would apply to.
  std::vector<std::size_t> open_;
  std::size_t atom_start_ = 0;
  bool repeated_ = false;
  int searches_ = 0;
};

}  // namespace

RubyRegex RubyRegex::compile(std::string_view pattern) { return RubyRewriter(pattern).whole(); }

}  // namespace troupe
