#include "search/script/metric_states.hpp"

#include <vector>

#include "base/pacing.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/script/painless/document_fields.hpp"
#include "search/script/painless/json_values.hpp"
#include "search/script/painless/machine.hpp"
#include "search/script/painless/packed_values.hpp"

namespace troupe {

using painless::Input;
using painless::Value;

/// A state is made of values in the heaps of all three machines, so those outlive the runs.
struct MetricStates::Machines {
  static constexpr std::size_t least_collected_bytes = std::size_t{4} << 20;

  Machines(const MetricScripts& scripts, ShardContext& shard)
      : mapper(scripts.map), combiner(scripts.combine), document(shard, mapper.heap) {
    if (scripts.init) initializer.emplace(*scripts.init).heap.lasts = true;
    mapper.heap.lasts = combiner.heap.lasts = true;
    mapper.document = &document;
    mapper.input(Input::doc) = Value::of_object(painless::Type::document, &document);
    shard.volatile_answer |= mapper.program().unrepeatable || combiner.program().unrepeatable ||
                             (initializer && initializer->program().unrepeatable);
  }

  Value new_state() {
    const Value state = make_map(mapper.heap).value();
    if (initializer) {
      initializer->input(Input::state) = state;
      initializer->run([&] { initializer->result(); });
    }
    return state;
  }

  /// Frees what the runs have left behind, by packing the states and unpacking them into empty heaps. That is left
  /// undone where a script could tell the difference.
  void collect_garbage() {
    if (!mapper.params_changed() && !(initializer && initializer->params_changed())) {
      painless::ValuePacker packer(mapper.meter);
      const auto packs = [&](Value state) {
        mapper.meter.begin_run();
        return packer.add_exactly(state);
      };
      if (std::ranges::all_of(states, packs)) {
        mapper.heap.clear();
        if (initializer) initializer->heap.clear();
        std::string_view packed = packer.bytes();
        for (Value& state : states) {
          mapper.meter.begin_run();
          state = unpack_value(packed, mapper);
        }
      }
    }
    collect_at = std::max(least_collected_bytes, 3 * held());
  }

  std::size_t held() const { return mapper.heap.held() + (initializer ? initializer->heap.held() : 0); }

  std::optional<painless::Machine> initializer;
  painless::Machine mapper;
  painless::Machine combiner;
  painless::DocumentFields document;
  /// By bucket; null before its first document.
  std::vector<Value> states;
  std::size_t collect_at = least_collected_bytes;
};

MetricStates::MetricStates(const MetricScripts& scripts, ShardContext& shard)
    : machines_(std::make_unique<Machines>(scripts, shard)) {}
MetricStates::~MetricStates() = default;

void MetricStates::map(std::uint32_t bucket, const SegmentView& segment, DocId doc, float score) {
  Machines& all = *machines_;
  if (all.held() > all.collect_at) all.collect_garbage();
  if (all.document.segment != &segment) all.document.begin_segment(segment);
  all.document.doc = doc;
  if (bucket >= all.states.size()) all.states.resize(std::size_t{bucket} + 1);
  if (all.states[bucket].is_null()) all.states[bucket] = all.new_state();
  all.mapper.input(Input::state) = all.states[bucket];
  all.mapper.input(Input::score) = Value::of_double(score);
  all.mapper.run([&] { all.mapper.result(); });
}

std::string MetricStates::combine(std::uint32_t bucket) {
  Machines& all = *machines_;
  const bool begun = bucket < all.states.size() && !all.states[bucket].is_null();
  all.combiner.input(Input::state) = begun ? all.states[bucket] : all.new_state();
  return all.combiner.run([&] {
    painless::ValuePacker packer(all.combiner.meter);
    packer.add(all.combiner.result());
    return copy_paced(packer.bytes());
  });
}

struct MetricReducer::Reduce : painless::Machine {
  using Machine::Machine;
};

MetricReducer::MetricReducer(const Script& script) : machine_(std::make_unique<Reduce>(script)) {}
MetricReducer::~MetricReducer() = default;

Json MetricReducer::reduce(std::span<const std::string_view> states) {
  painless::Machine& machine = *machine_;
  return machine.run([&] {
    auto& list = (machine.input(Input::states) = make_list(machine.heap)).as<painless::List>();
    for (std::string_view state : states) list.items.push_back(unpack_value(state, machine));
    if (states.empty()) list.items.emplace_back();
    return to_json(machine.result(), machine.meter);
  });
}

}  // namespace troupe
