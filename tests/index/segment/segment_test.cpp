#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "index/segment/segment_builder.hpp"
#include "index/segment/segment_layout.hpp"
#include "index/segment/segment_merge.hpp"
#include "index/segment/snapshot.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"
#include "tests/support/temporary_folder.hpp"

namespace troupe {
namespace {

/// A document as plain values.
struct PlainDoc {
  std::string id;
  std::string routing;
  std::string source;
  Stamp stamp;
  std::multiset<std::int64_t> numbers;
  std::set<std::string> tags;
  std::vector<std::string> words;
  std::size_t nested = 0;

  bool operator==(const PlainDoc&) const = default;
};

PlainDoc random_doc(test::Random& random, std::int64_t number) {
  PlainDoc doc{.id = "id" + std::to_string(number), .stamp = {random.between(1, 3), number, 1}};
  if (random.chance(0.1)) doc.routing = random.word(1, 3);
  doc.source = random.word(0, random.chance(0.01) ? 9000 : 200, "abc ");
  for (auto count = random.below(3); count > 0; --count) doc.numbers.insert(random.between(-5, 5));
  for (auto count = random.below(3); count > 0; --count) doc.tags.insert(random.word(0, 20, "xy"));
  for (auto count = random.below(9); count > 0; --count) doc.words.push_back("w" + std::to_string(random.skewed(500)));
  doc.nested = random.chance(0.05) ? random.between(1, 3) : 0;
  return doc;
}

Document encode(const PlainDoc& doc) {
  Document encoded{.id = doc.id, .routing = doc.routing, .source = doc.source};
  FieldEncoder out(encoded.fields);
  out.begin_text("words", PostingsDetail::positions, true);
  for (std::uint32_t at = 0; at < doc.words.size(); ++at) out.add_token(doc.words[at], at);
  out.end_text(doc.words.size());
  for (auto at = doc.numbers.rbegin(); at != doc.numbers.rend(); ++at) out.add_number("numbers", *at);
  for (int twice = 0; twice < 2; ++twice) {
    for (const std::string& tag : doc.tags) out.add_keyword("tags", tag);
  }
  for (std::size_t i = 0; i < doc.nested; ++i) FieldEncoder(encoded.nested.emplace_back()).add_number("inner", 1);
  return encoded;
}

std::shared_ptr<const Segment> build(const std::string& path, const std::vector<PlainDoc>& docs) {
  SegmentBuilder builder(disk(), path);
  for (const PlainDoc& doc : docs) builder.add(encode(doc), doc.stamp);
  return builder.finish();
}

template <class Values>
std::weak_ordering compare_values(const IndexSort::Key& key, const Values& a, const Values& b) {
  if (a.empty() || b.empty()) return key.missing_first ? b.empty() <=> a.empty() : a.empty() <=> b.empty();
  const auto chosen = [&](const Values& values) { return key.by_greatest ? *values.rbegin() : *values.begin(); };
  return key.descending ? chosen(b) <=> chosen(a) : chosen(a) <=> chosen(b);
}

std::vector<PlainDoc> sorted(std::vector<PlainDoc> docs, const IndexSort& sort) {
  std::ranges::stable_sort(docs, [&](const PlainDoc& a, const PlainDoc& b) {
    for (const IndexSort::Key& key : sort.keys) {
      const auto order =
          key.field == "tags" ? compare_values(key, a.tags, b.tags) : compare_values(key, a.numbers, b.numbers);
      if (std::is_neq(order)) return std::is_lt(order);
    }
    return false;
  });
  return docs;
}

/// Puts the documents together again from the sources, columns and postings.
std::vector<PlainDoc> read_back(const Segment& segment) {
  std::vector<PlainDoc> by_number(segment.doc_count());
  const SegmentField& words = *segment.field("words");
  std::vector<std::uint32_t> positions;
  for (auto cursor = words.terms().at(0); cursor.valid(); cursor.next()) {
    Postings postings = words.postings(cursor.info());
    for (DocId doc = postings.seek(0); doc != no_more_docs; doc = postings.seek(doc + 1)) {
      by_number[doc].words.resize(decode_norm(words.norms()[doc]));
      postings.positions(positions);
      for (const std::uint32_t position : positions) by_number[doc].words.at(position) = cursor.term();
    }
  }
  const auto values_of = [&](std::string_view name, DocId doc) {
    ColumnValues read;
    if (const SegmentField* field = segment.field(name)) field->column().read({&doc, 1}, read);
    return read.values;
  };
  std::vector<PlainDoc> docs;
  for (DocId doc = 0, nested = 0; doc < segment.doc_count(); ++doc) {
    nested += values_of("inner", doc).size();
    if (segment.roots() != nullptr && !segment.roots()->test(doc)) continue;
    PlainDoc& plain = docs.emplace_back(PlainDoc{
        segment.id(doc), segment.routing(doc), segment.source(doc), segment.stamp(doc), {}, {}, by_number[doc].words});
    plain.nested = std::exchange(nested, 0);
    for (const std::int64_t number : values_of("numbers", doc)) plain.numbers.insert(number);
    for (const std::int64_t tag : values_of("tags", doc)) {
      EXPECT_TRUE(plain.tags.insert(segment.field("tags")->terms().term(tag)).second);
    }
    EXPECT_EQ(values_of("words", doc).size(), std::set(plain.words.begin(), plain.words.end()).size());
    EXPECT_EQ(segment.find(plain.id, hash_bytes(plain.id), nullptr), doc);
  }
  return docs;
}

class Segments : public testing::Test {
 protected:
  std::vector<PlainDoc> draw(std::size_t count) {
    std::vector<PlainDoc> docs;
    while (docs.size() < count) docs.push_back(random_doc(random_, next_++));
    return docs;
  }

  IndexSort draw_sort() {
    IndexSort sort;
    for (auto count = random_.between(1, 2); count > 0; --count) {
      sort.keys.push_back({random_.pick<std::string>({"numbers", "tags"}), random_.chance(0.5), random_.chance(0.5),
                           random_.chance(0.5)});
    }
    return sort;
  }

  test::Random random_{1};
  test::TemporaryFolder folder_;
  std::int64_t next_ = 0;
};

TEST_F(Segments, HoldTheirDocumentsAfterReopening) {
  for (const std::size_t count : {1, 3, 700, 5000}) {
    const auto docs = draw(count);
    const auto segment = Segment::open(disk(), build(folder_.new_file(), docs)->path(), Segment::Origin::stored);
    segment->verify();
    EXPECT_TRUE(read_back(*segment) == docs) << count;
    EXPECT_FALSE(segment->find("absent", hash_bytes("absent"), nullptr));
  }
}

TEST_F(Segments, MergeIntoWhatTheLiveDocumentsWouldBuild) {
  std::vector<SegmentView> inputs;
  std::vector<PlainDoc> kept;
  for (const auto& [count, deleted] : {std::pair(400, 0.3), {9000, 0.0}, {5, 1.0}, {1, 0.0}, {900, 0.01}}) {
    const auto docs = draw(count);
    SegmentView& view = inputs.emplace_back(SegmentView::of(build(folder_.new_file(), docs)));
    Bitset live = view.live ? *view.live : Bitset(count, true);
    for (const PlainDoc& doc : docs) {
      if (!random_.chance(deleted)) {
        kept.push_back(doc);
        continue;
      }
      live.reset(*view.segment->find(doc.id, hash_bytes(doc.id), &live));
      --view.live_count;
    }
    view.live = std::make_shared<Bitset>(live);
  }
  const auto merged = merge_segments(inputs, disk(), folder_.new_file(), false).segment;
  Segment::open(disk(), merged->path(), Segment::Origin::stored)->verify();
  EXPECT_TRUE(read_back(*merged) == kept);
  for (const std::uint64_t least_compact_bytes : {std::uint64_t{0}, UINT64_MAX}) {
    const MergeOptions options{.sort = draw_sort(), .least_compact_bytes = least_compact_bytes};
    const MergedSegment in_order = merge_segments(inputs, disk(), folder_.new_file(), false, options);
    EXPECT_TRUE(read_back(*in_order.segment) == sorted(kept, options.sort));
    EXPECT_TRUE(Segment::open(disk(), in_order.segment->path(), Segment::Origin::stored)->sort() == options.sort);
    const DocId last = inputs[1].segment->doc_count() - 1;
    EXPECT_EQ(in_order.segment->id(in_order.new_docs[1][last]), inputs[1].segment->id(last));
  }
  const auto direct = build(folder_.new_file(), kept);
  for (const std::string_view name : {"words", "tags"}) {
    EXPECT_EQ(merged->field(name)->statistics().fields(), direct->field(name)->statistics().fields());
  }
  EXPECT_EQ(merge_segments(inputs, disk(), folder_.new_file(), true).segment, nullptr);
}

TEST_F(Segments, SortTheirWritesAsAPlainSortDoes) {
  const auto docs = draw(300);
  std::vector<std::string> fields;
  fields.reserve(docs.size());
  for (const PlainDoc& doc : docs) fields.push_back(encode(doc).fields);
  for (int round = 0; round < 20; ++round) {
    const IndexSort sort = draw_sort();
    std::vector<PlainDoc> found;
    for (const std::uint32_t place : sort.order_of(std::vector<std::string_view>(fields.begin(), fields.end())))
      found.push_back(docs[place]);
    ASSERT_TRUE(found == sorted(docs, sort));
  }
}

TEST_F(Segments, ShareOrdinalsInASnapshot) {
  std::vector<SegmentView> views;
  std::set<std::string> tags;
  for (const std::size_t count : {300, 1, 40}) {
    const auto docs = draw(count);
    for (const PlainDoc& doc : docs) tags.insert(doc.tags.begin(), doc.tags.end());
    views.push_back(SegmentView::of(build(folder_.new_file(), docs)));
  }
  const Snapshot snapshot(views);
  const OrdinalMap& map = snapshot.ordinals("tags");
  ASSERT_EQ(map.size(), tags.size());
  Ordinal global = 0;
  for (const std::string& tag : tags) {
    EXPECT_EQ(map.term(global), tag);
    EXPECT_EQ(map.ordinal(tag), global);
    EXPECT_EQ(map.lower_bound(tag + "a"), ++global);
  }
}

/// The file with one name in its layout changed for another as long, and a checksum to match.
std::string with_codec_renamed(std::string bytes, std::string_view from, std::string_view to) {
  bytes.replace(bytes.rfind(from), from.size(), to);
  const std::size_t end = bytes.size() - sizeof(SegmentTrailer);
  auto trailer = load<SegmentTrailer>(&bytes[end]);
  bytes.resize(end);
  trailer.layout_checksum = hash_bytes(std::string_view(bytes).substr(end - trailer.layout_size));
  append_fixed(bytes, trailer);
  return bytes;
}

TEST_F(Segments, OfALaterReleaseAreRefusedWithWhatIsUnknown) {
  const std::string intact(disk().map(build(folder_.new_file(), draw(5))->path())->bytes());
  const auto error_of_opening = [&](const std::string& bytes) {
    const std::string path = folder_.new_file();
    std::ofstream(path, std::ios::binary) << bytes;
    return test::error_of([&] { Segment::open(disk(), path, Segment::Origin::stored); });
  };
  using testing::HasSubstr;
  EXPECT_EQ(error_of_opening(with_codec_renamed(intact, "lz4", "lz4")), "no error");
  EXPECT_THAT(error_of_opening(with_codec_renamed(intact, "lz4", "lz9")), HasSubstr("sources in the codec [lz9]"));
  EXPECT_THAT(error_of_opening(with_codec_renamed(intact, "prefix16", "prefix32")),
              HasSubstr("terms in the codec [prefix32]"));
  EXPECT_THAT(error_of_opening(with_codec_renamed(intact, "split128", "split256")),
              HasSubstr("postings in the codec [split256]"));
  EXPECT_THAT(error_of_opening(with_codec_renamed(intact, "packed512", "scaled512")),
              HasSubstr("columns in the codec [scaled512]"));
  EXPECT_THAT(error_of_opening(with_codec_renamed(intact, "number", "vector")), HasSubstr("of the kind [vector]"));
  std::string newer = intact;
  ++newer[segment_format.magic.size()];
  EXPECT_THAT(error_of_opening(newer), HasSubstr("has format version 3, and this Troupe reads up to 2"));
}

TEST_F(Segments, NeverMisreadAFlippedBit) {
  const auto docs = draw(60);
  const std::string path = build(folder_.new_file(), docs)->path();
  const std::string intact(disk().map(path)->bytes());
  int detected = 0;
  for (int round = 0; round < 150; ++round) {
    std::string bytes = intact;
    bytes[round < 8 ? round : random_.below(bytes.size())] ^= 1 << random_.below(8);
    const std::string damaged = folder_.new_file();
    std::ofstream(damaged, std::ios::binary) << bytes;
    const std::string error = test::error_of(
        [&] { EXPECT_TRUE(read_back(*Segment::open(disk(), damaged, Segment::Origin::stored)) == docs); });
    if (error == "no error") continue;
    EXPECT_THAT(error, testing::AllOf(testing::HasSubstr("corrupt_index_exception"), testing::HasSubstr(damaged)));
    ++detected;
  }
  EXPECT_GT(detected, 100);
}

}  // namespace
}  // namespace troupe
