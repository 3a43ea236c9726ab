#pragma once

// A kind of processor is a function from its options to a `Processor`, and a line in registry.cpp.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/services/ingest/ingest_document.hpp"
#include "actors/services/ingest/templated.hpp"
#include "base/json_fields.hpp"

namespace troupe {
struct ClusterState;
}

namespace troupe::ingest {

/// Changes a document, or throws a 400. Thread-safe.
using Processor = std::function<void(IngestDocument&)>;

/// Reads the options of one processor. Any that nobody takes is refused.
class ProcessorOptions : public JsonFields {
 public:
  /// `checked_in` is where stored scripts must exist; null if they need not yet.
  ProcessorOptions(std::string_view type, const Json& object, const ClusterState* checked_in)
      : JsonFields(object, type), checked_in(checked_in) {}

  const Json& value(std::string_view key);
  std::string text(std::string_view key);
  std::string text(std::string_view key, std::string_view otherwise);
  /// Empty if it is absent. One string is a list of one.
  std::vector<std::string> texts(std::string_view key);
  bool flag(std::string_view key, bool otherwise = false) { return take_bool(key).value_or(otherwise); }

  FieldPath path(std::string_view key) { return FieldPath(text(key)); }
  /// `target_field`, which is by default `field`.
  FieldPath target() { return FieldPath(text("target_field", text("field"))); }
  TemplatedPath templated_path(std::string_view key) { return TemplatedPath(text(key)); }

  const ClusterState* const checked_in;
};

/// The `parse_exception` for an option.
Error bad_option(std::string_view key, std::string_view problem);

/// Throws a 400 if there is no such type, or an option is bad.
Processor make_processor(ProcessorOptions& options);
/// Sorted.
std::vector<std::string_view> processor_types();

}  // namespace troupe::ingest
