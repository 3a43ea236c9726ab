#include "actors/services/ingest/step.hpp"

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "actors/services/ingest/session.hpp"
#include "actors/services/ingest/simulation.hpp"
#include "base/pacing.hpp"

namespace troupe::ingest {
namespace {

/// Of steps within each other, which bounds the use of the stack.
constexpr std::size_t most_step_depth = 100;
constexpr std::size_t steps_of_a_processor = 100;

}  // namespace

Steps Step::parse_all(const Json& definitions, const ClusterState* checked_in) {
  if (!definitions.is_array())
    throw parse_error("expected a list of processors, but found [{}]", definitions.token_name());
  Steps steps;
  for (const Json& entry : paced(definitions.items())) {
    if (!entry.is_object()) throw parse_error("expected a processor, but found [{}]", entry.token_name());
    for (const auto& [type, definition] : entry.members()) {
      const bool is_bare_script = type == "script" && definition.is_string();
      push_paced(steps, std::make_shared<const Step>(
                            type, is_bare_script ? Json::object({{"source", definition}}) : definition, checked_in));
      checkpoint();
    }
  }
  return steps;
}

Step::Step(std::string type, const Json& definition, const ClusterState* checked_in) : type_(std::move(type)) {
  try {
    if (!definition.is_object()) throw parse_error("the options of processor [{}] must be an object", type_);
    ProcessorOptions options(type_, definition, checked_in);
    read(options);
  } catch (Error& error) {
    if (error.details.find("processor_type") != nullptr) throw;
    error.details["processor_type"] = type_;
    if (tag_) error.details["processor_tag"] = *tag_;
    throw;
  }
}

void Step::read(ProcessorOptions& options) {
  tag_ = options.take_string("tag");
  description_ = options.take_string("description");
  processor_ = make_processor(options);
  name_ = type_ + (type_ == "pipeline" ? ':' + options.text("name") : "") + (tag_ ? ':' + *tag_ : "");
  if (const Json* condition = options.take("if")) condition_.emplace(*condition, options.checked_in);
  ignores_failure_ = options.flag("ignore_failure");
  if (const Json* handlers = options.take("on_failure")) {
    on_failure_ = parse_all(*handlers, options.checked_in);
    if (on_failure_.empty()) throw bad_option("on_failure", "processors list cannot be empty");
  }
  if (const JsonMember* unknown = options.leftover()) {
    throw parse_error("processor [{}] doesn't support one or more provided configuration parameters [{}]", type_,
                      unknown->key);
  }
}

void Step::run_all(const Steps& steps, IngestDocument& document) {
  const absl::Cleanup leave = [&] { --document.depth; };
  if (++document.depth > most_step_depth)
    throw illegal_argument("processors may be nested at most [{}] levels deep", most_step_depth);
  for (auto step = steps.begin(); step != steps.end() && !document.dropped; ++step) (*step)->run(document);
}

void Step::recover(const Steps& handlers, const Error& error, IngestDocument& document) {
  const Error* root = &error;
  while (!root->cause.empty()) root = &root->cause.front();
  const Step* blamed = std::exchange(document.blamed, nullptr);
  Json& ingest = document.ingest();
  ingest["on_failure_message"] = root->reason;
  ingest["on_failure_processor_type"] = blamed != nullptr ? Json(document.blamed_type) : Json();
  ingest["on_failure_processor_tag"] = blamed != nullptr && blamed->tag_ ? Json(*blamed->tag_) : Json();
  if (!document.blamed_pipeline.empty()) ingest["on_failure_pipeline"] = document.blamed_pipeline;
  const auto forget = [&] {
    for (const char* key :
         {"on_failure_message", "on_failure_processor_type", "on_failure_processor_tag", "on_failure_pipeline"})
      ingest.erase(key);
  };
  try {
    run_all(handlers, document);
  } catch (const Error&) {
    forget();
    throw;
  }
  forget();
}

void Step::run(IngestDocument& document) const {
  document.spend(steps_of_a_processor);
  // As in OpenSearch, the failure of a condition is not one of its processor.
  try {
    document.check_limits();
    if (condition_ && !condition_holds(document)) {
      if (document.session.trace != nullptr) trace(document, "skipped")["if"]["result"] = false;
      return;
    }
  } catch (const Error& error) {
    blame(document, condition_.has_value());
    if (document.session.trace != nullptr) trace(document, "error")["error"] = simulated_error(error);
    throw;
  }
  const std::optional<Error> error = attempt(document);
  if (!error) return;
  if (ignores_failure_) {
    document.blamed = nullptr;
    return;
  }
  // Outside its own handlers and verbose simulations, OpenSearch knows a processor with a condition only as that.
  blame(document, condition_ && on_failure_.empty() && document.session.trace == nullptr);
  if (on_failure_.empty()) throw Error(*error);
  recover(on_failure_, *error, document);
}

bool Step::condition_holds(IngestDocument& document) const {
  const absl::Cleanup timed = [&] { document.read_clock(); };
  return !condition_ || condition_->in(document.session).holds_for(document.fields);
}

std::optional<Error> Step::attempt(IngestDocument& document) const {
  Session& session = document.session;
  Counters::Run counted(session.counting(counters_), session.stripe, document.now());
  const absl::Cleanup timed = [&] { document.read_clock(); };
  // The results of another pipeline's processors follow that of the one that calls it.
  const bool calls = type_ == "pipeline";
  const std::size_t traced = session.trace != nullptr ? session.trace->size() + 1 : 0;
  if (traced != 0 && calls) trace(document, "success");
  try {
    processor_(document);
  } catch (const Error& error) {
    if (error.status == 429) throw;
    if (traced == 0 || session.trace->size() > traced) return error;
    if (calls) session.trace->pop_back();
    Json& result = trace(document, ignores_failure_ ? "error_ignored" : "error");
    (ignores_failure_ ? result["ignored_error"] : result)["error"] = simulated_error(error);
    if (ignores_failure_) result["doc"] = simulated_document(document);
    return error;
  }
  counted.succeed();
  if (traced != 0 && !calls) {
    Json& result = trace(document, document.dropped ? "dropped" : "success");
    if (!document.dropped) result["doc"] = simulated_document(document);
  }
  return std::nullopt;
}

void Step::blame(IngestDocument& document, bool as_conditional) const {
  if (document.blamed != nullptr) return;
  document.blamed = this;
  document.blamed_type = as_conditional ? "conditional" : std::string_view(type_);
  document.blamed_pipeline = document.pipelines.size() > 1 ? document.pipelines.back() : std::string_view();
}

Json& Step::trace(IngestDocument& document, std::string_view status) const {
  Json result = Json::object({{"processor_type", type_}, {"status", status}});
  if (description_) result["description"] = *description_;
  if (tag_) result["tag"] = *tag_;
  if (condition_) result["if"] = Json::object({{"condition", condition_->text()}, {"result", true}});
  push_paced(*document.session.trace, std::move(result));
  return document.session.trace->back();
}

Json Step::stats() const {
  return Json::object(
      {{name_, Json::object({{"type", condition_ ? "conditional" : type_}, {"stats", counters_.to_json()}})}});
}

}  // namespace troupe::ingest
