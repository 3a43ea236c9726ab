#include <algorithm>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "search/fetch/fetch.hpp"
#include "search/suggest/completion_search.hpp"
#include "search/suggest/suggester.hpp"

namespace troupe {
namespace {

/// Completes the start of an input, heaviest first.
class CompletionSuggester : public Suggester {
 public:
  CompletionSuggester(SuggestInput input, JsonFields& fields)
      : Suggester(std::move(input), fields), skip_duplicates_(fields.take_bool("skip_duplicates").value_or(false)) {
    if (const Json* fuzzy = fields.take("fuzzy")) {
      if (fuzzy->is_object() || fuzzy->as_bool())
        fuzzy_ = fuzzy->is_object() ? FuzzyCompletion::parse(*fuzzy) : FuzzyCompletion();
    }
    if (const Json* regex = fields.take("regex")) parse_regex_options(*regex);
    if (const Json* contexts = fields.take("contexts")) contexts_ = *contexts;
    fields.finish();
    if (fuzzy_ && input_.regex) throw illegal_argument("can not use 'fuzzy' options with 'regex");
    if (std::max(size_, shard_size_) > most_completions)
      throw illegal_argument("[completion] size must be at most [{}]", most_completions);
  }

  std::vector<SuggestEntry> suggest(const FetchSpec& fetch, ShardContext& shard) const override {
    const FieldType& type = field(shard.mapping());
    if (type.completion() == nullptr) throw illegal_argument("Field [{}] is not a completion suggest field", field_);
    CompletionSearch search(shard.visible(), type, {contexts_, type.name(), *type.completion()},
                            make_matchers(type, shard.mapping()));
    SuggestEntry entry = whole_entry();
    HitFetcher fetcher(FetchContext{fetch, shard});
    for (const auto& [score, text, doc] : search.best(std::min(size_, shard_size_), skip_duplicates_)) {
      JsonWriter members;
      fetcher.write({.doc = doc, .score = score}, members);
      if (const Json contexts = search.matched_contexts(doc); !contexts.is_null()) members.field("contexts", contexts);
      entry.options.push_back({.text = text, .score = score, .members = members.take()});
    }
    return {entry};
  }

  void reduce(SuggestEntry& entry) const override {
    std::ranges::stable_sort(entry.options, [](const SuggestOption& a, const SuggestOption& b) {
      return std::tie(b.score, a.text) < std::tie(a.score, b.text);
    });
    std::set<std::string> shown;
    if (skip_duplicates_)
      std::erase_if(entry.options, [&](const SuggestOption& option) { return !shown.insert(option.text).second; });
    entry.options.resize(std::min<std::size_t>(entry.options.size(), size_));
  }

  void write_option(const SuggestOption& option, JsonWriter& out) const override { out.raw(option.members); }

 private:
  /// Each is fetched, as a hit is.
  static constexpr std::uint32_t most_completions = 10'000;

  void parse_regex_options(const Json& json) {
    JsonFields fields(json, "regex");
    if (const auto flags = fields.take_string("flags")) regex_flags_ = RegexpFlags::parse(*flags);
    regex_flags_ = fields.take_int("flags_value").value_or(regex_flags_);
    max_states_ = take_positive(fields, "max_determinized_states", max_states_);
    fields.finish();
  }

  std::vector<std::unique_ptr<KeyMatcher>> make_matchers(const FieldType& type, const Mapping& mapping) const {
    std::vector<std::unique_ptr<KeyMatcher>> matchers;
    if (input_.regex) {
      if (!input_.text().empty()) matchers.push_back(pattern_key_matcher(input_.text(), regex_flags_, max_states_));
      return matchers;
    }
    for (const std::string& key : type.completion()->keys(analyzer(mapping), input_.text())) {
      if (!key.empty()) matchers.push_back(fuzzy_ ? fuzzy_key_matcher(key, *fuzzy_) : prefix_key_matcher(key));
    }
    return matchers;
  }

  bool skip_duplicates_;
  std::optional<FuzzyCompletion> fuzzy_;
  int regex_flags_ = RegexpFlags::all;
  std::uint32_t max_states_ = default_max_states;
  Json contexts_;
};

}  // namespace

SuggesterPtr parse_completion_suggester(SuggestInput input, JsonFields& fields, ParseContext& /*context*/) {
  return std::make_unique<CompletionSuggester>(std::move(input), fields);
}

}  // namespace troupe
