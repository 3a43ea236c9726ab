#include "index/codec/postings.hpp"

#include <gtest/gtest.h>

#include <map>

#include "index/codec/postings_writer.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// One term's postings beside the map that they were made from.
struct RandomPostings {
  static constexpr DocId doc_count = 14000;

  explicit RandomPostings(test::Random& random) : norms(doc_count) {
    for (std::uint8_t& norm : norms) norm = random.between(1, 90);
    const auto most = random.pick<std::size_t>({1, 2, 20, 127, 128, 129, 256, doc_count, doc_count, doc_count});
    PostingsWriter writer(bytes, PostingsDetail::positions, norms.data(), doc_count);
    const auto widest_step = random.pick<std::size_t>({2, 20, 20, 5000});
    std::int64_t widest_gap = 1;
    for (DocId doc = random.below(300); doc < doc_count && positions.size() < most;
         doc += random.between(1, widest_gap)) {
      if (random.chance(0.003) || positions.empty()) widest_gap = random.pick<std::int64_t>({1, 4, 30, 90, 90});
      const std::uint32_t freq = random.chance(0.001) ? 300 : 1 + random.skewed(8);
      for (std::uint32_t position = 0; positions[doc].size() < freq;) {
        positions[doc].push_back(position += writer.position_gaps().emplace_back(random.below(widest_step)));
      }
      writer.add(doc, freq);
    }
    info = writer.end_term();
    bytes.buffer().append(ByteSink::padding, '\0');
  }

  Postings open() { return {{bytes.buffer().data(), doc_count, PostingsDetail::positions}, info}; }

  std::vector<std::uint8_t> norms;
  std::map<DocId, std::vector<std::uint32_t>> positions;
  ByteSink bytes;
  TermInfo info;
};

TEST(Postings, MoveInAnyOrderAsAMapDoes) {
  test::Random random(1);
  for (int round = 0; round < 40; ++round) {
    RandomPostings made(random);
    Postings postings = made.open();
    ASSERT_EQ(postings.doc_freq(), made.positions.size());
    std::vector<std::uint32_t> positions;
    for (DocId step = 0, doc = 0; step < 300; ++step) {
      doc = random.chance(0.8) ? doc + random.below(50) : random.below(random.chance(0.2) ? 300 : made.doc_count);
      const auto expected = made.positions.lower_bound(doc);
      if (random.chance(0.5)) {
        ASSERT_EQ(postings.seek(doc), expected == made.positions.end() ? no_more_docs : expected->first);
        if (expected == made.positions.end()) continue;
      } else {
        ASSERT_EQ(postings.find(doc), made.positions.contains(doc));
        if (!made.positions.contains(doc)) continue;
      }
      postings.positions(positions);
      ASSERT_EQ(positions, expected->second);
      ASSERT_EQ(postings.freq(), positions.size());
    }
  }
}

TEST(Postings, WindowsHoldWhatAMapHolds) {
  test::Random random(2);
  for (int round = 0; round < 40; ++round) {
    RandomPostings made(random);
    Postings postings = made.open();
    Bitset whole(made.doc_count);
    postings.add_to(whole);
    for (int step = 0; step < 4; ++step) {
      DocWindow all(random.below(made.doc_count));
      postings.add_to(all);
      const auto share = random.pick<double>({0.001, 0.3});
      std::vector<DocId> asked = {all.base};
      for (DocId doc = all.base + 1; doc < std::min(all.end(), made.doc_count); ++doc) {
        ASSERT_EQ(all.test(doc), made.positions.contains(doc));
        ASSERT_EQ(whole.test(doc), all.test(doc));
        if (random.chance(share)) asked.push_back(doc);
      }
      DocWindow kept = DocWindow::of(asked);
      postings.keep(kept);
      all.intersect(DocWindow::of(asked));
      ASSERT_TRUE(kept == all);
      std::vector<std::uint32_t> freqs(asked.size());
      postings.freqs_of(asked, freqs.data());
      std::vector<Postings::Folded> folded(asked.size());
      postings.fold_positions_of(asked, folded.data());
      for (std::size_t i = 0; i < asked.size(); ++i) {
        const auto positions = kept.test(asked[i]) ? made.positions[asked[i]] : std::vector<std::uint32_t>();
        ASSERT_EQ(freqs[i], positions.size());
        std::uint64_t bits = 0;
        for (const std::uint32_t position : positions) bits |= 1ULL << (position % 64);
        ASSERT_EQ(std::tuple(folded[i].bits, folded[i].last, folded[i].freq),
                  std::tuple(bits, positions.empty() ? 0 : positions.back(), freqs[i]));
      }
    }
  }
}

TEST(Postings, ImpactsCoverEveryPosting) {
  test::Random random(3);
  for (int round = 0; round < 30; ++round) {
    RandomPostings made(random);
    Postings postings = made.open();
    for (const auto& posting : made.positions) {
      const auto covers = [&](Impacts::Pair pair) {
        return (pair.freq == Impacts::any_freq || pair.freq >= posting.second.size()) &&
               pair.norm <= made.norms[posting.first];
      };
      const std::uint32_t block = postings.block_for(posting.first);
      ASSERT_TRUE(std::ranges::any_of(postings.block_impacts(block).pairs, covers));
      ASSERT_TRUE(std::ranges::any_of(postings.run_impacts(block / postings_run).pairs, covers));
    }
  }
}

TEST(Norms, RoundDownAsLucenes) {
  for (std::uint32_t length = 0; length < 40; ++length) EXPECT_EQ(decode_norm(encode_norm(length)), length);
  EXPECT_EQ(decode_norm(encode_norm(41)), 40);
  EXPECT_EQ(decode_norm(encode_norm(1000)), 984);
  EXPECT_EQ(encode_norm(INT32_MAX), 255);
}

}  // namespace
}  // namespace troupe
