#include <cmath>

#include "base/fiber.hpp"
#include "search/query/exact/field_query.hpp"
#include "search/query/parsers.hpp"
#include "search/query/staged_scorer.hpp"
#include "search/script/document_script.hpp"

namespace troupe {
namespace {

/// How many of the terms a document has to hold: the value of a field, or else of a script.
struct RequiredCount {
  const FieldType* field = nullptr;
  std::optional<Script> script;
};

class CoveringScorer final : public StagedScorer {
 public:
  CoveringScorer(ScorerPtr any_term, std::vector<ScorerPtr> terms, const RequiredCount& required, ShardContext& shard,
                 const SegmentView& segment)
      : StagedScorer(std::move(any_term)), terms_(std::move(terms)), field_(required.field) {
    if (field_ != nullptr) {
      counts_ = segment.segment->field(field_->name());
    } else {
      script_.emplace(*required.script, shard).begin_segment(segment);
    }
  }

 private:
  void score_candidates(std::span<const DocId> docs, float* scores) override {
    std::vector<double> sums(docs.size());
    std::vector<std::int64_t> held(docs.size());
    for (const ScorerPtr& term : terms_) {
      checkpoint();
      term->score(docs, scores);
      for (std::size_t i = 0; i < docs.size(); ++i) {
        if (scores[i] == no_match) continue;
        sums[i] += scores[i];
        ++held[i];
      }
    }
    for (std::size_t i = 0; i < docs.size(); ++i)
      scores[i] = covers(docs[i], held[i]) ? static_cast<float>(sums[i]) : no_match;
  }

  bool covers(DocId doc, std::int64_t held) {
    if (script_) {
      const std::optional<double> required = script_->number_if_any(doc);
      return required && static_cast<double>(held) >= std::trunc(*required);
    }
    const Column::Slice slice = counts_ == nullptr ? Column::Slice() : counts_->column().slice(doc);
    return !slice.empty() && static_cast<double>(held) >=
                                 std::trunc(decode_number(field_->encoding(), counts_->column().value(slice.begin)));
  }

  std::vector<ScorerPtr> terms_;
  const FieldType* field_;
  const SegmentField* counts_ = nullptr;
  std::optional<DocumentScript> script_;
};

class CoveringWeight final : public Weight {
 public:
  CoveringWeight(ShardContext& shard, std::vector<WeightPtr> terms, RequiredCount required)
      : shard_(shard),
        terms_(std::move(terms)),
        any_term_(bool_weight({.should = terms_})),
        required_(std::move(required)) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    ScorerPtr any_term = any_term_->scorer(segment);
    if (!any_term) return nullptr;
    std::vector<ScorerPtr> terms;
    for (const WeightPtr& term : terms_) {
      if (ScorerPtr scorer = term->scorer(segment)) terms.push_back(std::move(scorer));
    }
    return std::make_unique<CoveringScorer>(std::move(any_term), std::move(terms), required_, shard_, segment);
  }
  std::string describe() const override {
    return fmt::format("CoveringQuery(queries=[{}], minimumNumberMatch={})", any_term_->describe(),
                       required_.script ? required_.script->describe() : required_.field->name());
  }
  void visit(TermVisitor& visitor) const override { any_term_->visit(visitor); }

 private:
  ShardContext& shard_;
  std::vector<WeightPtr> terms_;
  WeightPtr any_term_;
  RequiredCount required_;
};

const FieldType& required_count_field(const ShardContext& shard, const std::string& name) {
  const FieldType* field = shard.mapping().field(name);
  if (field == nullptr) throw query_shard_error("failed to find minimum_should_match field [{}]", name);
  if (field->kind() != FieldEncoder::Kind::number)
    throw query_shard_error("minimum_should_match field [{}] is not numeric", name);
  field->require_column();
  return *field;
}

}  // namespace

QueryPtr parse_terms_set_query(const Json& body, ParseContext& context) {
  FieldClause clause(body, "terms_set");
  JsonFields& fields = clause.options();
  const Json::Array& values = fields.require("terms").items();
  const std::optional<std::string> count_field = fields.take_string("minimum_should_match_field");
  std::optional<Script> script;
  if (const Json* json = fields.take("minimum_should_match_script")) {
    script = Script::parse(*json, context, ScriptUse::filter).with_param("num_terms", values.size());
  }
  if (count_field.has_value() == script.has_value()) {
    throw illegal_argument("[terms_set] requires either [minimum_should_match_field] or [minimum_should_match_script]");
  }
  return finish_field_query(
      fields, clause.field(), [values, count_field, script](const SearchedField& field, Scoring scoring) -> WeightPtr {
        std::vector<WeightPtr> terms;
        terms.reserve(values.size());
        for (const Json& value : values) terms.push_back(field.value(value, {scoring.boost, true}));
        RequiredCount required{count_field ? &required_count_field(field.shard(), *count_field) : nullptr, script};
        return std::make_shared<CoveringWeight>(field.shard(), std::move(terms), std::move(required));
      });
}

}  // namespace troupe
