#include <libstemmer.h>

#include <map>
#include <memory>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/paced_map.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

/// The name that libstemmer has for a language; null if it has no such stemmer.
const char* snowball_algorithm(std::string_view language) {
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) {
    if (language == *name) return *name;
  }
  return nullptr;
}

/// A stemmer holds the word that it works on, so each thread has its own. Not inlined, so that a fiber that has moved
/// finds those of its new thread.
[[gnu::noinline]] void snowball_stem(const char* algorithm, std::string& term) {
  struct Delete {
    void operator()(sb_stemmer* stemmer) const { sb_stemmer_delete(stemmer); }
  };
  if (term.size() > longest_stemmed) return;
  thread_local std::map<const char*, std::unique_ptr<sb_stemmer, Delete>> stemmers;
  auto& stemmer = stemmers[algorithm];
  if (!stemmer) stemmer.reset(sb_stemmer_new(algorithm, "UTF_8"));
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(term.data()), static_cast<int>(term.size()));
  if (stem == nullptr) throw std::bad_alloc();
  term.assign(reinterpret_cast<const char*>(stem), sb_stemmer_length(stemmer.get()));
}

TokenFilter snowball_of(std::string_view language) {
  const char* algorithm = snowball_algorithm(language);
  if (algorithm == nullptr) throw illegal_argument("The stemmer [{}] is not supported", language);
  return term_filter([algorithm](std::string& term) { snowball_stem(algorithm, term); }, TermChange::stemming);
}

/// Donna Harman's S-stemmer, which only undoes plurals.
void strip_plural(std::string& term) {
  const std::size_t size = term.size();
  if (size < 3 || !term.ends_with('s') || term.ends_with("us") || term.ends_with("ss")) return;
  if (size > 3 && term.ends_with("ies") && term[size - 4] != 'a' && term[size - 4] != 'e') {
    term.replace(size - 3, 3, "y");
  } else if (!term.ends_with("es") || std::string_view("iaoe").find(term[size - 3]) == std::string_view::npos) {
    term.pop_back();
  }
}

std::string language_of(const StepOptions& options) {
  return to_lower_case(options.text("language", options.text("name", "english")));
}

}  // namespace

TokenFilter snowball_filter(const StepOptions& options) { return snowball_of(language_of(options)); }

TokenFilter dutch_stem_filter(const StepOptions& /*options*/) { return snowball_of("dutch"); }
TokenFilter french_stem_filter(const StepOptions& /*options*/) { return snowball_of("french"); }
TokenFilter russian_stem_filter(const StepOptions& /*options*/) { return snowball_of("russian"); }

TokenFilter stemmer_filter(const StepOptions& options) {
  const std::string language = language_of(options);
  if (language == "english" || language == "porter") return porter_stem_filter(options);
  if (language == "possessive_english") return possessive_filter(options);
  if (language == "minimal_english") return term_filter(strip_plural, TermChange::stemming);
  if (std::optional<TokenFilter> light = light_stemmer(language)) return std::move(*light);
  // For these, OpenSearch's stemmer is not Snowball's.
  if (language == "arabic" || language == "greek" || language == "hindi" || language == "indonesian") {
    throw illegal_argument("The stemmer [{}] is not supported; the [snowball] filter has one for that language",
                           language);
  }
  return snowball_of(language == "porter2" ? "english" : language);
}

TokenFilter stemmer_override_filter(const StepOptions& options) {
  auto stems = std::make_shared<PacedMap<std::shared_ptr<const std::string>>>();
  options.each_item("rules", [&](std::string_view rule) {
    const auto [words, text] = split_rule(rule);
    const auto stem = std::make_shared<const std::string>(text);
    for (const std::string& word : paced(split_list(words))) stems->emplace(split_rule(word + "=>").first, stem);
  });
  if (stems->empty() && !options.has_file("rules"))
    throw illegal_argument("stemmer override filter requires either `rules` or `rules_path` to be configured");
  return {[stems](TokenStream& stream) {
    for (TokenSlot& token : stream.paced(stream.tokens)) {
      const auto found = token.keyword ? stems->end() : stems->find(stream.term(token));
      if (found == stems->end()) continue;
      stream.set_term(token, *found->second);
      token.keyword = true;
    }
  }};
}

}  // namespace troupe::analysis
