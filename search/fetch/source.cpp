// A hit's `_source`.

#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "index/source/source_text.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/sub_phase.hpp"

namespace troupe {
namespace {

/// A nested document shows its object alone, without the path that leads there.
void write_hit_source(std::string_view source, bool nested, JsonWriter& out) {
  if (nested) {
    SourceCursor path(source);
    source = path.next() ? path.value() : "{}";
  }
  out.key("_source").raw(source);
}

}  // namespace

SubPhase source_phase(const FetchContext& context) {
  const SourceFilter& filter = context.spec.source;
  if (!filter.enabled) return {};
  if (!context.shard.mapping().source().enabled()) {
    if (filter.keeps_all()) return {};
    throw illegal_argument(
        "unable to fetch fields from _source field: _source is disabled in the mappings for index [{}]",
        context.shard.index().name);
  }
  if (filter.keeps_all()) {
    return [](FetchedDoc& doc, JsonWriter& out) { write_hit_source(doc.visible_source(), !doc.level().empty(), out); };
  }
  return [filter = SourceSelector(filter)](FetchedDoc& doc, JsonWriter& out) {
    write_hit_source(filter.apply(doc.visible_source()), !doc.level().empty(), out);
  };
}

}  // namespace troupe
