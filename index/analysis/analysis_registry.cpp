#include "index/analysis/analysis_registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/json_strings.hpp"
#include "base/pacing.hpp"
#include "index/analysis/built_in_analyzers.hpp"
#include "index/analysis/steps.hpp"
#include "index/analysis/word_lists.hpp"

namespace troupe {
/// The steps that have been made from names, so that a long list of words or rules is held once, however many analyzers
/// name it. A key is the kind and the name; and then, if the step reads those before it, their names.
struct MadeSteps {
  template <class Step>
  using ByKey = std::map<std::vector<std::string>, Step>;

  /// The first step of that kind and name, whatever came before it; null for none.
  template <class Step>
  const Step* first_of(const std::vector<std::string>& key) const {
    const auto& known = std::get<ByKey<Step>>(steps);
    const auto first = known.lower_bound(key);
    return first != known.end() && first->first[0] == key[0] && first->first[1] == key[1] ? &first->second : nullptr;
  }

  std::tuple<ByKey<CharFilter>, ByKey<TokenFilter>> steps;
};

namespace {

template <class Step>
struct StepType {
  std::string_view type;
  Step (*make)(const StepOptions&);
};

constexpr auto char_filter_types = std::to_array<StepType<CharFilter>>({
    {"hangul_to_qwerty", analysis::hangul_to_qwerty_char_filter},
    {"html_strip", analysis::html_strip_char_filter},
    {"icu_normalizer", analysis::icu_normalizer_char_filter},
    {"mapping", analysis::mapping_char_filter},
    {"pattern_replace", analysis::pattern_replace_char_filter},
    {"qwerty_to_hangul", analysis::qwerty_to_hangul_char_filter},
});

constexpr auto tokenizer_types = std::to_array<StepType<Tokenizer>>({
    {"char_group", analysis::char_group_tokenizer},
    {"edge_ngram", analysis::edge_ngram_tokenizer},
    {"edgeNGram", analysis::edge_ngram_tokenizer},
    {"keyword", analysis::keyword_tokenizer},
    {"letter", analysis::letter_tokenizer},
    {"lowercase", analysis::lowercase_tokenizer},
    {"ngram", analysis::ngram_tokenizer},
    {"nGram", analysis::ngram_tokenizer},
    {"nori_tokenizer", analysis::nori_tokenizer},
    {"path_hierarchy", analysis::path_hierarchy_tokenizer},
    {"pattern", analysis::pattern_tokenizer},
    {"standard", analysis::standard_tokenizer},
    {"uax_url_email", analysis::uax_url_email_tokenizer},
    {"whitespace", analysis::whitespace_tokenizer},
});

constexpr auto filter_types = std::to_array<StepType<TokenFilter>>({
    {"apostrophe", analysis::apostrophe_filter},
    {"asciifolding", analysis::ascii_folding_filter},
    {"cjk_bigram", analysis::cjk_bigram_filter},
    {"cjk_width", analysis::cjk_width_filter},
    {"decimal_digit", analysis::decimal_digit_filter},
    {"dutch_stem", analysis::dutch_stem_filter},
    {"edge_ngram", analysis::edge_ngram_filter},
    {"edgeNGram", analysis::edge_ngram_filter},
    {"elision", analysis::elision_filter},
    {"fingerprint", analysis::fingerprint_filter},
    {"flatten_graph", analysis::flatten_graph_filter},
    {"french_stem", analysis::french_stem_filter},
    {"german_normalization", analysis::german_normalization_filter},
    {"hangul_initials", analysis::hangul_initials_filter},
    {"hangul_jamo", analysis::hangul_jamo_filter},
    {"hangul_syllables", analysis::hangul_syllables_filter},
    {"hangul_to_qwerty", analysis::hangul_to_qwerty_filter},
    {"icu_normalizer", analysis::icu_normalizer_filter},
    {"keep", analysis::keep_filter},
    {"keyword_marker", analysis::keyword_marker_filter},
    {"keyword_repeat", analysis::keyword_repeat_filter},
    {"length", analysis::length_filter},
    {"limit", analysis::limit_filter},
    {"lowercase", analysis::lowercase_filter},
    {"ngram", analysis::ngram_filter},
    {"nGram", analysis::ngram_filter},
    {"nori_number", analysis::nori_number_filter},
    {"nori_part_of_speech", analysis::nori_part_of_speech_filter},
    {"nori_readingform", analysis::nori_readingform_filter},
    {"pattern_capture", analysis::pattern_capture_filter},
    {"pattern_replace", analysis::pattern_replace_filter},
    {"porter_stem", analysis::porter_stem_filter},
    {"qwerty_to_hangul", analysis::qwerty_to_hangul_filter},
    {"remove_duplicates", analysis::remove_duplicates_filter},
    {"reverse", analysis::reverse_filter},
    {"russian_stem", analysis::russian_stem_filter},
    {"shingle", analysis::shingle_filter},
    {"snowball", analysis::snowball_filter},
    {"stemmer", analysis::stemmer_filter},
    {"stemmer_override", analysis::stemmer_override_filter},
    {"stop", analysis::stop_filter},
    {"synonym", analysis::synonym_filter},
    {"synonym_graph", analysis::synonym_graph_filter},
    {"trim", analysis::trim_filter},
    {"truncate", analysis::truncate_filter},
    {"unique", analysis::unique_filter},
    {"uppercase", analysis::uppercase_filter},
    {"word_delimiter", analysis::word_delimiter_filter},
    {"word_delimiter_graph", analysis::word_delimiter_graph_filter},
});

void refuse_unknown_files(const StepOptions& options) {
  for (const auto& [key, value] : options.settings.values) {
    if (key.ends_with("_path") && !is_word_list_option(key))
      throw illegal_argument("[{}] of [{}] is not supported", key, options.name);
  }
}

/// Synonyms may be, as in OpenSearch, and so may whatever reads a file.
bool may_be_updated(const StepOptions& options, std::string_view type) {
  const auto names_file = [](const auto& setting) { return is_word_list_option(setting.first); };
  return (type.starts_with("synonym") || std::ranges::any_of(options.settings.values, names_file)) &&
         options.text("updateable") == "true";
}

/// Throws for what would be taken without its effect. Stored definitions may hold it, and are not checked.
void refuse_unheeded_options(const Settings& definition) {
  const std::string type = definition.text("type").value_or("");
  for (const std::string_view key : {"enable_position_increments", "update_offsets"}) {
    if (definition.find(key) != nullptr && (type == "stop" || type == "length" || type == "keep" || type == "trim"))
      throw illegal_argument("[{}] of the [{}] filter is not supported", key, type);
  }
}

void refuse_partial_snowball(const Settings& analyzer) {
  if (analyzer.text("type") != "snowball") return;
  const std::string language = analyzer.text("language").value_or(analyzer.text("name").value_or(""));
  if (language == "Turkish") throw illegal_argument("The [snowball] analyzer does not support the language [Turkish]");
  // OpenSearch's has stop words for these, and that of a stored index has none.
  if ((language == "Dutch" || language == "French" || language == "German") && analyzer.find("stopwords") == nullptr)
    throw illegal_argument("The [snowball] analyzer of [{}] needs [stopwords], such as [_{}_]", language,
                           to_lower_case(language));
}

/// Makes the steps of one chain.
struct StepMaker {
  /// `step` is a built-in type, the name of a definition in the settings, or a definition.
  template <class Step, std::size_t count>
  Step make(const std::array<StepType<Step>, count>& types, std::string_view kind, const Json& step) const {
    if (step.is_object()) return make_new(types, kind, step);
    auto& known = std::get<MadeSteps::ByKey<Step>>(made_steps.steps);
    const std::vector<std::string> key{std::string(kind), step.as_string()};
    const Step* first = made_steps.first_of<Step>(key);
    if (first != nullptr && !first->reads_earlier_steps) return *first;
    if (const auto same = first != nullptr ? known.find(with_earlier_steps(key)) : known.end(); same != known.end())
      return same->second;
    Step made = make_new(types, kind, step);
    known.emplace(made.reads_earlier_steps ? with_earlier_steps(key) : key, made);
    return made;
  }

  std::vector<std::string> with_earlier_steps(std::vector<std::string> key) const {
    key.push_back(std::to_string(chain.char_filters.size()));
    for (const CharFilter& filter : chain.char_filters) key.push_back(filter.name);
    key.push_back(chain.tokenizer.name);
    for (const TokenFilter& filter : chain.filters) {
      if (!filter.reads_earlier_steps) key.push_back(filter.name);
    }
    return key;
  }

  template <class Step, std::size_t count>
  Step make_new(const std::array<StepType<Step>, count>& types, std::string_view kind, const Json& step) const {
    checkpoint();
    const StepOptions options = options_of(kind, step);
    const bool defined = !options.settings.values.empty();
    const std::string type = defined ? options.text("type") : options.name;
    refuse_unknown_files(options);
    const auto* found = std::ranges::find(types, type, &StepType<Step>::type);
    if (found == types.end()) throw unknown(kind, options.name, type, defined);
    Step made = found->make(options);
    made.name = options.name;
    made.updateable = may_be_updated(options, type);
    if (defined) {
      // Copies of the step share what its options have become.
      made.apply = [shared = std::make_shared<const decltype(made.apply)>(std::move(made.apply))](auto& subject) {
        (*shared)(subject);
      };
    }
    return made;
  }

  StepOptions options_of(std::string_view kind, const Json& step) const {
    if (!step.is_object()) {
      return {step.as_string(), definition_of(index_settings, kind, step.as_string()), index_settings, &chain};
    }
    Settings definition = Settings::from_json(step);
    refuse_unheeded_options(definition);
    return {"__anonymous__" + definition.text("type").value_or(""), std::move(definition), index_settings, &chain};
  }

  Error unknown(std::string_view kind, std::string_view name, std::string_view type, bool defined) const {
    if (defined && type.empty()) return illegal_argument("{} [{}] must have a type", kind, name);
    if (defined) return illegal_argument("Unknown {} type [{}] for [{}]", kind, type, name);
    if (owner.empty()) return illegal_argument("failed to find {} under [{}]", kind, name);
    return illegal_argument("Custom Analyzer [{}] failed to find {} under name [{}]", owner, kind, name);
  }

  const Settings& index_settings;
  std::string_view owner;
  const AnalysisChain& chain;
  MadeSteps& made_steps;
};

}  // namespace

Settings definition_of(const Settings& index_settings, std::string_view kind, std::string_view name) {
  return index_settings.below(fmt::format("index.analysis.{}.{}.", kind, name));
}

std::set<std::string> defined_names(const Settings& index_settings, std::string_view kind) {
  std::set<std::string> names;
  const std::string prefix = fmt::format("index.analysis.{}.", kind);
  for (const auto& [key, value] : paced(index_settings.values)) {
    if (!value.is_null() && key.starts_with(prefix))
      names.insert(key.substr(prefix.size(), key.find('.', prefix.size()) - prefix.size()));
  }
  return names;
}

void check_requested_analysis(const Settings& index_settings) {
  for (const std::string& name : defined_names(index_settings, "filter"))
    refuse_unheeded_options(definition_of(index_settings, "filter", name));
  for (const std::string& name : defined_names(index_settings, "analyzer"))
    refuse_partial_snowball(definition_of(index_settings, "analyzer", name));
}

std::string objection_to_indexing(std::string_view name, const Analyzer& analyzer) {
  const std::vector<std::string>& parts = analyzer.chain().updateable;
  if (parts.empty()) return {};
  return fmt::format("analyzer [{}] contains filters [{}] that are not allowed to run in index time mode.", name,
                     fmt::join(parts, ", "));
}

AnalysisRegistry::AnalysisRegistry(Settings index_settings) : settings_(std::move(index_settings)) {
  MadeSteps made;
  for (const std::string& name : defined_names(settings_, "analyzer")) {
    if (name.starts_with('_')) throw illegal_argument("analyzer name must not start with '_'. got \"{}\"", name);
    analyzers_[name] = define_analyzer(name, definition_of(settings_, "analyzer", name), false, made);
  }
  for (const std::string& name : defined_names(settings_, "normalizer")) {
    normalizers_[name] = define_analyzer(name, definition_of(settings_, "normalizer", name), true, made);
  }
  if (!normalizers_.contains("lowercase")) {
    const StepOptions none{"lowercase", {}, settings_};
    normalizers_["lowercase"] = std::make_shared<Analyzer>(
        AnalysisChain{.tokenizer = analysis::keyword_tokenizer(none), .filters = {analysis::lowercase_filter(none)}});
  }
  // A bad definition is an error even if no analyzer uses it.
  for (const std::string& name : defined_names(settings_, "tokenizer")) assemble(name, {}, {}, {}, made);
  for (const std::string& name : defined_names(settings_, "char_filter")) assemble("keyword", {name}, {}, {}, made);
  for (const std::string& name : defined_names(settings_, "filter")) {
    if (made.first_of<TokenFilter>({"filter", name}) == nullptr) assemble("keyword", {}, {name}, {}, made);
  }
}

AnalyzerPtr AnalysisRegistry::define_analyzer(const std::string& name, Settings definition, bool normalizer,
                                              MadeSteps& made) const {
  checkpoint();
  const StepOptions options{name, std::move(definition), settings_};
  const std::string tokenizer = options.text("tokenizer");
  const std::string type = options.text("type", normalizer || !tokenizer.empty() ? "custom" : "");
  if (type.empty()) throw illegal_argument("analyzer [{}] must specify either an analyzer type, or a tokenizer", name);
  if (type != "custom") {
    refuse_unknown_files(options);
    std::optional<AnalysisChain> chain = normalizer ? std::nullopt : built_in_chain(type, options);
    if (!chain)
      throw illegal_argument("Unknown {} type [{}] for [{}]", normalizer ? "normalizer" : "analyzer", type, name);
    if (may_be_updated(options, type)) chain->updateable.push_back(name);
    return std::make_shared<Analyzer>(std::move(*chain));
  }
  if (normalizer && !tokenizer.empty())
    throw illegal_argument("Custom normalizer [{}] cannot configure a tokenizer", name);
  if (!normalizer && tokenizer.empty()) throw illegal_argument("analyzer [{}] must specify a tokenizer", name);
  const auto names = [&](std::string_view key) {
    const std::vector<std::string> list = options.list(key);
    return json_strings(list);
  };
  AnalysisChain chain =
      assemble(normalizer ? Json() : Json(tokenizer), names("char_filter"), names("filter"), name, made);
  chain.position_increment_gap = options.count("position_increment_gap", chain.position_increment_gap);
  if (const std::int64_t gap = options.settings.integer("offset_gap", -1); gap >= 0 && gap <= INT32_MAX)
    chain.offset_gap = gap;
  return std::make_shared<Analyzer>(std::move(chain));
}

AnalysisChain AnalysisRegistry::assemble(const Json& tokenizer, const Json::Array& char_filters,
                                         const Json::Array& filters) const {
  MadeSteps made;
  return assemble(tokenizer, char_filters, filters, {}, made);
}

// `owner` names the result in errors; it is empty for a request's own chain.
AnalysisChain AnalysisRegistry::assemble(const Json& tokenizer, const Json::Array& char_filters,
                                         const Json::Array& filters, std::string_view owner, MadeSteps& made) const {
  constexpr std::size_t max_steps = 100;
  if (char_filters.size() + filters.size() > max_steps) {
    throw illegal_argument("An analyzer may have at most [{}] filters", max_steps);
  }
  AnalysisChain chain{.custom = true};
  const StepMaker maker{settings_, owner, chain, made};
  const auto add = [&](auto& steps, auto step, std::string_view kind) {
    if (tokenizer.is_null() && (!step.normalizes || step.updateable)) {
      throw illegal_argument("Custom normalizer {}may not use {} [{}]",
                             owner.empty() ? "" : fmt::format("[{}] ", owner), kind, step.name);
    }
    if (step.updateable) chain.updateable.push_back(step.name);
    steps.push_back(std::move(step));
  };
  for (const Json& step : char_filters) {
    add(chain.char_filters, maker.make(char_filter_types, "char_filter", step), "char filter");
  }
  chain.tokenizer = maker.make(tokenizer_types, "tokenizer", tokenizer.is_null() ? Json("keyword") : tokenizer);
  if (chain.tokenizer.updateable) chain.updateable.push_back(chain.tokenizer.name);
  for (const Json& step : filters) add(chain.filters, maker.make(filter_types, "filter", step), "filter");
  return chain;
}

AnalyzerPtr AnalysisRegistry::extended(const AnalyzerPtr& analyzer, std::string name,
                                       std::initializer_list<TokenFilter> filters) const {
  const Lock lock(mutex_);
  AnalyzerPtr& held = extended_[{analyzer, std::move(name)}];
  if (!held) {
    AnalysisChain chain = analyzer->chain();
    chain.filters.insert(chain.filters.end(), filters);
    held = std::make_shared<Analyzer>(std::move(chain));
  }
  return held;
}

AnalyzerPtr AnalysisRegistry::analyzer(std::string_view name) const {
  if (const auto found = analyzers_.find(name); found != analyzers_.end()) return found->second;
  return built_in_analyzer(name);
}

std::vector<std::string> AnalysisRegistry::updateable_analyzers() const {
  std::vector<std::string> names;
  for (const auto& [name, analyzer] : paced(analyzers_)) {
    if (!analyzer->chain().updateable.empty()) names.push_back(name);
  }
  return names;
}

AnalyzerPtr AnalysisRegistry::normalizer(std::string_view name) const {
  const auto found = normalizers_.find(name);
  return found == normalizers_.end() ? nullptr : found->second;
}

}  // namespace troupe
