#include <bitset>
#include <map>
#include <memory>
#include <set>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "index/analysis/pattern_options.hpp"
#include "index/analysis/steps.hpp"
#include "index/patterns/regex_matcher.hpp"

namespace troupe::analysis {
namespace {

struct Replacements {
  /// At each place the longest key wins.
  void apply(TextRewrite& rewrite) const {
    const std::string_view text = rewrite.input();
    Pacer pacer;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (!first_bytes[static_cast<unsigned char>(text[at])]) continue;
      pacer.tick(key_sizes.size());
      for (const std::size_t size : key_sizes) {
        const auto found = by_key.find(text.substr(at, size));
        if (found == by_key.end()) continue;
        rewrite.replace(at, at + found->first.size(), found->second);
        at += found->first.size() - 1;
        break;
      }
    }
  }

  std::map<std::string, std::string, std::less<>> by_key;
  std::set<std::size_t, std::greater<>> key_sizes;
  std::bitset<256> first_bytes;
};

}  // namespace

CharFilter mapping_char_filter(const StepOptions& options) {
  if (options.settings.find("mappings") == nullptr) {
    throw illegal_argument("mapping requires either `mappings` or `mappings_path` to be configured");
  }
  auto replacements = std::make_shared<Replacements>();
  for (const std::string& rule : options.list("mappings")) {
    const auto [from, to] = split_rule(rule);
    const std::string key = unescape_setting(from);
    if (!replacements->by_key.emplace(key, unescape_setting(to)).second) {
      throw illegal_argument("match \"{}\" was already added", key);
    }
    replacements->key_sizes.insert(key.size());
    replacements->first_bytes.set(static_cast<unsigned char>(key[0]));
  }
  return {[replacements](TextRewrite& rewrite) { replacements->apply(rewrite); }, true};
}

CharFilter pattern_replace_char_filter(const StepOptions& options) {
  if (options.text("pattern").empty()) {
    throw illegal_argument("pattern is missing for [{}] char filter of type 'pattern_replace'", options.name);
  }
  return {[regex = pattern_of(options), replacement = replacement_of(options)](TextRewrite& rewrite) {
            for (RegexMatcher matches(regex, rewrite.input()); matches.next();) {
              rewrite.replace(matches.start(), matches.end(), matches.expand(replacement));
            }
          },
          true};
}

}  // namespace troupe::analysis
