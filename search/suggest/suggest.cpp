#include "search/suggest/suggest.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/pacing.hpp"
#include "search/suggest/suggester.hpp"

namespace troupe {

class Suggesters {
 public:
  struct Named {
    std::string name;
    std::string_view type;
    SuggesterPtr suggester;
  };

  /// By name, as responses list them.
  std::vector<Named> all;
};

namespace {

struct SuggesterType {
  std::string_view name;
  SuggesterPtr (*parse)(SuggestInput, JsonFields&, ParseContext&);
};

constexpr std::array<SuggesterType, 3> suggester_types = {{
    {"term", parse_term_suggester},
    {"phrase", parse_phrase_suggester},
    {"completion", parse_completion_suggester},
}};

SuggestInput take_suggest_input(JsonFields& fields, const std::optional<std::string>& shared_text) {
  const auto text = fields.take_string("text");
  const auto prefix = fields.take_string("prefix");
  const auto regex = fields.take_string("regex");
  if (prefix) return {prefix};
  if (text) return {text};
  return regex ? SuggestInput{regex, true} : SuggestInput{shared_text};
}

Suggesters::Named parse_named_suggester(const JsonMember& member, const std::optional<std::string>& shared_text,
                                        ParseContext& context) {
  JsonFields outer(member.value, "suggest");
  const SuggestInput input = take_suggest_input(outer, shared_text);
  Suggesters::Named named{member.key};
  while (const JsonMember* kind = outer.leftover()) {
    if (!kind->value.is_object() || named.suggester) throw parsing_error("suggestion does not support [{}]", kind->key);
    const auto* type = std::ranges::find(suggester_types, kind->key, &SuggesterType::name);
    if (type == suggester_types.end())
      throw Error(400, "named_object_not_found_exception", fmt::format("unknown field [{}]", kind->key));
    JsonFields fields(outer.require(kind->key), type->name);
    named.type = type->name;
    named.suggester = type->parse(input, fields, context);
  }
  if (!named.suggester) throw parse_error("missing suggestion object");
  return named;
}

/// The shards' entries for one suggester, each with the options of all.
std::vector<SuggestEntry> gather_entries(std::vector<ShardSuggestions>& shards, std::size_t suggester) {
  std::optional<std::vector<SuggestEntry>> gathered;
  for (ShardSuggestions& shard : shards) {
    if (shard.entries.empty()) continue;
    std::vector<SuggestEntry>& entries = shard.entries[suggester];
    if (!gathered) {
      gathered = std::move(entries);
      continue;
    }
    if (!std::ranges::equal(*gathered, entries, {}, &SuggestEntry::text, &SuggestEntry::text)) {
      throw illegal_argument(
          "Can't merge suggest result, this might be caused by suggest calls across multiple indices "
          "with different analysis chains");
    }
    for (std::size_t i = 0; i < entries.size(); pace_at(++i)) {
      (*gathered)[i].cutoff = std::max((*gathered)[i].cutoff, entries[i].cutoff);
      std::ranges::move(entries[i].options, std::back_inserter((*gathered)[i].options));
    }
  }
  return std::move(gathered).value_or(std::vector<SuggestEntry>());
}

void write_suggest_entry(const Suggester& suggester, const SuggestEntry& entry, JsonWriter& out) {
  out.begin_object().field("text", entry.text).field("offset", entry.offset).field("length", entry.length);
  out.begin_array("options");
  for (const SuggestOption& option : entry.options) {
    suggester.write_option(option, out.begin_object().field("text", option.text));
    out.end_object();
  }
  out.end_array().end_object();
}

}  // namespace

std::shared_ptr<const Suggesters> parse_suggesters(const Json& json, ParseContext& context) {
  const Json* text = json.find("text");
  const auto shared_text = text != nullptr && text->is_scalar() ? std::optional(text->as_string()) : std::nullopt;
  auto suggesters = std::make_shared<Suggesters>();
  for (const JsonMember& member : paced(json.members(), 32)) {
    if (member.value.is_object()) {
      suggesters->all.push_back(parse_named_suggester(member, shared_text, context));
    } else if (member.key != "text") {
      throw illegal_argument("[suggest] does not support [{}]", member.key);
    }
  }
  sort_paced(suggesters->all, {}, &Suggesters::Named::name);
  return suggesters;
}

ShardSuggestions suggest_on_shard(const Suggesters& suggesters, const FetchSpec& fetch, ShardContext& shard) {
  ShardSuggestions result;
  for (const Suggesters::Named& named : paced(suggesters.all, 256))
    result.entries.push_back(named.suggester->suggest(fetch, shard));
  return result;
}

void write_suggestions(const Suggesters& suggesters, std::vector<ShardSuggestions> shards, bool typed_keys,
                       JsonWriter& out) {
  out.begin_object();
  for (std::size_t i = 0; i < suggesters.all.size(); ++i) {
    const auto& [name, type, suggester] = suggesters.all[i];
    out.begin_array(typed_keys ? fmt::format("{}#{}", type, name) : name);
    for (SuggestEntry& entry : paced(gather_entries(shards, i), 32)) {
      suggester->reduce(entry);
      write_suggest_entry(*suggester, entry, out);
    }
    out.end_array();
  }
  out.end_object();
}

}  // namespace troupe
