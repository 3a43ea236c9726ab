// A hit's `highlight`. No offsets are stored: the values of the few hits are analysed again.

#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/hash_tables.hpp"
#include "base/json_writer.hpp"
#include "base/pacing.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/highlight/highlighter.hpp"
#include "search/fetch/side_query.hpp"
#include "search/fetch/source_field.hpp"
#include "search/fetch/sub_phase.hpp"

namespace troupe {
namespace {

struct HighlighterType {
  std::string_view name;
  std::vector<Fragment> (*fragments)(std::span<const MatchedText>, const HighlightField&, bool);
};

constexpr std::array<HighlighterType, 3> highlighter_types = {{
    {"unified", unified_fragments},
    {"plain", plain_fragments},
    {"fvh", vector_fragments},
}};

bool has_term_vector_offsets(const FieldType& field) {
  return field.traits().term_vector.starts_with("with_positions_offsets");
}

Error too_long_to_highlight(std::string_view what, std::int64_t limit) {
  return illegal_argument(
      "{} has exceeded [{}] - maximum allowed to be analyzed for highlighting. This maximum can be set by changing the "
      "[index.highlight.max_analyzed_offset] index level setting. For large texts, indexing with offsets or term "
      "vectors is recommended!",
      what, limit);
}

/// Highlights one field of one shard's hits.
class FieldHighlighter {
 public:
  FieldHighlighter(SourceField field, const HighlightField& options, QueryTerms& query, const IndexMetadata& index)
      : field_(std::move(field)),
        options_(options),
        index_(index),
        type_(std::ranges::find(highlighter_types, options.type, &HighlighterType::name)),
        max_length_(index.settings.integer("index.highlight.max_analyzed_offset", 1'000'000)) {
    check_options();
    add_reading(&field_.type(), query);
    HashSet<const FieldType*> read{&field_.type()};
    for (const std::string& name : paced(options.matched_fields)) {
      const FieldType* matched = index.mapping->field(name);
      if (options.type != "plain" && read.insert(matched).second) add_reading(matched, query);
    }
  }

  const std::string& name() const { return field_.name(); }

  std::vector<std::string> highlight(FetchedDoc& doc) const {
    if (options_.no_match_size == 0 &&
        std::ranges::all_of(readings_, [](const Reading& reading) { return reading.sought->empty(); }))
      return {};
    const bool stored = field_.type().traits().stored && !options_.force_source;
    std::vector<MatchedText> values;
    std::int64_t length = -1;
    for (const Json& value : stored ? field_.read_stored(doc.kept_values()) : field_.read(doc.visible_values())) {
      checkpoint();
      if (!value.is_scalar()) continue;
      const std::string text = shown_part(value.as_string());
      push_paced(values, {Utf16Text(text)});
      MatchedText& matched = values.back();
      check_length(length += matched.text.size() + 1, doc);
      for (const Reading& reading : paced(readings_)) {
        if (!reading.sought->empty() || options_.no_match_size != 0) match(text, reading, matched);
      }
      stable_sort_paced(matched.matches, {}, [&](const TokenMatch& one) { return matched.tokens[one.token].start; });
    }
    if (values.empty()) return {};
    std::vector<std::string> rendered;
    for (const Fragment& fragment : type_->fragments(values, options_, field_.type().family() == FieldFamily::text)) {
      checkpoint();
      push_paced(rendered, fragment.render(options_));
    }
    return rendered;
  }

 private:
  /// The text as one field reads it: the highlighted one, or one of its `matched_fields`.
  struct Reading {
    const Analyzer* analyzer;
    const SoughtTerms* sought;
  };

  void check_options() const {
    if (type_ == highlighter_types.end()) {
      throw illegal_argument("unknown highlighter type [{}] for the field [{}]", options_.type, name());
    }
    if (options_.max_analyzer_offset > max_length_) throw too_long_to_highlight("max_analyzer_offset", max_length_);
    if (options_.type == "unified" && options_.boundary_scanner == BoundaryScanner::chars &&
        options_.fragment_count != 0) {
      throw illegal_argument("Invalid boundary scanner type: chars");
    }
    if (options_.type == "plain" && options_.fragmenter != "span" && options_.fragmenter != "simple") {
      throw illegal_argument("unknown fragmenter option [{}] for the field [{}]", options_.fragmenter, name());
    }
    if (options_.type == "fvh" && !has_term_vector_offsets(field_.type())) {
      throw illegal_argument(
          "the field [{}] should be indexed with term vector with position offsets to be used with fast vector "
          "highlighter",
          name());
    }
  }

  void check_length(std::int64_t length, const FetchedDoc& doc) const {
    const bool has_offsets = field_.type().traits().offsets || has_term_vector_offsets(field_.type());
    if (length <= max_length_ || options_.max_analyzer_offset || (has_offsets && options_.type != "plain")) return;
    throw too_long_to_highlight(fmt::format("The length of [{}] field of [{}] doc of [{}] index", name(),
                                            doc.segment().id(doc.root()), index_.name),
                                max_length_);
  }

  /// `plain` shows nothing beyond `max_analyzer_offset`; the others only mark nothing there.
  std::string shown_part(std::string text) const {
    if (options_.type != "plain" || !options_.max_analyzer_offset) return text;
    const Utf16Text whole(text);
    return whole.utf8(0, std::min(whole.size(), *options_.max_analyzer_offset));
  }

  void add_reading(const FieldType* field, QueryTerms& query) {
    if (field == nullptr || field->index_analyzer() == nullptr) return;
    readings_.push_back({field->index_analyzer(),
                         options_.require_field_match ? &query.in_field(field->name()) : &query.in_any_field()});
  }

  void match(const std::string& text, const Reading& reading, MatchedText& value) const {
    checkpoint();
    std::vector<Token> tokens = reading.analyzer->analyze(text);
    for (Token& token : paced(tokens)) {
      token.start = value.text.offset_of(token.start);
      token.end = value.text.offset_of(token.end);
    }
    if (const auto limit = options_.max_analyzer_offset) {
      Pacer pacer;
      std::erase_if(tokens, [&](const Token& token) {
        pacer.tick();
        return std::int64_t{token.start} > *limit;
      });
    }
    for (TokenMatch match : paced(reading.sought->find(tokens))) {
      match.token += value.tokens.size();
      push_paced(value.matches, match);
    }
    if (value.tokens.empty()) {
      value.tokens = std::move(tokens);
    } else {
      for (Token& token : paced(tokens)) push_paced(value.tokens, std::move(token));
    }
  }

  SourceField field_;
  const HighlightField& options_;
  const IndexMetadata& index_;
  const HighlighterType* type_;
  std::int64_t max_length_;
  std::vector<Reading> readings_;
};

/// A pattern only picks the fields that its highlighter can work on.
bool suits_highlight_pattern(const FieldType& field, const HighlightField& options) {
  const std::string_view type = field.type_name();
  if (type != "text" && type != "match_only_text" && type != "keyword") return false;
  return options.type != "fvh" || has_term_vector_offsets(field);
}

class ShardHighlighters {
 public:
  explicit ShardHighlighters(const FetchContext& context) {
    for (const HighlightField& options : context.spec.highlight) add(options, context);
    std::erase(fields, nullptr);
    for (auto& [query, sought] : queries_) sought.terms.collect(sought.weight ? *sought.weight : *context.query);
  }

  std::vector<std::unique_ptr<FieldHighlighter>> fields;

 private:
  struct SoughtQuery {
    /// Null for the search's own.
    WeightPtr weight;
    QueryTerms terms;
  };

  void add(const HighlightField& options, const FetchContext& context) {
    const Mapping& mapping = context.shard.mapping();
    if (options.force_source && !mapping.source().enabled()) {
      throw illegal_argument("source is forced for fields [{}] but _source is disabled", options.pattern);
    }
    SoughtQuery& query = queries_[options.query.get()];
    if (options.query && !query.weight) query.weight = weigh_aside(*options.query, context.shard);
    for (const std::string& name : paced(FieldPattern{options.pattern}.names(mapping), 16)) {
      auto field = SourceField::find(mapping, name);
      if (!field || (is_glob(options.pattern) && !suits_highlight_pattern(field->type(), options))) continue;
      // The last options for a field count.
      if (const auto [place, is_new] = places_.try_emplace(std::string(name), fields.size()); !is_new)
        fields[std::exchange(place->second, fields.size())].reset();
      fields.push_back(
          std::make_unique<FieldHighlighter>(std::move(*field), options, query.terms, context.shard.index()));
    }
  }

  /// By `highlight_query`.
  std::map<const Query*, SoughtQuery> queries_;
  HashMap<std::string, std::size_t> places_;
};

}  // namespace

SubPhase highlight_phase(const FetchContext& context) {
  if (context.spec.highlight.empty() || context.query == nullptr) return {};
  auto highlighters = std::make_shared<ShardHighlighters>(context);
  return [highlighters](FetchedDoc& doc, JsonWriter& out) {
    bool any = false;
    for (const auto& field : paced(highlighters->fields)) {
      const std::vector<std::string> fragments = field->highlight(doc);
      if (fragments.empty()) continue;
      if (!std::exchange(any, true)) out.begin_object("highlight");
      out.begin_array(field->name());
      for (const std::string& fragment : fragments) out.value(fragment);
      out.end_array();
    }
    if (any) out.end_object();
  };
}

}  // namespace troupe
