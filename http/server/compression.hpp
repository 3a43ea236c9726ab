#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace troupe {

/// Inflates gzip or zlib data. Throws a 413 as soon as the result passes `max_bytes`, and a 400 if it is damaged.
std::string inflate_body(std::string_view compressed, std::size_t max_bytes);

/// Compresses one piece after another.
class GzipWriter {
 public:
  GzipWriter();
  GzipWriter(const GzipWriter&) = delete;
  GzipWriter& operator=(const GzipWriter&) = delete;
  ~GzipWriter();

  /// The bytes that are ready, which may be none; with `last`, all.
  std::string write(std::string_view bytes, bool last);

 private:
  std::unique_ptr<z_stream_s> stream_;
};

/// Whether an Accept-Encoding header allows gzip.
bool accepts_gzip(std::string_view accept_encoding);

}  // namespace troupe
