#include "index/codec/source_codec.hpp"

#include <array>

namespace troupe {

std::span<const SourceCodec* const> source_codecs() {
  static const std::array all{&lz4_source_codec()};
  return all;
}

}  // namespace troupe
