// keyword, wildcard and constant_keyword.

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "index/analysis/analysis_chain.hpp"
#include "index/analysis/built_in_analyzers.hpp"
#include "index/mapping/fields/field_types.hpp"

namespace troupe {
namespace {

class KeywordField : public FieldMapper {
 public:
  explicit KeywordField(FieldParameters& parameters) : FieldMapper(parameters, FieldFamily::keyword) {
    using Change = Parameter::Change;
    bool split_queries = false;
    if (parameters.type == "wildcard") {
      traits_.doc_values = parameters.flag("doc_values", true, Change::never, Parameter::Shown::always);
    } else {
      read_storage(parameters);
      read_boost(parameters);
      read_similarity(parameters);
      parameters.inert_flag("eager_global_ordinals", Change::freely);
      if (parameters.choice("index_options", {"docs", "freqs"}) == "freqs") traits_.detail = PostingsDetail::freqs;
      traits_.norms = parameters.flag("norms", false, Change::off_only);
      traits_.use_similarity = parameters.flag("use_similarity", false, Change::freely);
      split_queries = parameters.flag("split_queries_on_whitespace", false, Change::freely);
    }
    const std::int32_t ignore_above = parameters.integer("ignore_above", INT32_MAX, Change::freely);
    if (ignore_above < 0) throw illegal_argument("[ignore_above] must be positive, got [{}]", ignore_above);
    traits_.ignore_above = ignore_above;

    if (const std::string normalizer = parameters.text("normalizer", "default"); normalizer != "default") {
      normalizer_ = parameters.context.analysis.normalizer(normalizer);
      if (!normalizer_) throw mapper_error("normalizer [{}] not found for field [{}]", normalizer, name());
    }
    traits_.index_analyzer = traits_.search_analyzer = normalizer_ ? normalizer_ : built_in_analyzer("keyword");
    if (split_queries) {
      AnalysisChain chain = traits_.index_analyzer->chain();
      chain.tokenizer = built_in_analyzer("whitespace")->chain().tokenizer;
      traits_.search_analyzer = std::make_shared<Analyzer>(std::move(chain));
    }
    traits_.quote_analyzer = traits_.search_analyzer;
    read_null_value(parameters, [](const Json& value) { return value.as_string(); });
  }

  void index(const SourceValue& value, FieldOutput& out) const override {
    std::string_view text = value.scalar();
    if (is_too_long(text) || !is_used()) return;
    if (normalizer_) {
      normalizer_->analyze_into(text, out.tokens);
      text = out.tokens.term(out.tokens.tokens.front());
    }
    check_term(text);
    if (traits_.norms || traits_.detail != PostingsDetail::docs) [[unlikely]] {
      return out.encoder.add_scored_keyword(name(), text, traits_.detail, traits_.norms);
    }
    out.encoder.add_keyword(name(), text);
  }

  std::string term(const Json& value) const override {
    return normalizer_ ? normalizer_->normalize(value.as_string()) : value.as_string();
  }

 private:
  bool is_too_long(std::string_view text) const {
    return text.size() > traits_.ignore_above && utf8::utf16_length(text) > traits_.ignore_above;
  }

  SourceView source_view() const override {
    return [this](const Json& value) { return is_too_long(value.as_string()) ? Json() : term(value); };
  }

  AnalyzerPtr normalizer_;
};

class ConstantKeywordField : public FieldMapper {
 public:
  explicit ConstantKeywordField(FieldParameters& parameters) : FieldMapper(parameters, FieldFamily::keyword) {
    if (parameters.given("value").is_null())
      throw parse_error("Field [{}] is missing required parameter [value]", name());
    constant_value_ = ScalarValue(parameters.text("value", "", Parameter::Change::never, Parameter::Shown::always));
    check_term(constant_value().text);
    traits_.index_analyzer = traits_.search_analyzer = traits_.quote_analyzer = built_in_analyzer("keyword");
  }

  void index(const SourceValue& value, FieldOutput& /*out*/) const override {
    if (value.scalar() == constant_value().text) return;
    throw illegal_argument("constant keyword field [{}] must have a value of [{}]", name(), constant_value().text);
  }
};

}  // namespace

std::unique_ptr<FieldMapper> make_keyword_field(FieldParameters& parameters) {
  return std::make_unique<KeywordField>(parameters);
}
std::unique_ptr<FieldMapper> make_constant_keyword_field(FieldParameters& parameters) {
  return std::make_unique<ConstantKeywordField>(parameters);
}

}  // namespace troupe
