#include "search/script/functions/random_score.hpp"

#include <fmt/format.h>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "search/script/functions/score_function.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe {
namespace {

std::uint64_t random_salt(const ShardContext& shard, std::int64_t seed) {
  return hash_bytes(shard.index().name, seed) + shard.reader().shard;
}

double salted_random(painless::DocumentFields& document, painless::FieldValues* field, std::uint64_t salt) {
  // 24 bits, which a float holds exactly, so that none rounds up to 1.
  const auto fraction = [](std::uint64_t hash) { return static_cast<double>(hash >> 40) * 0x1p-24; };
  if (field == nullptr) {
    std::uint64_t hash = salt * 0xD6E8FEB86659FD93 + document.segment->doc_base + document.doc;
    for (int round = 0; round < 3; ++round) hash = (hash ^ hash >> 31) * 0x9E3779B97F4A7C15;
    return fraction(hash);
  }
  const auto of = [&](std::string_view key) { return fraction(hash_bytes(key, salt)); };
  if (field->size() == 0) return of("");
  const painless::Value key = field->at(0);
  if (key.type == painless::Type::int64) {
    const fmt::format_int digits(key.bits);
    return of({digits.data(), digits.size()});
  }
  painless::Meter meter;
  return of(to_text(key, meter));
}

class RandomScores final : public SegmentFunction {
 public:
  RandomScores(ShardContext& shard, const SegmentView& segment, std::optional<std::string> field, std::int64_t seed)
      : document_(shard, heap_), field_(std::move(field)), salt_(random_salt(shard, seed)) {
    document_.begin_segment(segment);
  }

  void compute(std::span<const DocId> docs, const float* /*scores*/, double* out) override {
    painless::FieldValues* const field = field_ ? &document_.field(*field_) : nullptr;
    readable_ = true;
    heap_.clear();
    for (const DocId doc : docs) {
      if (field != nullptr && field->type().family() != FieldFamily::number) heap_.clear();
      document_.doc = doc;
      *out++ = salted_random(document_, field, salt_);
    }
  }

  double greatest(float /*score*/) override { return readable_ ? 1 : HUGE_VAL; }

 private:
  painless::Heap heap_;
  painless::DocumentFields document_;
  std::optional<std::string> field_;
  std::uint64_t salt_;
  bool readable_ = false;
};

}  // namespace

double random_score(painless::DocumentFields& document, painless::FieldValues* field, std::int64_t seed) {
  return salted_random(document, field, random_salt(document.shard, seed));
}

ParsedFunction parse_random_function(const Json& body, ParseContext& /*context*/) {
  JsonFields fields(body, "random_score");
  const Json* given = fields.take("seed");
  const auto fixed_seed =
      given == nullptr
          ? std::nullopt
          : std::optional<std::int64_t>(given->is_string() ? hash_bytes(given->string()) : given->as_long());
  const auto field = fields.take_string("field");
  fields.finish();
  return [=](ShardContext& shard) -> ScoreFunction {
    if (field && shard.mapping().field(*field) == nullptr) {
      throw illegal_argument("Field [{}] is not mapped on [{}] and cannot be used as a source of random numbers.",
                             *field, shard.index().name);
    }
    shard.volatile_answer |= !fixed_seed;
    const std::int64_t seed = fixed_seed.value_or(shard.now_millis());
    const auto open = [=, &shard](const SegmentView& segment) {
      return std::make_unique<RandomScores>(shard, segment, field, seed);
    };
    const std::string text = fmt::format("random score function (seed: {}, field: {})", seed, field.value_or("null"));
    return {open, [text](const SegmentView&, DocId, float value, const Explanation&) {
              return Explanation::match(value, text);
            }};
  };
}

}  // namespace troupe
