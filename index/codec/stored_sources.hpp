#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "index/codec/doc_window.hpp"

namespace troupe {

/// A segment's sources, in blocks that are decoded one at a time. Each codec is a subclass. A view of mapped memory;
/// thread-safe.
class StoredSources {
 public:
  /// Keeps the last block that it decoded, for those who read documents in order.
  class Reader {
   public:
    explicit Reader(const StoredSources& sources) : sources_(sources) {}
    /// Valid until the next call.
    std::string_view source(DocId doc);

   private:
    friend StoredSources;

    const StoredSources& sources_;
    /// The block holds a size and the bytes for each of its documents.
    std::unique_ptr<char[]> block_;  // NOLINT(modernize-avoid-c-arrays): not initialised
    std::size_t capacity_ = 0;
    DocId end_doc_ = 0;
    /// The last document that was read, and where its entry starts.
    DocId doc_ = 0;
    const char* entry_ = nullptr;
    std::string restored_;
  };

  virtual ~StoredSources() = default;

  /// Checks every block.
  void verify(DocId doc_count) const;

 protected:
  /// The documents [first, end).
  struct DocRange {
    DocId first;
    DocId end;
  };

  /// Where `decode` puts a block of that size.
  static char* room_in(Reader& reader, std::size_t size);
  /// Decodes the block that holds `doc`. Throws `corrupt_index` if it is damaged.
  virtual DocRange decode(DocId doc, Reader& reader) const = 0;
  /// The source that a block's `entry` stands for. It may lie in `scratch`.
  virtual std::string_view restore(DocId /*doc*/, std::string_view entry, std::string& /*scratch*/) const {
    return entry;
  }
};

}  // namespace troupe
