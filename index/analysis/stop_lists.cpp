#include "index/analysis/stop_lists.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

constexpr std::string_view english_stop_words =
    "a an and are as at be but by for if in into is it no not of on or such that the their then there these they this "
    "to was will with";

struct StopList {
  std::string_view name;
  std::string_view path;
  /// Where the list of OpenSearch's later Lucene differs from the file; with spaces between.
  std::string_view dropped;
  std::string_view added;
};

constexpr StopList stop_lists[] = {
    {"_arabic_", "ar/stopwords.txt"},
    {"_armenian_", "hy/stopwords.txt"},
    {"_basque_", "eu/stopwords.txt"},
    {"_bengali_", "bn/stopwords.txt"},
    {"_brazilian_", "br/stopwords.txt"},
    {"_bulgarian_", "bg/stopwords.txt"},
    {"_catalan_", "ca/stopwords.txt"},
    {"_cjk_", "cjk/stopwords.txt"},
    {"_czech_", "cz/stopwords.txt"},
    {"_danish_", "snowball/danish_stop.txt"},
    {"_dutch_", "snowball/dutch_stop.txt"},
    {"_estonian_", "et/stopwords.txt"},
    {"_finnish_", "snowball/finnish_stop.txt", "tallä tuotä", "tällä tuota"},
    {"_french_", "snowball/french_stop.txt", "as aura auras avions est fût sommes son été étés"},
    {"_galician_", "gl/stopwords.txt"},
    {"_german_", "snowball/german_stop.txt"},
    {"_greek_", "el/stopwords.txt"},
    {"_hindi_", "hi/stopwords.txt"},
    {"_hungarian_", "snowball/hungarian_stop.txt"},
    {"_indonesian_", "id/stopwords.txt"},
    {"_irish_", "ga/stopwords.txt"},
    {"_italian_", "snowball/italian_stop.txt"},
    {"_latvian_", "lv/stopwords.txt", "", "#"},
    {"_lithuanian_", "lt/stopwords.txt"},
    {"_norwegian_", "snowball/norwegian_stop.txt"},
    {"_persian_", "fa/stopwords.txt"},
    {"_portuguese_", "snowball/portuguese_stop.txt"},
    {"_romanian_", "ro/stopwords.txt", "",
     "acești aceștia aveți aș așadar ați câți cîți deși ești fiți mulți niște noștri sunteți sînteți "
     "totuși toți voștri îți ăștia și ți ție"},
    {"_russian_", "snowball/russian_stop.txt"},
    {"_sorani_", "ckb/stopwords.txt"},
    {"_spanish_", "snowball/spanish_stop.txt"},
    {"_swedish_", "snowball/swedish_stop.txt", "sitta", "sitt"},
    {"_thai_", "th/stopwords.txt"},
    {"_turkish_", "tr/stopwords.txt"},
};

/// A comment starts with `|` in Snowball's lists, and with `#` in the others.
std::vector<std::string> words_of_file(const StopListFile& file) {
  const char comment = file.path.starts_with("snowball/") ? '|' : '#';
  std::vector<std::string> words;
  for (const std::string& line : paced(split_list(file.text, '\n'))) {
    for (const absl::string_view word :
         absl::StrSplit(line.substr(0, line.find(comment)), absl::ByAnyChar(" \t"), absl::SkipEmpty()))
      words.emplace_back(word);
  }
  return words;
}

}  // namespace

std::vector<std::string> named_stop_words(std::string_view name) {
  if (name == "_none_") return {};
  if (name == "_english_") return split_list(english_stop_words, ' ');
  const StopList* const list = std::ranges::find(stop_lists, name, &StopList::name);
  if (list == std::end(stop_lists))
    throw illegal_argument("The stop words [{}] are not built in: list the words themselves", name);
  const std::span<const StopListFile> files = stop_list_files();
  std::vector<std::string> words = words_of_file(*std::ranges::find(files, list->path, &StopListFile::path));
  for (const std::string& word : split_list(list->dropped, ' ')) std::erase(words, word);
  for (std::string& word : split_list(list->added, ' ')) words.push_back(std::move(word));
  return words;
}

}  // namespace troupe
