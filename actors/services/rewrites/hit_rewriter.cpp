#include "actors/services/rewrites/hit_rewriter.hpp"

namespace troupe {

HitRewriter::HitRewriter(const Rewrite& rewrite, Bulk& bulk) : rewrite_(rewrite), bulk_(bulk) {
  if (rewrite.script) script_.emplace(*rewrite.script);
}

std::optional<BulkItem> HitRewriter::item_for(const ScrolledHit& hit) {
  const StoredDocument& document = hit.document;
  if (rewrite_.kind != Rewrite::Kind::remove && document.source.empty()) {
    throw illegal_argument("[{}][{}] didn't store _source", hit.index, hit.id);
  }
  BulkItem item{.action = rewrite_.kind == Rewrite::Kind::remove ? WriteAction::remove : WriteAction::index,
                .index = hit.index,
                .id = hit.id,
                .routing = document.routing,
                .source = document.source,
                .condition = {WriteCondition::Kind::unchanged, document.stamp.seq_no, document.stamp.primary_term},
                .pipeline = rewrite_.destination.pipeline};
  if (rewrite_.kind == Rewrite::Kind::reindex) redirect(item, document.stamp.version);
  if (script_ && !run_script(hit, item)) return std::nullopt;
  return item;
}

void HitRewriter::redirect(BulkItem& item, std::int64_t version) const {
  const Rewrite::Destination& to = rewrite_.destination;
  item.action = to.action;
  item.index = to.index;
  item.require_alias = to.require_alias;
  if (to.routing) item.routing = *to.routing;
  set_version(item, version);
}

void HitRewriter::set_version(BulkItem& item, std::optional<std::int64_t> version) const {
  const VersionType type = rewrite_.destination.version_type;
  const Versioning versioning = version && type != VersionType::internal ? Versioning{version, type} : Versioning();
  Problems problems;
  item.condition = versioning.condition_for(item, problems);
  problems.throw_if_any();
}

bool HitRewriter::run_script(const ScrolledHit& hit, BulkItem& item) {
  // OpenSearch reads a hit's version only to copy it.
  const bool copies_version =
      rewrite_.kind == Rewrite::Kind::reindex && rewrite_.destination.version_type != VersionType::internal;
  const Json before = Json::object({{"_index", hit.index},
                                    {"_id", hit.id},
                                    {"_version", copies_version ? hit.document.stamp.version : -1},
                                    {"_routing", hit.document.routing.empty() ? Json() : Json(hit.document.routing)}});
  Json ctx = before;
  ctx["op"] = "index";
  ctx["_source"] = Json::parse(hit.document.source);
  script_->update(ctx, VariableScript::SourceOrder::hashed);

  for (const JsonMember& member : ctx.members()) {
    if (member.key != "op" && member.key != "_source" && before.find(member.key) == nullptr) {
      throw illegal_argument("Invalid fields added to context [{}]", member.key);
    }
  }
  if (ctx["op"].is_null()) throw illegal_argument("Script cleared operation type");
  const std::string op = ctx["op"].as_string();
  if (op == "noop") return false;
  if (op != "index" && op != "delete") {
    throw illegal_argument("Operation type [{}] not allowed, only [noop, index, delete] are allowed", op);
  }
  if (op == "delete") {
    item.action = WriteAction::remove;
    if (item.condition.kind == WriteCondition::Kind::absent) item.condition = {};
  }
  item.source = bulk_.keep(ctx["_source"].dump());
  for (const JsonMember& member : before.members()) {
    if (ctx[member.key] != member.value) change_metadata(item, member.key, ctx[member.key]);
  }
  return true;
}

void HitRewriter::change_metadata(BulkItem& item, std::string_view name, const Json& value) const {
  if (rewrite_.kind != Rewrite::Kind::reindex) throw illegal_argument("Modifying [{}] not allowed", name);
  if (name == "_version") return set_version(item, value.is_null() ? std::nullopt : std::optional(value.as_long()));
  std::string_view& text = name == "_index" ? item.index : name == "_id" ? item.id : item.routing;
  text = value.is_null() ? std::string_view() : bulk_.keep(value.as_string());
}

}  // namespace troupe
