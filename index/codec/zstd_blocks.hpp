#pragma once

// Small blocks that share a trained dictionary. Each is a Zstandard frame without its magic number.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_CDict_s;
struct ZSTD_DDict_s;

namespace troupe {

/// A dictionary of at most `most_bytes` for blocks like `samples`, which lie one after another and have `sizes`. It is
/// empty if they are too few to learn from.
std::string train_zstd_dictionary(std::string_view samples, std::span<const std::size_t> sizes, std::size_t most_bytes);

class ZstdEncoder {
 public:
  explicit ZstdEncoder(std::string_view dictionary);

  void append(std::string_view block, std::string& out);

 private:
  std::unique_ptr<ZSTD_CDict_s, std::size_t (*)(ZSTD_CDict_s*)> dictionary_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
};

/// Thread-safe.
class ZstdDecoder {
 public:
  /// `dictionary` must outlive it.
  explicit ZstdDecoder(std::string_view dictionary);

  /// Returns whether it filled `block` exactly. It stays within bounds however damaged the bytes are.
  bool decode(std::string_view stored, std::span<char> block) const;

 private:
  std::unique_ptr<ZSTD_DDict_s, std::size_t (*)(ZSTD_DDict_s*)> dictionary_;
};

}  // namespace troupe
