#include "base/json.hpp"

#include <gmock/gmock.h>

#include "base/json_fields.hpp"
#include "base/json_writer.hpp"
#include "base/msgpack.hpp"
#include "base/number_text.hpp"
#include "tests/support/errors.hpp"

namespace troupe {

using test::error_of;
using testing::HasSubstr;

TEST(Json, KeepsOrderAndEveryNumber) {
  const std::string text =
      R"({"b":[1,-2,2.5,18446744073709551615,123456789012345678901234567890],"a":"삼성\n","c":null})";
  EXPECT_EQ(Json::parse(text).dump(), text);
}

TEST(Json, TakesCommentsAndAByteOrderMark) {
  EXPECT_EQ(Json::parse("\xEF\xBB\xBF{/* a */ \"a\": 1 // b\n}"), Json::object({{"a", 1}}));
}

TEST(Json, NamesWhatIsWrongWithItsInput) {
  EXPECT_THAT(error_of([] { Json::parse(R"({"a":1,"a":2})"); }), HasSubstr("Duplicate field 'a'"));
  EXPECT_THAT(error_of([] { Json::parse("{\n\"a\":}"); }), HasSubstr("line 2, column 5"));
  EXPECT_THAT(error_of([] { Json::parse("\"\xFF\""); }), HasSubstr("Invalid encoding"));
  EXPECT_THAT(error_of([] { Json::parse(std::string(100'000, '[')); }), HasSubstr("nesting depth"));
}

TEST(Json, CoercesScalarsAsOpenSearchDoes) {
  EXPECT_EQ(Json("9007199254740993").as_long(), 9007199254740993);
  EXPECT_EQ(Json(2.9).as_int(), 2);
  EXPECT_EQ(Json(5).as_string(), "5");
  EXPECT_TRUE(Json("true").as_bool());
  EXPECT_THAT(error_of([] { Json("x").as_long(); }), HasSubstr("For input string"));
  EXPECT_THAT(error_of([] { Json(1e30).as_long(); }), HasSubstr("out of range"));
}

TEST(Json, GivesUpAMemberOnce) {
  Json object = Json::parse(R"({"a":1,"b":[2],"c":3})");
  EXPECT_EQ(object.take("b").dump(), "[2]");
  EXPECT_TRUE(object.take("b").is_null());
  EXPECT_EQ(object.dump(), R"({"a":1,"c":3})");
  EXPECT_TRUE(Json::array({"b"}).take("b").is_null());
}

TEST(JsonFields, RefusesAMemberThatNobodyTook) {
  const Json body = Json::parse(R"({"size":"3","colour":1})");
  JsonFields fields(body, "terms");
  EXPECT_EQ(fields.take_int("size"), 3);
  EXPECT_THAT(error_of([&] { fields.finish(); }), HasSubstr("[terms] unknown field [colour]"));
}

TEST(JsonWriter, EscapesTextAndReplacesBrokenBytes) {
  EXPECT_EQ(JsonWriter().value("a\"\\\x01\xFF가").text(), "\"a\\\"\\\\\\u0001\xEF\xBF\xBD가\"");
}

TEST(JsonWriter, EscapesEachByteOfALongTextAsItDoesAlone) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string alone(1, static_cast<char>(byte));
    const std::string quoted = JsonWriter().value(alone).take();
    for (std::size_t at = 0; at < 20; ++at) {
      const std::string before(at, 'a');
      const std::string after(20 - at, '!');
      const std::string text = fmt::format("{}{}{}", before, alone, after);
      ASSERT_EQ(JsonWriter().value(text).text(),
                fmt::format("\"{}{}{}\"", before, quoted.substr(1, quoted.size() - 2), after));
    }
  }
}

TEST(JavaText, PrintsAsJavaDoes) {
  EXPECT_EQ(java_text(1.0), "1.0");
  EXPECT_EQ(java_text(0.13076457F), "0.13076457");
  EXPECT_EQ(java_text(1e7), "1.0E7");
  EXPECT_EQ(java_text(-1.25e-4), "-1.25E-4");
}

struct Parcel {
  enum class Colour { red, green } colour = Colour::red;
  std::vector<std::variant<std::monostate, float, std::string>> values;
  Result<Done> outcome;
  TROUPE_FIELDS(colour, values, outcome)
};

TEST(Msgpack, CarriesEnumsVariantsAndErrors) {
  const Parcel sent{Parcel::Colour::green, {{}, 1.0F, std::string("\xFF")}, index_not_found("logs")};
  const auto received = unpack<Parcel>(pack(sent));
  EXPECT_EQ(received.colour, sent.colour);
  EXPECT_EQ(received.values, sent.values);
  EXPECT_EQ(received.outcome.error->details, sent.outcome.error->details);
  EXPECT_THAT(error_of([] { unpack<Parcel>("\xDD\xFF\xFF\xFF\xFF"); }), HasSubstr("serialization_exception"));
}

}  // namespace troupe
