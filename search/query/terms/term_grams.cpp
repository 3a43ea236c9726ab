#include "search/query/terms/term_grams.hpp"

#include <algorithm>
#include <bit>

#include "base/pacing.hpp"

namespace troupe {
namespace {

template <class Take>
void for_each_gram_row(std::string_view text, unsigned row_bits, const Take& take) {
  std::uint32_t gram = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    gram = (gram << 8 | static_cast<unsigned char>(RequiredTexts::fold(text[at]))) & 0xFFFFFF;
    if (at + 1 >= RequiredTexts::shortest) take(gram * 0x9E3779B1U >> (32 - row_bits));
  }
}

std::size_t gram_group_count(const TermDictionary& terms) {
  return (std::size_t{terms.size()} + TermGrams::group_size - 1) / TermGrams::group_size;
}

/// So that about a quarter of a filter's bits are set, to judge by a few groups.
unsigned gram_row_bits(const TermDictionary& terms) {
  constexpr unsigned fewest_bits = 8;
  constexpr unsigned most_bits = 11;
  constexpr std::size_t samples = 8;
  std::size_t grams = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    Bitset rows(std::size_t{1} << most_bits);
    auto cursor = terms.at(terms.size() / samples * sample);
    for (Ordinal taken = 0; taken < TermGrams::group_size && cursor.valid(); ++taken, cursor.next())
      for_each_gram_row(cursor.term(), most_bits, [&](std::uint32_t row) { rows.set(row); });
    grams += rows.count();
  }
  return std::clamp<unsigned>(std::bit_width(3 * grams / samples), fewest_bits, most_bits);
}

}  // namespace

std::size_t TermGrams::bytes_for(const TermDictionary& terms) {
  return (gram_group_count(terms) + 63) / 64 * sizeof(std::uint64_t) << gram_row_bits(terms);
}

TermGrams::TermGrams(const TermDictionary& terms)
    : group_count_(gram_group_count(terms)), row_words_((group_count_ + 63) / 64), row_bits_(gram_row_bits(terms)) {
  rows_.reserve(row_words_ << row_bits_);
  for (std::size_t row = 0; row < std::size_t{1} << row_bits_; ++row, checkpoint())
    rows_.resize(rows_.size() + row_words_);
  // One word of every row at a time, which stays in the cache.
  std::vector<std::uint64_t> words(std::size_t{1} << row_bits_);
  auto cursor = terms.at(0);
  Pacer pacer;
  for (std::size_t word = 0; word < row_words_; ++word) {
    for (Ordinal taken = 0; taken < 64 * group_size && cursor.valid(); ++taken, cursor.next()) {
      const std::uint64_t group = std::uint64_t{1} << (taken / group_size);
      for_each_gram_row(cursor.term(), row_bits_, [&](std::uint32_t row) { words[row] |= group; });
      pacer.tick(1 + cursor.term().size() / 16);
    }
    for (std::size_t row = 0; row < words.size(); ++row) rows_[row * row_words_ + word] = std::exchange(words[row], 0);
  }
}

Bitset TermGrams::groups_with(const RequiredTexts& required) const {
  Bitset groups(group_count_, true);
  Pacer pacer;
  const auto keep = [&](const std::uint64_t* words) {
    for (std::uint64_t& word : groups.words()) word &= *words++;
    pacer.tick(1 + row_words_ / 32);
  };
  for (const std::string& text : required.texts)
    for_each_gram_row(text, row_bits_, [&](std::uint32_t row) { keep(&rows_[row * row_words_]); });
  for (const std::vector<RequiredTexts>& choice : required.choices) {
    std::vector<std::uint64_t> any(row_words_);
    for (const RequiredTexts& alternative : paced(choice, 1 + row_words_ / 8))
      std::ranges::transform(groups_with(alternative).words(), any, any.begin(), std::bit_or());
    keep(any.data());
  }
  return groups;
}

}  // namespace troupe
