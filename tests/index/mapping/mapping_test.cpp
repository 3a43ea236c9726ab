#include "index/mapping/mapping.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "index/mapping/values/completion_entry.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "index/mapping/values/ip_address.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Json properties(std::string_view fields) { return Json::object({{"properties", Json::parse(fields)}}); }
MappingPtr mapping_of(std::string_view fields) { return Mapping::parse(properties(fields), {}); }

/// What a `FieldEncoder` wrote: "field=value" for each number and keyword, "field:term@position..." for each text.
std::vector<std::string> decode(const std::string& fields) {
  std::vector<std::string> values;
  for (ByteReader in(fields.data()); in.position() != fields.data() + fields.size();) {
    const auto kind = in.fixed<FieldEncoder::Kind>();
    std::string& value = values.emplace_back(in.sized());
    if (kind == FieldEncoder::Kind::number) value += '=' + std::to_string(in.fixed<std::int64_t>());
    if (kind == FieldEncoder::Kind::keyword) value += '=' + std::string(in.sized());
    if (kind != FieldEncoder::Kind::text) continue;
    in.bytes(2);
    while (const std::size_t size = in.varint()) {
      value += ':' + std::string(in.bytes(size - 1));
      value += '@' + std::to_string(in.varint());
    }
    in.varint();
  }
  return values;
}

Document parsed(const MappingPtr& mapping, std::string source) {
  Document document{.id = "1", .source = std::move(source)};
  EXPECT_FALSE(mapping->parse_document(document));
  return document;
}

std::vector<std::string> indexed(std::string_view fields, std::string source) {
  return decode(parsed(mapping_of(fields), std::move(source)).fields);
}

TEST(ParseDocument, IndexesValuesAsTheyWereWritten) {
  EXPECT_THAT(
      indexed(R"({"k": {"type": "keyword"}, "n": {"type": "long"}, "d": {"type": "date"}, "b": {"type": "boolean"}})",
              R"({"k": [1.50, [true, null]], "n": ["7", -2.9, 1e3, ""], "d": "1970-01-02", "b": ""})"),
      ElementsAre("k=1.50", "k=true", "n=7", "n=-2", "n=1000", "d=86400000", "b=0"));
}

TEST(ParseDocument, KeepsTheValuesOfATextApart) {
  EXPECT_THAT(
      indexed(R"({"t": {"type": "text", "analyzer": "stop", "fields": {"k": {"type": "keyword", "ignore_above": 3}}},
                          "c": {"type": "long", "copy_to": "t"}})",
              R"({"t": ["One the", "둘셋넷"], "c": 4})"),
      ElementsAre("t:one@0", "t:둘셋넷@102", "t.k=둘셋넷", "c=4", "t", "t.k=4"));
}

TEST(ParseDocument, NotesMalformedValuesAndFillsNulls) {
  EXPECT_THAT(
      indexed(R"({"n": {"type": "byte", "ignore_malformed": true, "null_value": 5}})", R"({"n": [300, null, "x"]})"),
      ElementsAre("n=5", "_ignored=n"));
  EXPECT_THAT(
      test::error_of([] { indexed(R"({"n": {"type": "byte"}})", R"({"n": 300})"); }),
      HasSubstr("failed to parse field [n] of type [byte] in document with id '1'. Preview of field's value: '300'"));
}

TEST(ParseDocument, PutsNestedDocumentsAfterTheirChildren) {
  const Document document = parsed(mapping_of(R"({"a": {"type": "nested", "properties": {"x": {"type": "long"},
      "b": {"type": "nested", "include_in_root": true, "properties": {"y": {"type": "long"}}}}}})"),
                                   R"({"a": [{"b": {"y": 1}, "x": 2}, {"x": 3}]})");
  ASSERT_EQ(document.nested.size(), 3);
  EXPECT_THAT(decode(document.nested[0]), ElementsAre("_nested_path=a.b", "a.b.y=1"));
  EXPECT_THAT(decode(document.nested[1]), ElementsAre("_nested_path=a", "a.x=2"));
  EXPECT_THAT(decode(document.fields), ElementsAre("a.b.y=1"));
}

TEST(ParseDocument, AsksForNewFieldsOnce) {
  const MappingPtr before = Mapping::parse(Json::parse(R"({"dynamic_templates": [
      {"ids": {"match": "*_id", "mapping": {"type": "keyword"}}}, {"rows": {"match": "rows", "mapping": {"type": "nested"}}}]})"),
                                           {});
  Document document{.source = R"({"a.b": {"user_id": 1}, "rows": [{"x": 1.5}], "when": "2020-01-02", "none": [null]})"};
  const MappingPtr after = before->merge(before->parse_document(document).value());
  EXPECT_EQ(*after->to_json().find("properties"),
            Json::parse(R"({"a": {"properties": {"b": {"properties": {"user_id": {"type": "keyword"}}}}},
      "rows": {"type": "nested", "properties": {"x": {"type": "float"}}}, "when": {"type": "date"}})"));
  EXPECT_FALSE(after->parse_document(document));
  EXPECT_EQ(after->field("rows.x")->traits().nested_parent, "rows");
}

TEST(ParseDocument, RefusesWhatExceedsALimit) {
  const auto error = [](std::string source) { return test::error_of([&] { indexed("{}", source); }); };
  std::string dotted;
  std::string wide;
  for (int i = 0; i < 5000; ++i) {
    dotted += "a.";
    wide += fmt::format(R"("f{}": 1,)", i);
  }
  EXPECT_THAT(error("{\"" + dotted + "a\": 1}"), HasSubstr("Limit of mapping depth [20]"));
  EXPECT_THAT(error('{' + wide + "\"z\": 1}"), HasSubstr("Limit of total fields [1000]"));
  EXPECT_THAT(
      test::error_of([] { indexed(R"({"k": {"type": "keyword"}})", "{\"k\": \"" + std::string(40000, 'x') + "\"}"); }),
      HasSubstr("immense term"));
}

TEST(Mapping, MergesOnlyWhatLeavesOldDocumentsValid) {
  const MappingPtr mapping =
      mapping_of(R"({"k": {"type": "keyword", "fields": {"n": {"type": "long"}}}, "o": {"type": "nested"}})");
  const auto error = [&](std::string_view fields) {
    return test::error_of([&] { mapping->merge(properties(fields)); });
  };
  EXPECT_THAT(error(R"({"k": {"type": "text"}})"), HasSubstr("cannot be changed from type [keyword] to [text]"));
  EXPECT_THAT(error(R"({"k": {"type": "keyword", "index": false}})"),
              HasSubstr("Cannot update parameter [index] from [true] to [false]"));
  EXPECT_THAT(error(R"({"o": {"type": "object"}})"), HasSubstr("from nested to non-nested"));
  EXPECT_THAT(error(R"({"k.x": {"type": "long"}})"), HasSubstr("non object mapping [k]"));
  EXPECT_THAT(error(R"({"x": {"type": "long", "foo": 1}})"), HasSubstr("unknown parameter [foo]"));
  const MappingPtr merged = mapping->merge(
      properties(R"({"k": {"type": "keyword", "ignore_above": 9}, "al": {"type": "alias", "path": "k"}})"));
  EXPECT_EQ(merged->field("al")->traits().ignore_above, 9);
  EXPECT_THAT(merged->field_names("*"), ElementsAre("al", "k", "k.n"));
  EXPECT_EQ(Mapping::parse(merged->to_json(), {})->to_json().dump(), merged->to_json().dump());
}

TEST(FieldType, RangesHoldTheValuesThatCompareSo) {
  test::Random random(1);
  for (const std::string type : {"byte", "long", "unsigned_long", "half_float", "float", "double"}) {
    const MappingPtr mapping = mapping_of(R"({"n": {"type": ")" + type + "\"}}");
    for (int round = 0; round < 500; ++round) {
      const std::int64_t value = random.between(type == "unsigned_long" ? 0 : -4, 4);
      const std::int64_t stored =
          std::stoll(decode(parsed(mapping, fmt::format(R"({{"n": {}}})", value)).fields)[0].substr(2));
      const double from = random.between(-20, 20) / 4.0;
      const double to = random.between(-20, 20) / 4.0;
      const RangeSpec range{from, to, random.chance(0.5), random.chance(0.5)};
      ASSERT_EQ(mapping->field("n")->number_range(range).contains(stored),
                (range.include_from ? from <= value : from < value) && (range.include_to ? value <= to : value < to))
          << type << ' ' << value << ' ' << from << ' ' << to;
    }
  }
}

TEST(Values, ReadAndPrintAddressesPointsAndDecimals) {
  for (const char* text : {"10.0.0.1", "2001:db8::1", "::1:2", "::"}) EXPECT_EQ(ip_text(parse_ip(text)), text);
  EXPECT_EQ(ip_text(parse_cidr("10.1.2.3/15").last), "10.1.255.255");
  for (const char* point :
       {R"("37.5, 127")", "[127, 37.5]", R"p("POINT (127 37.5)")p", R"({"lat": "37.5", "lon": 127})"}) {
    EXPECT_EQ(parse_geo_point(Json::parse(point)), (GeoPoint{37.5, 127}));
  }
  EXPECT_EQ(encode_geohash({57.64911, 10.40744}, 11), "u4pruydqqvj");
  EXPECT_EQ(parse_geohash_precision("5km"), 6);
  EXPECT_EQ(parse_distance("2 nmi"), 3704);
  EXPECT_EQ(make_value_format({ValueFormatSpec::Kind::decimal, "#,##0.0'x'"})->format_double(1234.56), "1,234.6x");
}

TEST(Completion, MakesAKeyOfEachPathThroughTheTokens) {
  const MappingPtr mapping = Mapping::parse({}, Settings::from_json(Json::parse(R"({"index.analysis": {
      "filter": {"s": {"type": "synonym_graph", "synonyms": ["ny, new york"]}},
      "analyzer": {"a": {"tokenizer": "standard", "filter": ["s", "stop"]}}}})")));
  EXPECT_THAT(CompletionOptions().keys(*mapping->analyzer("a"), "ny the west"),
              ElementsAre("new\x1Fyork\x1F\x1Fwest", "ny\x1F\x1Fwest"));
}

TEST(Mapping, TakesPropertiesTogetherAsItDoesOneByOne) {
  test::Random random(5);
  for (int round = 0; round < 300; ++round) {
    Json all;
    for (std::int64_t n = random.between(1, 6); n > 0; --n) {
      std::string name = random.word(1, 1, "abcd");
      while (random.chance(0.5)) name += '.' + random.word(1, 1, "abcd");
      all[name] =
          Json::parse(random.pick<std::string>({R"({"type": "long"})", R"({"type": "nested"})", R"({"dynamic": false})",
                                                R"({"properties": {"a": {"type": "long"}}})"}));
    }
    const auto outcome = [&](bool together) -> std::string {
      MappingPtr mapping = mapping_of(R"({"b": {"properties": {"c": {"type": "long"}}}})");
      try {
        if (together) return mapping->merge(Json::object({{"properties", all}}))->to_json().dump();
        for (const JsonMember& member : all.members())
          mapping = mapping->merge(Json::object({{"properties", Json::object({member})}}));
        return mapping->to_json().dump();
      } catch (const Error&) {
        return "refused";
      }
    };
    ASSERT_EQ(outcome(true), outcome(false)) << all.dump();
  }
}

TEST(Mapping, RefusesALongNameAboveManyFieldsUnlessItIsStored) {
  Json fields;
  for (int i = 0; i < 300; ++i) fields[std::string(4000, 'o')]["properties"][std::to_string(i)]["type"] = "long";
  const Json definition = Json::object({{"properties", fields}});
  EXPECT_THAT(test::error_of([&] { mapping_of("{}")->merge(definition); }), HasSubstr("The names of objects take"));
  EXPECT_NE(Mapping::parse(definition, {})->merge(properties(R"({"n": {"type": "long"}})"))->field("n"), nullptr);
}

}  // namespace
}  // namespace troupe
