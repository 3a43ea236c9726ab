#include "search/script/functions/random_score.hpp"

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "search/script/functions/score_function.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe {
namespace {

struct RandomScores {
  RandomScores(ShardContext& shard, const SegmentView& segment) : document(shard, heap) {
    document.begin_segment(segment);
  }

  painless::Heap heap;
  painless::DocumentFields document;
};

}  // namespace

double random_score(painless::DocumentFields& document, painless::FieldValues* field, std::int64_t seed) {
  painless::Meter meter;
  const std::string key = field == nullptr     ? std::to_string(document.segment->doc_base + document.doc)
                          : field->size() == 0 ? ""
                                               : to_text(field->at(0), meter);
  const std::uint64_t salt = hash_bytes(document.shard.index().name, seed) + document.shard.reader().shard;
  // 24 bits, which a float holds exactly, so that none rounds up to 1.
  return static_cast<double>(hash_bytes(key, salt) >> 40) * 0x1p-24;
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
      const auto state = std::make_shared<RandomScores>(shard, segment);
      return [=](std::span<const DocId> docs, const float*, double* out) {
        for (const DocId doc : docs) {
          state->heap.clear();
          state->document.doc = doc;
          *out++ = random_score(state->document, field ? &state->document.field(*field) : nullptr, seed);
        }
      };
    };
    const std::string text = fmt::format("random score function (seed: {}, field: {})", seed, field.value_or("null"));
    return {open, [text](const SegmentView&, DocId, float value, const Explanation&) {
              return Explanation::match(value, text);
            }};
  };
}

}  // namespace troupe
