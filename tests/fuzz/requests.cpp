// What clients and other nodes send.

#include "base/msgpack.hpp"
#include "base/time/date_math.hpp"
#include "http/api/documents/bulk_parser.hpp"
#include "search/phases/search_request.hpp"
#include "search/phases/shard_results.hpp"
#include "search/script/document_script.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/test_index.hpp"

namespace troupe::fuzz {
namespace {

constexpr std::string_view mappings = R"({"properties": {
  "t": {"type": "text"}, "k": {"type": "keyword"}, "n": {"type": "long"}, "f": {"type": "float"}, "d": {"type": "date"},
  "ip": {"type": "ip"}, "g": {"type": "geo_point"}, "r": {"type": "integer_range"}, "c": {"type": "completion"},
  "o": {"type": "nested", "properties": {"k": {"type": "keyword"}}}, "x": {"type": "flat_object"}}})";

/// A fresh context over one small index.
ShardContext sample_shard() {
  static test::TestIndex index(mappings);
  static const ShardReader reader = [] {
    index.add(R"({"t": "a quick fox 삼성", "k": ["a", "b"], "n": 1, "f": 0.5, "d": "2024-01-31", "ip": "10.0.0.1"})");
    index.add(R"({"t": "a fox", "g": [1, 2], "r": {"gte": 1}, "c": "fox", "o": [{"k": "a"}], "x": {"a": 1}})");
    return index.reader();
  }();
  return {reader, index.cluster_settings, 0};
}

void run_query(const Query& query) {
  ShardContext shard = sample_shard();
  const WeightPtr weight = query.weigh(shard, {});
  weight->describe();
  const SegmentView& segment = shard.snapshot().segments().front();
  for (DocId doc = 0; doc < segment.segment->doc_count(); ++doc) weight->explain(segment, doc);
}

}  // namespace

void search_body(std::string_view bytes) {
  test::PlainParseContext context;
  const auto request = SearchRequest::parse({.body = Json::parse(bytes)}, &context);
  if (request->query) run_query(*request->query);
}

void query_string(std::string_view bytes) {
  test::PlainParseContext context;
  for (const char* syntax : {"simple_query_string", "query_string"}) {
    // Through its text, as a request comes, so that it is UTF-8.
    const Json query = Json::object({{syntax, Json::object({{"query", bytes}})}});
    run_query(*parse_query(Json::parse(query.dump()), context));
  }
}

void script(std::string_view bytes) {
  test::PlainParseContext context;
  const Script compiled = Script::parse(Json::parse(Json(bytes).dump()), context, ScriptUse::field);
  ShardContext shard = sample_shard();
  DocumentScript running(compiled, shard);
  running.begin_segment(shard.snapshot().segments().front());
  running.field_values(0);
}

/// A line with a format, then a date.
void date(std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  const DateFormat format = end == std::string_view::npos ? DateFormat() : DateFormat(bytes.substr(0, end));
  format.format(parse_date_math(bytes.substr(end + 1), format, {}, bytes.size() % 2 == 0, 0));
}

void document(std::string_view bytes) {
  static const MappingPtr known = Mapping::parse(Json::parse(mappings), {});
  Document parsed{.id = "1", .source = std::string(bytes)};
  if (const auto update = known->parse_document(parsed)) known->merge(*update)->parse_document(parsed);
}

void bulk(std::string_view bytes) {
  Bulk parsed;
  parse_bulk(bytes, {.index = "index"}, parsed);
}

void node_message(std::string_view bytes) {
  if (bytes.empty()) return;
  if (bytes.front() % 2 == 0) {
    unpack<SearchSource>(bytes.substr(1));
  } else {
    unpack<ShardResult>(bytes.substr(1));
  }
}

}  // namespace troupe::fuzz
