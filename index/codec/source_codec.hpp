#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace troupe {

/// One way to store a block of sources. Files hold its name, so what a name stands for never changes: a new form is a
/// new codec, with a line in `source_codecs`. Thread-safe.
class SourceCodec {
 public:
  /// Encodes the blocks that share a dictionary. Each can be decoded without the others.
  class Encoder {
   public:
    virtual ~Encoder() = default;
    /// Appends to `out`.
    virtual void encode(std::string_view block, std::string& out) = 0;
  };

  virtual ~SourceCodec() = default;

  virtual std::string_view name() const = 0;
  /// `dictionary` must outlive the encoder.
  virtual std::unique_ptr<Encoder> encoder(std::string_view dictionary) const = 0;
  /// Returns whether it filled `block` exactly. It stays within bounds however damaged the bytes are.
  virtual bool decode(std::string_view stored, std::string_view dictionary, std::span<char> block) const = 0;
};

const SourceCodec& lz4_source_codec();

/// All that this release reads.
std::span<const SourceCodec* const> source_codecs();

}  // namespace troupe
