#include <unicode/bytestream.h>
#include <unicode/edits.h>
#include <unicode/normalizer2.h>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

const icu::Normalizer2* find_normalizer(const StepOptions& options) {
  options.refuse({"unicode_set_filter", "unicodeSetFilter"});
  const std::string name = options.text("name", "nfkc_cf");
  const std::string mode = options.text("mode", "compose");
  if (name != "nfc" && name != "nfkc" && name != "nfkc_cf") {
    throw illegal_argument("[name] of [{}] must be one of [nfc, nfkc, nfkc_cf], but was [{}]", options.name, name);
  }
  if (mode != "compose" && mode != "decompose") {
    throw illegal_argument("[mode] of [{}] must be one of [compose, decompose], but was [{}]", options.name, mode);
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getInstance(
      nullptr, name.c_str(), mode == "compose" ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
  if (U_FAILURE(status) != 0) throw illegal_state("ICU has no normalizer [{}]: {}", name, u_errorName(status));
  return normalizer;
}

/// Calls `take(start, piece)` for pieces that normalize by themselves. ICU takes quadratic time to order a run of
/// combining marks, so one that no language has, of two kilobytes, is cut.
template <class Take>
void for_each_segment(const icu::Normalizer2& normalizer, std::string_view text, const Take& take) {
  constexpr std::size_t least = 2048;
  std::size_t start = 0;
  while (text.size() - start > 2 * least) {
    std::size_t end = utf8::boundary_from(text, start + least);
    for (std::size_t next = end; end < start + 2 * least; end = next) {
      if (normalizer.hasBoundaryBefore(utf8::next(text, next)) != 0) break;
    }
    take(start, text.substr(start, end - start));
    start = end;
    checkpoint();
  }
  take(start, text.substr(start));
}

std::string normalized(const icu::Normalizer2& normalizer, std::string_view text, icu::Edits* edits) {
  std::string out;
  icu::StringByteSink<std::string> sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  normalizer.normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, edits, status);
  if (U_FAILURE(status) != 0) throw illegal_argument("Cannot normalize a text: {}", u_errorName(status));
  return out;
}

}  // namespace

TokenFilter icu_normalizer_filter(const StepOptions& options) {
  return term_filter(
      [normalizer = find_normalizer(options)](std::string& term) {
        std::string out;
        for_each_segment(*normalizer, term, [&](std::size_t /*start*/, std::string_view piece) {
          append_paced(out, normalized(*normalizer, piece, nullptr));
        });
        term = std::move(out);
      },
      TermChange::normalizing);
}

CharFilter icu_normalizer_char_filter(const StepOptions& options) {
  return {[normalizer = find_normalizer(options)](TextRewrite& rewrite) {
            for_each_segment(*normalizer, rewrite.input(), [&](std::size_t start, std::string_view piece) {
              icu::Edits edits;
              const std::string out = normalized(*normalizer, piece, &edits);
              UErrorCode status = U_ZERO_ERROR;
              for (icu::Edits::Iterator change = edits.getFineChangesIterator(); change.next(status) != 0;) {
                const std::size_t from = start + change.sourceIndex();
                rewrite.replace(from, from + change.oldLength(),
                                std::string_view(out).substr(change.destinationIndex(), change.newLength()));
              }
            });
          },
          true};
}

}  // namespace troupe::analysis
