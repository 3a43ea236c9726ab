#include "index/codec/stored_sources.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// Stands for the codec of a later release.
class ReversingCodec final : public SourceCodec {
 public:
  std::string_view name() const override { return "reversed"; }
  std::unique_ptr<Encoder> encoder(std::string_view /*dictionary*/) const override {
    struct Reverser final : Encoder {
      void encode(std::string_view block, std::string& out) override { out.append(block.rbegin(), block.rend()); }
    };
    return std::make_unique<Reverser>();
  }
  bool decode(std::string_view stored, std::string_view /*dictionary*/, std::span<char> block) const override {
    if (stored.size() != block.size()) return false;
    std::ranges::reverse_copy(stored, block.begin());
    return true;
  }
};

const ReversingCodec reversing;

/// Sources in memory, and what they should read as.
struct WrittenSources {
  explicit WrittenSources(const SourceCodec& codec) : writer(sink, codec) {
    sink.buffer() = "header";  // No block of a file is at offset 0.
  }

  void add(test::Random& random, std::size_t count) {
    for (; count > 0; --count) writer.add(expected.emplace_back(random.word(0, 400, "abc ")));
  }
  void copy(const WrittenSources& other) {
    writer.copy(other.open());
    expected.insert(expected.end(), other.expected.begin(), other.expected.end());
  }
  void finish() {
    writer.flush();
    layout = writer.write_table();
    bytes = sink.buffer();
  }
  StoredSources open() const {
    return {bytes.data(), layout, "file", std::array<const SourceCodec*, 2>{&reversing, &lz4_source_codec()}};
  }
  std::vector<std::string> read() const {
    const StoredSources sources = open();
    StoredSources::Reader reader(sources);
    std::vector<std::string> all;
    for (DocId doc = 0; doc < expected.size(); ++doc) all.emplace_back(reader.source(doc));
    return all;
  }

  ByteSink sink;
  StoredSourcesWriter writer;
  std::vector<std::string> expected;
  StoredSources::Layout layout;
  std::string bytes;
};

TEST(StoredSources, CopiedBlocksKeepTheirCodecs) {
  test::Random random(1);
  WrittenSources first(reversing);
  first.add(random, 300);
  first.finish();
  EXPECT_THAT(first.layout.codecs, testing::ElementsAre("reversed"));

  WrittenSources mixed(lz4_source_codec());
  mixed.add(random, 300);
  mixed.copy(first);
  mixed.add(random, 50);
  mixed.finish();
  EXPECT_THAT(mixed.layout.codecs, testing::ElementsAre("lz4", "reversed"));
  EXPECT_TRUE(mixed.read() == mixed.expected);

  // Here the same codecs have other numbers.
  WrittenSources again(lz4_source_codec());
  again.copy(first);
  again.copy(mixed);
  again.finish();
  EXPECT_THAT(again.layout.codecs, testing::ElementsAre("reversed", "lz4"));
  EXPECT_TRUE(again.read() == again.expected);
}

TEST(StoredSources, AnUnknownCodecIsRefusedByName) {
  test::Random random(2);
  WrittenSources written(reversing);
  written.add(random, 1);
  written.finish();
  EXPECT_EQ(test::error_of([&] { StoredSources(written.bytes.data(), written.layout, "file").verify(); }),
            "500 corrupt_index_exception: [file] has sources in the codec [reversed], which this Troupe cannot read");
}

}  // namespace
}  // namespace troupe
