#include "index/codec/zstd_blocks.hpp"

// These parts of the interface are not stable, so the library is linked statically. The frames' format is.
#define ZDICT_STATIC_LINKING_ONLY
#define ZSTD_STATIC_LINKING_ONLY
#include <zdict.h>
#include <zstd.h>

#include <new>

#include "base/error.hpp"

namespace troupe {
namespace {

constexpr int zstd_level = 3;

template <class T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

ZSTD_CDict* compression_dictionary(std::string_view bytes) {
  // The level's own tables are sized for one small block, and would forget most of a large dictionary. Short matches
  // cost more than they save, and are slow to decode.
  ZSTD_compressionParameters parameters = ZSTD_getCParams(zstd_level, 0, bytes.size());
  parameters.strategy = ZSTD_greedy;
  parameters.hashLog = 19;
  parameters.chainLog = 17;
  parameters.searchLog = 3;
  parameters.minMatch = 6;
  return ZSTD_createCDict_advanced(bytes.data(), bytes.size(), ZSTD_dlm_byCopy, ZSTD_dct_auto, parameters,
                                   ZSTD_defaultCMem);
}

ZSTD_DCtx* new_decoding_context() {
  ZSTD_DCtx* const context = allocated(ZSTD_createDCtx());
  ZSTD_DCtx_setParameter(context, ZSTD_d_format, ZSTD_f_zstd1_magicless);
  return context;
}

}  // namespace

std::string train_zstd_dictionary(std::string_view samples, std::span<const std::size_t> sizes,
                                  std::size_t most_bytes) {
  std::string dictionary(most_bytes, '\0');
  const ZDICT_fastCover_params_t parameters{
      .k = 256, .d = 8, .f = 20, .accel = 4, .zParams = {.compressionLevel = zstd_level}};
  const std::size_t size = ZDICT_trainFromBuffer_fastCover(dictionary.data(), dictionary.size(), samples.data(),
                                                           sizes.data(), sizes.size(), parameters);
  dictionary.resize(ZDICT_isError(size) != 0 ? 0 : size);
  return dictionary;
}

ZstdEncoder::ZstdEncoder(std::string_view dictionary)
    : dictionary_(allocated(compression_dictionary(dictionary)), ZSTD_freeCDict),
      context_(allocated(ZSTD_createCCtx()), ZSTD_freeCCtx) {
  ZSTD_CCtx_refCDict(context_.get(), dictionary_.get());
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_format, ZSTD_f_zstd1_magicless);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_dictIDFlag, 0);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_contentSizeFlag, 0);
}

void ZstdEncoder::append(std::string_view block, std::string& out) {
  const std::size_t at = out.size();
  out.resize(at + ZSTD_compressBound(block.size()));
  const std::size_t size = ZSTD_compress2(context_.get(), &out[at], out.size() - at, block.data(), block.size());
  if (ZSTD_isError(size) != 0) throw illegal_state("cannot compress sources: {}", ZSTD_getErrorName(size));
  out.resize(at + size);
}

ZstdDecoder::ZstdDecoder(std::string_view dictionary)
    : dictionary_(allocated(ZSTD_createDDict_byReference(dictionary.data(), dictionary.size())), ZSTD_freeDDict) {}

bool ZstdDecoder::decode(std::string_view stored, std::span<char> block) const {
  // No fiber pauses between here and the return, so those of a thread can share it.
  thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(new_decoding_context(),
                                                                                     ZSTD_freeDCtx);
  return ZSTD_decompress_usingDDict(context.get(), block.data(), block.size(), stored.data(), stored.size(),
                                    dictionary_.get()) == block.size();
}

}  // namespace troupe
