// Jacques Savoy's light and minimal stemmers, which undo little more than number, gender and case; and the
// normalization that German needs before them.

#include <algorithm>

#include "base/utf8.hpp"
#include "index/analysis/steps.hpp"

namespace troupe::analysis {
namespace {

using Letters = std::u32string;

struct EndingRule {
  /// It applies only to a word of more letters than this.
  std::size_t longer_than;
  /// With spaces between.
  std::u32string_view endings;
  std::u32string_view replacement;
};

/// Applies the first rule that fits, and returns whether one did.
bool replace_ending(Letters& word, std::initializer_list<EndingRule> rules) {
  for (const auto& [longer_than, endings, replacement] : rules) {
    for (std::size_t at = 0; word.size() > longer_than && at < endings.size();) {
      const std::u32string_view ending = endings.substr(at, endings.find(' ', at) - at);
      at += ending.size() + 1;
      if (!word.ends_with(ending)) continue;
      word.replace(word.size() - ending.size(), ending.size(), replacement);
      return true;
    }
  }
  return false;
}

/// Takes the marks off those of its letters that are among `marked`.
void drop_marks(Letters& word, std::u32string_view marked) {
  constexpr char32_t first = U'à';
  constexpr std::string_view bare = "aaaaaa-ceeeeiiii-nooooo--uuuu";
  for (char32_t& c : word) {
    if (c >= first && marked.find(c) != std::u32string_view::npos) c = bare[c - first];
  }
}

constexpr std::u32string_view marked_vowels = U"àáâäèéêëìíîïòóôöùúûü";

bool are_same_letter(char32_t a, char32_t b) { return a == b && is_letter(static_cast<std::int32_t>(a)); }

void undouble_last_letter(Letters& word) {
  if (are_same_letter(word.back(), word[word.size() - 2])) word.pop_back();
}

void strip_french_derivation(Letters& word) {
  if (replace_ending(word, {{9, U"issement", U"ir"},
                            {8, U"issant", U"ir"},
                            {7, U"ivement", U"if"},
                            {6, U"ement", U"e"},
                            {11, U"ficatrice", U"fier"},
                            {10, U"ficateur", U"fier"},
                            {9, U"catrice", U"quer"},
                            {8, U"cateur", U"quer"},
                            {8, U"atrice", U"er"},
                            {7, U"ateur", U"er"}}))
    return;
  replace_ending(word, {{6, U"trice", U"teur"}});
  if (replace_ending(word, {{5, U"ième"},
                            {7, U"teuse", U"ter"},
                            {6, U"teur", U"ter"},
                            {5, U"euse", U"eu"},
                            {8, U"ère", U"er"},
                            {7, U"ive", U"if"},
                            {4, U"folle", U"fou"},
                            {4, U"molle", U"mou"},
                            {9, U"nnelle nnel", U"n"}}))
    return;
  replace_ending(word, {{4, U"ète", U"et"}, {8, U"ique"}});
  replace_ending(word, {{8, U"esse", U"e"},
                        {7, U"inage", U"in"},
                        {12, U"ualisation", U"uel"},
                        {9, U"isation isateur"},
                        {8, U"ation ition"}});
}

void light_french(Letters& word) {
  replace_ending(word, {{5, U"eaux", U"eau"}, {5, U"aux", U"al"}, {5, U"x"}});
  replace_ending(word, {{3, U"x"}});
  replace_ending(word, {{3, U"s"}});
  strip_french_derivation(word);
  if (word.size() <= 4) return;
  drop_marks(word, U"àáâçèéêîôùû");
  word.erase(std::unique(word.begin(), word.end(), are_same_letter), word.end());
  replace_ending(word, {{4, U"ie"}});
  if (word.size() <= 4) return;
  for (const char32_t last : {U'r', U'e', U'e'}) {
    if (word.ends_with(last)) word.pop_back();
  }
  undouble_last_letter(word);
}

void minimal_french(Letters& word) {
  if (word.size() <= 5 || replace_ending(word, {{5, U"aux", U"al"}, {5, U"x"}})) return;
  for (const char32_t last : {U's', U'r', U'e', U'é'}) {
    if (word.ends_with(last)) word.pop_back();
  }
  undouble_last_letter(word);
}

/// Strips "s" or "st" where the letter before it allows that.
void strip_german_s(Letters& word, std::u32string_view ending) {
  constexpr std::u32string_view allowing = U"bdfghklmnt";
  if (word.size() > ending.size() + 2 && word.ends_with(ending) &&
      allowing.find(word[word.size() - ending.size() - 1]) != std::u32string_view::npos)
    word.resize(word.size() - ending.size());
}

void light_german(Letters& word) {
  drop_marks(word, U"àáâäìíîïòóôöùúûü");
  if (!replace_ending(word, {{5, U"ern"}, {4, U"em en er es"}, {3, U"e"}})) strip_german_s(word, U"s");
  if (!replace_ending(word, {{5, U"est"}, {4, U"er en"}})) strip_german_s(word, U"st");
}

void minimal_german(Letters& word) {
  if (word.size() <= 4) return;
  drop_marks(word, U"äöü");
  replace_ending(word, {{6, U"nen"}, {5, U"en se es er"}, {4, U"n e s r"}});
}

void light_italian(Letters& word) {
  if (word.size() <= 5) return;
  drop_marks(word, marked_vowels);
  replace_ending(word, {{5, U"ie he hi ii ia io e i a o"}});
}

void light_portuguese(Letters& word) {
  if (word.size() <= 3) return;
  replace_ending(word, {{4, U"res", U"r"},
                        {4, U"ses", U"s"},
                        {4, U"les", U"l"},
                        {4, U"zes", U"z"},
                        {3, U"ns", U"m"},
                        {4, U"eis éis", U"el"},
                        {4, U"ais", U"al"},
                        {4, U"óis", U"ol"},
                        {4, U"is", U"il"},
                        {3, U"ões ães", U"ão"},
                        {6, U"mente"},
                        {3, U"s"}});
  replace_ending(word, {{6, U"ona", U"ão"}, {6, U"ora", U"or"}, {6, U"esa", U"ês"}});
  replace_ending(word, {{4, U"a e o"}});
  drop_marks(word, marked_vowels);
  drop_marks(word, U"ãõç");
}

void light_russian(Letters& word) {
  replace_ending(word,
                 {{6, U"иями оями"},
                  {5, U"иям иях оях ями оям оьв ами его ему ери ими ого ому ыми оев"},
                  {4, U"ая яя ях юю ах ею их ия ию ьв ою ую ям ых ея ам ем ей ём ев ий им ое ой ом ов ые ый ым ми"},
                  {3, U"а е и о у й ы я ь"}});
  replace_ending(word, {{3, U"ь и"}, {3, U"нн", U"н"}});
}

void light_spanish(Letters& word) {
  if (word.size() <= 4) return;
  drop_marks(word, marked_vowels);
  replace_ending(word, {{4, U"eses", U"es"}, {4, U"ces", U"z"}, {4, U"os as es o a e"}});
}

/// Spells ä and ae as a, likewise for o and u, and ß as ss. The e of "que" and "aue" stays.
void normalize_german(Letters& word) {
  Letters normal;
  bool follows_vowel = false;
  bool drops_e = false;
  for (const char32_t c : word) {
    if (c == U'ß') {
      normal += U"ss";
    } else if (c != U'e' || !drops_e) {
      normal += c;
    }
    drops_e = c == U'a' || c == U'o' || (c == U'u' && !follows_vowel);
    follows_vowel = std::u32string_view(U"aeiouyqäöü").find(c) != std::u32string_view::npos;
  }
  drop_marks(normal, U"äöü");
  word = std::move(normal);
}

TokenFilter letters_filter(void (*change)(Letters&), TermChange kind) {
  return term_filter(
      [change](std::string& term) {
        if (term.size() > longest_stemmed) return;
        Letters word = utf8::code_points(term);
        change(word);
        term.clear();
        for (const char32_t c : word) utf8::append(term, static_cast<UChar32>(c));
      },
      kind);
}

struct LightStemmer {
  std::string_view name;
  void (*stem)(Letters&);
};

constexpr LightStemmer light_stemmers[] = {
    {"light_french", light_french},         {"light_german", light_german},     {"light_italian", light_italian},
    {"light_portuguese", light_portuguese}, {"light_russian", light_russian},   {"light_spanish", light_spanish},
    {"minimal_french", minimal_french},     {"minimal_german", minimal_german},
};

}  // namespace

std::optional<TokenFilter> light_stemmer(std::string_view name) {
  const LightStemmer* const found = std::ranges::find(light_stemmers, name, &LightStemmer::name);
  if (found == std::end(light_stemmers)) return std::nullopt;
  return letters_filter(found->stem, TermChange::stemming);
}

TokenFilter german_normalization_filter(const StepOptions& /*options*/) {
  return letters_filter(normalize_german, TermChange::normalizing);
}

}  // namespace troupe::analysis
