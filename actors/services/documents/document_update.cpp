#include "actors/services/documents/document_update.hpp"

#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/spelling.hpp"
#include "base/units.hpp"
#include "search/script/variable_script.hpp"

namespace troupe {
namespace {

/// Objects are merged member by member; anything else is replaced. Returns whether `target` changed.
bool merge_partial(Json::Object& target, const Json::Object& changes, Pacer& pacer) {
  target.reserve(target.size() + changes.size());
  std::map<std::string_view, Json*> by_key;
  for (JsonMember& member : target) {
    by_key.emplace(member.key, &member.value);
    pacer.tick(4);
  }
  bool changed = false;
  for (const JsonMember& change : changes) {
    pacer.tick(4);
    const auto found = by_key.find(change.key);
    if (found == by_key.end()) {
      target.push_back(change);
      changed = true;
    } else if (Json& old = *found->second; old.is_object() && change.value.is_object()) {
      changed |= merge_partial(old.members(), change.value.members(), pacer);
    } else if (old != change.value) {
      old = change.value;
      changed = true;
    }
  }
  return changed;
}

/// The script says in `ctx.op` what to do; `write_op` is what it finds there.
DocumentUpdate::Change run_script(const Json& script, const ClusterState& state, Json ctx, std::string_view write_op) {
  using Kind = DocumentUpdate::Change::Kind;
  ctx["op"] = write_op;
  ctx["_now"] = now_millis();
  try {
    VariableScript(parse_update_script(script, state)).update(ctx);
  } catch (const Error& error) {
    if (error.status == 429) throw;
    throw illegal_argument("failed to execute script").caused_by(error);
  }
  const Json op = ctx["op"];
  if (op == "delete") return {Kind::remove, {}};
  if (op != write_op) return {};
  if (!ctx["_source"].is_object()) throw illegal_argument("[ctx._source] must be a map after the script has run");
  return {Kind::write, ctx["_source"].dump()};
}

}  // namespace

void DocumentUpdate::read_body(Json body, Versioning& versioning) {
  for (auto& [key, value] : body.members()) {
    if (key == "doc" || key == "upsert") {
      if (!value.is_object()) {
        throw content_error("[UpdateRequest] {} doesn't support values of type: {}", key, value.token_name());
      }
      (key == "doc" ? doc : upsert) = std::move(value);
    } else if (key == "script") {
      script = std::move(value);
    } else if (key == "doc_as_upsert") {
      doc_as_upsert = value.as_bool();
    } else if (key == "scripted_upsert") {
      scripted_upsert = value.as_bool();
    } else if (key == "detect_noop") {
      detect_noop = value.as_bool();
    } else if (key == "_source") {
      fetch = SourceFilter::parse(value);
    } else if (key == "if_seq_no") {
      versioning.if_seq_no = value.as_long();
    } else if (key == "if_primary_term") {
      versioning.if_primary_term = value.as_long();
    } else {
      const std::vector<std::string_view> known = {"doc",           "upsert",          "script",
                                                   "doc_as_upsert", "scripted_upsert", "detect_noop",
                                                   "_source",       "if_seq_no",       "if_primary_term"};
      throw content_error("[UpdateRequest] unknown field [{}]{}", key, spelling_hint(key, known));
    }
  }
}

DocumentUpdate::Change DocumentUpdate::apply(const ClusterState& state, std::string_view index, std::string_view id,
                                             const StoredDocument* current) const {
  if (current == nullptr) {
    const Json& initial = doc_as_upsert ? doc : upsert;
    if (!scripted_upsert || script.is_null()) return {Change::Kind::write, initial.dump()};
    Change change = run_script(script, state, Json::object({{"_source", initial}}), "create");
    return change.kind == Change::Kind::write ? change : Change();
  }
  Json source = Json::parse(current->source);
  if (script.is_null()) {
    Pacer pacer;
    const bool changed = merge_partial(source.members(), doc.members(), pacer);
    return changed || !detect_noop ? Change{Change::Kind::write, source.dump()} : Change();
  }
  Json ctx = Json::object({{"_index", index}, {"_id", id}, {"_version", current->stamp.version}});
  ctx["_routing"] = current->routing.empty() ? Json() : Json(current->routing);
  ctx["_source"] = std::move(source);
  return run_script(script, state, std::move(ctx), "index");
}

Script parse_update_script(const Json& json, const ClusterState& state) {
  return Script::parse(
      json, [&](const std::string& id) { return find_stored_script(state.custom, id); }, ScriptUse::update);
}

}  // namespace troupe
