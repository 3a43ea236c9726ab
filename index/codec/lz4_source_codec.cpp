// LZ4's block format, in which a match may reach back into the dictionary.

#include <lz4.h>

#include <utility>

#include "index/codec/source_codec.hpp"

namespace troupe {
namespace {

class Lz4Encoder final : public SourceCodec::Encoder {
 public:
  explicit Lz4Encoder(std::string_view dictionary) {
    LZ4_loadDict(LZ4_initStream(&primed_, sizeof primed_), dictionary.data(), dictionary.size());
  }

  void encode(std::string_view block, std::string& out) override {
    const std::size_t at = out.size();
    const int room = LZ4_compressBound(block.size());
    out.resize(at + room);
    LZ4_stream_t stream = primed_;
    out.resize(at + LZ4_compress_fast_continue(&stream, block.data(), &out[at], block.size(), room, 1));
  }

 private:
  /// The state after reading the dictionary. Each block starts from a copy.
  LZ4_stream_t primed_;
};

class Lz4Codec final : public SourceCodec {
 public:
  std::string_view name() const override { return "lz4"; }

  std::unique_ptr<Encoder> encoder(std::string_view dictionary) const override {
    return std::make_unique<Lz4Encoder>(dictionary);
  }

  bool decode(std::string_view stored, std::string_view dictionary, std::span<char> block) const override {
    const int size = LZ4_decompress_safe_usingDict(stored.data(), block.data(), stored.size(), block.size(),
                                                   dictionary.data(), dictionary.size());
    return std::cmp_equal(size, block.size());
  }
};

}  // namespace

const SourceCodec& lz4_source_codec() {
  // It is never destroyed, because threads may still read segments while the process exits.
  static const auto* const codec = new Lz4Codec;
  return *codec;
}

}  // namespace troupe
