#include "base/fiber.hpp"
#include "base/pacing.hpp"
#include "search/fetch/highlight/utf16.hpp"
#include "search/suggest/spell_checker.hpp"
#include "search/suggest/suggester.hpp"

namespace troupe {
namespace {

/// Corrects each word of a text by itself.
class TermSuggester : public Suggester {
 public:
  TermSuggester(SuggestInput input, JsonFields& fields)
      : Suggester(std::move(input), fields), checker_(SpellChecker::take(fields)) {
    finish(fields);
  }

  std::vector<SuggestEntry> suggest(const FetchSpec& /*fetch*/, ShardContext& shard) const override {
    const FieldWords vocabulary(shard, field(shard.mapping()).name());
    const Utf16Text text(input_.text());
    std::vector<SuggestEntry> entries;
    for (const Token& token : analyzer(shard.mapping()).analyze(input_.text())) {
      checkpoint();
      const std::uint32_t start = text.offset_of(token.start);
      push_paced(entries, {.text = token.term,
                           .offset = start,
                           .length = text.offset_of(token.end) - start,
                           .options = checker_.corrections(vocabulary, token.term, shard_size_)});
    }
    return entries;
  }

  void reduce(SuggestEntry& entry) const override {
    merge_equal_options(entry.options);
    checker_.keep_best(entry.options, size_);
  }

  void write_option(const SuggestOption& option, JsonWriter& out) const override {
    out.field("score", option.score).field("freq", option.freq);
  }

 private:
  SpellChecker checker_;
};

}  // namespace

SuggesterPtr parse_term_suggester(SuggestInput input, JsonFields& fields, ParseContext& /*context*/) {
  return std::make_unique<TermSuggester>(std::move(input), fields);
}

}  // namespace troupe
