#include "index/codec/postings.hpp"

#include <algorithm>
#include <functional>

namespace troupe {
namespace {

/// What values that are packed in no bits are read from.
constexpr std::array<char, ByteSink::padding> no_bytes{};

}  // namespace

Postings::Postings(const Field& field, const TermInfo& info)
    : detail_(field.detail),
      doc_freq_(info.doc_freq),
      block_count_((info.doc_freq + postings_block - 1) / postings_block) {
  const bool split = field.codec == PostingsCodec::split128;
  freq_bytes_ = no_bytes.data();
  if (info.single()) {
    only_last_doc_ = info.postings;
    only_position_ = info.position;
    only_impacts_.pairs.fill({1, 0});
  } else if (doc_freq_ < postings_block + (split ? 0 : 1)) {
    ByteReader head(field.section + info.postings);
    only_last_doc_ = head.varint();
    if (stores_impacts(doc_freq_, detail_)) only_impacts_ = head.fixed<Impacts>();
    if (info.total_freq == doc_freq_) std::ranges::for_each(only_impacts_.pairs, [](auto& pair) { pair.freq = 1; });
    start_ = head.position();
  } else {
    start_ = field.section + info.postings;
    last_docs_ = reinterpret_cast<const DocId*>(start_);
    skips_ = reinterpret_cast<const PostingsSkip*>(last_docs_ + block_count_);
    run_impacts_ = reinterpret_cast<const Impacts*>(skips_ + block_count_);
    if (!split) return;
    position_distances_ =
        reinterpret_cast<const std::uint32_t*>(run_impacts_ + (block_count_ + postings_run - 1) / postings_run);
    if (!is_dense_term(doc_freq_, field.doc_count)) return;
    const std::size_t words = dense_term_words(field.doc_count);
    dense_ranks_ = last_docs_ - words / 2;
    dense_ = reinterpret_cast<const std::uint64_t*>(dense_ranks_) - words;
  }
}

std::uint32_t Postings::block_for(DocId doc) {
  const DocId* const last = last_docs();
  std::uint32_t from = 0;
  std::uint32_t to = hint_;
  if (hint_ == 0 || last[hint_ - 1] < doc) {
    // Gallop: most moves are short.
    from = hint_;
    for (std::uint32_t step = 1; to < block_count_ && last[to] < doc; step *= 2) {
      from = to + 1;
      to = std::min(to + step, block_count_);
    }
  }
  return hint_ = std::lower_bound(last + from, last + to, doc) - last;
}

void Postings::enter(std::uint32_t block) {
  if (block == block_) return;
  block_ = block;
  count_ = std::min(postings_block, doc_freq_ - block * postings_block);
  has_docs_ = has_freqs_ = has_starts_ = has_ranks_ = false;
  if (start_ == nullptr) return;
  ByteReader in(skips_ == nullptr ? start_ : start_ - skips_[block].distance);
  if (dense_ == nullptr) {
    const unsigned code = in.fixed<std::uint8_t>();
    word_count_ = code > postings_bitset_code ? code - postings_bitset_code : 0;
    doc_bits_ = code;
    if (word_count_ != 0) first_word_ = in.varint();
    doc_bytes_ = in.bytes(word_count_ != 0 ? word_count_ * sizeof(std::uint64_t) : packed_bytes(count_, code)).data();
  }
  if (detail_ == PostingsDetail::docs) return;
  freq_bits_ = in.fixed<std::uint8_t>();
  freq_bytes_ = in.position();
}

void Postings::decode_docs() {
  if (has_docs_) return;
  has_docs_ = true;
  if (start_ == nullptr) {
    docs_[0] = only_last_doc_;
  } else if (dense_ != nullptr) {
    decode_dense_docs();
  } else if (word_count_ != 0) {
    std::array<std::uint64_t, postings_bitset_words> words;
    std::memcpy(words.data(), doc_bytes_, word_count_ * sizeof(std::uint64_t));
    expand_bits({words.data(), word_count_}, first_word_ * 64, docs_.data());
  } else {
    unpack_gaps(doc_bytes_, doc_bits_, count_, floor_doc(block_) - 1, docs_.data());
  }
  std::fill(docs_.begin() + count_, docs_.begin() + postings_block, no_more_docs);
}

void Postings::decode_dense_docs() {
  // The first and the last word may hold documents of other blocks too.
  const DocId first = floor_doc(block_);
  const DocId last = last_doc(block_);
  std::uint64_t head = dense_[first / 64] & ~low_bits(first % 64);
  const std::uint64_t tail_mask = ~0ULL >> (63 - last % 64);
  if (first / 64 == last / 64) head &= tail_mask;
  DocId* out = docs_.data() + expand_bits({&head, 1}, first & ~63U, docs_.data());
  if (first / 64 == last / 64) return;
  out += expand_bits({dense_ + first / 64 + 1, dense_ + last / 64}, (first & ~63U) + 64, out);
  const std::uint64_t tail = dense_[last / 64] & tail_mask;
  expand_bits({&tail, 1}, last & ~63U, out);
}

void Postings::decode_starts() {
  if (has_starts_) return;
  has_starts_ = true;
  if (position_distances_ != nullptr && block_ + 1 < block_count_) {
    // About where the current document's positions lie. They are on their way while the frequencies are summed.
    const std::size_t size = position_distances_[block_] - position_distances_[block_ + 1];
    __builtin_prefetch(start_ - position_distances_[block_]);
    __builtin_prefetch(start_ - position_distances_[block_] + size * index_ / postings_block);
  }
  starts_[0] = 0;
  unpack_gaps(freq_bytes_, freq_bits_, count_, 0, &starts_[1]);
  ByteReader in(position_distances_ == nullptr ? freq_bytes_ + packed_bytes(count_, freq_bits_)
                                               : start_ - position_distances_[block_]);
  position_bits_ = in.fixed<std::uint8_t>();
  position_bytes_ = in.position();
}

void Postings::rank_words() {
  if (has_ranks_) return;
  has_ranks_ = true;
  for (std::uint32_t w = 0, rank = 0; w < word_count_; ++w) {
    ranks_[w] = rank;
    rank += std::popcount(word(w));
  }
}

std::uint32_t Postings::search(DocId doc) const {
  // Counting has no branch to mispredict, and the second loop is vectorised.
  constexpr std::uint32_t group = 16;
  std::uint32_t first = 0;
#pragma GCC unroll 8
  for (std::uint32_t end = group; end < postings_block; end += group) first += docs_[end - 1] < doc ? group : 0;
  const DocId* const near = &docs_[first];
  std::uint32_t before = 0;
  for (std::uint32_t i = 0; i < group; ++i) before += near[i] < doc ? 1 : 0;
  return first + before;
}

inline void Postings::move_to(DocId doc) {
  // Windows mostly come in order, and then the last one has left the index in its place.
  if (docs_[index_] < doc || (index_ > 0 && docs_[index_ - 1] >= doc)) index_ = search(doc);
}

inline bool Postings::prepare_for(DocId doc) {
  if (block_ == no_block || doc > last_doc(block_) || doc < floor_doc(block_)) {
    if (doc > last_doc(block_count_ - 1)) return false;
    enter(dense_ != nullptr ? dense_rank(doc) / postings_block : block_for(doc));
  }
  if (dense_ == nullptr) word_count_ != 0 ? rank_words() : decode_docs();
  return true;
}

inline bool Postings::locate(DocId doc) {
  if (dense_ != nullptr) {
    index_ = dense_rank(doc) % postings_block;
    return dense_test(doc);
  }
  if (word_count_ == 0) {
    index_ = search(doc);
    return docs_[index_] == doc;
  }
  if (doc / 64 < first_word_) return false;
  const std::uint32_t w = doc / 64 - first_word_;
  index_ = ranks_[w] + std::popcount(word(w) & low_bits(doc % 64));
  return ((word(w) >> (doc % 64)) & 1) != 0;
}

DocId Postings::seek(DocId from) {
  const std::uint32_t block = block_for(from);
  if (block == block_count_) return no_more_docs;
  enter(block);
  decode_docs();
  move_to(from);
  return docs_[index_];
}

bool Postings::find(DocId doc) { return prepare_for(doc) && locate(doc); }

void Postings::positions(std::vector<std::uint32_t>& out) {
  if (start_ == nullptr) return out.assign(1, only_position_);
  decode_starts();
  out.clear();
  std::uint32_t position = 0;
  for (std::uint32_t at = starts_[index_]; at < starts_[index_ + 1]; ++at) {
    out.push_back(position += read_packed(position_bytes_, at, position_bits_));
  }
}

inline Postings::Folded Postings::folded() const {
  const std::uint32_t end = starts_[index_ + 1];
  Folded folded{0, 0, end - starts_[index_]};
  // Several gaps come from one load, and zeros stand in for those that it lacks, so that most documents take no branch.
  constexpr std::uint32_t steps = 5;
  const std::uint32_t at_once = position_bits_ <= 57 / steps ? steps : 1;
  const std::uint64_t mask = low_bits(position_bits_);
  for (std::uint32_t at = starts_[index_]; at < end; at += at_once) {
    const std::size_t bit = std::size_t{at} * position_bits_;
    std::uint64_t gaps = load<std::uint64_t>(position_bytes_ + bit / 8) >> (bit % 8);
    gaps &= low_bits(std::min(at_once, end - at) * position_bits_);
#pragma GCC unroll 5
    for (std::uint32_t step = 0; step < steps; ++step, gaps >>= position_bits_) {
      folded.last += gaps & mask;
      folded.bits |= 1ULL << (folded.last % 64);
    }
  }
  return folded;
}

void Postings::fold_positions_of(std::span<const DocId> docs, Folded* out) {
  std::size_t i = 0;
  while (i < docs.size() && prepare_for(docs[i])) {
    for (const DocId last = last_doc(block_); i < docs.size() && docs[i] <= last; ++i) {
      if (!locate(docs[i])) {
        out[i] = {};
      } else if (start_ == nullptr) {
        out[i] = {1ULL << (only_position_ % 64), only_position_, 1};
      } else {
        if (!has_starts_) decode_starts();
        out[i] = folded();
      }
    }
  }
  std::fill(out + i, out + docs.size(), Folded());
}

void Postings::add_block(std::uint32_t block, DocWindow& docs) {
  enter(block);
  if (word_count_ != 0) {
    const std::uint32_t window_word = docs.base / 64;
    const std::uint32_t end = std::min(first_word_ + word_count_, window_word + DocWindow::word_count);
    for (std::uint32_t w = std::max(first_word_, window_word); w < end; ++w) {
      docs.words[w - window_word] |= word(w - first_word_);
    }
    return;
  }
  decode_docs();
  const DocId end = docs.end();
  move_to(docs.base);
  std::uint32_t i = index_;
  for (; i < postings_block && docs_[i] < end; ++i) docs.set(docs_[i]);
  index_ = i % postings_block;
}

void Postings::add_to(DocWindow& docs) {
  if (docs.base > last_doc(block_count_ - 1)) return;
  if (dense_ != nullptr) return docs.unite(dense_ + docs.base / 64);
  for (std::uint32_t block = block_for(docs.base); block < block_count_ && floor_doc(block) < docs.end(); ++block) {
    add_block(block, docs);
    hint_ = block;
  }
}

void Postings::add_to(Bitset& docs) {
  if (dense_ != nullptr) {
    std::ranges::transform(docs.words(), std::span(dense_, docs.words().size()), docs.words().begin(), std::bit_or());
    return;
  }
  for (std::uint32_t block = 0; block < block_count_; ++block) {
    enter(block);
    if (word_count_ == 0) {
      for (const DocId doc : this->docs(block)) docs.set(doc);
    }
    for (std::uint32_t w = 0; w < word_count_; ++w) docs.words()[first_word_ + w] |= word(w);
  }
}

void Postings::keep(DocWindow& docs) {
  if (docs.base > last_doc(block_count_ - 1)) return docs.clear();
  if (dense_ != nullptr) return docs.intersect({dense_, docs.end() / 64});
  DocWindow held(docs.base);
  for (DocId wanted = docs.next(docs.base); wanted < docs.end();) {
    const std::uint32_t block = block_for(wanted);
    if (block == block_count_) break;
    add_block(block, held);
    wanted = last_doc(block) + 1 < docs.end() ? docs.next(last_doc(block) + 1) : docs.end();
  }
  docs.intersect(held);
}

void Postings::dense_freqs_of(std::span<const DocId> docs, std::uint32_t* out) const {
  // Without a branch, so that the loads of one document overlap those of the next.
  for (const DocId doc : docs) {
    std::uint32_t freq = 1;
    if (detail_ != PostingsDetail::docs) {
      const std::uint32_t rank = dense_rank(doc);
      const char* const block = start_ - skips_[rank / postings_block].distance;
      freq += read_packed(block + 1, rank % postings_block, static_cast<std::uint8_t>(*block));
    }
    *out++ = freq * (dense_test(doc) ? 1 : 0);
  }
}

void Postings::freqs_of(std::span<const DocId> docs, std::uint32_t* out) {
  std::size_t i = 0;
  if (dense_ != nullptr) {
    for (i = docs.size(); i > 0 && docs[i - 1] > last_doc(block_count_ - 1);) --i;
    dense_freqs_of(docs.first(i), out);
  }
  while (i < docs.size() && prepare_for(docs[i])) {
    for (const DocId last = last_doc(block_); i < docs.size() && docs[i] <= last; ++i) {
      index_ = 0;
      const bool found = locate(docs[i]);
      out[i] = freq_at(index_) * (found ? 1 : 0);
    }
  }
  std::fill(out + i, out + docs.size(), 0);
}

std::span<const DocId> Postings::docs(std::uint32_t block) {
  enter(block);
  decode_docs();
  return {docs_.data(), count_};
}

std::span<const std::uint32_t> Postings::freqs(std::uint32_t block) {
  enter(block);
  if (!has_freqs_) {
    has_freqs_ = true;
    unpack_bits(freq_bytes_, freq_bits_, count_, freqs_.data());
    for (std::uint32_t& freq : freqs_) ++freq;
  }
  return {freqs_.data(), count_};
}

void Postings::append_position_gaps(std::uint32_t block, std::vector<std::uint32_t>& out) {
  if (start_ == nullptr) return out.push_back(only_position_);
  enter(block);
  decode_starts();
  const std::size_t start = out.size();
  out.resize(start + starts_[count_] + 8);
  unpack_bits(position_bytes_, position_bits_, starts_[count_], out.data() + start);
  out.resize(start + starts_[count_]);
}

}  // namespace troupe
