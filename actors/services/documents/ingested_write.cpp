#include "actors/services/documents/ingested_write.hpp"

#include <utility>

#include "actors/services/documents/validation.hpp"
#include "actors/services/ingest/session.hpp"
#include "base/json_writer.hpp"
#include "base/pacing.hpp"
#include "index/source/plain_json.hpp"

namespace troupe {
namespace {

Json with_metadata(const BulkItem& item, Json fields) {
  using Kind = WriteCondition::Kind;
  const WriteCondition& condition = item.condition;
  const bool external = condition.kind == Kind::external || condition.kind == Kind::external_gte;
  // Pipelines mostly add fields.
  constexpr std::size_t usual_additions = 18;
  make_room(fields.members(), usual_additions);
  fields["_index"] = item.index;
  fields["_id"] = item.id.empty() ? Json() : Json(item.id);
  if (!item.routing.empty()) fields["_routing"] = item.routing;
  const auto [kind, number, term] = condition;
  fields["_version"] = external ? number : unversioned(item);
  fields["_version_type"] = !external ? "internal" : kind == Kind::external ? "external" : "external_gte";
  if (kind == Kind::unchanged) {
    fields["_if_seq_no"] = number;
    fields["_if_primary_term"] = term;
  }
  return fields;
}

/// Null if it is missing or null.
const Json* metadata_value(const Json& fields, std::string_view name) {
  const Json* value = fields.find(name);
  if (value == nullptr || value->is_null()) return nullptr;
  if (!value->is_scalar()) throw illegal_argument("a pipeline has made a list or an object of [{}]", name);
  return value;
}

}  // namespace

Json parse_ingested(std::string_view source) {
  if (std::optional<Json> plain = parse_plain_json(source); plain && plain->is_object()) return std::move(*plain);
  Json json;
  try {
    json = Json::parse(source);
  } catch (const Error& error) {
    throw mapper_error("failed to parse").caused_by(error);
  }
  if (!json.is_object()) throw mapper_error("failed to parse: a document must be an object");
  return json;
}

IngestedWrite::IngestedWrite(ingest::Session& session, const BulkItem& item, Json source)
    : document_(session, with_metadata(item, std::move(source))) {}

void IngestedWrite::run(std::string_view pipeline) {
  if (!pipeline.empty() && !dropped()) document_.session.run(pipeline, document_);
}

void IngestedWrite::run_final(std::string_view pipeline) {
  if (pipeline.empty()) return;
  const std::string before = index();
  run(pipeline);
  if (!dropped() && index() != before) throw misuse("final pipeline [{}] can't change the target index", pipeline);
}

const std::string& IngestedWrite::index() const {
  const Json* name = document_.fields.find("_index");
  if (name == nullptr || !name->is_string() || name->string().empty())
    throw illegal_argument("a pipeline has left no name of an index in [_index]");
  return name->string();
}

Json IngestedWrite::source() && {
  std::erase_if(document_.fields.members(),
                [](const JsonMember& member) { return ingest::is_metadata_field(member.key); });
  return std::move(document_.fields);
}

std::string IngestedWrite::source_text(std::size_t size_before) const {
  JsonWriter out;
  out.reserve(size_before + std::min<std::size_t>(size_before, 256));
  out.begin_object();
  for (const auto& [key, value] : document_.fields.members()) {
    if (!ingest::is_metadata_field(key)) out.field(key, value);
  }
  return out.end_object().take();
}

WriteCondition IngestedWrite::condition_for(const BulkItem& item) const {
  const auto number = [&](std::string_view name) {
    const Json* value = metadata_value(document_.fields, name);
    return value != nullptr ? std::optional(value->as_long()) : std::nullopt;
  };
  const Json* type = metadata_value(document_.fields, "_version_type");
  Versioning versioning{number("_version"),
                        type != nullptr ? parse_version_type(type->as_string()) : VersionType::internal,
                        number("_if_seq_no"), number("_if_primary_term")};
  if (versioning.version == unversioned(item)) versioning.version.reset();
  Problems problems;
  const WriteCondition condition = versioning.condition_for(item, problems);
  problems.throw_if_any();
  return condition;
}

void IngestedWrite::apply_to(BulkItem& item, Bulk& texts) const {
  const auto take = [&](std::string_view name, std::string_view& text) {
    const Json* value = metadata_value(document_.fields, name);
    if (value == nullptr) {
      text = {};
    } else if (!value->is_string() || value->string() != text) {
      text = texts.keep(value->as_string());
    }
    return value != nullptr;
  };
  take("_index", item.index);
  take("_routing", item.routing);
  if (take("_id", item.id) && item.id.empty()) throw illegal_argument("if _id is specified it must not be empty");
  validate_items({&item, 1});
  item.condition = condition_for(item);
  item.source = texts.keep(source_text(item.source.size()));
}

}  // namespace troupe
