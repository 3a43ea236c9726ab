#include "search/script/painless/machine.hpp"

#include "search/script/painless/document_fields.hpp"
#include "search/script/painless/document_params.hpp"
#include "search/script/painless/json_values.hpp"

namespace troupe::painless {

Machine::Machine(Script script)
    : script_(std::move(script)), fields_(program().fields.size()), stack_(program().main.frame_size) {
  load_params();
}

void Machine::load_params() {
  lasting_heap_.clear();
  lasting_.changed = lasting_.pins_heap = false;
  if (!program().reads(Input::params)) return;
  Value& params = input(Input::params);
  params = from_json(script_.params(), {.heap = lasting_heap_, .meter = meter, .lasting = &lasting_});
  if (program().has_document_params) {
    params = lasting_heap_.make<DocumentParams>(Type::map, *this, params.as<Map>(), lasting_heap_, lasting_);
  }
}

void Machine::set_param(std::string_view name, Value value) {
  if (!program().reads(Input::params)) return;
  meter.begin_run();
  if (lasting_.changed) load_params();
  auto& params = input(Input::params).as<Map>();
  const Value key = Value::of_text(name);
  params.lasting = nullptr;
  params.put(params.find(key, meter) != nullptr ? key : lasting_heap_.copy(name), value, meter);
  params.lasting = &lasting_;
}

void Machine::begin_run() {
  if (!lasting_.pins_heap && !heap.lasts) heap.clear();
  units.clear();
  meter.begin_run();
  meter.spend(program().main.body->weight);
  input(Input::source) = input(Input::stored_fields) = {};
  iterations_ = at_ = 0;
  thrown_ = nullptr;
}

Value Machine::load_input(Input which) {
  if (which == Input::source) return input(which) = from_json(document->source(), {heap, meter});
  const Value fields = from_json(document->stored_fields(), {heap, meter});
  fields.as<Map>().each([&](MapNode& node) { node.value = make_object<FieldLookup>(heap, node.value.as<List>()); },
                        meter);
  return input(which) = fields;
}

FieldValues& Machine::field(std::uint32_t slot) {
  if (fields_[slot] == nullptr) fields_[slot] = &document->field(program().fields[slot]);
  return *fields_[slot];
}

std::shared_ptr<const void>& Machine::cache_slot(const std::string& key) {
  constexpr std::size_t most_entries = 2000;
  constexpr std::size_t longest_key = 1000;
  if (key.size() > longest_key || (cache_.size() >= most_entries && !cache_.contains(key))) {
    fail(limit_error, "The script uses too many, or too long, time zones and date formats.");
  }
  return cache_[key];
}

}  // namespace troupe::painless
