#include "index/metadata/index_metadata.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json_fields.hpp"

namespace troupe {
namespace {

constexpr unsigned bit_of(Access access) { return 1U << static_cast<unsigned>(access); }

constexpr IndexBlock index_blocks[] = {
    {"index.blocks.read_only", 5, 403, "index read-only (api)",
     bit_of(Access::write) | bit_of(Access::write_metadata) | bit_of(Access::delete_index)},
    {"index.blocks.read", 7, 403, "index read (api)", bit_of(Access::read)},
    {"index.blocks.write", 8, 403, "index write (api)", bit_of(Access::write)},
    {"index.blocks.metadata", 9, 403, "index metadata (api)",
     bit_of(Access::read_metadata) | bit_of(Access::write_metadata) | bit_of(Access::delete_index)},
    {"index.blocks.read_only_allow_delete", 12, 429,
     "disk usage exceeded flood-stage watermark, index has read-only-allow-delete block",
     bit_of(Access::write) | bit_of(Access::write_metadata)},
};

}  // namespace

Alias Alias::take_from(JsonFields& fields) {
  Alias alias;
  if (const Json* filter = fields.take("filter"); filter != nullptr && !filter->members().empty())
    alias.filter = *filter;
  const std::string routing = fields.take_string("routing").value_or("");
  alias.index_routing = fields.take_string("index_routing").value_or(routing);
  alias.search_routing = fields.take_string("search_routing").value_or(routing);
  alias.is_write_index = fields.take_bool("is_write_index");
  alias.is_hidden = fields.take_bool("is_hidden");
  return alias;
}

Alias Alias::from_json(const Json& definition) {
  if (definition.is_null()) return {};
  JsonFields fields(definition, "alias");
  Alias alias = take_from(fields);
  fields.finish();
  return alias;
}

Json Alias::to_json() const {
  Json json = Json::object();
  if (!filter.is_null()) json["filter"] = filter;
  if (!index_routing.empty()) json["index_routing"] = index_routing;
  if (!search_routing.empty()) json["search_routing"] = search_routing;
  if (is_write_index) json["is_write_index"] = *is_write_index;
  if (is_hidden) json["is_hidden"] = *is_hidden;
  return json;
}

Json aliases_to_json(const Aliases& aliases) {
  Json json = Json::object();
  for (const auto& [name, alias] : paced(aliases, 8)) push_paced(json.members(), {name, alias.to_json()});
  return json;
}

bool IndexBlock::forbids(Access access) const { return (forbidden & bit_of(access)) != 0; }

IndexMetadata IndexMetadata::from_stored(const Json& stored) {
  JsonFields fields(stored, "index metadata");
  IndexMetadata index{.name = fields.require("name").string(),
                      .settings = Settings::from_json(fields.require("settings"))};
  index.mapping = Mapping::parse(fields.require("mappings"), index.settings);
  index.take_head(fields);
  for (const auto& [name, alias] : paced(fields.require("aliases").members(), 16))
    index.aliases[name] = Alias::from_json(alias);
  fields.finish();
  return index;
}

Json IndexMetadata::to_stored() const {
  Json stored = stored_head();
  stored["name"] = name;
  stored["settings"] = settings.to_json(true);
  stored["mappings"] = mapping->to_json();
  stored["aliases"] = aliases_to_json(aliases);
  return stored;
}

Json IndexMetadata::stored_head() const {
  Json head = Json::object({{"uuid", uuid},
                            {"shard_count", shard_count},
                            {"routing_shard_count", routing_shard_count},
                            {"version", version},
                            {"closed", closed}});
  if (!data_stream.empty()) head["data_stream"] = data_stream;
  if (rolled_over_millis != 0) head["rolled_over"] = rolled_over_millis;
  return head;
}

void IndexMetadata::take_head(JsonFields& fields) {
  uuid = fields.require("uuid").string();
  shard_count = fields.require("shard_count").as_int();
  routing_shard_count = fields.require("routing_shard_count").as_int();
  version = fields.require("version").as_unsigned();
  closed = fields.require("closed").as_bool();
  data_stream = fields.take_string("data_stream").value_or("");
  rolled_over_millis = fields.take_long("rolled_over").value_or(0);
}

std::uint32_t IndexMetadata::replica_count() const { return settings.integer("index.number_of_replicas", 1); }

std::vector<IndexBlock> IndexMetadata::blocks() const {
  constexpr std::string_view prefix = "index.blocks.";
  std::vector<IndexBlock> held;
  // Every request comes here, and few indices have a block.
  const auto first = settings.values.lower_bound(prefix);
  if (first == settings.values.end() || !first->first.starts_with(prefix)) return held;
  for (const IndexBlock& block : index_blocks) {
    if (settings.flag(block.setting, false)) held.push_back(block);
  }
  return held;
}

void IndexMetadata::check_access(Access access) const {
  std::string reasons;
  int status = INT32_MAX;
  for (const IndexBlock& block : blocks()) {
    if (!block.forbids(access)) continue;
    reasons += fmt::format("{}{}/{}/{}", reasons.empty() ? "" : ", ",
                           block.status == 403 ? "FORBIDDEN" : "TOO_MANY_REQUESTS", block.id, block.description);
    status = std::min(status, block.status);
  }
  if (reasons.empty()) return;
  throw Error(status, "cluster_block_exception", fmt::format("index [{}] blocked by: [{}];", name, reasons));
}

}  // namespace troupe
