#include "http/api/documents/write_results.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "actors/services/documents/document_update.hpp"
#include "actors/services/documents/ingested_write.hpp"
#include "base/json_writer.hpp"
#include "http/api/documents/document_view.hpp"
#include "http/server/request.hpp"

namespace troupe {
namespace {

// By WriteAction, and by WriteEffect.
constexpr std::array<std::string_view, 4> item_openings = {R"({"index":{)", R"({"create":{)", R"({"update":{)",
                                                           R"({"delete":{)"};
constexpr std::array<std::string_view, 5> result_members = {R"(,"result":"created")", R"(,"result":"updated")",
                                                            R"(,"result":"deleted")", R"(,"result":"not_found")",
                                                            R"(,"result":"noop")"};

void append_number(std::string& out, std::string_view before, std::int64_t number) {
  std::array<char, 20> digits;
  out.append(before).append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr - digits.data());
}

void append_quoted(std::string& out, std::string_view text) {
  const auto is_plain = [](unsigned char c) { return c >= ' ' && c < 0x7F && c != '"' && c != '\\'; };
  if (std::all_of(text.begin(), text.end(), is_plain)) {
    ((out += '"') += text) += '"';
  } else {
    out += JsonWriter().value(text).text();
  }
}

std::string updated_document(const BulkItem& item) {
  JsonWriter out;
  out.begin_object("get");
  const bool found = item.stamp.seq_no >= 0;
  if (found) out.field("_seq_no", item.stamp.seq_no).field("_primary_term", item.stamp.primary_term);
  out.field("found", found);
  if (!item.update->result_source.empty()) {
    const auto source = shown_source(*item.target->mapping, *item.update->fetch, item.update->result_source);
    if (source) out.key("_source").raw(*source);
  }
  return out.end_object().take();
}

std::string failure_members(const BulkItem& item, bool trace) {
  JsonWriter out;
  out.field("_index", item.target != nullptr ? item.target->name : item.index);
  item.id.empty() ? out.field("_id", nullptr) : out.field("_id", item.id);
  item.error->write_members(out.field("status", item.error->status).begin_object("error"));
  if (trace) out.field("stack_trace", error_trace(*item.error));
  return out.end_object().take();
}

std::string dropped_members(const BulkItem& item) {
  JsonWriter out;
  out.field("_index", item.index).field("_id", item.id.empty() ? "auto-generated" : item.id);
  out.field("_version", unversioned(item)).field("result", "noop");
  return out.begin_object("_shards").field("total", 0).field("successful", 0).field("failed", 0).end_object().take();
}

}  // namespace

int status_of(const BulkItem& item) {
  if (item.error) return item.error->status;
  return item.effect == WriteEffect::created ? 201 : item.effect == WriteEffect::not_found ? 404 : 200;
}

void WriteResults::use_index(const IndexMetadata& index) {
  index_ = &index;
  up_to_id_ = JsonWriter().field("_index", index.name).key("_id").take();
  shards_ = fmt::format(R"(,"_shards":{{"total":{},"successful":)", index.replica_count() + 1);
}

void WriteResults::append_members(const BulkItem& item, std::string& out) {
  if (item.dropped) return void(out += dropped_members(item));
  if (item.target != index_) use_index(*item.target);
  append_quoted(out += up_to_id_, item.id);
  append_number(out, R"(,"_version":)", item.stamp.version);
  out += result_members[static_cast<std::size_t>(item.effect)];
  if (item.acknowledged.forced_refresh) out += R"(,"forced_refresh":true)";
  if (item.effect == WriteEffect::noop) {
    out += R"(,"_shards":{"total":0,"successful":0,"failed":0})";
  } else {
    append_number(out, shards_, item.acknowledged.copies);
    out += R"(,"failed":0})";
  }
  if (item.stamp.seq_no >= 0) {
    append_number(out, R"(,"_seq_no":)", item.stamp.seq_no);
    append_number(out, R"(,"_primary_term":)", item.stamp.primary_term);
  }
  if (item.update && item.update->fetch && item.update->fetch->enabled) (out += ',') += updated_document(item);
}

void WriteResults::append_bulk_item(const BulkItem& item, bool trace, std::string& out) {
  out += item_openings[static_cast<std::size_t>(item.action)];
  if (item.error) {
    out += failure_members(item, trace);
  } else {
    append_members(item, out);
    append_number(out, R"(,"status":)", status_of(item));
  }
  out += "}}";
}

}  // namespace troupe
