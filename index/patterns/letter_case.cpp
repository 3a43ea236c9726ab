#include "index/patterns/letter_case.hpp"

#include <unicode/usetiter.h>

#include <algorithm>
#include <vector>

namespace troupe {
namespace {

struct CasedCharacter {
  UChar32 folded;
  UChar32 upper;
  UChar32 code;
};

/// Sorted by `folded`. There are about 3,000.
const std::vector<CasedCharacter>& cased_characters() {
  static const std::vector<CasedCharacter> all = [] {
    UErrorCode status = U_ZERO_ERROR;
    const icu::UnicodeSet cased(u"[:Changes_When_Casemapped:]", status);
    std::vector<CasedCharacter> found;
    for (icu::UnicodeSetIterator each(cased); each.next() != 0;) {
      const UChar32 code = each.getCodepoint();
      found.push_back({folded_case(code), u_toupper(code), code});
    }
    std::ranges::sort(found, {}, &CasedCharacter::folded);
    return found;
  }();
  return all;
}

}  // namespace

icu::UnicodeSet same_letters(UChar32 code) {
  const std::vector<CasedCharacter>& all = cased_characters();
  const UChar32 folded = folded_case(code);
  icu::UnicodeSet set(code, code);
  auto each = std::ranges::lower_bound(all, folded, {}, &CasedCharacter::folded);
  for (; each != all.end() && each->folded == folded; ++each) set.add(each->code);
  return set;
}

icu::UnicodeSet caseless_range(UChar32 first, UChar32 last) {
  const auto within = [&](UChar32 code) { return code >= first && code <= last; };
  icu::UnicodeSet set(first, last);
  for (const CasedCharacter& each : cased_characters()) {
    if (within(each.upper) || within(each.folded)) set.add(each.code);
  }
  return set;
}

}  // namespace troupe
