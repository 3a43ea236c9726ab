// `drop`, `fail`, `pipeline`, `foreach` and `script`: they decide what runs.

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "actors/services/ingest/session.hpp"

namespace troupe::ingest {

Processor make_drop(ProcessorOptions& /*options*/) {
  return [](IngestDocument& document) { document.dropped = true; };
}

Processor make_fail(ProcessorOptions& options) {
  return [message = TemplatedText(options.text("message"))](IngestDocument& document) {
    // OpenSearch answers 500, after which a shipper sends the document again for ever.
    throw Error(400, "fail_processor_exception", message.of(document));
  };
}

Processor make_pipeline(ProcessorOptions& options) {
  return [name = TemplatedText(options.text("name"))](IngestDocument& document) {
    const std::string id = name.of(document);
    const Pipeline* pipeline = document.session.find(id);
    if (pipeline == nullptr) throw misuse("Pipeline processor configured for non-existent pipeline [{}]", id);
    pipeline->run(document);
  };
}

Processor make_foreach(ProcessorOptions& options) {
  const Steps steps = Step::parse_all(Json::array({options.value("processor")}), options.checked_in);
  if (steps.size() != 1) throw bad_option("processor", "Must specify exactly one processor type");
  return [steps, field = options.path("field"),
          ignore_missing = options.flag("ignore_missing")](IngestDocument& document) {
    const Json* list = document.input(field, ignore_missing);
    if (list == nullptr) return;
    if (!list->is_array()) throw wrong_type(field, *list, "java.util.List");
    // A simulation shows one result for all the items.
    Session& session = document.session;
    const absl::Cleanup retrace = [&session, trace = std::exchange(session.trace, nullptr)] { session.trace = trace; };
    Json items = *list;
    for (Json& item : items.items()) {
      const auto exchange_value = [&] { std::swap(item, document.ingest()["_value"]); };
      exchange_value();
      try {
        Step::run_all(steps, document);
      } catch (const Error&) {
        exchange_value();
        if (document.blamed == steps.front().get()) document.blamed = nullptr;
        throw;
      }
      exchange_value();
      if (document.dropped) return;
    }
    document.set(field, std::move(items));
  };
}

Processor make_script(ProcessorOptions& options) {
  Json definition = Json::object();
  for (const std::string_view key : {"source", "inline", "id", "lang", "params", "options"}) {
    if (const Json* value = options.take(key)) definition[key] = *value;
  }
  return [script = PipelineScript(definition, options.checked_in)](IngestDocument& document) {
    script.in(document.session).update(document.fields, VariableScript::SourceOrder::hashed);
  };
}

}  // namespace troupe::ingest
