#include "actors/services/documents/validation.hpp"

#include "actors/services/documents/document_update.hpp"

namespace troupe {
namespace {

/// A bulk can have one for each of its items.
constexpr std::size_t most_problems_shown = 20;

void validate_update(const DocumentUpdate& update, const WriteCondition& condition, Problems& problems) {
  if (condition.kind == WriteCondition::Kind::unchanged) {
    if (update.retry_on_conflict > 0) problems.add("compare and write operations can not be retried");
    if (update.doc_as_upsert) problems.add("compare and write operations can not be used with upsert");
    if (!update.upsert.is_null()) problems.add("upsert requests don't support `if_seq_no` and `if_primary_term`");
  }
  if (update.script.is_null() && update.doc.is_null()) problems.add("script or doc is missing");
  if (!update.script.is_null() && !update.doc.is_null()) problems.add("can't provide both script and doc");
  if (update.doc_as_upsert && update.doc.is_null()) problems.add("doc must be specified if doc_as_upsert is enabled");
}

}  // namespace

void Problems::add(std::string_view problem) {
  if (++count_ <= most_problems_shown) text_ += fmt::format("{}: {};", count_, problem);
}

void Problems::throw_if_any() const {
  if (count_ > 0) throw Error(400, "action_request_validation_exception", "Validation Failed: " + text_);
}

VersionType parse_version_type(std::string_view name) {
  if (name == "internal") return VersionType::internal;
  if (name == "external" || name == "external_gt") return VersionType::external;
  if (name == "external_gte") return VersionType::external_gte;
  throw illegal_argument("No version type match [{}]", name);
}

WriteCondition Versioning::condition_for(const BulkItem& item, Problems& problems) const {
  using Kind = WriteCondition::Kind;
  if (if_seq_no && *if_seq_no < 0)
    throw illegal_argument("sequence numbers must be non negative. got [{}].", *if_seq_no);
  const std::int64_t term = if_primary_term.value_or(0);
  if (term < 0) throw illegal_argument("primary term must be non negative. got [{}]", term);
  const bool external = type != VersionType::internal;

  if (item.action == WriteAction::create) {
    if (external) {
      problems.add("create operations only support internal versioning. use index instead");
    } else if (version) {
      problems.add("create operations do not support explicit versions. use index instead");
    } else if (if_seq_no || term != 0) {
      problems.add("create operations do not support compare and set. use index instead");
    }
    return {Kind::absent};
  }
  if (item.action == WriteAction::index && item.id.empty() && (external || version || if_seq_no)) {
    problems.add("an id must be provided if version type or value are set");
    return {};
  }

  if (external && version.value_or(-1) < 0) {
    problems.add(fmt::format("illegal version value [{}] for version type [{}]", version.value_or(-3),
                             type == VersionType::external ? "EXTERNAL" : "EXTERNAL_GTE"));
  }
  if (!external && version) {
    problems.add(
        "internal versioning can not be used for optimistic concurrency control. Please use `if_seq_no` and "
        "`if_primary_term` instead");
  }
  if (if_seq_no && (external || version)) problems.add("compare and write operations can not use versioning");
  if (if_seq_no && term == 0) problems.add("ifSeqNo is set, but primary term is [0]");
  if (!if_seq_no && term != 0) problems.add(fmt::format("ifSeqNo is unassigned, but primary term is [{}]", term));

  if (if_seq_no) return {Kind::unchanged, *if_seq_no, term};
  if (external) return {type == VersionType::external ? Kind::external : Kind::external_gte, version.value_or(0)};
  return {};
}

void validate_items(std::span<const BulkItem> items) {
  Problems problems;
  for (const BulkItem& item : items) {
    if (item.index.empty()) problems.add("index is missing");
    if (item.id.empty() && (item.action == WriteAction::update || item.action == WriteAction::remove)) {
      problems.add("id is missing");
    }
    if (item.id.size() > max_id_bytes) {
      problems.add(fmt::format("id [{}] is too long, must be no longer than {} bytes but was: {}",
                               item.id.substr(0, 4 * max_id_bytes), max_id_bytes, item.id.size()));
    }
    if (item.update) validate_update(*item.update, item.condition, problems);
  }
  problems.throw_if_any();
}

}  // namespace troupe
