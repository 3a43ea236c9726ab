#include "search/script/document_script.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/bytes.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/script/blocks/plan_scope.hpp"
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
/// A plan that has kept more strings than this is made anew.
constexpr std::size_t most_text_bytes = std::size_t{4} << 20;

using MakePlan = std::unique_ptr<painless::BlockPlan>(painless::Machine&, const painless::PlanGoal&);
constexpr std::array<MakePlan*, 2> all_planners = {painless::plan_statements, painless::plan_whole};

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
        400, "aggregation_execution_exception",
        fmt::format("Unsupported script value [{}], expected a number, date, or boolean", to_text(value, meter)));
  }
}

bool reads_document(const painless::Node& node) {
  using painless::Kind;
  // `params` also gives the document, but not under a key that is written out: that has become an input.
  const bool by_written_key = node.method == nullptr && (node.kind == Kind::member ||
                                                         (node.kind == Kind::index && node[1].kind == Kind::constant));
  const auto is_params = [](const painless::Node* operand) { return is_input(*operand, Input::params); };
  return node.kind == Kind::field || (painless::PlanScope::varies(node) && !is_input(node, Input::value)) ||
         (!by_written_key && std::ranges::any_of(node.operands, is_params));
}

/// Makes room for one value of each of `count` documents from `place` on.
template <class T>
T* add_results(std::size_t place, std::size_t count, ScriptResults<T>& out) {
  const std::size_t first = out.values.size();
  out.values.resize(first + count);
  out.places.resize(first + count);
  std::iota(out.places.begin() + first, out.places.end(), place);
  return out.values.data() + first;
}

}  // namespace

struct DocumentScript::State {
  State(const Script& script, ShardContext& shard, Evaluation evaluation)
      : machine(script.linked(&shard.mapping())), document(shard, machine.heap), evaluation(evaluation) {
    machine.document = &document;
    machine.input(Input::doc) = Value::of_object(Type::document, &document);
    const painless::Program& program = machine.program();
    shard.volatile_answer |= program.unrepeatable;
    reads_only_value =
        script.reads_value() && !program.unrepeatable && std::ranges::none_of(program.nodes, reads_document);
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
    entered = nullptr;
    docs_seen += doc_count;
    if (evaluation == Evaluation::interpreter || docs_seen < fewest_planned || machine.params_changed()) return nullptr;
    if (planned != std::pair(value, result) || (plan != nullptr && plan->texts.bytes() > most_text_bytes)) {
      planned = {value, result};
      planners = all_planners;
      plan.reset();
    }
    // Only running a plan shows that it leaves most documents to the interpreter.
    if (plan_docs >= painless::lane_count && undecided_docs > plan_docs / 4 * 3) plan.reset();
    for (; plan == nullptr && !planners.empty(); planners = planners.subspan(1)) {
      plan = planners.front()(machine, {value, result, otherwise});
      plan_docs = undecided_docs = 0;
    }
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
        plan_docs += std::min(to + 1, count) - from;
        undecided_docs += to < count ? 1 : 0;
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
  void append(Value result, std::vector<T>& values) {
    const std::size_t first = values.size();
    if (is_collection(result.type)) {
      for (const Value item : as_list(result, machine).items) {
        machine.meter.spend(8);
        if (!item.is_null()) {
          values.push_back(aggregated<T>(item, machine.meter));
        } else if constexpr (std::is_same_v<T, std::string>) {
          values.emplace_back();
        }
      }
      std::sort(values.begin() + first, values.end(), [](const T& a, const T& b) {
        if constexpr (std::is_same_v<T, double>) return to_sortable(a) < to_sortable(b);
        return a < b;
      });
    } else if (!result.is_null()) {
      values.push_back(aggregated<T>(result, machine.meter));
    }
  }

  template <class T>
  void collect(std::span<const DocId> docs, const float* scores, ScriptResults<T>& out) {
    out.values.clear();
    out.places.clear();
    for_blocks(
        docs, scores, nullptr, Type::null, type_of<T>,
        [&](std::size_t place, std::span<const std::int64_t> results) {
          std::ranges::transform(results, add_results(place, results.size(), out),
                                 [](std::int64_t bits) { return std::bit_cast<T>(bits); });
        },
        [&](std::size_t i) {
          interpret(docs[i], scores == nullptr ? 0 : scores[i], {}, [&](Value result) { append(result, out.values); });
          out.places.resize(out.values.size(), i);
        });
  }

  /// `take` appends to `out.texts` those of a result that the interpreter gives.
  void collect_texts(std::span<const DocId> docs, const float* scores, ScriptResults<std::string>& out,
                     const std::function<void(Value)>& take) {
    out.values.clear();
    out.places.clear();
    out.texts.clear();
    // Of each of `out.texts`, its number in the plan.
    std::vector<std::int64_t> numbers;
    for_blocks(
        docs, scores, nullptr, Type::null, Type::string,
        [&](std::size_t place, std::span<const std::int64_t> results) {
          text_places.resize(plan->texts.size());
          std::uint32_t* value = add_results<std::uint32_t>(place, results.size(), out);
          for (const std::int64_t number : results) {
            std::uint32_t& known = text_places[number];
            if (known >= numbers.size() || numbers[known] != number) {
              known = numbers.size();
              numbers.push_back(number);
              out.texts.push_back(plan->texts[number]);
            }
            *value++ = known;
          }
        },
        [&](std::size_t i) {
          interpret(docs[i], scores == nullptr ? 0 : scores[i], {}, take);
          for (; numbers.size() < out.texts.size(); numbers.push_back(-1)) out.values.push_back(numbers.size());
          out.places.resize(out.values.size(), i);
        });
  }

  painless::Machine machine;
  painless::DocumentFields document;
  Evaluation evaluation;
  bool reads_only_value = false;
  /// The result of a run that ends without `return`.
  Value otherwise;
  std::uint64_t interpreted = 0;
  /// These are for the current segment. The types are those of `_value` and the result.
  std::size_t docs_seen = 0;
  std::optional<std::pair<Type, Type>> planned;
  std::unique_ptr<painless::BlockPlan> plan;
  /// Those that are yet to be tried.
  std::span<MakePlan* const> planners;
  std::size_t plan_docs = 0;
  std::size_t undecided_docs = 0;
  /// By the number of a text in the plan, where it may be among the texts of the results.
  std::vector<std::uint32_t> text_places;
  /// The plan that `enter` has prepared, or null.
  const painless::BlockPlan* entered = nullptr;
};

DocumentScript::DocumentScript(const Script& script, ShardContext& shard, Evaluation evaluation)
    : state_(std::make_unique<State>(script, shard, evaluation)) {}
DocumentScript::~DocumentScript() = default;

void DocumentScript::begin_segment(const SegmentView& segment) {
  if (state_->document.segment == &segment) return;
  state_->plan.reset();
  state_->entered = nullptr;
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
  state_->collect_texts(docs, scores, out, [&](Value result) { state_->append(result, out.texts); });
}

void DocumentScript::texts(std::span<const DocId> docs, const float* scores, ScriptResults<std::string>& out) {
  state_->collect_texts(docs, scores, out, [&](Value result) {
    out.texts.push_back(aggregated<std::string>(result, state_->machine.meter));
  });
}

bool DocumentScript::maps_by_value() const { return state_->reads_only_value && !state_->machine.params_changed(); }

void DocumentScript::enter(const DocWindow& docs) {
  state_->otherwise = Value::of_double(0);
  state_->entered = state_->plan_for(0, Type::null, Type::float64);
  if (state_->entered != nullptr) state_->entered->enter(docs);
}

double DocumentScript::greatest_number(float score) const {
  const painless::ValueRange range =
      state_->entered == nullptr ? painless::ValueRange{} : state_->entered->bound(score);
  return range.known() && range.low >= 0 ? range.high : HUGE_VAL;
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
  DocBuffer buffer;
  const std::span<const DocId> listed(buffer.data(), docs.to_docs(buffer));
  if (state_->machine.script().is_expression()) {
    std::vector<double> results(listed.size());
    numbers(listed, nullptr, results.data());
    for (std::size_t place = 0; place < listed.size(); ++place) {
      if (results[place] == 0) docs.reset(listed[place]);
    }
    return;
  }
  state_->otherwise = Value::of_bool(false);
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
