#include <algorithm>
#include <utility>

#include "index/segment/shared_ordinals.hpp"
#include "search/aggregations/framework/recording.hpp"
#include "search/aggregations/terms/byte_counts.hpp"
#include "search/aggregations/terms/pieces.hpp"
#include "search/aggregations/terms/term_counter.hpp"
#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {
namespace {

/// An owner's codes are merely listed while they are few: a request that matches little pays nothing for the size of
/// the dictionary. Past that, they index an array.
///
/// The blocks that one owner has of a segment, one after another, are a run. A long run is counted by the segment's own
/// ordinals, so that each term is mapped once. One that has most of the segment is what the other documents leave of
/// the terms' frequencies. Where only the greatest counts are wanted, a long run over many terms stays a piece.
class TallyCounter final : public TermCounter {
 public:
  TallyCounter(KeySource& keys, std::uint32_t top_count)
      : keys_(keys), code_count_(keys.code_count()), top_count_(top_count) {}

  void expect(const BoundFilter& filter) override { screen_ = filter.has_chosen() ? &filter : nullptr; }

  void add(const Block& block) override {
    grow(tallies_, block.owner_limit());
    if (block.owners() != nullptr) return count(block);
    if (&block.segment() != run_.segment || block.owner() != run_.owner) {
      finish();
      run_ = {&block.segment(), block.owner(), keys_.ordinals_in(block.segment())};
    }
    if (run_.ordinals.column == nullptr) return count(block);
    run_.blocks.add(block);
    run_.size += block.size();
  }

  void finish() override {
    Run run = std::exchange(run_, {});
    if (run.size == 0) return;
    Tally& tally = tallies_[run.owner];
    const SegmentOrdinals& shared = *run.ordinals.shared;
    if (stays_a_piece(run, tally)) {
      if (2 * run.size < shared.size())
        return tally.pieces.push_back(make_listed_piece(run.ordinals.shared, list_own_ordinals(run), top_count_));
      OwnCounts own = count_by_own_ordinals(run);
      return tally.pieces.push_back(make_piece(run.ordinals.shared, std::move(own.counts), own.total, top_count_));
    }
    if (run.size < shared.size() || !make_dense(tally, run.size))
      return run.blocks.replay([&](const Block& block) { count(block); });
    const OwnCounts found = count_by_own_ordinals(run);
    paced_for(found.counts.size(),
              [&, cells = tally.cells.data()](Ordinal own) { cells[shared[own]] += found.counts[own]; });
    tally.total += found.total;
  }

  TermTable take(const BoundFilter* filter, std::vector<BucketId>& /*buckets*/) override {
    for (std::size_t owner = 0; filter != nullptr && owner < tallies_.size(); ++owner) keep(*filter, tallies_[owner]);
    return {.tallies = std::move(tallies_)};
  }

 private:
  using Tally = TermTable::Tally;

  struct Run {
    const SegmentView* segment = nullptr;
    BucketId owner = 0;
    KeySource::Ordinals ordinals{};
    Recording blocks{};
    std::uint64_t size = 0;
    ColumnValues several{};
  };

  struct OwnCounts {
    std::vector<std::uint32_t> counts;
    std::uint64_t total;
  };

  /// A listed code costs whoever merges it about as much as this many cells do.
  static constexpr std::uint32_t cells_per_listed_code = 6;
  static constexpr std::uint64_t cells_per_doc_of_piece = 16;
  static constexpr std::uint64_t docs_per_winner_of_piece = 200;

  bool stays_a_piece(const Run& run, const Tally& tally) const {
    const SegmentOrdinals* const shared = run.ordinals.shared.get();
    return top_count_ != 0 && shared->size() >= many_terms && run.size * cells_per_doc_of_piece >= shared->size() &&
           run.size >= top_count_ * docs_per_winner_of_piece &&
           (tally.pieces.empty() || tally.pieces.back().segment.get() != shared);
  }

  /// Calls `take` with a span of the ordinals that the block's documents have in the run's segment.
  template <class Take>
  static void read_own_ordinals(Run& run, const Block& block, Take take) {
    if (BlockArray<std::uint32_t> own; gather_one_each(*run.ordinals.column, block, own.data()))
      return take(std::span<const std::uint32_t>(own.data(), block.size()));
    run.ordinals.column->read(block.docs(), run.several);
    take(std::span<const std::int64_t>(run.several.values));
  }

  static std::vector<std::uint32_t> list_own_ordinals(Run& run) {
    std::vector<std::uint32_t> listed;
    listed.reserve(run.size);
    run.blocks.replay([&](const Block& block) {
      read_own_ordinals(run, block, [&](auto own) { listed.insert(listed.end(), own.begin(), own.end()); });
    });
    return listed;
  }

  static OwnCounts count_by_own_ordinals(Run& run) {
    const Column* const column = run.ordinals.column;
    ByteCounts read{std::vector<std::uint8_t>(run.ordinals.shared->size())};
    const auto add_up = [&](const Block& block) { read_own_ordinals(run, block, [&](auto own) { read.add(own); }); };
    // Taking from a term's frequency costs about as much as counting a document.
    if (2 * run.size <= std::uint64_t{column->presence().count()} + read.low.size()) {
      run.blocks.replay(add_up);
      return {read.widened(), read.total};
    }
    const DocId doc_count = column->presence().doc_count();
    Bitset matched(doc_count);
    run.blocks.replay([&](const Block& block) { block.window().add_to(matched); });
    for (DocId base = 0; base < doc_count; base += DocWindow::size, checkpoint()) {
      DocWindow others(base);
      others.fill(base, doc_count);
      column->presence().keep(others);
      DocWindow own = others;
      own.intersect(matched.words());
      others.subtract(own);
      if (!others.none()) add_up(Block({run.segment}, others, 0));
    }
    return {read.taken_from(run.ordinals.shared->doc_freqs(*column).data()), column->values().size() - read.total};
  }

  void count(const Block& block) {
    BlockArray<std::uint32_t> room;
    const auto [values, map] = keys_.read_narrow(block, room.data());
    const BucketId* const owners = block.owners();
    if (values == nullptr) {
      const Values<Code> codes = keys_.read(block);
      if (owners == nullptr) return add_all(block.owner(), codes.size(), [&](auto i) { return codes.values[i]; });
      for (std::size_t i = 0; i < codes.size(); ++i) add_one(owners[codes.place(i)], codes.values[i]);
      return;
    }
    // In a loop of their own, the misses of the map overlap.
    for (std::uint32_t i = 0, size = block.size(); map != nullptr && i < size; ++i) room[i] = map[room[i]];
    if (owners == nullptr) {
      const std::size_t size = screen_ == nullptr ? block.size() : keep_accepted(*screen_, room.data(), block.size());
      return add_all(block.owner(), size, [&](std::size_t i) { return room[i]; });
    }
    for (std::uint32_t i = 0, size = block.size(); i < size; ++i) add_one(owners[i], room[i]);
  }

  /// Moves the accepted codes to the front, and returns their number.
  static std::size_t keep_accepted(const BoundFilter& filter, std::uint32_t* codes, std::size_t size) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size; ++i) {
      codes[kept] = codes[i];
      kept += filter.accepts(codes[i]) ? 1 : 0;
    }
    return kept;
  }

  /// Turns a list into an array if that pays once `more` codes have come. Returns whether it is an array.
  bool make_dense(Tally& tally, std::uint64_t more) const {
    if (tally.dense || (tally.total + more) * cells_per_listed_code < code_count_) return tally.dense;
    std::vector<std::uint32_t> counts(code_count_);
    for (const std::uint32_t code : std::span(tally.cells).first(tally.total)) ++counts[code];
    tally.cells = std::move(counts);
    return tally.dense = true;
  }

  void add_one(BucketId owner, std::uint32_t code) {
    Tally& tally = tallies_[owner];
    if (tally.dense) {
      ++tally.cells[code];
      ++tally.total;
    } else if (tally.total < tally.cells.size()) {
      tally.cells[tally.total++] = code;
    } else {
      add_all(owner, 1, [code](std::size_t) { return code; });
    }
  }

  template <class CodeAt>
  void add_all(BucketId owner, std::size_t count, CodeAt code_at) {
    Tally& tally = tallies_[owner];
    if (make_dense(tally, count)) {
      scatter(tally.cells, count, code_at, [](std::uint32_t& cell, std::size_t) { ++cell; });
    } else {
      if (tally.total + count > tally.cells.size()) tally.cells.resize(2 * tally.total + count + 3);
      std::uint32_t* const listed = tally.cells.data() + tally.total;
      for (std::size_t i = 0; i < count; ++i) listed[i] = code_at(i);
    }
    tally.total += count;
  }

  void keep(const BoundFilter& filter, Tally& tally) {
    std::uint32_t* const cells = tally.cells.data();
    std::uint64_t kept = 0;
    if (tally.dense) {
      for (Code code = 0; code < code_count_; ++code, pacer_.tick()) {
        if (filter.has_chosen() || cells[code] != 0) kept += cells[code] = filter.accepts(code) ? cells[code] : 0;
      }
    } else {
      for (std::uint64_t i = 0; i < tally.total; ++i, pacer_.tick()) {
        cells[kept] = cells[i];
        kept += filter.accepts(cells[i]) ? 1 : 0;
      }
    }
    tally.total = kept;
  }

  KeySource& keys_;
  std::uint32_t code_count_;
  std::uint32_t top_count_;
  const BoundFilter* screen_ = nullptr;
  std::vector<Tally> tallies_;
  Run run_;
  Pacer pacer_;
};

}  // namespace

std::unique_ptr<TermCounter> make_tally_counter(KeySource& keys, std::uint32_t top_count) {
  return std::make_unique<TallyCounter>(keys, top_count);
}

}  // namespace troupe::aggs
