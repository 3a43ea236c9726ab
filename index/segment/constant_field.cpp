#include "index/segment/constant_field.hpp"

#include "base/fiber.hpp"
#include "index/segment/segment_writer.hpp"

namespace troupe {

ConstantField::ConstantField(std::string_view name, std::string_view value, DocId doc_count) : name_(name) {
  Bitset present(doc_count);
  for (DocId doc = 0; doc < doc_count; ++doc) present.set(doc);
  FieldLayout layout;
  FieldWriter out(bytes_, layout, FieldEncoder::Kind::keyword, PostingsDetail::docs, present, {});
  Pacer pacer;
  for (DocId doc = 0; doc < doc_count; ++doc, pacer.tick()) out.postings().add(doc, 1);
  out.end_term(value);
  ColumnWriter& column = out.begin_column(false);
  for (DocId doc = 0; doc < doc_count; ++doc, pacer.tick()) {
    column.begin_doc();
    column.add(0);
  }
  out.finish();
  field_.emplace(bytes_.buffer().append(ByteSink::padding, '\0').data(), layout, doc_count);
}

}  // namespace troupe
