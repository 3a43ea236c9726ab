#include "actors/services/ingest/grok_expansion.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "actors/services/ingest/grok_patterns.hpp"
#include "base/error.hpp"
#include "base/fiber.hpp"

namespace troupe::ingest {
namespace {

class GrokExpander {
 public:
  explicit GrokExpander(const Json& definitions) : definitions_(definitions) {}

  void expand(std::string_view pattern) {
    for (std::size_t open = 0; (open = pattern.find("%{")) != std::string_view::npos; checkpoint()) {
      add(pattern.substr(0, open));
      pattern.remove_prefix(open + 2);
      const std::size_t close = pattern.find_first_of("{}");
      if (close != std::string_view::npos && pattern[close] == '}' && expand_reference(pattern.substr(0, close))) {
        pattern.remove_prefix(close + 1);
      } else {
        add("%{");
      }
    }
    add(pattern);
  }

  std::string out;

 private:
  static constexpr std::size_t most_bytes = 200'000;
  static constexpr std::size_t most_depth = 100;

  void add(std::string_view text) {
    if (out.size() + text.size() > most_bytes)
      throw illegal_argument("The patterns expand to over [{}] bytes", most_bytes);
    out += text;
  }

  /// "NAME", then perhaps ":field:type", then perhaps "=definition". Returns false for anything else.
  bool expand_reference(std::string_view reference) {
    const std::string_view label = reference.substr(0, reference.find('='));
    const std::string_view name = label.substr(0, label.find(':'));
    if (name.empty() || !std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; }))
      return false;
    const bool captures = label.size() > name.size();
    if (captures && (label.size() == name.size() + 1 || label.find('>') != std::string_view::npos))
      throw illegal_argument("[{}] names no valid field", label);
    if (std::ranges::find(open_, name) != open_.end())
      throw illegal_argument("circular reference in pattern [{}] via patterns [{}]", name, fmt::join(open_, "=>"));
    if (open_.size() == most_depth)
      throw illegal_argument("Patterns may refer to each other [{}] levels deep", most_depth);
    open_.push_back(name);
    add(captures ? fmt::format("(?<{}>", label) : "(?:");
    expand(label.size() < reference.size() ? reference.substr(label.size() + 1) : definition_of(name));
    add(")");
    open_.pop_back();
    return true;
  }

  std::string_view definition_of(std::string_view name) const {
    if (const Json* own = definitions_.find(name)) return own->string();
    const std::span<const GrokPattern> known = grok_patterns();
    const auto found = std::ranges::find(known, name, &GrokPattern::name);
    if (found == known.end()) throw illegal_argument("Unable to find pattern [{}] in Grok's pattern dictionary", name);
    return found->definition;
  }

  const Json& definitions_;
  std::vector<std::string_view> open_;
};

}  // namespace

std::string expand_grok(std::string_view pattern, const Json& definitions) {
  if (!definitions.is_object()) throw illegal_argument("[pattern_definitions] must be an object");
  GrokExpander expander(definitions);
  expander.expand(pattern);
  return std::move(expander.out);
}

}  // namespace troupe::ingest
