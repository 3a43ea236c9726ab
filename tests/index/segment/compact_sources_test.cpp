#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "index/codec/stored_sources.hpp"
#include "index/mapping/mapping.hpp"
#include "index/segment/segment_builder.hpp"
#include "index/segment/segment_merge.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"
#include "tests/support/temporary_folder.hpp"

namespace troupe {
namespace {

class CompactSourcesTest : public testing::Test {
 protected:
  /// Values in the spellings that programs write, and in some that no column gives back.
  std::string draw_source() {
    const std::int64_t n = random_.between(-99'999, 99'999);
    const std::string day = fmt::format("20{:02}-0{}-1{}", random_.below(99), random_.between(1, 9), random_.below(9));
    const std::string time = fmt::format("{:02}:{:02}:07", random_.below(24), random_.below(60));
    const auto one_of = [&](const std::vector<std::string>& spellings) { return random_.pick(spellings); };
    const auto quoted = [](const std::string& text) { return '"' + text + '"'; };
    const std::string whole = std::to_string(n);
    const std::string word = quoted(random_.word(0, 30, "ab{,:"));
    const std::string real = one_of({fmt::format("{}", n / 64.0), fmt::format("{}", n / 100.0), whole + ".0",
                                     whole + ".50", whole + "e2", "-0.0", "1e-30", quoted(whole + ".25")});
    const std::vector<std::pair<std::string, std::string>> members = {
        {"long", one_of({whole, whole, quoted(whole), whole + ".7", whole + ".0", "[1,2]", "[3]", "null"})},
        {"float", real},
        {"double", real},
        {"flag", one_of({"true", "false", R"("true")", R"("")"})},
        {"at", one_of({whole, quoted(day), quoted(day + "T" + time + "Z"), quoted(day + "T" + time + ".120Z"),
                       quoted(day + "T" + time + ".123456+09:00"), quoted(day + "T" + time + ".5-03:30")})},
        {"spaced", quoted(day + " " + time)},
        {"word", one_of({word, word, R"("\u0001\"\\")", "\"한글\"", whole, R"(["b","a"])"})},
        {"lower", quoted(random_.word(1, 3, "aB"))},
        {"title", word},
        {"inner", one_of({"{}", R"({"long": )" + whole + "}", R"({ "long" : 5 , "word" : )" + word + " }"})},
        {"inner.word", word},
        {"parts", R"([{"long": 1}, {"long": 2}])"},
        {"free", fmt::format(R"({{"k{}": {}}})", n, word)}};
    const std::string space = one_of({"", "", " ", "\n\t"});
    std::string source = "{" + space;
    for (const auto& [name, value] : members) {
      if (random_.chance(0.9)) source += fmt::format(R"("{}":{}{},{})", name, space, value, space);
    }
    return source + R"("end":0})";
  }

  SegmentView build(const std::vector<std::string>& sources) {
    SegmentBuilder builder(disk(), folder_.new_file());
    for (const std::string& source : sources) {
      Document document{.id = std::to_string(written_.size()), .source = source};
      EXPECT_EQ(mapping_->parse_document(document), std::nullopt);
      builder.add(document, {1, 0, 1});
      written_.push_back(source);
    }
    return SegmentView::of(builder.finish());
  }

  SegmentView draw_segment(std::size_t count) {
    std::vector<std::string> sources;
    while (sources.size() < count) sources.push_back(draw_source());
    return build(sources);
  }

  SegmentView compact(const std::vector<SegmentView>& inputs, std::uint64_t least_copied_bytes = 0) {
    const MergeOptions options{.least_compact_bytes = 0, .least_copied_bytes = least_copied_bytes};
    const std::string path = merge_segments(inputs, disk(), folder_.new_file(), false, options).segment->path();
    return SegmentView::of(Segment::open(disk(), path, Segment::Origin::stored));
  }

  /// Reads in order with one reader, and at random with another.
  void expect_as_written(const SegmentView& view) {
    StoredSources::Reader reader(view.segment->sources());
    for (DocId doc = 0; doc < view.segment->doc_count(); ++doc) {
      if (!view.is_live(doc)) continue;
      const std::string& expected = written_.at(std::stoul(view.segment->id(doc)));
      ASSERT_EQ(reader.source(doc), expected);
      if (random_.chance(0.1)) {
        ASSERT_EQ(view.segment->source(doc), expected);
      }
    }
  }

  test::Random random_{1};
  test::TemporaryFolder folder_;
  std::vector<std::string> written_;
  MappingPtr mapping_ = Mapping::parse(Json::parse(R"({"dynamic": false, "properties": {
      "long": {"type": "long"}, "float": {"type": "float"}, "double": {"type": "double"}, "flag": {"type": "boolean"},
      "at": {"type": "date"}, "spaced": {"type": "date", "format": "yyyy-MM-dd HH:mm:ss"}, "word": {"type": "keyword"},
      "lower": {"type": "keyword", "normalizer": "lowercase"},
      "title": {"type": "text", "fields": {"raw": {"type": "keyword", "ignore_above": 20}}},
      "inner": {"properties": {"long": {"type": "long"}, "word": {"type": "keyword"}}},
      "parts": {"type": "nested", "properties": {"long": {"type": "long"}}}}})"),
                                       {});
};

TEST_F(CompactSourcesTest, ComeBackByteForByteThroughMergeAfterMerge) {
  const SegmentView tiny = compact({draw_segment(1)});
  const SegmentView first = compact({draw_segment(1500), draw_segment(3)});
  const SegmentView copied = compact({draw_segment(20), first, tiny, draw_segment(20)});
  SegmentView thinned = copied;
  Bitset live = *copied.live;
  copied.live->for_each([&](DocId doc) {
    if (random_.chance(0.3)) live.reset(doc);
  });
  thinned.live = std::make_shared<Bitset>(live);
  thinned.live_count = live.count();
  for (const SegmentView& view : {tiny, first, copied, compact({thinned}), compact({copied}, UINT64_MAX)}) {
    EXPECT_TRUE(view.segment->is_compact());
    view.segment->verify();
    expect_as_written(view);
  }
}

TEST_F(CompactSourcesTest, TakeNextToNoRoomForWhatColumnsHold) {
  std::vector<std::string> lines;
  while (lines.size() < 5000) {
    lines.push_back(fmt::format(
        R"({{"at": "2026-03-05T14:{:02}:07.{:03}+09:00", "long": {}, "float": {}.1, "title": "{}", "flag": {}}})",
        random_.below(60), random_.below(1000), random_.below(1'000'000), random_.below(9999), random_.word(8, 16),
        random_.chance(0.5)));
  }
  const SegmentView view = compact({build(lines)});
  expect_as_written(view);
  std::uint64_t rest = view.segment->size_bytes();
  for (const std::string_view name : view.segment->field_names()) rest -= view.segment->field(name)->size_bytes();
  EXPECT_LT(rest, 5 * lines.size());
}

TEST_F(CompactSourcesTest, NeverMisreadAFlippedBit) {
  const std::string intact(compact({draw_segment(80)}).segment->file().bytes());
  int detected = 0;
  for (int round = 0; round < 100; ++round) {
    std::string bytes = intact;
    bytes[random_.below(bytes.size())] ^= 1 << random_.below(8);
    const std::string damaged = folder_.new_file();
    std::ofstream(damaged, std::ios::binary) << bytes;
    const std::string error = test::error_of(
        [&] { expect_as_written(SegmentView::of(Segment::open(disk(), damaged, Segment::Origin::stored))); });
    if (error == "no error") continue;
    EXPECT_THAT(error, testing::AllOf(testing::HasSubstr("corrupt_index_exception"), testing::HasSubstr(damaged)));
    ++detected;
  }
  EXPECT_GT(detected, 50);
}

}  // namespace
}  // namespace troupe
