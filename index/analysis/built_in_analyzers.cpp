#include "index/analysis/built_in_analyzers.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "index/analysis/steps.hpp"

namespace troupe {
namespace {

using namespace analysis;

/// `options` without its settings, for a step whose own settings the analyzer does not offer.
StepOptions plain(const StepOptions& options) { return {options.name, {}, options.index_settings}; }

AnalysisChain with_stop_words(AnalysisChain chain, const StepOptions& options, std::string_view otherwise) {
  WordSet words = options.words("stopwords", otherwise, options.flag("stopwords_case"));
  if (!words.empty()) chain.filters.push_back(without_words(std::move(words)));
  return chain;
}

AnalysisChain lower_cased(Tokenizer tokenizer, const StepOptions& options) {
  return {.tokenizer = std::move(tokenizer), .filters = {lowercase_filter(plain(options))}};
}

AnalysisChain standard_chain(const StepOptions& options) {
  return with_stop_words(lower_cased(standard_tokenizer(options), options), options, "_none_");
}

AnalysisChain simple_chain(const StepOptions& options) { return lower_cased(letter_tokenizer(options), options); }
AnalysisChain stop_chain(const StepOptions& options) {
  return with_stop_words(simple_chain(options), options, "_english_");
}
AnalysisChain keyword_chain(const StepOptions& options) { return {.tokenizer = keyword_tokenizer(options)}; }
AnalysisChain whitespace_chain(const StepOptions& options) { return {.tokenizer = whitespace_tokenizer(options)}; }

AnalysisChain pattern_chain(const StepOptions& options) {
  AnalysisChain chain = lower_cased(pattern_tokenizer(options), options);
  if (!options.flag("lowercase", true)) chain.filters.clear();
  return with_stop_words(std::move(chain), options, "_none_");
}

AnalysisChain english_words(const StepOptions& options) {
  AnalysisChain chain{.tokenizer = standard_tokenizer(plain(options)),
                      .filters = {possessive_filter(options), lowercase_filter(plain(options))}};
  return with_stop_words(std::move(chain), options, "_english_");
}

AnalysisChain stemmed(AnalysisChain chain, const StepOptions& options, std::initializer_list<TokenFilter> stemming) {
  if (WordSet kept = options.words("stem_exclusion"); !kept.empty()) chain.filters.push_back(mark_keywords(kept));
  chain.filters.insert(chain.filters.end(), stemming);
  return chain;
}

AnalysisChain english_chain(const StepOptions& options) {
  return stemmed(english_words(options), options, {porter_stem_filter(options)});
}

/// For a step that an analyzer gives settings of its own.
StepOptions preset(const StepOptions& options, std::initializer_list<JsonMember> settings) {
  return {options.name, Settings::from_json(Json::object(settings)), options.index_settings};
}

/// The words of a text in lower case, without the stop words.
AnalysisChain words_without(std::string_view stop_list, const StepOptions& options) {
  return with_stop_words(lower_cased(standard_tokenizer(plain(options)), options), options, stop_list);
}

AnalysisChain with_elision(AnalysisChain chain, const StepOptions& elision) {
  chain.filters.insert(chain.filters.begin(), elision_filter(elision));
  return chain;
}

AnalysisChain dutch_chain(const StepOptions& options) {
  const Json exceptions = Json::array({"fiets => fiets", "bromfiets => bromfiets", "ei => eier", "kind => kinder"});
  return stemmed(words_without("_dutch_", options), options,
                 {stemmer_override_filter(preset(options, {{"rules", exceptions}})), dutch_stem_filter(options)});
}

AnalysisChain french_chain(const StepOptions& options) {
  return stemmed(with_elision(words_without("_french_", options), plain(options)), options,
                 {*light_stemmer("light_french")});
}

AnalysisChain german_chain(const StepOptions& options) {
  return stemmed(words_without("_german_", options), options,
                 {german_normalization_filter(options), *light_stemmer("light_german")});
}

AnalysisChain italian_chain(const StepOptions& options) {
  const StepOptions articles =
      preset(options, {{"articles", "c,l,all,dall,dell,nell,sull,coll,pell,gl,agl,dagl,degl,negl,sugl,un,m,t,s,v,d"},
                       {"articles_case", true}});
  return stemmed(with_elision(words_without("_italian_", options), articles), options,
                 {*light_stemmer("light_italian")});
}

AnalysisChain portuguese_chain(const StepOptions& options) {
  return stemmed(words_without("_portuguese_", options), options, {*light_stemmer("light_portuguese")});
}

AnalysisChain russian_chain(const StepOptions& options) {
  return stemmed(words_without("_russian_", options), options, {russian_stem_filter(options)});
}

AnalysisChain spanish_chain(const StepOptions& options) {
  return stemmed(words_without("_spanish_", options), options, {*light_stemmer("light_spanish")});
}

AnalysisChain snowball_chain(const StepOptions& options) {
  const std::string language = to_lower_case(options.text("language", options.text("name", "english")));
  AnalysisChain chain = language == "english" ? english_words(options) : standard_chain(options);
  if (language == "porter") chain.filters.insert(chain.filters.begin(), possessive_filter(options));
  chain.filters.push_back(snowball_filter(options));
  return chain;
}

AnalysisChain cjk_chain(const StepOptions& options) {
  const StepOptions none = plain(options);
  AnalysisChain chain{.tokenizer = standard_tokenizer(none),
                      .filters = {cjk_width_filter(none), lowercase_filter(none), cjk_bigram_filter(none)}};
  return with_stop_words(std::move(chain), options, "_cjk_");
}

AnalysisChain fingerprint_chain(const StepOptions& options) {
  AnalysisChain chain = lower_cased(standard_tokenizer(plain(options)), options);
  chain.filters.push_back(ascii_folding_filter(plain(options)));
  chain = with_stop_words(std::move(chain), options, "_none_");
  chain.filters.push_back(fingerprint_filter(options));
  return chain;
}

AnalysisChain nori_chain(const StepOptions& options) {
  return {.tokenizer = nori_tokenizer(options),
          .filters = {nori_part_of_speech_filter(options), nori_readingform_filter(options),
                      lowercase_filter(plain(options))}};
}

struct BuiltInAnalyzer {
  std::string_view type;
  AnalysisChain (*make)(const StepOptions&);
};

constexpr auto built_in_analyzers = std::to_array<BuiltInAnalyzer>({
    {"standard", standard_chain},     {"default", standard_chain}, {"cjk", cjk_chain},
    {"dutch", dutch_chain},           {"english", english_chain},  {"fingerprint", fingerprint_chain},
    {"french", french_chain},         {"german", german_chain},    {"italian", italian_chain},
    {"keyword", keyword_chain},       {"nori", nori_chain},        {"pattern", pattern_chain},
    {"portuguese", portuguese_chain}, {"russian", russian_chain},  {"simple", simple_chain},
    {"snowball", snowball_chain},     {"spanish", spanish_chain},  {"stop", stop_chain},
    {"whitespace", whitespace_chain},
});

}  // namespace

std::optional<AnalysisChain> built_in_chain(std::string_view type, const StepOptions& options) {
  const auto* found = std::ranges::find(built_in_analyzers, type, &BuiltInAnalyzer::type);
  return found == built_in_analyzers.end() ? std::nullopt : std::optional(found->make(options));
}

AnalyzerPtr built_in_analyzer(std::string_view type) {
  static std::array<std::pair<std::once_flag, AnalyzerPtr>, built_in_analyzers.size()> made;
  const auto* found = std::ranges::find(built_in_analyzers, type, &BuiltInAnalyzer::type);
  if (found == built_in_analyzers.end()) return nullptr;
  auto& slot = made.at(found - built_in_analyzers.begin());
  std::call_once(slot.first, [&] {
    slot.second = std::make_shared<Analyzer>(found->make({std::string(type), {}, Settings()}));
  });
  return slot.second;
}

}  // namespace troupe
