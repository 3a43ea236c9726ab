#include <algorithm>
#include <numeric>
#include <vector>

#include "base/number_text.hpp"
#include "base/time/civil_time.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/query/geo/distance.hpp"
#include "search/query/query_body.hpp"
#include "search/script/functions/decay_curve.hpp"
#include "search/script/functions/score_function.hpp"
#include "search/script/functions/window_values.hpp"
#include "search/sort/sort.hpp"

namespace troupe {
namespace {

/// A decay on one shard.
struct Decay {
  /// From the origin to a value of the column.
  double distance(std::int64_t value) const {
    if (!place) return std::fabs(decode_number(encoding, nanos ? floor_div(value, 1'000'000) : value) - origin);
    const GeoPoint to = decode_geo_point(value);
    return geo_distance(DistanceType::arc, place->lat, place->lon, to.lat, to.lon);
  }

  /// How far the document's values are from the origin, past the offset; 0 if it has none.
  double excess(const SegmentField* stored, DocId doc, std::vector<double>& scratch) const {
    const Column::Slice slice = stored == nullptr ? Column::Slice{} : stored->column().slice(doc);
    if (slice.empty()) return 0;
    const auto at = [&](std::uint32_t index) { return curve.excess(distance(stored->column().value(index))); };
    if (slice.size() == 1) return at(slice.begin);
    scratch.clear();
    for (std::uint32_t i = slice.begin; i < slice.end; ++i) scratch.push_back(at(i));
    std::ranges::sort(scratch);
    if (mode == SortMode::min) return scratch.front();
    if (mode == SortMode::max) return scratch.back();
    if (mode == SortMode::median) return (scratch[(scratch.size() - 1) / 2] + scratch[scratch.size() / 2]) / 2;
    return std::accumulate(scratch.begin(), scratch.end(), 0.0) / (mode == SortMode::avg ? scratch.size() : 1);
  }

  std::string formula(double excess) const {
    const std::string rate = java_text(curve.shape == DecayShape::linear ? curve.rate : -curve.rate);
    if (curve.shape == DecayShape::gauss) return fmt::format("exp(-0.5*pow({},2.0)/{})", java_text(excess), rate);
    if (curve.shape == DecayShape::exp) return fmt::format("exp(- {} * {})", java_text(excess), rate);
    return fmt::format("max(0.0, (({0} - {1})/{0})", rate, java_text(excess));
  }

  std::string field;
  SortMode mode;
  DecayCurve curve;
  /// The origin is a place, or else a number, for a date in milliseconds.
  std::optional<GeoPoint> place;
  double origin = 0;
  NumberEncoding encoding = NumberEncoding::integer;
  bool nanos = false;
};

class SegmentDecay final : public SegmentFunction {
 public:
  SegmentDecay(std::shared_ptr<const Decay> decay, const SegmentView& segment)
      : decay_(std::move(decay)), stored_(segment.segment->field(decay_->field)) {}

  /// In two loops, so that reading does not wait for the curve.
  void compute(std::span<const DocId> docs, const float* /*scores*/, double* out) override {
    for (std::size_t i = 0; i < docs.size(); ++i) out[i] = decay_->excess(stored_, docs[i], scratch_);
    for (double& value : std::span(out, docs.size())) value = decay_->curve.at_excess(value);
  }

  void enter(const DocWindow& docs) override {
    // A curve with an extreme scale gives NaN.
    greatest_ = std::isnormal(decay_->curve.rate) ? 1 : HUGE_VAL;
    if (greatest_ != 1 || stored_ == nullptr || decay_->place || decay_->nanos) return;
    if (!all_have_values(stored_->column(), docs)) return;
    const auto [least, most] = numbers_in_window(stored_->column(), decay_->encoding, docs.base);
    if (!std::isnan(least))
      greatest_ = decay_->curve.at(std::max({least - decay_->origin, decay_->origin - most, 0.0}));
  }

  double greatest(float /*score*/) override { return greatest_; }

 private:
  std::shared_ptr<const Decay> decay_;
  const SegmentField* stored_;
  std::vector<double> scratch_;
  double greatest_ = HUGE_VAL;
};

Decay bind_decay(DecayShape shape, const JsonMember& clause, SortMode mode, ShardContext& shard) {
  const FieldType* type = shard.mapping().field(clause.key);
  if (type == nullptr) throw parsing_error("unknown field [{}]", clause.key);
  const bool geo = type->family() == FieldFamily::geo_point;
  if (!geo && !type->is_date() && type->family() != FieldFamily::number) {
    throw parsing_error("field [{}] is of type [{}], but only numeric types are supported.", clause.key,
                        type->type_name());
  }
  type->require_column();

  JsonFields fields(clause.value, clause.key);
  const Json* origin = fields.take("origin");
  const Json* scale = fields.take("scale");
  const Json* offset = fields.take("offset");
  const double decay = fields.take_double("decay").value_or(0.5);
  if (const JsonMember* unknown = fields.leftover()) throw parse_error("parameter [{}] not supported!", unknown->key);
  if (scale == nullptr || (origin == nullptr && !type->is_date()))
    throw parse_error("both [scale] and [origin] must be set for field [{}].", clause.key);

  const auto length = [&](const Json& json) {
    if (type->is_date()) return duration_millis(json.as_string());
    return geo ? parse_distance(json) : json.as_double();
  };
  if (!(length(*scale) > 0)) throw illegal_argument("function_score : scale must be > 0.0.");
  if (!(decay > 0 && decay < 1)) throw illegal_argument("function_score : decay must be in the range [0..1].");
  if (offset != nullptr && length(*offset) < 0) throw illegal_argument("function_score : offset must be > 0.0");
  Decay bound{type->name(), mode, {shape, length(*scale), offset == nullptr ? 0 : length(*offset), decay}};

  if (geo) {
    bound.place = parse_geo_point(*origin);
  } else if (type->is_date()) {
    shard.volatile_answer |= origin == nullptr || origin->as_string().starts_with("now");
    bound.origin =
        origin == nullptr ? shard.now_millis() : type->format({}, {})->parse_long(*origin, false, shard.now_millis());
    bound.nanos = type->traits().nanos;
  } else {
    bound.origin = origin->as_double();
    bound.encoding = type->encoding();
  }
  return bound;
}

ParsedFunction parse_decay(DecayShape shape, const Json& body) {
  SortMode mode = SortMode::min;
  std::optional<JsonMember> clause;
  for (const JsonMember& member : body.members()) {
    if (member.key == "multi_value_mode") {
      mode = parse_sort_mode(member.value);
    } else if (clause || !member.value.is_object()) {
      throw parsing_error("malformed score function score parameters.");
    } else {
      clause = member;
    }
  }
  if (!clause) throw parsing_error("malformed score function score parameters.");
  return [=](ShardContext& shard) -> ScoreFunction {
    const auto decay = std::make_shared<const Decay>(bind_decay(shape, *clause, mode, shard));
    const auto open = [decay](const SegmentView& segment) { return std::make_unique<SegmentDecay>(decay, segment); };
    const auto explain = [decay](const SegmentView& segment, DocId doc, float value, const Explanation&) {
      std::vector<double> scratch;
      const std::string formula = decay->formula(decay->excess(segment.segment->field(decay->field), doc, scratch));
      return Explanation::match(value, fmt::format("Function for field {}:", decay->field),
                                {Explanation::match(value, formula)});
    };
    return {open, explain};
  };
}

}  // namespace

ParsedFunction parse_gauss_decay(const Json& body, ParseContext& /*context*/) {
  return parse_decay(DecayShape::gauss, body);
}
ParsedFunction parse_exp_decay(const Json& body, ParseContext& /*context*/) {
  return parse_decay(DecayShape::exp, body);
}
ParsedFunction parse_linear_decay(const Json& body, ParseContext& /*context*/) {
  return parse_decay(DecayShape::linear, body);
}

}  // namespace troupe
