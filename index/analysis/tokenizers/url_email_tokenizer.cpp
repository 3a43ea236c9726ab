// The tokenizer `uax_url_email`. At each place the longest of a URL, a host, an e-mail address and a word of the
// standard tokenizer wins, and of equals the first.

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "base/memory_account.hpp"
#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"
#include "index/analysis/tokenizers/top_level_domains.hpp"
#include "index/analysis/tokenizers/word_breaks.hpp"

namespace troupe::analysis {
namespace {

/// Matches as much as it can at the start of a text.
class LongestPrefix {
 public:
  explicit LongestPrefix(const std::string& pattern) : regex_(pattern, options()) {}

  /// 0 for no match.
  std::size_t size_in(std::string_view text) const {
    // What the automaton learns is kept for all requests.
    const ChargeTo nobody(nullptr);
    re2::StringPiece match;
    return regex_.Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_START, &match, 1) ? match.size() : 0;
  }

 private:
  static RE2::Options options() {
    RE2::Options options;
    options.set_longest_match(true);
    options.set_never_capture(true);
    return options;
  }

  RE2 regex_;
};

/// The syntax of RFC 1738, 3986 and 5321.
struct AddressSyntax {
  /// The characters that may stand anywhere in a URL, and `others`.
  static std::string text_with(std::string_view others) {
    return fmt::format("([-._~A-Za-z0-9{}]|%[[:xdigit:]]{{2}})*", others);
  }

  static std::string ip_address() {
    const std::string octet = "([01]?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])";
    const std::string v4 = fmt::format(R"({0}(\.{0}){{3}})", octet);
    const std::string group = "[[:xdigit:]]{1,4}";
    const std::string last_two = fmt::format("({0}:{0}|{1})", group, v4);
    std::string v6 = fmt::format("({}:){{6}}{}", group, last_two);
    for (int after = 0; after <= 7; ++after) {
      v6 += after == 7 ? "|::" : fmt::format("|(({0}:){{0,{1}}}{0})?::", group, 6 - after);
      if (after > 0) v6 += after == 1 ? group : fmt::format("({}:){{{}}}{}", group, after - 2, last_two);
    }
    return fmt::format(R"(\[({})\]|{})", v6, v4);
  }

  std::string url() const {
    const std::string any_host = fmt::format("({}|{})", ip_address(), labels);
    const std::string login = fmt::format("({0}(:{0})?@)?", text_with("!$&'()*+,;="));
    const std::string port = "(:[0-9]{1,5})?";
    const std::string query = fmt::format(R"((\?{})?)", text_with("!$&'()*+,;=:@/?"));
    const std::string fragment = fmt::format("(#{})?", text_with("!$&'()*+,;=:@/?"));
    const std::string web_path = fmt::format("(/{})?", text_with(";:@&=/"));
    const std::string file_path = '/' + text_with("?:@&=/");
    return fmt::format(
               "((?i:https?)://{0}{1}{2}{3}{4}|(?i:ftp)://{0}{1}{2}{5}(?i:;type=[aid])?|(?i:file)://{1}?{5}){6}", login,
               any_host, port, web_path, query, file_path, fragment) +
           fmt::format(R"(|{0}(:[0-9]{{1,5}}{1}{2}{3}|/{4}{2}{3}|\?{5}{3}|#{5}))", host, web_path, query, fragment,
                       text_with(";:@&=/"), text_with("!$&'()*+,;=:@/?"));
  }

  std::string email() const {
    const std::string escaped = R"(\\[\x00-\x7F])";
    const std::string part =
        fmt::format(R"(([A-Za-z0-9!#$%&'*+,\-./=?^_`{{|}}~]+|"([\x01-\x08\x0B\x0C\x0E-!#-\[\]-~]|{})*"))", escaped);
    return fmt::format(R"({0}(\.{0})*@({1}|\[([\x01-\x08\x0B\x0C\x0E-Z^-\x7F]|{2})*\]))", part, domain, escaped);
  }

  std::string labels = fmt::format(R"({0}(\.{0})*)", "[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?");
  std::string domain =
      fmt::format(R"({}\.(?i:{})\.?)", labels, absl::StrReplaceAll(std::string(top_level_domains), {{" ", "|"}}));
  /// Without a scheme before it.
  std::string host = fmt::format("({}|{})", ip_address(), domain);
};

class Addresses {
 public:
  static const Addresses& shared() {
    const ChargeTo nobody(nullptr);
    static const Addresses addresses{AddressSyntax()};
    return addresses;
  }

  /// `word` is what the standard tokenizer finds at the start of `text`.
  WordMatch longest_match(std::string_view text, WordMatch word) const {
    WordMatch best;
    // What must follow a match counts for its length.
    std::size_t reach = 0;
    const auto offer = [&](std::size_t size, std::size_t with_what_follows, TokenType type) {
      if (with_what_follows <= reach) return;
      reach = with_what_follows;
      best = {size, type};
    };
    const std::size_t url = url_.size_in(text);
    offer(url, url, TokenType::url);
    const std::string_view host = text.substr(0, host_.size_in(text));
    offer(bare_host_size(host), host.size(), TokenType::url);
    constexpr absl::string_view scheme = "mailto:";
    if (absl::StartsWithIgnoreCase({text.data(), text.size()}, scheme)) {
      if (const std::size_t email = email_.size_in(text.substr(scheme.size())); email > 0)
        offer(scheme.size() - 1, scheme.size() + email, TokenType::alphanumeric);
    }
    const std::size_t email = email_.size_in(text);
    offer(email, email, TokenType::email);
    return reach > 0 && (reach >= word.end || !word.type) ? best : word;
  }

 private:
  explicit Addresses(const AddressSyntax& syntax)
      : url_(syntax.url()), host_(syntax.host + R"(([^-\pL\pM\p{Nd}\p{Nl}\p{Pc}]|$))"), email_(syntax.email()) {}

  /// Without the character that ends it.
  static std::size_t bare_host_size(std::string_view match) {
    if (match.starts_with('[')) return match.find(']') + 1;
    if (match.empty() || absl::ascii_isalnum(match.back())) return match.size();
    while (U8_IS_TRAIL(match.back())) match.remove_suffix(1);
    return match.size() - 1;
  }

  LongestPrefix url_;
  LongestPrefix host_;
  LongestPrefix email_;
};

void tokenize_addresses(TokenStream& stream, std::size_t max_units) {
  const Addresses& addresses = Addresses::shared();
  const std::string_view text = stream.text();
  Pacer pacer;
  for (std::size_t at = 0; at < text.size();) {
    WordMatch match = match_word(text, at, max_units);
    match.end -= at;
    // Addresses are ASCII, so their bytes are units. The character that ends one may have more.
    std::size_t end = std::min(text.size(), at + max_units);
    while (end < text.size() && U8_IS_TRAIL(text[end])) ++end;
    if (absl::ascii_isgraph(text[at])) match = addresses.longest_match(text.substr(at, end - at), match);
    if (match.type) stream.add(at, at + match.end, *match.type);
    pacer.tick(4 + max_units / 32);
    at += match.end;
  }
}

}  // namespace

Tokenizer uax_url_email_tokenizer(const StepOptions& options) {
  const std::size_t max_units = options.count("max_token_length", 255, 1, 1024 * 1024);
  return {[max_units](TokenStream& stream) { tokenize_addresses(stream, max_units); }};
}

}  // namespace troupe::analysis
