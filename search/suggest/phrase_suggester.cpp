#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/pacing.hpp"
#include "search/suggest/candidate_generator.hpp"
#include "search/suggest/collation.hpp"
#include "search/suggest/phrase_search.hpp"
#include "search/suggest/suggester.hpp"

namespace troupe {
namespace {

/// The search recurses once for each word.
constexpr std::uint32_t greatest_token_limit = 256;

bool is_shingle(const Token& token) { return token.type == "shingle"; }

/// The words in the analyzer's longest shingles, as far as the language models care.
std::uint32_t shingle_size_of(const Analyzer& analyzer) {
  std::uint32_t words = 1;
  for (const Token& token : analyzer.analyze("qx qy qz")) {
    if (is_shingle(token)) words = std::max(words, (token.end - token.start + 1) / 3);
  }
  return words;
}

float take_positive_float(JsonFields& fields, std::string_view key, float otherwise) {
  const float value = fields.take_float(key).value_or(otherwise);
  if (!(value > 0)) throw illegal_argument("{} must be > 0.0", key);
  return value;
}

/// Corrects a text as a whole, by which words go together.
class PhraseSuggester : public Suggester {
 public:
  PhraseSuggester(SuggestInput input, JsonFields& fields, ParseContext& context)
      : Suggester(std::move(input), fields),
        real_word_likelihood_(take_positive_float(fields, "real_word_error_likelihood", 0.95F)),
        max_errors_(take_positive_float(fields, "max_errors", 0.5F)),
        confidence_(fields.take_float("confidence").value_or(1)),
        gram_size_(take_positive(fields, "gram_size", 0)),
        token_limit_(take_positive(fields, "token_limit", 10)),
        force_unigrams_(fields.take_bool("force_unigrams").value_or(true)),
        separator_(fields.take_string("separator").value_or(" ")) {
    if (confidence_ < 0) throw illegal_argument("confidence must be >= 0.0");
    if (token_limit_ > greatest_token_limit)
      throw illegal_argument("token_limit must be at most {}", greatest_token_limit);
    if (const Json* smoothing = fields.take("smoothing")) smoothing_ = Smoothing::parse(*smoothing);
    if (const Json* collate = fields.take("collate")) collation_.emplace(*collate, context);
    if (const Json* highlight = fields.take("highlight")) parse_tags(*highlight);
    if (const Json* generators = fields.take("direct_generator")) {
      for (const Json& generator : paced(generators->items(), 32))
        generators_.push_back(GeneratorSpec::parse(generator));
    }
    if (generators_.empty()) generators_.push_back({field_});
    finish(fields);
  }

  std::vector<SuggestEntry> suggest(const FetchSpec& /*fetch*/, ShardContext& shard) const override {
    const Analyzer& words = analyzer(shard.mapping());
    const FieldWords vocabulary(shard, field(shard.mapping()).name());
    SuggestEntry entry = whole_entry();
    const std::vector<PhrasePlace> places = find_places(words.analyze(entry.text), shard);
    if (places.empty() || vocabulary.empty()) return {entry};

    LanguageModel model(vocabulary, smoothing_, separator_);
    PhraseSearch search(places, model, gram_size_ != 0 ? gram_size_ : shingle_size_of(words), real_word_likelihood_);
    entry.cutoff = search.typed_score() * confidence_;
    const auto count = static_cast<float>(places.size());
    const float errors =
        max_errors_ >= 1 ? std::min(max_errors_, count) : std::max(1.0F, std::round(max_errors_ * count));
    for (const PhraseReading& reading : search.best(static_cast<std::uint32_t>(errors), entry.cutoff, shard_size_)) {
      SuggestOption option{spell_out(reading, {}), static_cast<float>(reading.score)};
      if (tags_) option.highlighted = spell_out(reading, *tags_);
      const bool finds = !collation_ || collation_->finds_any(option.text, shard);
      if (collation_ && collation_->marks()) option.collate_match = finds;
      if (finds || option.collate_match) entry.options.push_back(std::move(option));
    }
    return {entry};
  }

  void reduce(SuggestEntry& entry) const override {
    merge_equal_options(entry.options);
    std::erase_if(entry.options, [&](const SuggestOption& option) { return !(option.score > entry.cutoff); });
    stable_sort_paced(entry.options, std::greater(), &SuggestOption::score);
    entry.options.resize(std::min<std::size_t>(entry.options.size(), size_));
  }

  void write_option(const SuggestOption& option, JsonWriter& out) const override {
    if (option.highlighted) out.field("highlighted", *option.highlighted);
    out.field("score", option.score);
    if (option.collate_match) out.field("collate_match", *option.collate_match);
  }

 private:
  struct Tags {
    std::string before;
    std::string after;
  };

  void parse_tags(const Json& json) {
    JsonFields fields(json, "highlight");
    const auto before = fields.take_string("pre_tag");
    const auto after = fields.take_string("post_tag");
    fields.finish();
    if (before.has_value() != after.has_value())
      throw illegal_argument("Pre and post tag must both be null or both not be null.");
    if (before) tags_ = {*before, *after};
  }

  /// None if the text has too many words, or if no generator's field has any.
  std::vector<PhrasePlace> find_places(const std::vector<Token>& tokens, ShardContext& shard) const {
    std::vector<CandidateGenerator> generators;
    for (const GeneratorSpec& spec : paced(generators_, 32)) {
      if (CandidateGenerator generator(spec, shard, real_word_likelihood_); !generator.empty())
        generators.push_back(std::move(generator));
    }
    if (generators.empty()) return {};
    std::vector<PhrasePlace> places = read_typed_words(tokens, generators.front());
    for (PhrasePlace& place : places) {
      for (const CandidateGenerator& generator : paced(generators, 64))
        generator.append_candidates(place.typed, place.candidates);
      keep_promising(place.candidates);
    }
    return places;
  }

  /// A synonym that the index holds is a candidate for the word that it stands on.
  std::vector<PhrasePlace> read_typed_words(const std::vector<Token>& tokens, const CandidateGenerator& counts) const {
    std::vector<PhrasePlace> places;
    for (std::size_t i = 0; i < tokens.size() && places.size() < token_limit_; ++i) {
      const Token& token = tokens[i];
      if (force_unigrams_ && is_shingle(token)) continue;
      if (!places.empty() && token.type == "SYNONYM" && token.position == tokens[i - 1].position) {
        PhraseWord synonym = counts.word(token.term, real_word_likelihood_);
        if (synonym.statistics.doc_freq != 0) places.back().candidates.push_back(std::move(synonym));
      } else {
        places.push_back({counts.word(token.term, 1)});
        places.back().typed.typed = true;
      }
    }
    if (places.empty() && !tokens.empty())
      throw illegal_argument("At least one unigram is required but all tokens were ngrams");
    if (places.size() >= token_limit_) places.clear();
    return places;
  }

  /// Of two candidates with one term, the later counts.
  void keep_promising(std::vector<PhraseWord>& candidates) const {
    std::ranges::reverse(candidates);
    stable_sort_paced(candidates, {}, &PhraseWord::term);
    const auto same = [](const PhraseWord& a, const PhraseWord& b) { return a.term == b.term; };
    candidates.erase(std::unique(candidates.begin(), candidates.end(), same), candidates.end());
    stable_sort_paced(candidates, std::greater(), &PhraseWord::promise);
    candidates.resize(std::min<std::size_t>(candidates.size(), shard_size_));
  }

  /// The tags go around each run of changed words.
  static std::string spell_out(const PhraseReading& reading, const Tags& tags) {
    std::string text;
    const auto& words = reading.words;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (i != 0) text += ' ';
      if (!words[i]->typed && (i == 0 || words[i - 1]->typed)) append_paced(text, tags.before);
      text += words[i]->term;
      if (!words[i]->typed && (i + 1 == words.size() || words[i + 1]->typed)) append_paced(text, tags.after);
    }
    return text;
  }

  float real_word_likelihood_;
  /// A number of words, or below 1, a share of them.
  float max_errors_;
  float confidence_;
  /// 0 to go by the analyzer.
  std::uint32_t gram_size_;
  std::uint32_t token_limit_;
  bool force_unigrams_;
  std::string separator_;
  Smoothing smoothing_;
  std::vector<GeneratorSpec> generators_;
  std::optional<Tags> tags_;
  std::optional<Collation> collation_;
};

}  // namespace

SuggesterPtr parse_phrase_suggester(SuggestInput input, JsonFields& fields, ParseContext& context) {
  return std::make_unique<PhraseSuggester>(std::move(input), fields, context);
}

}  // namespace troupe
