#include <unicode/normalizer2.h>

#include "search/script/library/enumerator.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr EnumClass normal_form_class{{"java.text.Normalizer.Form", "Enum Comparable"}, "NFD NFC NFKD NFKC"};

std::string normalized(const Call& c) {
  // In the order of the enum's constants.
  constexpr std::array forms{icu::Normalizer2::getNFDInstance, icu::Normalizer2::getNFCInstance,
                             icu::Normalizer2::getNFKDInstance, icu::Normalizer2::getNFKCInstance};
  const std::u16string given = units_of(c, 0);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* form = forms[enum_ordinal(c[1], normal_form_class)](status);
  // In pieces that normalize on their own. To order a run of accents takes the square of its length.
  std::string out;
  for (std::size_t from = 0, to = 0; from < given.size() && U_SUCCESS(status) != 0; from = to) {
    std::size_t run = 0;
    for (; to < given.size(); ++to) {
      UChar32 code = 0;
      U16_GET(given, 0, to, given.size(), code);
      run = U16_IS_TRAIL(given[to]) || form->hasBoundaryBefore(code) == 0 ? run + 1 : 0;
      if (run == 0 && to - from >= 256) break;
      c.meter().spend(2 + run);
    }
    const icu::UnicodeString piece =
        form->normalize({given.data() + from, static_cast<std::int32_t>(to - from)}, status);
    check_text_size(out.append(from_units({piece.getBuffer(), static_cast<std::size_t>(piece.length())})).size());
  }
  if (U_FAILURE(status) != 0) throw illegal_state("cannot normalize a text: {}", u_errorName(status));
  return out;
}

constexpr Builtin normalizer_table[] = {
    {"Normalizer.normalize/2", no_receiver, [](const Call& c) { return c.heap().copy(normalized(c)); }, Type::string},
    {"Normalizer.isNormalized/2", no_receiver, [](const Call& c) { return Value::of_bool(normalized(c) == c.text(0)); },
     Type::boolean},
};

}  // namespace

Package normalizer_package() { return {{normalizer_table, enum_builtins<normal_form_class>()}, {&normal_form_class}}; }

}  // namespace troupe::painless
