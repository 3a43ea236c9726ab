#include "index/codec/stored_sources.hpp"

#include "base/bytes.hpp"

namespace troupe {

std::string_view StoredSources::Reader::source(DocId doc) {
  if (doc < doc_ || doc >= end_doc_) {
    end_doc_ = 0;
    const DocRange docs = sources_.decode(doc, *this);
    doc_ = docs.first;
    end_doc_ = docs.end;
    entry_ = block_.get();
  }
  ByteReader in(entry_);
  for (; doc_ < doc; ++doc_) in.sized();
  entry_ = in.position();
  return sources_.restore(doc, in.sized(), restored_);
}

char* StoredSources::room_in(Reader& reader, std::size_t size) {
  if (reader.capacity_ < size) {
    reader.block_.reset(new char[size + size / 4]);  // NOLINT(modernize-make-unique)
    reader.capacity_ = size + size / 4;
  }
  return reader.block_.get();
}

void StoredSources::verify(DocId doc_count) const {
  Reader reader(*this);
  for (DocId doc = 0; doc < doc_count;) doc = decode(doc, reader).end;
}

}  // namespace troupe
