#include "search/script/painless/document_params.hpp"

#include <algorithm>

namespace troupe::painless {

DocumentParams::DocumentParams(Machine& machine, const Dictionary& given, Heap& heap, Lasting& lasting)
    : machine_(machine), all_(make_map(heap)) {
  constexpr std::array<std::string_view, 4> names = {"doc", "_source", "_doc", "_fields"};
  all_.put_all(given, machine.meter);
  all_.prepare_for(names.size(), machine.meter);
  for (std::size_t i = 0; i < names.size(); ++i) {
    all_.put(Value::of_text(names[i]), {}, machine.meter);
    of_document_[i] = all_.find(Value::of_text(names[i]), machine.meter);
  }
  all_.lasting = &lasting;
}

Value DocumentParams::put(Value key, Value value, Meter& meter) {
  if (is_of_document(all_.find(key, meter))) fail_unsupported(*this);
  return all_.put(key, value, meter);
}

void DocumentParams::assign(MapNode& node, Value value) {
  if (is_of_document(&node)) fail_unsupported(*this);
  all_.assign(node, value);
}

bool DocumentParams::is_of_document(const MapNode* node) const {
  return std::ranges::find(of_document_, node) != of_document_.end();
}

MapNode* DocumentParams::filled(MapNode* node) const {
  if (!is_of_document(node)) return node;
  // A block plan computes ahead of time, for no document. This leaves the expression to the interpreter.
  if (all_.lasting->locked) fail(limit_error, "The document cannot be read here.");
  node->value = machine_.read_input(document_param(node->key.text()).value_or(Input::doc));
  return node;
}

}  // namespace troupe::painless
