#include <absl/strings/ascii.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/glob.hpp"
#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

/// Characters whose ASCII form neither their decomposition nor their name tells, as "characters=form". Those without a
/// form stay as they are.
constexpr std::string_view listed_foldings =
    "ß=ss ẞ=SS þꝧ=th ÞꝦ=TH ð=d Ð=D ŋŉ=n Ŋ=N ĸ=q ŀ=l Ŀ=L ſẜẝꞄ=s ẛ=f ǥǧ=G Ƕ=HV Ɩꟾ=I ʗ=C ᴆ=D ᵼ=i ↄꜾ=c Ɐ=a Ꝩ=V ꞅ=S ꟻ=F "
    "ꟽꟿ=M ẚ=a Ə=A əɚₔᶕ=a ƿ=w Ƿ=W ȝ=z Ȝ=Z "
    "«»“”„″‶❝❞❮❯=\" ‘’‚‛′‵‹›❛❜=' ‐‑‒–—⁻₋=- ⁅❲=[ ⁆❳=] ❨❪=( ❩❫=) ❬❰=< ❭❱=> ❴={ ❵=} ⸨=(( ⸩=)) ⁄=/ ⁎=* ⁏=; ⁒=% ‸=^ ⁓=~ "
    "ƢƣƦɹɺɻᴑᴒᴓᴝᴞᴟỽⱹꝪꝫꝬꝭꝸﬅ｀｜=";

/// The blocks in which Lucene folds.
constexpr auto folded_blocks = std::to_array<std::pair<UChar32, UChar32>>({{0xC0, 0x2AF},
                                                                           {0x1D00, 0x1D2B},
                                                                           {0x1D62, 0x1D9A},
                                                                           {0x1E00, 0x1EFF},
                                                                           {0x203C, 0x203C},
                                                                           {0x2047, 0x2049},
                                                                           {0x2070, 0x2094},
                                                                           {0x2460, 0x24FF},
                                                                           {0x2776, 0x2793},
                                                                           {0x2C60, 0x2C7C},
                                                                           {0xA728, 0xA786},
                                                                           {0xA7FC, 0xA7FC},
                                                                           {0xFB00, 0xFB06},
                                                                           {0xFF01, 0xFF5E},
                                                                           {0xB2, 0xB3},
                                                                           {0xB9, 0xB9}});

std::string fold_by_decomposition(UChar32 c) {
  UErrorCode status = U_ZERO_ERROR;
  std::array<UChar, 20> parts{};
  const int size = unorm2_getDecomposition(unorm2_getNFKDInstance(&status), c, parts.data(), parts.size(), &status);
  std::string folded;
  for (int i = 0; i < size; ++i) {
    if (parts[i] < 0x80) {
      folded += static_cast<char>(parts[i]);
    } else if (u_charType(parts[i]) != U_NON_SPACING_MARK) {
      return {};
    }
  }
  return folded;
}

/// The letters that a name such as LATIN SMALL LETTER O WITH STROKE spells, or the value of a circled number.
std::string fold_by_name(UChar32 c) {
  if (u_charType(c) == U_OTHER_NUMBER) return std::to_string(static_cast<int>(u_getNumericValue(c)));
  UErrorCode status = U_ZERO_ERROR;
  std::array<char, 128> buffer{};
  const std::string_view name(buffer.data(), u_charName(c, U_UNICODE_CHAR_NAME, buffer.data(), buffer.size(), &status));
  if (!name.starts_with("LATIN ")) return {};
  std::vector<std::string> words = split_list(name.substr(0, name.find(" WITH ")), ' ');
  const auto letters =
      std::find_if(words.rbegin(), words.rend(), [](const std::string& word) { return word.size() <= 2; });
  if (letters == words.rend()) return {};
  return name.find("CAPITAL") == std::string_view::npos ? absl::AsciiStrToLower(*letters) : *letters;
}

std::map<UChar32, std::string> make_foldings() {
  std::map<UChar32, std::string> foldings;
  for (const std::string& entry : split_list(listed_foldings, ' ')) {
    const std::size_t equals = entry.find('=');
    for (std::size_t at = 0; at < equals;) foldings[utf8::next(entry, at)] = entry.substr(equals + 1);
  }
  for (const auto& [first, last] : folded_blocks) {
    for (UChar32 c = first; c <= last; ++c) {
      std::string folded = fold_by_decomposition(c);
      if (folded.empty()) folded = fold_by_name(c);
      if (!folded.empty()) foldings.emplace(c, std::move(folded));
    }
  }
  return foldings;
}

void fold_to_ascii(std::string_view term, std::string& out) {
  static const std::map<UChar32, std::string> foldings = make_foldings();
  out.clear();
  for (std::size_t at = 0, start = 0; at < term.size(); start = at) {
    const UChar32 c = utf8::next(term, at);
    const auto found = c < 0x80 ? foldings.end() : foldings.find(c);
    append_paced(out,
                 found == foldings.end() || found->second.empty() ? term.substr(start, at - start) : found->second);
  }
}

void fold_terms(TokenStream& stream, bool preserve_original) {
  for (const TokenSlot& token : stream.paced(stream.take_tokens())) {
    TokenSlot folded = token;
    if (!utf8::is_ascii(stream.term(token))) {
      fold_to_ascii(stream.term(token), stream.scratch);
      if (stream.scratch != stream.term(token)) stream.set_term(folded, stream.scratch);
    }
    stream.push(folded);
    if (preserve_original && folded.term_at != token.term_at) stream.push(token);
  }
}

}  // namespace

TokenFilter ascii_folding_filter(const StepOptions& options) {
  const auto fold = [](TokenStream& stream) { fold_terms(stream, false); };
  if (!options.flag("preserve_original")) return {fold, true};
  return {[](TokenStream& stream) { fold_terms(stream, true); }, true, Stacking::alternatives, fold};
}

}  // namespace troupe::analysis
