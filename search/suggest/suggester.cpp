#include "search/suggest/suggester.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/pacing.hpp"
#include "search/fetch/highlight/utf16.hpp"

namespace troupe {

const std::string& SuggestInput::text() const {
  if (!given) throw illegal_argument("The required text option is missing");
  return *given;
}

Suggester::Suggester(SuggestInput input, JsonFields& fields)
    : input_(std::move(input)),
      field_(fields.take_string("field").value_or("")),
      analyzer_(fields.take_string("analyzer")),
      size_(take_positive(fields, "size", 5)),
      shard_size_(take_positive(fields, "shard_size", std::max(size_, 5U))) {
  if (field_.empty()) throw parse_error("the required field option [field] is missing");
}

const FieldType& Suggester::field(const Mapping& mapping) const {
  const FieldType* type = mapping.field(field_);
  if (type == nullptr) throw illegal_argument("no mapping found for field [{}]", field_);
  return *type;
}

const Analyzer& Suggester::analyzer(const Mapping& mapping) const {
  const Analyzer* own = field(mapping).search_analyzer();
  return analyzer_ || own == nullptr ? named_suggest_analyzer(mapping, analyzer_.value_or("keyword")) : *own;
}

SuggestEntry Suggester::whole_entry() const {
  return {.text = input_.text(), .length = static_cast<std::uint32_t>(Utf16Text(input_.text()).size())};
}

void Suggester::finish(const JsonFields& fields) {
  if (const JsonMember* unknown = fields.leftover()) {
    throw parsing_error("suggester[{}] doesn't support field [{}]", fields.owner(), unknown->key);
  }
}

const Analyzer& named_suggest_analyzer(const Mapping& mapping, const std::string& name) {
  const Analyzer* analyzer = mapping.analyzer(name);
  if (analyzer == nullptr) throw illegal_argument("analyzer [{}] doesn't exists", name);
  return *analyzer;
}

std::uint32_t take_positive(JsonFields& fields, std::string_view key, std::uint32_t otherwise) {
  const auto given = fields.take_int(key);
  if (given && *given <= 0) throw illegal_argument("{} must be positive", key);
  return given ? *given : otherwise;
}

void merge_equal_options(std::vector<SuggestOption>& options) {
  stable_sort_paced(options, {}, &SuggestOption::text);
  std::vector<SuggestOption> merged;
  for (SuggestOption& option : options) {
    if (merged.empty() || merged.back().text != option.text) {
      merged.push_back(std::move(option));
      continue;
    }
    merged.back().score = std::max(merged.back().score, option.score);
    merged.back().freq += option.freq;
    merged.back().collate_match = std::max(merged.back().collate_match, option.collate_match);
  }
  options = std::move(merged);
}

}  // namespace troupe
