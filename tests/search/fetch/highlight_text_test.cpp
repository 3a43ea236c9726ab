#include <gtest/gtest.h>

#include "search/fetch/highlight/text_breaks.hpp"
#include "search/fetch/highlight/utf16.hpp"

namespace troupe {
namespace {

/// Takes the bars out of `expected`, and gives the text with a bar at each break within it.
std::string with_breaks(std::string expected, TextBreaks (*find)(std::u16string_view)) {
  std::erase(expected, '|');
  const Utf16Text text(expected);
  const TextBreaks breaks = find(text.units());
  std::string barred;
  for (std::int32_t at = 0; at < text.size(); at = breaks.after(at))
    barred += (at == 0 ? "" : "|") + text.utf8(at, breaks.after(at));
  return barred;
}

// The expected breaks are those of Java 25.

TEST(TextBreaks, SentencesEndWhereJavaEndsThem) {
  for (const char* text :
       {"Abc. |Def. ghi.  |Jkl. 5 x. |\"Q\" y.\" |Z.|(a b).,c d. ,e f.|#g", "d?! |e. |한국. |한국.한국 x",
        "A.. |B.) |C. )D. (1 x.\n\n|B\nC. |'b", "Mr. |X. |😀a. 😀 b.。|c", "봤습니다|.|^^", ""}) {
    EXPECT_EQ(with_breaks(text, TextBreaks::sentences), text);
  }
}

TEST(TextBreaks, WordsEndWhereJavaEndsThem) {
  for (const char* text : {"It's| |3.5| |a-b| |a_b| |$5| |5%| |1,000x2| |a|-|-|b|  |c|\n|\n| |d|.|.|e",
                           "한국어는abc| |東京|かな|カナ| |#1| |&|x| |a|.5| |5|.|a|😀"}) {
    EXPECT_EQ(with_breaks(text, TextBreaks::words), text);
  }
}

TEST(Utf16Text, CountsUnitsAndNeverSplitsACharacter) {
  const Utf16Text text("a글😀b");
  EXPECT_EQ(text.size(), 5);
  EXPECT_EQ((std::vector{text.offset_of(1), text.offset_of(4), text.offset_of(8), text.offset_of(9)}),
            (std::vector{1, 2, 4, 5}));
  EXPECT_EQ(text.utf8(0, 3) + "|" + text.utf8(3, 5), "a글|😀b");
}

}  // namespace
}  // namespace troupe
