#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/json_writer.hpp"

namespace troupe {

/// Indents valid JSON as OpenSearch's `pretty` does. Values stay as they are written.
class PrettyPrinter {
 public:
  explicit PrettyPrinter(JsonWriter::Sink sink) : sink_(std::move(sink)) {}

  /// Each piece ends between two tokens.
  void write(std::string_view json);
  void finish() { sink_(out_ += '\n'); }

 private:
  void new_line() { out_.append(1, '\n').append(2 * depth_, ' '); }

  JsonWriter::Sink sink_;
  std::string out_;
  std::size_t depth_ = 0;
  bool just_opened_ = false;
};

std::string pretty_json(std::string_view json);

}  // namespace troupe
