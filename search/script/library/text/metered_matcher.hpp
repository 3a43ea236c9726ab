#pragma once

#include <string_view>

#include "index/patterns/regex_matcher.hpp"
#include "search/script/painless/limits.hpp"

namespace troupe::painless {

/// A `RegexMatcher` whose steps count towards the script's limit too. No script can catch the passing of either.
class MeteredMatcher : public RegexMatcher {
 public:
  using Search = bool (RegexMatcher::*)();

  MeteredMatcher(const JavaRegex& regex, std::string_view text, Meter& meter)
      : RegexMatcher(regex, text), meter_(meter) {}

  bool run(Search search = &RegexMatcher::next) {
    bool found = false;
    try {
      found = (this->*search)();
    } catch (const Error& error) {
      if (error.status != 400) throw;
      fail(limit_error, error.reason);
    }
    meter_.spend(8 + steps() - paid_);
    paid_ = steps();
    return found;
  }

 private:
  Meter& meter_;
  std::uint64_t paid_ = 0;
};

}  // namespace troupe::painless
