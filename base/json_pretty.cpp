#include "base/json_pretty.hpp"

#include <utility>

#include "base/fiber.hpp"
#include "base/json_tokens.hpp"

namespace troupe {

void PrettyPrinter::write(std::string_view json) {
  Pacer pacer;
  for (std::string_view token; !(token = take_json_token(json)).empty(); pacer.tick(1 + token.size() / 64)) {
    const bool closes = token == "}" || token == "]";
    const bool after_opening = std::exchange(just_opened_, token == "{" || token == "[");
    if (closes) --depth_;
    if (closes != after_opening) new_line();
    if (closes && after_opening) out_ += ' ';
    out_ += token == ":" ? " : " : token;
    if (just_opened_) ++depth_;
    if (token == ",") new_line();
    if (out_.size() < JsonWriter::piece_bytes) continue;
    sink_(out_);
    out_.clear();
  }
}

std::string pretty_json(std::string_view json) {
  std::string text;
  PrettyPrinter printer([&](std::string_view piece) { text += piece; });
  printer.write(json);
  printer.finish();
  return text;
}

}  // namespace troupe
