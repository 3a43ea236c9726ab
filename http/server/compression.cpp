#include "http/server/compression.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"
#include "http/server/wire.hpp"

namespace troupe {
namespace {

/// What zlib handles between two checkpoints.
constexpr std::size_t zlib_step = 16 << 10;
/// Added to zlib's window bits: to write gzip, and to read either gzip or zlib.
constexpr int gzip_framing = 16;
constexpr int any_framing = 32;

/// Its memory counts for the request.
z_stream charged_stream() {
  return {.zalloc = [](void*, uInt count, uInt size) { return operator new (std::size_t{count} * size, std::nothrow); },
          .zfree = [](void*, void* block) { operator delete(block); }};
}

/// Gives `stream` a step of `input` if it has used the last, calls `code`, and appends what comes out to `out`.
int run_zlib(z_stream& stream, std::string_view& input, std::string& out, int (*code)(z_stream*, int), int last_flush) {
  checkpoint();
  if (stream.avail_in == 0) {
    stream.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream.avail_in = std::min(input.size(), zlib_step);
    input.remove_prefix(stream.avail_in);
  }
  char buffer[zlib_step];
  stream.next_out = reinterpret_cast<Bytef*>(buffer);
  stream.avail_out = sizeof buffer;
  const int status = code(&stream, input.empty() ? last_flush : Z_NO_FLUSH);
  out.append(buffer, sizeof buffer - stream.avail_out);
  return status;
}

}  // namespace

std::string inflate_body(std::string_view compressed, std::size_t max_bytes) {
  z_stream stream = charged_stream();
  if (inflateInit2(&stream, MAX_WBITS + any_framing) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, inflateEnd);
  std::string out;
  for (;;) {
    const int status = run_zlib(stream, compressed, out, inflate, Z_NO_FLUSH);
    if (out.size() > max_bytes) throw body_too_large(max_bytes);

    if (status == Z_STREAM_END) {
      if (stream.avail_in == 0 && compressed.empty()) return out;
      inflateReset(&stream);  // A gzip file may be several in a row.
    } else if (status != Z_OK) {
      throw illegal_argument("cannot decompress the request body: {}", stream.msg ? stream.msg : "it ends too early");
    }
  }
}

GzipWriter::GzipWriter() : stream_(std::make_unique<z_stream>(charged_stream())) {
  constexpr int memory_level = 8;
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzip_framing, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

GzipWriter::~GzipWriter() { deflateEnd(stream_.get()); }

std::string GzipWriter::write(std::string_view bytes, bool last) {
  std::string out;
  while (last || !bytes.empty() || stream_->avail_in > 0) {
    if (run_zlib(*stream_, bytes, out, deflate, last ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_END) break;
  }
  return out;
}

bool accepts_gzip(std::string_view accept_encoding) {
  for (std::string& coding : split_list(accept_encoding)) {
    std::erase(coding, ' ');
    if (coding == "gzip") return true;
    if (coding.starts_with("gzip;q=")) return parse_number<double>(coding.substr(7)).value_or(0) > 0;
  }
  return false;
}

}  // namespace troupe
