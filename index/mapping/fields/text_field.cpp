// text, match_only_text and search_as_you_type.

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "index/analysis/steps.hpp"
#include "index/mapping/fields/field_types.hpp"

namespace troupe {
namespace {

class TextField : public FieldMapper {
 public:
  explicit TextField(FieldTraits traits) : FieldMapper(std::move(traits)) {}

  explicit TextField(FieldParameters& parameters) : FieldMapper(parameters, FieldFamily::text) {
    const bool as_you_type = parameters.type == "search_as_you_type";
    traits_.indexed = parameters.flag("index", true);
    traits_.stored = parameters.flag("store", false);
    traits_.doc_values = false;
    if (!parameters.given("doc_values").is_null() && parameters.given("doc_values").as_bool()) {
      throw mapper_error("Cannot set [doc_values] on field of type [{}]", parameters.type);
    }
    parameters.declare("doc_values", false, false, Change::never, as_you_type ? Shown::always : Shown::unless_default);
    read_similarity(parameters);
    read_postings(parameters);
    read_analyzers(parameters);
    as_you_type ? add_subfields(parameters) : read_text_options(parameters);
  }

  void index(const SourceValue& value, FieldOutput& out) const override {
    const std::string_view text = value.scalar();
    if (!traits_.indexed) return;
    TokenStream& stream = out.tokens;
    traits_.index_analyzer->analyze_into(text, stream);
    std::uint32_t& next = out.positions[this];
    const std::uint32_t first = next;
    const std::uint64_t end = std::uint64_t{first} + stream.position_count + traits_.position_increment_gap;
    if (end > INT32_MAX) throw illegal_argument("position overflowed Integer.MAX_VALUE");
    next = end;

    out.encoder.begin_text(name(), traits_.detail, traits_.norms);

    for (const TokenSlot& token : stream.paced(stream.tokens)) {
      check_term(stream.term(token));
      out.check_size();
      out.encoder.add_token(stream.term(token), first + token.position);
    }
    out.encoder.end_text(traits_.discount_overlaps ? stream.occupied_positions() : stream.tokens.size());
  }

 private:
  using Change = Parameter::Change;
  using Shown = Parameter::Shown;

  void read_postings(FieldParameters& parameters) {
    const std::string options = parameters.choice("index_options", {"positions", "docs", "freqs", "offsets"});
    traits_.offsets = options == "offsets";
    traits_.detail = options == "docs"    ? PostingsDetail::docs
                     : options == "freqs" ? PostingsDetail::freqs
                                          : PostingsDetail::positions;
    traits_.term_vector =
        parameters.choice("term_vector", {"no", "yes", "with_positions", "with_offsets", "with_positions_offsets",
                                          "with_positions_payloads", "with_positions_offsets_payloads"});
    traits_.norms = parameters.flag("norms", true, Change::off_only);
    if (parameters.type == "match_only_text") {
      // Its phrases run on positions, and not on the source.
      traits_.detail = PostingsDetail::positions;
      traits_.norms = false;
    }
  }

  void read_analyzers(FieldParameters& parameters) {
    // Each falls back on the index's default for it, unless one before it was given; and then on the one before it.
    std::string previous = "default";
    bool given = false;
    const auto read = [&](std::string_view key, std::string_view index_default, Change change, Shown shown) {
      if (!given && parameters.context.analysis.defines_analyzer(index_default)) previous = index_default;
      AnalyzerPtr analyzer = read_analyzer(parameters, key, previous, change, shown);
      if (const Json& name = parameters.given(key); !name.is_null()) {
        // What is not shown must change nothing, for the mapping is stored as it is shown.
        given = given || shown == Shown::if_given || name != Json(previous);
        previous = name.as_string();
      }
      return analyzer;
    };
    traits_.index_analyzer = read("analyzer", "default", Change::never, Shown::if_given);
    traits_.search_analyzer = read("search_analyzer", "default_search", Change::freely, Shown::unless_default);
    traits_.quote_analyzer =
        read("search_quote_analyzer", "default_search_quoted", Change::freely, Shown::unless_default);
    traits_.position_increment_gap = traits_.index_analyzer->chain().position_increment_gap;
  }

  void read_text_options(FieldParameters& parameters) {
    read_boost(parameters);
    parameters.inert_flag("eager_global_ordinals", Change::freely);
    traits_.fielddata = parameters.flag("fielddata", false, Change::freely);
    if (traits_.fielddata && !traits_.indexed) {
      throw illegal_argument("Cannot enable fielddata on a [text] field that is not indexed: [{}]", name());
    }
    if (!parameters.given("fielddata_frequency_filter").is_null()) {
      throw mapper_error("[fielddata_frequency_filter] on field [{}] is not supported", name());
    }
    if (const std::int32_t gap = parameters.integer("position_increment_gap", -1); gap != -1) {
      if (gap < 0) throw mapper_error("[position_increment_gap] must be positive, got [{}]", gap);
      traits_.position_increment_gap = gap;
    }
    read_index_prefixes(parameters);
    if (parameters.flag("index_phrases", false) && suits_subfield(parameters, "index_phrases", "_index_phrase")) {
      traits_.phrase_field = name() + "._index_phrase";
      subfields_.push_back(std::make_shared<TextField>(
          subfield_traits(traits_.phrase_field, "phrase",
                          parameters.context.analysis.extended(traits_.index_analyzer, "phrases",
                                                               {analysis::fixed_shingles(2, false, "_")}))));
    }
  }

  void read_index_prefixes(FieldParameters& parameters) {
    const Json& given = parameters.given("index_prefixes");
    if (given.is_null()) return parameters.declare("index_prefixes", given);
    JsonFields fields(given, "index_prefixes");
    const std::int32_t shortest = fields.take_int("min_chars").value_or(2);
    const std::int32_t longest = fields.take_int("max_chars").value_or(5);
    fields.finish();
    parameters.declare("index_prefixes", Json::object({{"min_chars", shortest}, {"max_chars", longest}}));
    if (shortest < 1 || shortest > longest || longest >= 20) {
      traits_.objection = fmt::format("min_chars [{}] and max_chars [{}] of field [{}] must ascend from 1 to 19",
                                      shortest, longest, name());
    } else if (suits_subfield(parameters, "index_prefixes", "_index_prefix")) {
      add_prefix_subfield(parameters.context.analysis, shortest, longest);
    }
  }

  /// If not, the field has an objection.
  bool suits_subfield(const FieldParameters& parameters, std::string_view parameter, std::string_view subfield) {
    if (parameters.type != "text" || !traits_.indexed || traits_.detail != PostingsDetail::positions) {
      traits_.objection =
          fmt::format("Cannot set {} on field [{}]: it is no indexed [text] with positions", parameter, name());
    } else if (parameters.given("fields").find(subfield) != nullptr) {
      traits_.objection = fmt::format("Field [{}.{}] is defined more than once", name(), subfield);
    }
    return traits_.objection.empty();
  }

  /// Of a subfield that indexes this field's values with `analyzer`.
  FieldTraits subfield_traits(std::string name, std::string_view type_name, AnalyzerPtr analyzer) const {
    FieldTraits subfield = traits_;
    subfield.name = std::move(name);
    subfield.type_name = type_name;
    subfield.stored = subfield.fielddata = false;
    subfield.prefix_field.clear();
    subfield.phrase_field.clear();
    subfield.index_analyzer = std::move(analyzer);
    return subfield;
  }

  void add_prefix_subfield(const AnalysisRegistry& registry, std::uint32_t shortest, std::uint32_t longest) {
    traits_.prefix_field = name() + "._index_prefix";
    traits_.shortest_prefix = shortest;
    traits_.longest_prefix = longest;
    FieldTraits subfield =
        subfield_traits(traits_.prefix_field, "prefix",
                        registry.extended(traits_.index_analyzer, fmt::format("prefixes {} {}", shortest, longest),
                                          {analysis::grams_of_terms({shortest, longest, true}, false)}));
    subfield.prefix_field = subfield.name;
    subfield.norms = false;
    subfields_.push_back(std::make_shared<TextField>(std::move(subfield)));
  }

  void add_subfields(FieldParameters& parameters) {
    const std::int32_t longest = parameters.integer("max_shingle_size", 3, Change::never, Shown::always);
    if (longest < 2 || longest > 4)
      throw mapper_error("[max_shingle_size] must be at least [2] and at most [4], got [{}]", longest);
    traits_.prefix_field = name() + "._index_prefix";
    const AnalysisRegistry& registry = parameters.context.analysis;
    FieldTraits subfield = traits_;
    subfield.stored = false;
    for (std::int32_t size = 2; size <= longest; ++size) {
      const auto with_shingles = [&](const AnalyzerPtr& analyzer) {
        return registry.extended(analyzer, fmt::format("shingles {}", size), {analysis::fixed_shingles(size, false)});
      };
      subfield.name = fmt::format("{}._{}gram", name(), size);
      subfield.shingle_size = size;
      subfield.index_analyzer = with_shingles(traits_.index_analyzer);
      subfield.search_analyzer = with_shingles(traits_.search_analyzer);
      subfield.quote_analyzer = with_shingles(traits_.quote_analyzer);
      subfields_.push_back(std::make_shared<TextField>(subfield));
    }
    subfield.name = traits_.prefix_field;
    subfield.type_name = "prefix";
    subfield.quote_analyzer = traits_.search_analyzer;
    subfield.norms = false;
    subfield.index_analyzer = registry.extended(
        traits_.index_analyzer, fmt::format("shingle prefixes {} {}", longest, traits_.longest_prefix),
        {analysis::fixed_shingles(longest, true), analysis::grams_of_terms({1, traits_.longest_prefix, true}, true)});
    subfields_.push_back(std::make_shared<TextField>(subfield));
  }

  SourceView source_view() const override {
    return [](const Json& value) { return value.as_string(); };
  }
};

}  // namespace

std::unique_ptr<FieldMapper> make_text_field(FieldParameters& parameters) {
  return std::make_unique<TextField>(parameters);
}

}  // namespace troupe
