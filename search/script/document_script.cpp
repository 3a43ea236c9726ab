#include "search/script/document_script.hpp"

#include <algorithm>
#include <cstring>

#include "base/bytes.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/script/blocks/planner.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/library/time/temporal_object.hpp"
#include "search/script/painless/document_fields.hpp"
#include "search/script/painless/json_values.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe {

using painless::Input;
using painless::Type;
using painless::Value;

namespace {

/// With fewer documents, making a plan costs more than it saves.
constexpr std::size_t fewest_planned = 16;

template <class T>
constexpr Type type_of = std::is_same_v<T, double> ? Type::float64 : Type::int64;

template <class T>
T number_as(Value value) {
  value = unboxed(value);
  return std::bit_cast<T>(convert(value, type_of<T>, is_number(value.type)).bits);
}

/// As an aggregation takes it.
template <class T>
T aggregated(Value value, painless::Meter& meter) {
  if constexpr (std::is_same_v<T, std::string>) {
    if (value.is_null()) fail_cast(value, "java.lang.String");
    return painless::well_formed(to_text(value, meter));
  } else {
    if (const auto millis = painless::epoch_millis_if(value)) value = Value::of_long(*millis);
    value = unboxed(value);
    if (value.type == Type::boolean) value.type = Type::int32;
    if (is_number(value.type)) return number_as<T>(value);
    throw Error(
        500, "aggregation_execution_exception",
        fmt::format("Unsupported script value [{}], expected a number, date, or boolean", to_text(value, meter)));
  }
}

}  // namespace

struct DocumentScript::State {
  State(const Script& script, ShardContext& shard, Evaluation evaluation)
      : machine(script), document(shard, machine.heap), evaluation(evaluation) {
    machine.document = &document;
    machine.input(Input::doc) = Value::of_object(Type::document, &document);
    shard.volatile_answer |= script.program().unrepeatable;
  }

  /// Runs the interpreter, and gives its result to `take` within the run.
  template <class Take>
  auto interpret(DocId doc, float score, Value value, Take&& take) {
    ++interpreted;
    document.doc = doc;
    machine.input(Input::score) = Value::of_double(score);
    return machine.run([&] {
      // A string is copied, since the script may keep it in `params`.
      machine.input(Input::value) = value.type == Type::string ? machine.heap.copy(value.text()) : value;
      return take(machine.result(otherwise));
    });
  }

  const painless::BlockPlan* plan_for(std::size_t doc_count, Type value, Type result) {
    docs_seen += doc_count;
    if (evaluation == Evaluation::interpreter || docs_seen < fewest_planned || machine.params_changed()) return nullptr;
    if (planned != std::pair(value, result)) plan = plan_blocks(machine, value, result, otherwise);
    planned = {value, result};
    return plan.get();
  }

  /// Calls `decided(start, results)` for runs of documents that the plan decides, and `other(place)` for each of the
  /// rest, all in order. `values` are 8 bytes each, of type `value`.
  void for_blocks(std::span<const DocId> docs, const float* scores, const void* values, Type value, Type result,
                  const std::function<void(std::size_t, std::span<const std::int64_t>)>& decided,
                  const std::function<void(std::size_t)>& other) {
    const painless::BlockPlan* blocks = plan_for(docs.size(), value, result);
    // A plan has `params` folded in, so it ends with the first run that changes them.
    std::size_t done = 0;
    while (blocks != nullptr && done < docs.size() && !machine.params_changed()) {
      const std::size_t start = done;
      const std::size_t count = std::min<std::size_t>(painless::lane_count, docs.size() - start);
      machine.meter.begin_run();
      machine.meter.spend(blocks->steps.size() * 32);
      blocks->run({docs.subspan(start, count), scores == nullptr ? nullptr : scores + start,
                   values == nullptr ? nullptr : static_cast<const char*>(values) + start * sizeof(std::int64_t)});
      for (std::size_t from = 0; from < count && !machine.params_changed();) {
        const std::int64_t* marks = blocks->undecided == nullptr ? nullptr : blocks->undecided->data();
        const std::size_t to = marks == nullptr ? count : std::find(marks + from, marks + count, 1) - marks;
        decided(start + from, {blocks->result->data() + from, to - from});
        if (to < count) other(start + to);
        from = to + 1;
        done = start + std::min(from, count);
      }
    }
    while (done < docs.size()) other(done++);
  }

  /// One number for each document. `values` is null, or is `out`.
  template <class T>
  void fill(std::span<const DocId> docs, const float* scores, const T* values, T* out) {
    if (!machine.script().reads_value()) values = nullptr;
    for_blocks(
        docs, scores, values, values == nullptr ? Type::null : type_of<T>, type_of<T>,
        [&](std::size_t start, std::span<const std::int64_t> results) {
          std::memcpy(out + start, results.data(), results.size_bytes());
        },
        [&](std::size_t i) {
          const Value value =
              values == nullptr ? Value{} : Value::of_bits(type_of<T>, std::bit_cast<std::int64_t>(values[i]));
          out[i] = interpret(docs[i], scores == nullptr ? 0 : scores[i], value, number_as<T>);
        });
  }

  template <class T>
  void append(Value result, std::uint32_t place, ScriptResults<T>& out) {
    const std::size_t first = out.values.size();
    if (is_collection(result.type)) {
      for (const Value item : as_list(result, machine).items) {
        machine.meter.spend(8);
        if (!item.is_null()) {
          out.values.push_back(aggregated<T>(item, machine.meter));
        } else if constexpr (std::is_same_v<T, std::string>) {
          out.values.emplace_back();
        }
      }
      std::sort(out.values.begin() + first, out.values.end(), [](const T& a, const T& b) {
        if constexpr (std::is_same_v<T, double>) return to_sortable(a) < to_sortable(b);
        return a < b;
      });
    } else if (!result.is_null()) {
      out.values.push_back(aggregated<T>(result, machine.meter));
    }
    out.places.resize(out.values.size(), place);
  }

  template <class T>
  void collect(std::span<const DocId> docs, const float* scores, ScriptResults<T>& out) {
    out.values.clear();
    out.places.clear();
    const auto one = [&](std::size_t i) {
      interpret(docs[i], scores == nullptr ? 0 : scores[i], {}, [&](Value result) { append(result, i, out); });
    };
    if constexpr (std::is_same_v<T, std::string>) {
      for (std::size_t i = 0; i < docs.size(); ++i) one(i);
    } else {
      const auto many = [&](std::size_t place, std::span<const std::int64_t> results) {
        for (const std::int64_t bits : results) {
          out.values.push_back(std::bit_cast<T>(bits));
          out.places.push_back(place++);
        }
      };
      for_blocks(docs, scores, nullptr, Type::null, type_of<T>, many, one);
    }
  }

  painless::Machine machine;
  painless::DocumentFields document;
  Evaluation evaluation;
  /// The result of a run that ends without `return`.
  Value otherwise;
  std::uint64_t interpreted = 0;
  /// These are for the current segment. The types are those of `_value` and the result.
  std::size_t docs_seen = 0;
  std::optional<std::pair<Type, Type>> planned;
  std::unique_ptr<painless::BlockPlan> plan;
};

DocumentScript::DocumentScript(const Script& script, ShardContext& shard, Evaluation evaluation)
    : state_(std::make_unique<State>(script, shard, evaluation)) {}
DocumentScript::~DocumentScript() = default;

void DocumentScript::begin_segment(const SegmentView& segment) {
  if (state_->document.segment == &segment) return;
  state_->plan.reset();
  state_->planned.reset();
  state_->docs_seen = 0;
  state_->document.begin_segment(segment);
}

void DocumentScript::map(std::span<const DocId> docs, const float* scores, double* values) {
  state_->fill(docs, scores, values, values);
}

void DocumentScript::map(std::span<const DocId> docs, const float* scores, std::int64_t* values) {
  state_->fill(docs, scores, values, values);
}

std::string DocumentScript::map(DocId doc, float score, std::string_view value) {
  return state_->interpret(doc, score, Value::of_text(value),
                           [&](Value result) { return aggregated<std::string>(result, state_->machine.meter); });
}

void DocumentScript::evaluate(std::span<const DocId> docs, const float* scores, ScriptResults<double>& out) {
  state_->collect(docs, scores, out);
}

void DocumentScript::evaluate(std::span<const DocId> docs, const float* scores, ScriptResults<std::int64_t>& out) {
  state_->collect(docs, scores, out);
}

void DocumentScript::evaluate(std::span<const DocId> docs, const float* scores, ScriptResults<std::string>& out) {
  state_->collect(docs, scores, out);
}

void DocumentScript::numbers(std::span<const DocId> docs, const float* scores, double* out) {
  state_->otherwise = Value::of_double(0);
  state_->fill<double>(docs, scores, nullptr, out);
}

double DocumentScript::number(DocId doc, float score) {
  state_->otherwise = Value::of_double(0);
  return state_->interpret(doc, score, {}, number_as<double>);
}

std::optional<double> DocumentScript::number_if_any(DocId doc) {
  return state_->interpret(doc, 0, {}, [](Value result) {
    return result.is_null() ? std::nullopt : std::optional(number_as<double>(result));
  });
}

std::string DocumentScript::text(DocId doc, float score) {
  return state_->interpret(doc, score, {},
                           [&](Value result) { return aggregated<std::string>(result, state_->machine.meter); });
}

std::optional<std::string> DocumentScript::description(DocId doc, float score) {
  if (!state_->machine.program().reads(Input::explanation)) return std::nullopt;
  painless::ExplanationHolder holder;
  Value& input = state_->machine.input(Input::explanation) = object_value(holder);
  const absl::Cleanup forget = [&input] { input = {}; };
  return state_->interpret(doc, score, {}, [&](Value /*result*/) {
    return holder.description.is_null() ? std::nullopt : std::optional(std::string(holder.description.text()));
  });
}

void DocumentScript::keep(DocWindow& docs) {
  state_->otherwise = Value::of_bool(false);
  DocBuffer buffer;
  const std::span<const DocId> listed(buffer.data(), docs.to_docs(buffer));
  state_->for_blocks(
      listed, nullptr, nullptr, Type::null, Type::boolean,
      [&](std::size_t place, std::span<const std::int64_t> results) {
        for (const std::int64_t kept : results) {
          const DocId doc = listed[place++];
          docs.words[doc % DocWindow::size / 64] ^= static_cast<std::uint64_t>(1 - kept) << (doc % 64);
        }
      },
      [&](std::size_t place) {
        if (state_->interpret(listed[place], 0, {},
                              [](Value result) { return convert(result, Type::boolean).bits == 0; }))
          docs.reset(listed[place]);
      });
}

Json DocumentScript::field_values(DocId doc) {
  return state_->interpret(doc, 0, {}, [&](Value result) {
    Json json = to_json(result, state_->machine.meter);
    const bool several =
        is_collection(result.type) && (result.type != Type::list || !result.as<painless::List>().array);
    return several ? json : Json::array({json});
  });
}

std::uint64_t DocumentScript::interpreted() const { return state_->interpreted; }

}  // namespace troupe
