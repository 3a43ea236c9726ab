#include "base/pacing.hpp"

namespace troupe {

void append_in_pieces(std::string& out, std::string_view text) {
  // With some to spare: a closing quote or bracket must not double a long text's memory.
  if (out.capacity() - out.size() < text.size()) make_room(out, text.size() + piece_bytes);
  for_each_piece(text, [&](std::string_view piece) { out.append(piece); });
  checkpoint();
}

}  // namespace troupe
